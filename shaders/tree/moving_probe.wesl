// A probe for something that moves past a moving body. As that body sees it, it follows a curve.

import package::geometry::arithmetic::{absolute, EPSILON, Position, roughInverse, spanOf};
import package::geometry::motion::{bend, frameAt, IDENTITY, Motion, turnAt};
import package::tree::sweep_probe::{sweepProbe, SweepProbe};

// The mover's box as `onto` sees it at one time: its centre and half sizes.
fn boxSeenFrom(mover: Motion, onto: Motion, undo: mat3x3f, time: f32, centre: vec3f, half: vec3f) -> mat2x3f {
  let frame = frameAt(mover, time);
  let back = transpose(turnAt(onto, time));
  let place = back * (frame.map * (centre + mover.lever) + frame.origin - (onto.origin + time * onto.travel));
  return mat2x3f(undo * place - onto.lever, absolute(undo * (back * frame.map)) * half);
}

// Covers one piece of the curve that a box of the mover follows in the stored space of `onto`, as a straight sweep
// that is widened by how far the curve can stray. `radius` is in world units and includes the error.
fn movingProbe(mover: Motion, onto: Motion, reach: f32, piece: vec2f, centre: vec3f, half: vec3f, radius: f32) -> SweepProbe {
  let first = onto.start + piece.x * onto.change;
  let last = onto.start + piece.y * onto.change;
  let undo = roughInverse(0.5 * (first + last));
  // What `undo` leaves undone: its own error, and the stretching within the piece.
  let extent = abs(onto.lever) + reach;
  let residue = max(absolute(undo * first - IDENTITY) * extent, absolute(undo * last - IDENTITY) * extent) * 1.001
    + 8.0 * EPSILON * (absolute(undo) * ((absolute(onto.start) + absolute(onto.change)) * extent));
  let duration = piece.y - piece.x;
  let stray = bend(mover, onto, piece) * duration * duration / 8.0;
  let before = boxSeenFrom(mover, onto, undo, piece.x, centre, half);
  let after = boxSeenFrom(mover, onto, undo, piece.y, centre, half);
  let pad = max(before[1], after[1]) + residue + spanOf(undo) * (radius + stray);
  return sweepProbe(Position(before[0], vec3f(0.0)), after[0] - before[0], pad, reach);
}
