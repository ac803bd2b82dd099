// A node's children against a plane. It rules out what a probe's box holds and the shape itself is far from.

import package::generated::Node;
import package::geometry::arithmetic::{absolute, EPSILON, fixed, norm};
import package::tree::node::{cells, Sides};

// A box's height is off by at most this share of its mesh's size. See docs/error-bounds.md.
const HEIGHT_ERROR = 48.0 * EPSILON;

struct Plane {
  // Turns a stored point into a world height.
  rise: vec3f,
  // The height of the plane, and the error of any other.
  level: f32,
}

// Of a mesh whose corners are within `reach` of its stored origin.
fn heightError(toWorld: mat3x3f, reach: f32) -> f32 {
  return HEIGHT_ERROR * norm(absolute(toWorld) * vec3f(reach));
}

fn riseAlong(direction: vec3f, toWorld: mat3x3f) -> vec3f {
  return fixed(direction * toWorld);
}

// How far above the plane four children's boxes are, at least.
fn heightsOver(plane: Plane, node: Node, sides: Sides) -> vec4f {
  let lowest = select(sides.low, sides.high, plane.rise < vec3f(0.0));
  let perCell = fixed(plane.rise * node.cell);
  return cells(lowest.x) * perCell.x + cells(lowest.y) * perCell.y + cells(lowest.z) * perCell.z
    + (dot(plane.rise, node.corner) - plane.level);
}
