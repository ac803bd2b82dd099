import { checkArray, checkChoice, checkObject, isLength, readFlag, readLength } from '../../base/checks.js';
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

function castBatch(start: Coordinates, end: Coordinates, options: CastQuery, size: Size): CastBatch {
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
};

/** The batch holds only until the next call. */
export function readCast(start: Vec3Like, end: Vec3Like, options: CastOptions): CastBatch {
  checkArray('start', start, 3);
  checkArray('end', end, 3);
  checkObject('options', options);
  const { radius, mask, ignore, marginMask, moving } = options;
  writeCoordinates('start', start, single.start);
  writeCoordinates('end', end, single.end);
  single.radius.values[0] = readValue('radius', radius, RADIUS);
  single.mask.values[0] = readValue('mask', mask, MASK);
  single.ignore.values[0] = readValue('ignore', ignore, IGNORE);
  single.marginMask.values[0] = readValue('marginMask', marginMask, MASK);
  single.hasRadius = single.radius.values[0] > 0;
  single.moving = readFlag('moving', moving, false);
  return single;
}
