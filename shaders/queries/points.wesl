// What the point queries share: the bodies near a point.

import package::generated::NONE;
import package::geometry::arithmetic::{difference, EPSILON, norm, Position};
import package::scene::body::{Body, loadBody};
import package::tree::body_walk::BodyWalk;
import package::tree::effort::UNREACHED;
import package::tree::gap_probe::{reachToBody, worldGap};

struct Point {
  place: Position,
  mask: u32,
  ignore: u32,
}

// The index of the next body that the point may find within the limit, or NONE.
fn nextBodyNear(walk: ptr<function, BodyWalk>, point: Point, limit: f32) -> u32 {
  let probe = worldGap(point.place, vec3f(0.0));
  var index = NONE;
  for (var i = 0u; i < UNREACHED; i++) {
    index = reachToBody(walk, probe, limit);
    if (index == NONE || mayFind(point, loadBody(index), limit)) {
      break;
    }
  }
  return index;
}

fn mayFind(point: Point, body: Body, limit: f32) -> bool {
  let place = difference(point.place, body.origin);
  let reach = (limit + body.radius) * 1.002 + 2.0 * body.slack + 16.0 * EPSILON * norm(place);
  return norm(place - body.centre) <= reach && (body.layers & point.mask) != 0u && body.id != point.ignore;
}
