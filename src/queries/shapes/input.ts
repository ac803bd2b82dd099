import { POINT } from '../../geometry/convex/core.js';
import type { Columns } from '../items/columns.js';
import { NONE } from '../kernel-layout.js';
import type { ShapeBatch } from './read.js';

/** Rounded up, and clear of the subnormals: a sphere must stay a sphere. */
export function asRadius(radius: number): number {
  return radius > 0 ? radius * (1 + 2 ** -23) + 2 ** -100 : 0;
}

/** The radius that goes up is that of the sphere round the whole shape, as shaders/geometry/hull.wesl expects. */
export function addRadii(input: Columns, { radius, hull }: ShapeBatch, areAllZero = false): void {
  const { values, step } = radius;
  const rounded = new Float32Array(step === 0 || areAllZero ? 1 : input.to - input.from);
  for (let i = 0; i < rounded.length; i++) rounded[i] = asRadius(values[step * input.from + i] + hull.reach);
  input.params.radius = new Uint32Array(rounded.buffer)[0];
  input.params.radiusAt = rounded.length === 1 ? NONE : input.add(rounded);
}

export function addHull(input: Columns, { hull, rotation }: ShapeBatch): void {
  const { values, step } = rotation;
  Object.assign(input.params, {
    hullAt: input.add(new Float32Array(hull.points)),
    hullCount: hull === POINT ? 0 : hull.points.length / 3,
    hullReach: hull.reach,
    turnsAt: input.add(new Float32Array(step === 0 ? values : values.subarray(4 * input.from, 4 * input.to))),
    turnStep: 4 * step,
  });
}
