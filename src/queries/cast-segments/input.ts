// A run of casts as shaders/queries/cast_segments.wesl reads them.

import { POINT } from '../../geometry/convex/core.js';
import type { JobInput } from '../filters.js';
import { Columns } from '../items/columns.js';
import type { Coordinates } from '../items/read.js';
import { MODES, SIDES } from '../kernel-layout.js';
import { addHull, addRadii } from '../shapes/input.js';
import type { CastBatch } from './read.js';

export function castInput(batch: CastBatch, from: number, to: number): JobInput {
  const { start, end, marginMask } = batch;
  const input = new Columns(batch, start, from, to);
  const { params } = input;
  params.mode = MODES[batch.mode];
  params.endsAt = input.add(
    end instanceof Float32Array ? end.subarray(3 * from, 3 * to) : travels(start, end, from, to),
  );
  addRadii(input, batch, !batch.hasRadius);
  if (batch.hull !== POINT) addHull(input, batch);
  params.side = SIDES[batch.side];
  params.blocking = +batch.blocking;
  params.marginMask = marginMask.values[0];
  params.marginMaskAt = input.addOption(marginMask);
  return input;
}

function travels(start: Coordinates, end: Float64Array, from: number, to: number): Float32Array<ArrayBuffer> {
  const travel = new Float32Array(3 * (to - from));
  for (let i = 0; i < travel.length; i++) travel[i] = end[3 * from + i] - start[3 * from + i];
  return travel;
}
