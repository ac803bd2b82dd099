// A run of casts as shaders/queries/cast_segments.wesl reads them.

import type { JobInput } from '../filters.js';
import { Columns } from '../items/columns.js';
import type { Coordinates } from '../items/read.js';
import { MODES, NONE } from '../kernel-layout.js';
import type { CastBatch } from './read.js';

export function castInput(batch: CastBatch, from: number, to: number): JobInput {
  const { start, end, radius, marginMask } = batch;
  const input = new Columns(batch, start, from, to);
  const { params } = input;
  params.mode = MODES[batch.mode];
  params.endsAt = input.add(
    end instanceof Float32Array ? end.subarray(3 * from, 3 * to) : travels(start, end, from, to),
  );
  const radii = radiusBits(radius.step === 0 ? radius.values : radius.values.subarray(from, to));
  params.radius = radii[0];
  params.radiusAt = radius.step === 0 || !batch.hasRadius ? NONE : input.add(radii);
  params.marginMask = marginMask.values[0];
  params.marginMaskAt = input.addOption(marginMask);
  return input;
}

function travels(start: Coordinates, end: Float64Array, from: number, to: number): Float32Array<ArrayBuffer> {
  const travel = new Float32Array(3 * (to - from));
  for (let i = 0; i < travel.length; i++) travel[i] = end[3 * from + i] - start[3 * from + i];
  return travel;
}

/** Rounded up, and clear of the subnormals: a sphere must stay a sphere. */
export function asRadius(radius: number): number {
  return radius > 0 ? radius * (1 + 2 ** -23) + 2 ** -100 : 0;
}

function radiusBits(radii: Float64Array): Uint32Array<ArrayBuffer> {
  const rounded = new Float32Array(radii.length);
  for (let i = 0; i < radii.length; i++) rounded[i] = asRadius(radii[i]);
  return new Uint32Array(rounded.buffer);
}
