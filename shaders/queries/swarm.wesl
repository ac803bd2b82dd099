// A step of a swarm. Each thread works out its projectile's cast from the launch. docs/error-bounds.md has the bound.

import package::generated::{CLOSEST, NONE, Projectile, WORKGROUP_SIZE};
import package::geometry::arithmetic::{EPSILON, fixed, Position, TINY};
import package::queries::candidates::reportCandidates;
import package::queries::cast::{Cast, mayHitAny, searchCast};
import package::queries::input::corrected;
import package::queries::job::{itemOf, params, queueItem, reportEffort, stamp};

@group(1) @binding(1) var<storage, read> projectiles: array<Projectile>;

// At the start of the step. It is off by two roundings and `clockError`.
fn ageOf(projectile: Projectile) -> f32 {
  let parts = fixed(vec3f(params.timeHigh - projectile.timeHigh, params.timeLow - projectile.timeLow, 0.0));
  return parts.x + parts.y;
}

fn clockError() -> f32 {
  return 0x1p-44f * params.timeHigh + TINY;
}

// The CPU passes over those that it knows better of.
fn mayBeInFlight(item: u32) -> bool {
  let projectile = projectiles[params.residentAt + item];
  let age = ageOf(projectile);
  return age >= -clockError() && age * (1.0 - 4.0 * EPSILON) - clockError() <= projectile.lifetime;
}

fn loadCast(item: u32) -> Cast {
  let projectile = projectiles[params.residentAt + item];
  let acceleration = vec3f(params.accelerationX, params.accelerationY, params.accelerationZ);
  let age = max(ageOf(projectile), 0.0);
  let launch = corrected(projectile.position, projectile.corrections);
  let flown = fixed((projectile.velocity + acceleration * (0.5 * age)) * age);
  let travel = fixed((projectile.velocity + acceleration * (age + 0.5 * params.duration)) * params.duration);

  // Far from the origin, what the sum loses goes to the low part.
  let high = fixed(launch.high + flown);
  let low = fixed(fixed(launch.high - high) + flown) + launch.low;
  let span = age + params.duration;
  let speed = dot(abs(projectile.velocity) + abs(acceleration) * span, vec3f(1.0));
  let blur = speed * (12.0 * EPSILON * span + 2.0 * clockError()) + dot(abs(launch.high), vec3f(0x1p-44f)) + TINY * (1.0 + span * (1.0 + span));
  return Cast(Position(high, low), travel, projectile.radius, projectile.mask, projectile.ignore, projectile.marginMask, blur);
}

// Broad phase: queues the projectiles that reach some body, so that the narrow phase has no idle threads.
@compute @workgroup_size(WORKGROUP_SIZE)
fn queueProjectiles(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  let item = params.first + thread.x;
  if (item >= params.end || !mayBeInFlight(item)) {
    return;
  }
  if (mayHitAny(loadCast(item))) {
    queueItem(item);
  } else {
    reportEffort();
  }
}

// Narrow phase, for the queued projectiles or for all.
@compute @workgroup_size(WORKGROUP_SIZE)
fn searchProjectiles(@builtin(global_invocation_id) thread: vec3u) {
  stamp(thread.x);
  let item = itemOf(thread.x);
  if (item != NONE && mayBeInFlight(item)) {
    reportCandidates(searchCast(loadCast(item), item, CLOSEST));
  }
}
