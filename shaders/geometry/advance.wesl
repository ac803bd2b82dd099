// First touches by conservative advancement: time goes on only for as long as a gap can't have closed.

import package::geometry::arithmetic::{absolute, EPSILON, fixed, largest, NEVER, norm, scaleFor, smallest, TINY, unit};
import package::geometry::hull::{depthsBelow, gapToShape};
import package::geometry::motion::{bend, frameAt, Motion, pullAlong};
import package::geometry::separation::{gapBetween, RESTING_ERROR};
import package::geometry::triangle::{heights, mapTriangle, shifted, Triangle};
import package::geometry::verdict::{MISS, startKey, Verdict};
import package::scene::mover::{motionOf, Mover, triangleOf};
import package::switches::EXACT;
import package::tree::effort::{effort, isWornOut, UNREACHED};

// A search that takes more steps than this gives its time so far, which is still a lower bound.
const MOST_STEPS = 2048u;
// A touch that closes at less than this share of the speed may be a graze that the CPU finds to miss.
const GRAZING = 0.02;
// Covers the CPU's tolerance for a sphere's touch at rest, as a share of the travel.
const CPU_TOUCH = EPSILON / 4.0;

// For each gap, the positive root of gap + opening t - pull t² / 2, a little short; at most 2.
fn timeToClose(gaps: vec3f, openings: vec3f, pull: f32) -> f32 {
  let scale = scaleFor(largest(gaps + abs(openings)) + pull);
  let gap = fixed(gaps * scale);
  let opening = fixed(openings * scale);
  let root = sqrt(opening * opening + 2.0 * (pull * scale) * gap + TINY);
  let closes = opening <= vec3f(0.0);
  let part = select(root + opening, 2.0 * gap, closes);
  let whole = select(vec3f(pull * scale), root - opening, closes);
  return smallest(part / max(whole, part / 2.0 + TINY)) * (1.0 - 16.0 * EPSILON);
}

// For a search that ended at `time` with the surfaces `gap` apart, give or take `error`. `closing` has the least and
// the greatest rate at which corners of the two shapes approach.
fn touchVerdict(time: f32, gap: f32, error: f32, closing: vec2f, speed: f32) -> Verdict {
  if (closing.x <= max(GRAZING * speed, error) || gap > 2.0 * error) {
    return Verdict(time, NEVER, time, false);
  }
  let high = time + 2.0 * (max(gap, 0.0) + error) / closing.x;
  return Verdict(time, select(NEVER, high, high <= 1.0), min(time + max(gap, 0.0) / closing.y, 1.0), false);
}

// Whether the origin is over the triangle's face, or within `error` of that.
fn isOverFace(t: Triangle, error: f32) -> bool {
  let inward = mat3x3f(cross(t.a, unit(t.b - t.a)), cross(t.b, unit(t.c - t.b)), cross(t.c, unit(t.a - t.c)));
  return smallest(t.normal * inward) >= -error;
}

// The same for a sphere at the origin, which ranks by distance if it starts out touching.
fn sphereVerdict(t: Triangle, time: f32, distance: f32, radius: f32, error: f32, closing: vec2f, speed: f32) -> Verdict {
  var verdict = touchVerdict(time, distance - radius, error, closing, speed);
  let startsTouching = time == 0.0 && (distance <= radius || verdict.estimate == 0.0);
  if (time == 0.0) {
    verdict.low = startKey(distance - error) * (1.0 + 8.0 * EPSILON);
    verdict.high = select(verdict.high, startKey(distance + 2.0 * error), distance + 2.0 * error <= radius);
  }
  if (!EXACT) {
    // Beside a flat seam the neighbour's edge is as near as the face but for rounding, and its normal would lean.
    let handicap = select(error, 0.0, radius == 0.0 || isOverFace(t, error));
    let delay = 2.0 * handicap / max(closing.y, max(GRAZING * speed, error));
    verdict.high = select(min(verdict.estimate + delay, 1.5), startKey(distance + handicap), startsTouching);
  }
  return verdict;
}

// A sphere against a triangle at rest. `start` is relative to the body's origin.
fn sphereTriangle(toWorld: mat3x3f, slack: f32, stored: Triangle, start: vec3f, travel: vec3f, radius: f32, limit: f32) -> Verdict {
  let speed = norm(travel);
  let corner = absolute(toWorld) * max(abs(stored.a), max(abs(stored.b), abs(stored.c)));
  // A gap is blurred only by the coordinates that its direction has a share of, so a long way over a level floor adds
  // nothing. Without the CPU the error is also the tolerance of a touch, which is the same in every direction.
  let blur = select(vec3f(0.0), RESTING_ERROR * (corner + abs(start) + abs(travel)), EXACT);
  let anyWay = select(RESTING_ERROR * (norm(corner) + norm(start) + speed + radius), RESTING_ERROR * radius + CPU_TOUCH * speed, EXACT);
  let leastError = anyWay + 2.0 * slack + TINY;
  let t = mapTriangle(toWorld, -start, stored);
  var verdict = MISS;
  var time = 0.0;
  for (var steps = 0u; steps < UNREACHED; steps++) {
    // A graze is followed on, and is likely to be a touch if the sphere comes to sink in by half of the error.
    let isGrazing = EXACT && verdict.low != NEVER;
    if (time > select(limit, 1.0, isGrazing) || isWornOut()) {
      break;
    }
    effort.steps++;
    let now = shifted(t, -time * travel);
    let gap = gapToShape(now);
    let error = leastError + select(0.0, dot(abs(gap.direction), blur), EXACT);
    let room = gap.width - radius - select(error, -error / 2.0, isGrazing);
    let closing = -dot(gap.direction, travel);
    if (room <= error / 4.0 || steps >= MOST_STEPS) {
      if (isGrazing) {
        verdict.high = time;
      } else {
        verdict = sphereVerdict(now, time, gap.width, radius, error, vec2f(closing), speed);
      }
      if (!EXACT || verdict.high != NEVER) {
        break;
      }
    } else if (closing <= room / 2.0) {
      break;
    } else {
      time += room / closing;
    }
  }
  return verdict;
}

