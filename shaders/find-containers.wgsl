// The same rays as src/cpu/winding.ts. A doubtful crossing, or rays that disagree, leave the body to the CPU.

const OUTSIDE = 0u;
const INSIDE = 1u;
const UNKNOWN = 2u;

// `line` starts at the point.
fn windAlong(shape: Shape, notes: u32, line: Line) -> u32 {
  let probe = sweepProbe(Position(line.origin, vec3f(0.0)), line.travel, line.originError + line.travelError, shape.reach);
  var winding = 0i;
  startOctree();
  for (var triangle = nextTriangle(shape, probe, 1.0); triangle != NONE; triangle = nextTriangle(shape, probe, 1.0)) {
    let stored = loadTriangle(shape, triangle);
    let verdict = segmentTriangle(line, stored, 1.0, FRACTION_ERROR);
    if (isWornOut() || (verdict.low != NEVER && !verdict.sure)) {
      return UNKNOWN;
    }
    if (verdict.sure) {
      let facing = bitcast<i32>(octrees[notes + 1u + (triangle >> 2u)][triangle & 3u]) >> 30u;
      winding += select(-facing, facing, dot(stored.normal, line.travel) > 0.0);
    }
  }
  return select(OUTSIDE, INSIDE, winding != 0i);
}

// `point` is relative to the body's origin.
fn searchBody(query: u32, body: Body, shape: Shape, point: vec3f) {
  let place = carryLine(body, shape, point, vec3f(0.0));
  let notes = meshNotesOf(body.index);
  let beyond = max(floats(octrees[notes - 2u]) - place.origin, place.origin - floats(octrees[notes - 1u]));
  let blur = 2.0 * place.originError + 4.0 * EPSILON * shape.reach;
  if (any(beyond > blur)) {
    return;
  }
  var rays = WINDING_RAYS;
  var answer = UNKNOWN;
  for (var ray = 0u; ray < select(1u, 4u, octrees[notes].w != 0u); ray++) {
    let travel = fixed(rays[ray] * (4.0 * shape.reach));
    let vote = windAlong(shape, notes, storedLine(place.origin, travel, place.originError, 2.0 * EPSILON * abs(travel), shape.reach));
    if (vote == UNKNOWN || (ray > 0u && vote != answer)) {
      emit(query, DOUBTFUL, body.index, 0u, NEVER);
      return;
    }
    answer = vote;
  }
  if (answer == INSIDE) {
    // At the edge of the box of a mesh with holes, only the CPU can tell whether the point is in it.
    emit(query, select(DOUBTFUL, SURE, all(beyond < -blur)), body.index, 0u, NEVER);
  }
}
