// The queries of `octohit/wgsl`, which go into users' shaders. It is linked ALONE and embedded. That prefixes only the
// imported names, so each one that is declared here must start with "octohit".

import package::generated::{ANY, CLOSEST, FARTHEST};
import package::geometry::arithmetic::{fixed, NEVER, Position};
import package::queries::cast::{Cast, searchCast};
import package::queries::cast_hit::{describeHit, missAt};
import package::queries::nearest::searchNearest;
import package::queries::nearest_hit::describeNearest;
import package::queries::points::Point;

struct OctohitHit {
  point: vec3f,
  fraction: f32,
  normal: vec3f,
  body: u32,
  localPoint: vec3f,
  triangle: u32,
}

struct OctohitNearest {
  point: vec3f,
  distance: f32,
  faceNormal: vec3f,
  body: u32,
  triangle: u32,
}

fn octohit_castBetween(start: vec3f, end: vec3f, radius: f32, mask: u32, ignore: u32) -> Cast {
  return Cast(Position(start, vec3f(0.0)), fixed(end - start), max(radius, 0.0), mask, ignore, 0u, 0.0);
}

fn octohitCastSphere(start: vec3f, end: vec3f, radius: f32, mask: u32, ignore: u32) -> OctohitHit {
  let shot = octohit_castBetween(start, end, radius, mask, ignore);
  let found = searchCast(shot, 0u, CLOSEST);
  var hit = missAt(end);
  if (found.held.low != NEVER) {
    hit = describeHit(shot, found);
  }
  return OctohitHit(hit.point, hit.fraction, hit.normal, hit.body, hit.localPoint, hit.triangle);
}

fn octohitCast(start: vec3f, end: vec3f, mask: u32, ignore: u32) -> OctohitHit {
  return octohitCastSphere(start, end, 0.0, mask, ignore);
}

fn octohitIsBlocked(start: vec3f, end: vec3f, mask: u32, ignore: u32) -> bool {
  return searchCast(octohit_castBetween(start, end, 0.0, mask, ignore), 0u, ANY).held.low != NEVER;
}

fn octohitClosestPoint(point: vec3f, maxDistance: f32, mask: u32, ignore: u32) -> OctohitNearest {
  let place = Position(point, vec3f(0.0));
  let within = clamp(maxDistance, 0.0, FARTHEST);
  let found = searchNearest(Point(place, mask, ignore), 0u, within);
  if (found.held.low == NEVER) {
    return OctohitNearest(point, maxDistance, vec3f(0.0), 0u, 0u);
  }
  let hit = describeNearest(place, found);
  return OctohitNearest(hit.point, min(found.held.estimate, within), hit.faceNormal, hit.body, hit.triangle);
}
