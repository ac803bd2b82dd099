// A body in motion, by reference. A Motion is 43 numbers, so a search loads it at each use instead of keeping it.

import package::geometry::motion::{firstShareOf, Motion};
import package::geometry::triangle::{shifted, Triangle};
import package::scene::body::{afresh, loadBody, loadMotion, loadShape, loadTriangle};

struct Mover {
  index: u32,
  moves: bool,
  // Its origin in the frame that the caller works in.
  shift: vec3f,
  // How much of its step is taken for the whole.
  share: f32,
}

// Uses that have the same `turn` may share one load: see `afresh`.
fn motionOf(mover: Mover, turn: u32) -> Motion {
  let index = afresh(mover.index, turn);
  return firstShareOf(loadMotion(loadBody(index), loadShape(index), mover.moves, mover.shift), mover.share);
}

// With the lever in it, as a Frame maps it.
fn leveredTriangle(mover: Mover, motion: Motion, triangle: u32, turn: u32) -> Triangle {
  return shifted(loadTriangle(loadShape(afresh(mover.index, turn)), triangle), motion.lever);
}
