// The search for the triangle that is nearest to a point.

import package::generated::{CLOSEST, NONE};
import package::geometry::arithmetic::{absolute, difference, EPSILON, fixed, NEVER, norm, TINY};
import package::geometry::separation::{distanceVerdict, gapToOrigin, RESTING_ERROR};
import package::geometry::triangle::{mappedSize, mapTriangle};
import package::queries::candidates::{Candidates, isFinished, noCandidates, offer};
import package::queries::points::{nextBodyNear, Point};
import package::scene::body::{Body, loadBody, loadShape, loadTriangle};
import package::switches::EXACT;
import package::tree::body_walk::startBodies;
import package::tree::effort::{mostSteps, UNREACHED};
import package::tree::gap_probe::{reachToTriangle, storedGap};
import package::tree::octree_walk::startOctree;

// `point` is relative to the body's origin.
fn approachBody(found: ptr<function, Candidates>, body: Body, point: vec3f, within: f32) {
  let shape = loadShape(body.index);
  let blur = absolute(shape.toStored) * (6.0 * EPSILON * abs(point) + 2.0 * body.slack);
  let probe = storedGap(body.index, fixed(shape.toStored * point), blur);
  var walk = startOctree();
  for (var i = 0u; i < UNREACHED; i++) {
    let triangle = reachToTriangle(&walk, shape.firstNode, probe, (*found).limit);
    if (triangle == NONE || isFinished(*found)) {
      break;
    }
    let stored = loadTriangle(shape, triangle);
    let error = RESTING_ERROR * (mappedSize(shape.toWorld, stored) + norm(point)) + 2.0 * body.slack + TINY;
    let gap = gapToOrigin(mapTriangle(shape.toWorld, -point, stored), (*found).limit + 2.0 * error);
    var verdict = distanceVerdict(gap.width, error);
    // So near to the greatest distance, it may yet prove to be beyond. Without the CPU to tell, it counts.
    verdict.high = select(verdict.high, NEVER, EXACT && verdict.high > within);
    offer(found, verdict, body.index, triangle);
  }
}

fn searchNearest(point: Point, item: u32, within: f32) -> Candidates {
  var found = noCandidates(item, CLOSEST, within);
  var walk = startBodies(point.mask, 0u, mostSteps());
  for (var i = 0u; i < UNREACHED; i++) {
    let index = nextBodyNear(&walk, point, found.limit);
    if (index == NONE || isFinished(found)) {
      break;
    }
    let body = loadBody(index);
    approachBody(&found, body, difference(point.place, body.origin), within);
  }
  return found;
}
