// Bodies in motion, as src/geometry/motion.ts defines it. At time t a stored point x is at
//   turn(angle * t) * (start + t * change) * (x + lever) + origin + t * travel

import package::geometry::arithmetic::{EPSILON, norm, TINY};
import package::geometry::separation::RESTING_ERROR;

struct Motion {
  start: mat3x3f,
  change: mat3x3f,
  origin: vec3f,
  travel: vec3f,
  axis: vec3f,
  angle: f32,
  lever: vec3f,
  // How far a point of the mesh can be from `origin`, and how fast stretching can move it.
  arm: f32,
  growth: f32,
  // What the rounding errors of a placed point scale with.
  size: f32,
  // A sphere that holds the mesh throughout, as its centre goes straight from the first to the last.
  firstCentre: vec3f,
  lastCentre: vec3f,
  radius: f32,
}

// A gap between moving shapes is off by at most this share of their sizes and travel. See docs/error-bounds.md.
const MOVING_ERROR = 64.0 * EPSILON;
const MOST_PIECES = 32.0;

// The motion's first stretch, as a whole step.
fn firstShareOf(motion: Motion, share: f32) -> Motion {
  var part = motion;
  part.change *= share;
  part.travel *= share;
  part.angle *= share;
  part.growth *= share;
  part.lastCentre = select(mix(motion.firstCentre, motion.lastCentre, share), motion.lastCentre, share == 1.0);
  return part;
}

fn straightMotion(start: vec3f, travel: vec3f, radius: f32) -> Motion {
  let zero = vec3f(0.0);
  return Motion(mat3x3f(), mat3x3f(), start, travel, zero, 0.0, zero, 0.0, 0.0, radius, start, start + travel, radius);
}

fn movingError(a: Motion, b: Motion) -> f32 {
  return MOVING_ERROR * (a.size + b.size)
    + RESTING_ERROR * (norm(a.origin) + norm(b.origin) + norm(a.travel) + norm(b.travel)) + TINY;
}

// WGSL's own sine is only good to 2^-11. For half-angles up to a right angle these series are good to two roundings.
fn turnAt(motion: Motion, time: f32) -> mat3x3f {
  let x = motion.angle * time / 2.0;
  let xx = x * x;
  let sine = x * (1.0 + xx * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0
    + xx * (1.0 / 362880.0 + xx * (-1.0 / 39916800.0 + xx / 6227020800.0))))));
  let cosine = 1.0 + xx * (-0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0
    + xx * (1.0 / 40320.0 + xx * (-1.0 / 3628800.0 + xx / 479001600.0)))));
  let q = sine * motion.axis;
  let spin = crossMatrix(q);
  return IDENTITY + (2.0 * cosine) * spin + 2.0 * (spin * spin);
}

const IDENTITY = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);

fn crossMatrix(v: vec3f) -> mat3x3f {
  return mat3x3f(0.0, v.z, -v.y, -v.z, 0.0, v.x, v.y, -v.x, 0.0);
}

// A body at one time: where it puts a stored point plus the lever, and how fast that changes.
struct Frame {
  map: mat3x3f,
  origin: vec3f,
  rate: mat3x3f,
}

fn frameAt(motion: Motion, time: f32) -> Frame {
  let turn = turnAt(motion, time);
  let map = turn * (motion.start + time * motion.change);
  return Frame(map, motion.origin + time * motion.travel, turn * motion.change + crossMatrix(motion.angle * motion.axis) * map);
}

fn acceleration(motion: Motion) -> f32 {
  return motion.angle * (motion.angle * motion.arm + 2.0 * motion.growth) * 1.001;
}

// Turning accelerates points only across its axis.
fn pullAlong(motion: Motion, direction: vec3f) -> f32 {
  return acceleration(motion) * (norm(cross(direction, motion.axis)) + 8.0 * EPSILON);
}

// The first and the last time at which the two swept spheres may overlap. The first is later if they never do.
fn overlapTimes(a: Motion, b: Motion, error: f32) -> vec2f {
  let apart = b.firstCentre - a.firstCentre;
  let travel = (b.lastCentre - a.lastCentre) - apart;
  let reach = (a.radius + b.radius) * 1.002 + 4.0 * error;
  let distance = max(norm(travel), error);
  let way = travel / distance;
  let ahead = -dot(apart, way);
  let aside = norm(apart + ahead * way);
  if (aside > reach) {
    return vec2f(1.0, 0.0);
  }
  if (distance < 16.0 * error) {
    return vec2f(0.0, 1.0);
  }
  let half = reach * sqrt(max(1.0 - (aside / reach) * (aside / reach), EPSILON));
  return vec2f(max((ahead - half) / distance, 0.0), min((ahead + half) / distance, 1.0));
}

// Bounds the acceleration of the mover's points as seen from a frame that turns with `onto`: what the difference of
// the two turns does to them, and the frame's own turn to their origin.
fn bend(mover: Motion, onto: Motion, times: vec2f) -> f32 {
  let apart = mover.origin - onto.origin;
  let travel = mover.travel - onto.travel;
  let farthest = max(norm(apart + times.x * travel), norm(apart + times.y * travel));
  let angles = mover.angle + onto.angle;
  let spin = norm(mover.angle * mover.axis - onto.angle * onto.axis) + 4.0 * EPSILON * angles;
  return (spin * (angles * mover.arm + 2.0 * mover.growth) + onto.angle * (onto.angle * farthest + 2.0 * norm(travel))) * 1.001;
}

// Enough pieces that the curve strays from each by about a triangle's size.
fn countPieces(mover: Motion, onto: Motion, times: vec2f, grain: f32) -> u32 {
  let most = MOST_PIECES * MOST_PIECES * 1024.0 * grain;
  let perTime = sqrt(max(min(bend(mover, onto, times), most) / (8.0 * grain), TINY)) + min(onto.growth, most) / (2.0 * grain);
  return u32(clamp(ceil((times.y - times.x) * perTime), 1.0, MOST_PIECES));
}

fn pieceOf(times: vec2f, piece: u32, pieces: u32) -> vec2f {
  let cuts = times.x + (times.y - times.x) * vec2f(f32(piece), f32(piece + 1u)) / f32(pieces);
  return clamp(cuts + vec2f(-4.0, 4.0) * EPSILON, vec2f(0.0), vec2f(1.0));
}

// A time of the step as a limit for a piece's probe.
fn limitIn(piece: vec2f, time: f32) -> f32 {
  return min((time - piece.x) / max(piece.y - piece.x, EPSILON) + 8.0 * EPSILON, 1.0);
}
