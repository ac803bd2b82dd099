// The same rays as src/search/winding.ts. A doubtful crossing, or rays that disagree, leave the body to the CPU.

import package::generated::{FRACTION_ERROR, Mesh, NONE, WINDING_RAYS};
import package::geometry::arithmetic::{EPSILON, fixed, NEVER, Position};
import package::geometry::segment_triangle::{carryLine, Line, segmentTriangle, storedLine};
import package::scene::body::{Body, facingOf, loadShape, loadTriangle, meshOf, Shape};
import package::tree::effort::{isWornOut, UNREACHED};
import package::tree::octree_walk::startOctree;
import package::tree::sweep_probe::{sweepProbe, sweepToTriangle};

const OUTSIDE = 0u;
const INSIDE = 1u;
const UNKNOWN = 2u;

fn windingRay(ray: u32) -> vec3f {
  let isOdd = (ray & 1u) != 0u;
  return select(select(WINDING_RAYS[0], WINDING_RAYS[1], isOdd), select(WINDING_RAYS[2], WINDING_RAYS[3], isOdd), ray > 1u);
}

// `line` starts at the point.
fn windAlong(shape: Shape, mesh: Mesh, line: Line) -> u32 {
  let probe = sweepProbe(Position(line.origin, vec3f(0.0)), line.travel, line.originError + line.travelError, shape.reach);
  var winding = 0i;
  var walk = startOctree();
  for (var i = 0u; i < UNREACHED; i++) {
    let triangle = sweepToTriangle(&walk, shape.firstNode, probe, 1.0);
    if (triangle == NONE) {
      break;
    }
    let stored = loadTriangle(shape, triangle);
    let verdict = segmentTriangle(line, stored, 1.0, FRACTION_ERROR);
    if (isWornOut() || (verdict.low != NEVER && !verdict.sure)) {
      return UNKNOWN;
    }
    if (verdict.sure) {
      winding += select(-1i, 1i, dot(stored.normal, line.travel) > 0.0) * facingOf(mesh, triangle);
    }
  }
  return select(OUTSIDE, INSIDE, winding != 0i);
}

// `point` is relative to the body's origin.
fn locate(body: Body, point: vec3f) -> u32 {
  let shape = loadShape(body.index);
  let mesh = meshOf(body.index);
  let place = carryLine(shape.toStored, shape.roundings, body.slack, shape.reach, point, vec3f(0.0));
  let beyond = max(mesh.low - place.origin, place.origin - mesh.high);
  let blur = 2.0 * place.originError + 4.0 * EPSILON * shape.reach;
  if (any(beyond > blur)) {
    return OUTSIDE;
  }
  if (mesh.hasHoles == NONE) {
    return UNKNOWN;
  }
  var answer = UNKNOWN;
  for (var ray = 0u; ray < 4u; ray++) {
    let travel = fixed(windingRay(ray) * (4.0 * shape.reach));
    let vote = windAlong(shape, mesh, storedLine(place.origin, travel, place.originError, 2.0 * EPSILON * abs(travel), shape.reach));
    if (vote == UNKNOWN || (ray > 0u && vote != answer)) {
      return UNKNOWN;
    }
    answer = vote;
    if (mesh.hasHoles == 0u) {
      break;
    }
  }
  // At the edge of the box of a mesh with holes, only the CPU can tell whether the point is in it.
  return select(UNKNOWN, answer, answer == OUTSIDE || all(beyond < -blur));
}