// A triangle at one time, and how fast its corners move.
struct Flight {
  place: Triangle,
  velocities: mat3x3f,
}

fn flightAt(motion: Motion, stored: Triangle, time: f32, viewpoint: vec3f) -> Flight {
  let own = shifted(stored, motion.lever);
  let frame = frameAt(motion, time);
  let velocities = frame.rate * mat3x3f(own.a, own.b, own.c) + mat3x3f(motion.travel, motion.travel, motion.travel);
  return Flight(mapTriangle(frame.map, frame.origin - viewpoint, own), velocities);
}

// A sphere against a moving triangle.
fn sphereMovingTriangle(mover: Mover, triangle: u32, path: Motion, error: f32, limit: f32) -> Verdict {
  var time = 0.0;
  for (var steps = 0u; steps < UNREACHED; steps++) {
    if (time > limit || isWornOut()) {
      break;
    }
    effort.steps++;
    let motion = motionOf(mover, steps);
    let flight = flightAt(motion, triangleOf(mover, triangle, steps), time, path.origin + time * path.travel);
    let t = flight.place;
    let gap = gapToShape(t);
    let openings = dot(gap.direction, path.travel) - gap.direction * flight.velocities;
    if (gap.width - path.radius <= 1.25 * error || steps == MOST_STEPS) {
      let same = motionOf(mover, bitcast<u32>(gap.width));
      let speed = norm(path.travel - same.travel) + same.angle * same.arm;
      return sphereVerdict(t, time, gap.width, path.radius, error, -vec2f(largest(openings), smallest(openings)), speed);
    }
    let rooms = max(depthsBelow(t, gap) - path.radius - error, vec3f(error / 4.0));
    time += timeToClose(rooms, openings, pullAlong(motion, gap.direction));
  }
  return MISS;
}

// How long it takes, at least, until one of the upper corners comes down to one of the lower.
fn safeStep(lower: vec3f, lowerSpeeds: vec3f, upper: vec3f, upperSpeeds: vec3f, pull: f32, error: f32) -> f32 {
  let least = vec3f(error / 4.0);
  return smallest(vec3f(
    timeToClose(max(upper - lower.x, least), upperSpeeds - lowerSpeeds.x, pull),
    timeToClose(max(upper - lower.y, least), upperSpeeds - lowerSpeeds.y, pull),
    timeToClose(max(upper - lower.z, least), upperSpeeds - lowerSpeeds.z, pull),
  ));
}

// A triangle's corners along a direction: where they are, and how fast that changes if the direction stays or swings.
struct Profile {
  heights: vec3f,
  speeds: vec3f,
  swungSpeeds: vec3f,
}

fn seenAlong(flight: Flight, direction: vec3f, swing: vec3f) -> Profile {
  let speeds = direction * flight.velocities;
  return Profile(heights(flight.place, direction), speeds, speeds + heights(flight.place, swing));
}

// Two moving triangles. The verdict is sure of a pair that clearly starts out crossing.
fn movingTriangles(first: Mover, firstTriangle: u32, second: Mover, secondTriangle: u32, error: f32, limit: f32) -> Verdict {
  var time = 0.0;
  for (var steps = 0u; steps < UNREACHED; steps++) {
    if (time > limit || isWornOut()) {
      break;
    }
    effort.steps += 4u;
    let gap = gapBetween(
      flightAt(motionOf(first, steps), triangleOf(first, firstTriangle, steps), time, vec3f(0.0)).place,
      flightAt(motionOf(second, steps), triangleOf(second, secondTriangle, steps), time, vec3f(0.0)).place,
      NEVER,
      error,
    );
    if (time == 0.0 && gap.width < -error) {
      return Verdict(0.0, 0.0, 0.0, true);
    }
    // Placing the triangles again costs little beside the gap, which then has the registers to itself.
    let turn = bitcast<u32>(gap.width);
    let turning = motionOf(first, turn);
    let swing = cross(turning.angle * turning.axis, gap.direction);
    let lower = seenAlong(flightAt(turning, triangleOf(first, firstTriangle, turn), time, vec3f(0.0)), gap.direction, swing);
    let b = motionOf(second, turn);
    let upper = seenAlong(flightAt(b, triangleOf(second, secondTriangle, turn), time, vec3f(0.0)), gap.direction, swing);
    let a = motionOf(first, turn + 1u);
    if (gap.width <= 1.25 * error || steps == MOST_STEPS) {
      let speed = norm(b.travel - a.travel) + a.angle * a.arm + b.angle * b.arm;
      let closing = vec2f(smallest(lower.speeds) - largest(upper.speeds), largest(lower.speeds) - smallest(upper.speeds));
      return touchVerdict(time, gap.width, error, closing, speed);
    }
    // The direction can stay as it is, or turn with the first body, which suits two that turn together.
    let raised = lower.heights + error;
    let pull = pullAlong(a, gap.direction) + pullAlong(b, gap.direction);
    let fixedStep = safeStep(raised, lower.speeds, upper.heights, upper.speeds, pull, error);
    let turningStep = safeStep(raised, lower.swungSpeeds, upper.heights, upper.swungSpeeds, bend(b, a, vec2f(time, 1.0)), error);
    time += max(fixedStep, turningStep);
  }
  return MISS;
}
