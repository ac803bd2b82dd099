import { checkArray, checkChoice, checkObject, isLength, readFlag, readLength } from '../../base/checks.js';
import type { Vec3Like } from '../../geometry/types.js';
import { checkLength, copyCoordinates, IGNORE, MASK, readOption, readSize } from '../items/read.js';
import type { Coordinates, ItemBatch, PerQuery, Size } from '../items/read.js';
import type { Mode } from '../kernel-layout.js';
import type { CastOptions, CastQuery } from './types.js';

export interface CastBatch extends ItemBatch {
  readonly start: Coordinates;
  readonly end: Coordinates;
  readonly radius: PerQuery<Float64Array>;
  readonly marginMask: PerQuery<Uint32Array<ArrayBuffer>>;
  readonly hasRadius: boolean;
  readonly moving: boolean;
  readonly mode: Mode;
  readonly exact: boolean;
}

export const RADIUS = {
  create: (length: number): Float64Array => new Float64Array(length),
  isValid: isLength,
  read: readLength,
  usual: 0,
};

function castBatch(
  start: Coordinates,
  end: Coordinates,
  options: Omit<CastQuery, 'start' | 'end'>,
  size?: Size,
): CastBatch {
  const { mode = 'closest' } = options;
  checkChoice('mode', mode, ['closest', 'any', 'all']);
  const radius = readOption('radius', options.radius, RADIUS, size);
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
    exact: readFlag('exact', options.exact, true),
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

export function readCast(start: Vec3Like, end: Vec3Like, options: CastOptions): CastBatch {
  checkArray('start', start, 3);
  checkArray('end', end, 3);
  checkObject('options', options);
  const { radius, mask, ignore, marginMask, moving } = options;
  return castBatch(copyCoordinates('start', start, 3, false), copyCoordinates('end', end, 3, false), {
    radius,
    mask,
    ignore,
    marginMask,
    moving,
  });
}
