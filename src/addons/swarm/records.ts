// A projectile as the GPU has it, for our kernels and for the caller's renderer.

import { defineRecord, wgslStruct } from '../../base/record.js';

export const PROJECTILE = defineRecord({
  /** At its launch, whose time is the sum of `timeHigh` and `timeLow`. */
  position: 'vec3f',
  timeHigh: 'f32',
  velocity: 'vec3f',
  timeLow: 'f32',
  /** What float32 took from `position`. */
  corrections: 'vec2u',
  /** Cut short once it has hit or been removed. */
  lifetime: 'f32',
  tag: 'u32',
  radius: 'f32',
  mask: 'u32',
  ignore: 'u32',
  marginMask: 'u32',
});

export const CLOCK = defineRecord({ acceleration: 'vec3f', timeHigh: 'f32', timeLow: 'f32' });
/** As a uniform it fills whole rows. */
export const CLOCK_WORDS = 8;

function declareForRenderers(): string {
  return `${wgslStruct('Projectile', PROJECTILE.fields)}${wgslStruct('SwarmClock', CLOCK.fields)}
struct ProjectileState {
  position: vec3f,
  age: f32,
  velocity: vec3f,
  inFlight: bool,
}
fn projectileState(projectile: Projectile, clock: SwarmClock) -> ProjectileState {
  // The max keeps a compiler from reordering the sum.
  let age = max(clock.timeHigh - projectile.timeHigh, 0.0) + (clock.timeLow - projectile.timeLow);
  let position = projectile.position + (projectile.velocity + clock.acceleration * (0.5 * age)) * age;
  let inFlight = age * 1.000002 + 1e-13 * clock.timeHigh < projectile.lifetime;
  return ProjectileState(position, age, projectile.velocity + clock.acceleration * age, inFlight);
}
`;
}

/**
 * WGSL for a renderer: the structs `Projectile` and `SwarmClock`, and `projectileState(projectile, clock)`, which gives
 * its `position`, `velocity`, `age` and whether it is `inFlight`.
 */
export const swarmWgsl: string = /* @__PURE__ */ declareForRenderers();
