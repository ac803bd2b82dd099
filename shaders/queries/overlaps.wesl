// For each body near a shape: one triangle that the shape may touch, or else whether it is inside.

import package::generated::{DOUBTFUL, GIVEN_UP, LIKELY, NONE, SURE, WORKGROUP_SIZE};
import package::geometry::arithmetic::{absolute, difference, EPSILON, fixed, NEVER, norm, TINY};
import package::geometry::hull::{gapToShape, hullPoint, loadHull};
import package::geometry::separation::RESTING_ERROR;
import package::geometry::triangle::{mappedSize, mapTriangle};
import package::queries::input::{inputPoint, perQuery};
import package::queries::job::{emit, itemOf, params, reportEffort, stamp};
import package::queries::points::nextBodyNear;
import package::queries::winding::{INSIDE, locate, OUTSIDE};
import package::scene::bindings::scene;
import package::scene::body::{afresh, Body, loadBody, loadShape, loadTriangle};
import package::tree::body_walk::startBodies;
import package::tree::effort::{isWornOut, mostSteps, UNREACHED};
import package::tree::gap_probe::{reachToTriangle, storedGap};
import package::tree::octree_walk::startOctree;

// Above the CPU's tolerance for a touch, as a share of a body's size.
const TOUCH = 0x1p-36f;

// Emits a triangle that clearly touches, or else any that may, and returns whether there is one. `point` is relative to
// the body's origin.
fn touchBody(item: u32, body: Body, point: vec3f, radius: f32) -> bool {
  var walk = startOctree();
  var found = NONE;
  var kind = DOUBTFUL;
  for (var i = 0u; i < UNREACHED; i++) {
    // Made anew, so that the search for a gap has its registers.
    var shape = loadShape(afresh(body.index, i));
    let blur = absolute(shape.toStored) * (6.0 * EPSILON * abs(point) + 2.0 * body.slack);
    let probe = storedGap(afresh(body.index, i), fixed(shape.toStored * point), blur);
    let triangle = reachToTriangle(&walk, shape.firstNode, probe, radius);
    if (triangle == NONE || kind == LIKELY) {
      break;
    }
    shape = loadShape(afresh(body.index, triangle));
    let stored = loadTriangle(shape, triangle);
    let error = RESTING_ERROR * (mappedSize(shape.toWorld, stored) + norm(point) + radius) + 2.0 * body.slack + TINY;
    let room = gapToShape(mapTriangle(shape.toWorld, -point, stored)).width - radius;
    found = select(found, triangle, room <= error);
    kind = select(DOUBTFUL, LIKELY, room <= -error);
  }
  if (found != NONE) {
    emit(item, kind, body.index, found, NEVER);
  }
  return found != NONE;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn searchPoints(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  let item = itemOf(thread.x);
  if (item == NONE) {
    return;
  }
  let point = inputPoint(item);
  let radius = bitcast<f32>(perQuery(params.radius, params.radiusAt, item));
  let blur = loadHull(item);
  var walk = startBodies(point.mask, 0u, mostSteps());
  for (var i = 0u; i < UNREACHED; i++) {
    let index = nextBodyNear(&walk, point, radius + TOUCH * scene.worldReach);
    if (index == NONE) {
      break;
    }
    var body = loadBody(index);
    body.slack += 2.0 * blur + TOUCH * body.radius;
    let place = difference(point.place, body.origin);
    if (touchBody(item, body, place, radius)) {
      continue;
    }
    body.slack += 2.0 * EPSILON * norm(place);
    let answer = locate(body, place + hullPoint(0u));
    if (answer != OUTSIDE) {
      emit(item, select(DOUBTFUL, SURE, answer == INSIDE), index, NONE, NEVER);
    }
  }
  if (isWornOut()) {
    emit(item, GIVEN_UP, 0u, 0u, 0.0);
  }
  reportEffort();
}
