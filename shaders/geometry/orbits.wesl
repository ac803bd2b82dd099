// A turn keeps each point on a circle, its orbit. src/geometry/orbits.ts has the same test for the CPU.

import package::geometry::arithmetic::{absolute, largest, norm, smallest, TINY};
import package::geometry::motion::{Motion, MOVING_ERROR};
import package::geometry::separation::RESTING_ERROR;
import package::geometry::triangle::{heights, mapTriangle, shifted, Triangle};

// A moving triangle's plane, from its body's origin.
struct Face {
  // The part of the normal that the turn leaves alone, and the length of the rest.
  steady: vec3f,
  swing: f32,
  // The heights between which the triangle stays, with its own error.
  low: f32,
  high: f32,
  axis: vec3f,
  origin: vec3f,
  travel: vec3f,
}

// A face that doesn't turn is misplaced along its normal only by the coordinates that the normal has a share of, so
// a wide floor is as sharp as a small one. The 2^-6 covers the CPU's own rounding.
fn errorAlong(face: Face, sizes: vec3f) -> f32 {
  return RESTING_ERROR * dot(abs(face.steady) + face.swing + 0x1p-6f, sizes);
}

fn faceOf(motion: Motion, stored: Triangle) -> Face {
  let t = mapTriangle(motion.start, vec3f(0.0), shifted(stored, motion.lever));
  let turns = motion.angle != 0.0;
  let steady = select(t.normal, dot(t.normal, motion.axis) * motion.axis, turns);
  var face = Face(steady, norm(cross(t.normal, motion.axis)), 0.0, 0.0, motion.axis, motion.origin, motion.travel);
  let extent = max(abs(stored.a), max(abs(stored.b), abs(stored.c))) + abs(motion.lever);
  let sizes = absolute(motion.start) * extent + abs(motion.origin) + abs(motion.travel);
  let error = errorAlong(face, sizes) + select(0.0, MOVING_ERROR * motion.size, turns) + 1.001 * motion.growth;
  let levels = heights(t, t.normal);
  face.low = smallest(levels) - error;
  face.high = largest(levels) + error;
  return face;
}

// The least and the greatest height over the face that a corner can have. `corner` is from its own body's origin.
fn orbitHeights(face: Face, motion: Motion, tilt: f32, corner: vec3f) -> vec2f {
  let hub = select(corner, dot(corner, motion.axis) * motion.axis, motion.angle != 0.0);
  let first = hub + (motion.origin - face.origin);
  let last = first + (motion.travel - face.travel);
  let spread = tilt * norm(cross(corner, motion.axis))
    + face.swing * max(norm(cross(first, face.axis)), norm(cross(last, face.axis)));
  let ends = vec2f(dot(face.steady, first), dot(face.steady, last));
  return vec2f(min(ends.x, ends.y) - spread, max(ends.x, ends.y) + spread);
}

// Whether a triangle of another body is proven to stay on one side of the face, however far the two turn.
fn keepsClear(face: Face, motion: Motion, stored: Triangle, slack: f32) -> bool {
  let own = shifted(stored, motion.lever);
  let tilt = face.swing + norm(cross(face.steady, motion.axis));
  let a = orbitHeights(face, motion, tilt, motion.start * own.a);
  let b = orbitHeights(face, motion, tilt, motion.start * own.b);
  let c = orbitHeights(face, motion, tilt, motion.start * own.c);
  let ways = abs(motion.origin) + abs(motion.travel);
  // A turning face measures through its axis, whose rounding lets in every coordinate.
  let turningError = select(0.0, MOVING_ERROR * norm(ways + abs(face.origin) + abs(face.travel)), any(face.axis != vec3f(0.0)));
  let error = errorAlong(face, ways) + turningError + MOVING_ERROR * motion.size + 1.001 * motion.growth + slack + TINY;
  return min(a.x, min(b.x, c.x)) - error > face.high || max(a.y, max(b.y, c.y)) + error < face.low;
}
