import { vec3n } from 'wgpu-matrix';
import { checkThat, readPositive, readVector } from '../../base/checks.js';
import type { BounceOptions, Mover } from './types.js';

/** The part of a change in their relative velocity that falls to the first of two masses. */
export function shareOf(mass: number, otherMass: number): number {
  return mass === Infinity ? 0 : 1 / (1 + mass / otherMass);
}

/**
 * Changes the velocities of two things that have met, keeping their momentum. Equal masses with restitution 1 swap
 * their velocity components along the normal.
 *
 * @returns Whether they bounced. A pair that isn't closing along the normal is left alone.
 */
export function bounce(a: Mover, b: Mover, options: BounceOptions = {}): boolean {
  const { restitution = 1 } = options;
  checkThat(restitution >= 0 && restitution <= 1, 'restitution', restitution, 'from 0 to 1');
  const shareA = shareOf(readPositive('a.mass', a.mass), readPositive('b.mass', b.mass));
  const shareB = shareOf(b.mass, a.mass);
  const approach = vec3n.subtract(readVector('a.velocity', a.velocity), readVector('b.velocity', b.velocity));
  const normal = options.normal
    ? readVector('normal', options.normal)
    : vec3n.subtract(readVector('b.position', b.position), readVector('a.position', a.position));
  const length = Math.hypot(...normal);
  checkThat(length > 0 || !options.normal, 'the length of normal', length, 'more than 0');

  // NaN where the centres coincide: any motion then parts them.
  const closingSpeed = vec3n.dot(approach, normal) / length;
  if (!(closingSpeed > 0) || shareA + shareB === 0) return false;
  for (let axis = 0; axis < 3; axis++) {
    const change = (1 + restitution) * closingSpeed * (normal[axis] / length);
    a.velocity[axis] -= shareA * change;
    b.velocity[axis] += shareB * change;
  }
  return true;
}
