import { checkObject, readDistance } from '../../base/checks.js';
import type { JobInput } from '../filters.js';
import { asLimit } from '../kernel-layout.js';
import { Columns } from './columns.js';
import {
  checkLength,
  copyCoordinates,
  IGNORE,
  MASK,
  readOption,
  readSize,
  type Coordinates,
  type ItemBatch,
} from './read.js';
import type { PointQuery } from './types.js';

export interface PointBatch extends ItemBatch {
  readonly points: Coordinates;
  readonly maxDistance: number;
}

export function readPoints(query: PointQuery, maxDistance: unknown): PointBatch {
  checkObject('query', query);
  const { points } = query;
  const size = readSize('points', points, query.count);
  checkLength('points', points, size, 3);
  return {
    count: size.count,
    points: copyCoordinates('points', points, 3 * size.count, points instanceof Float32Array),
    mask: readOption('mask', query.mask, MASK, size),
    ignore: readOption('ignore', query.ignore, IGNORE, size),
    maxDistance: readDistance('maxDistance', maxDistance),
  };
}

export function pointInput(batch: PointBatch, from: number, to: number): JobInput {
  const input = new Columns(batch, batch.points, from, to);
  input.params.within = asLimit(batch.maxDistance);
  return input;
}
