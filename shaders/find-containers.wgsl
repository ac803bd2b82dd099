// The same rays and the same vote as src/cpu/winding.ts. Any doubtful crossing leaves the body to the CPU.

const OUTSIDE = 0u;
const INSIDE = 1u;
const UNKNOWN = 2u;

// `line` starts at the point.
fn windAlong(shape: Shape, line: Line) -> u32 {
  let probe = sweepProbe(Position(line.origin, vec3f(0.0)), line.travel, line.originError, shape.reach);
  var winding = 0i;
  startOctree();
  for (var triangle = nextTriangle(shape, probe, 1.0); triangle != NONE; triangle = nextTriangle(shape, probe, 1.0)) {
    let stored = loadTriangle(shape, triangle);
    let verdict = segmentTriangle(line, stored, 1.0);
    if (isWornOut() || (verdict.low != NEVER && !verdict.sure)) {
      return UNKNOWN;
    }
    if (verdict.sure) {
      winding += select(-1i, 1i, dot(stored.normal, line.travel) > 0.0);
    }
  }
  return select(OUTSIDE, INSIDE, winding != 0i);
}

// `point` is relative to the body's origin.
fn searchBody(query: u32, body: Body, shape: Shape, point: vec3f) {
  var line = carryLine(body, shape, point, vec3f(0.0));
  let scale = scaleFor(largest(abs(line.origin)) + 4.0 * shape.reach);
  let notes = meshNotesOf(body.index);
  let beyond = max(floats(octrees[notes - 2u]) - line.origin, line.origin - floats(octrees[notes - 1u]));
  let blur = 2.0 * line.originError + 4.0 * EPSILON * shape.reach;
  if (any(beyond > blur)) {
    return;
  }
  var axis = vec3f(1.0, 0.0, 0.0);
  var votes = vec2u(0u);
  while (votes.x < 2u && votes.y < 2u) {
    line.travel = axis * (4.0 * shape.reach);
    line.right = axis.zxy * scale;
    line.up = axis.yzx * scale;
    let vote = windAlong(shape, line);
    if (vote == UNKNOWN) {
      emit(query, DOUBTFUL, body.index, 0u, NEVER);
      return;
    }
    votes += vec2u(1u - vote, vote);
    axis = axis.zxy;
  }
  if (votes.y == 2u) {
    // At the edge of an open mesh's box, only the CPU can tell whether the point is in it.
    emit(query, select(DOUBTFUL, SURE, all(beyond < -blur)), body.index, 0u, NEVER);
  }
}
