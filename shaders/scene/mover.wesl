// A body in motion, by reference. A Motion is 41 numbers, so a search loads it at each use instead of keeping it.

import package::geometry::motion::{firstShareOf, Motion};
import package::geometry::triangle::Triangle;
import package::scene::body::{afresh, Body, loadBody, loadMotion, loadShape, loadTriangle, Shape};

struct Mover {
  index: u32,
  moves: bool,
  // Of its mesh. Each would take two loads, one after the other.
  reach: f32,
  firstTriangle: u32,
  // Its origin in the frame that the caller works in.
  shift: vec3f,
  // How much of its step is taken for the whole.
  share: f32,
}

fn moverOf(body: Body, shift: vec3f) -> Mover {
  let shape = loadShape(body.index);
  return Mover(body.index, body.moves, shape.reach, shape.firstTriangle, shift, 1.0);
}

fn triangleOf(mover: Mover, triangle: u32, turn: u32) -> Triangle {
  var shape: Shape;
  shape.firstTriangle = mover.firstTriangle;
  return loadTriangle(shape, afresh(triangle, turn));
}

// Uses that have the same `turn` may share one load: see `afresh`.
fn motionOf(mover: Mover, turn: u32) -> Motion {
  let index = afresh(mover.index, turn);
  var shape = loadShape(index);
  shape.reach = mover.reach;
  return firstShareOf(loadMotion(loadBody(index), shape, mover.moves, mover.shift), mover.share);
}
