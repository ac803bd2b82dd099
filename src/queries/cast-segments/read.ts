import { checkArray, checkChoice, checkObject, readFlag } from '../../base/checks.js';
import { POINT } from '../../geometry/convex/core.js';
import type { Vec3Like } from '../../geometry/types.js';
import {
  checkLength,
  copyCoordinates,
  IGNORE,
  MASK,
  readOption,
  readSize,
  readValue,
  writeCoordinates,
} from '../items/read.js';
import type { Coordinates, ItemBatch, PerQuery, Size } from '../items/read.js';
import type { Mode, Side } from '../kernel-layout.js';
import { RADIUS, readRotation, readShape, UNTURNED, type ShapeBatch } from '../shapes/read.js';
import type { CastOptions, CastQuery } from './types.js';

export interface CastBatch extends ItemBatch, ShapeBatch {
  readonly start: Coordinates;
  readonly end: Coordinates;
  readonly marginMask: PerQuery<Uint32Array<ArrayBuffer>>;
  readonly hasRadius: boolean;
  readonly moving: boolean;
  readonly mode: Mode;
  readonly exact: boolean;
  readonly side: Side;
  readonly blocking: boolean;
  /** How far off a surface rounding may have put a start, as a share of its coordinates. */
  readonly startRounding: number;
}

/** The fields of a batch of segments or spheres that takes every touch. */
export const PLAIN = { hull: POINT, rotation: UNTURNED, side: 'both' as Side, blocking: false, startRounding: 0 };

/** Whether only the solver can tell a touch from a hit. */
export function isPicky({ side, blocking }: CastBatch): boolean {
  return side !== 'both' || blocking;
}

function readSide(side: Side = 'both'): Side {
  if (side !== 'both') checkChoice('side', side, ['both', 'front', 'back']);
  return side;
}

function roundingOf(start: ArrayLike<number>): number {
  return start instanceof Float32Array ? 2 ** -23 : 0;
}

function castBatch(start: Coordinates, end: Coordinates, options: CastQuery, size: Size): CastBatch {
  const { mode = 'closest' } = options;
  checkChoice('mode', mode, ['closest', 'any', 'all']);
  const radius = readOption('radius', options.radius, RADIUS, size);
  const hull = options.shape === undefined ? POINT : readShape(options.shape, radius.values);
  const side = readSide(options.side);
  const blocking = readFlag('blocking', options.blocking, false);
  return {
    count: start.length / 3,
    start,
    end,
    radius,
    mask: readOption('mask', options.mask, MASK, size),
    ignore: readOption('ignore', options.ignore, IGNORE, size),
    marginMask: readOption('marginMask', options.marginMask, MASK, size),
    hasRadius: radius.values.some((value) => value > 0),
    moving: readFlag('moving', options.moving, false),
    mode,
    exact: readFlag('exact', options.exact, true) || hull !== POINT || side !== 'both' || blocking,
    hull,
    rotation: readRotation(options.rotation, size),
    side,
    blocking,
    startRounding: roundingOf(options.start),
  };
}

export function readCasts(query: CastQuery): CastBatch {
  checkObject('query', query);
  const { start, end } = query;
  const size = readSize('start', start, query.count);
  checkLength('start', start, size, 3);
  checkLength('end', end, size, 3);
  const asFloat32 = start instanceof Float32Array && end instanceof Float32Array;
  const length = 3 * size.count;
  return castBatch(
    copyCoordinates('start', start, length, asFloat32),
    copyCoordinates('end', end, length, asFloat32),
    query,
    size,
  );
}

const alone = <Values>(values: Values): PerQuery<Values> => ({ values, step: 0 });

/** Kept between calls, since a batch costs more to make than a single cast does. */
const single = {
  count: 1,
  start: new Float64Array(3),
  end: new Float64Array(3),
  radius: alone(new Float64Array(1)),
  mask: alone(new Uint32Array(1)),
  ignore: alone(new Uint32Array(1)),
  marginMask: alone(new Uint32Array(1)),
  hasRadius: false,
  moving: false,
  mode: 'closest' as Mode,
  exact: true,
  ...PLAIN,
};

/** The batch holds only until the next call. */
export function readCast(start: Vec3Like, end: Vec3Like, options: CastOptions): CastBatch {
  checkArray('start', start, 3);
  checkArray('end', end, 3);
  checkObject('options', options);
  const { radius, mask, ignore, marginMask, moving, shape } = options;
  writeCoordinates('start', start, single.start);
  writeCoordinates('end', end, single.end);
  single.radius.values[0] = readValue('radius', radius, RADIUS);
  single.mask.values[0] = readValue('mask', mask, MASK);
  single.ignore.values[0] = readValue('ignore', ignore, IGNORE);
  single.marginMask.values[0] = readValue('marginMask', marginMask, MASK);
  single.hull = shape === undefined ? POINT : readShape(shape, single.radius.values);
  single.rotation = readRotation(options.rotation);
  single.side = readSide(options.side);
  single.blocking = readFlag('blocking', options.blocking, false);
  single.startRounding = roundingOf(start);
  single.hasRadius = single.radius.values[0] > 0;
  single.moving = readFlag('moving', moving, false);
  return single;
}
