// Checks the caller's queries and copies them, so that what the caller does next can't change an answer.

import type { Vec3Like } from '../geometry/types.js';
import {
  badCoordinate,
  checkArray,
  checkCoordinates,
  checkObject,
  ALL_LAYERS,
  checkChoice,
  checkCount,
  isBits,
  isId,
  isLength,
  readBits,
  readDistance,
  readFlag,
  readId,
  readLength,
  readList,
  isArrayLike,
  isCoordinate,
} from '../base/checks.js';
import { MAX_COORDINATE } from '../base/limits.js';
import type { CastBatch, Coordinates, PairBatch, PairKind, PerQuery, PointBatch } from '../scene/batches.js';
import type { BodyId, CastOptions, CastQuery, PairFilter, PointQuery } from '../scene/query-types.js';

/** How many queries there are, and whether the arrays may be longer than that. */
interface Size {
  count: number;
  isPrefix: boolean;
}

function readSize(name: string, first: unknown, count: number | undefined): Size {
  checkArray(name, first);
  if (count === undefined && first.length % 3 !== 0) {
    throw new RangeError(`${name} has ${first.length} numbers, but must have three for each query`);
  }
  checkCount(count ?? first.length / 3);
  return { count: count ?? first.length / 3, isPrefix: count !== undefined };
}

function checkLength(
  name: string,
  values: unknown,
  { count, isPrefix }: Size,
  each: number,
): asserts values is ArrayLike<number> {
  checkArray(name, values);
  if (isPrefix ? values.length < each * count : values.length !== each * count) {
    throw new RangeError(`${name} has ${values.length} numbers, but a count of ${count} needs ${each * count}`);
  }
}

/** The bits of the largest float32 within the limit. Larger magnitudes, infinity and NaN all have greater ones. */
const LARGEST_BITS = /* @__PURE__ */ new Int32Array(/* @__PURE__ */ Float32Array.of(MAX_COORDINATE).buffer)[0];

function copyCoordinates(name: string, values: ArrayLike<number>, length: number, asFloat32: boolean): Coordinates {
  if (asFloat32) {
    const copy = (values as Float32Array).slice(0, length);
    const bits = new Int32Array(copy.buffer);
    let beyond = 0;
    for (let i = 0; i < length; i += 3) {
      beyond |=
        (LARGEST_BITS - (bits[i] & 0x7fffffff)) |
        (LARGEST_BITS - (bits[i + 1] & 0x7fffffff)) |
        (LARGEST_BITS - (bits[i + 2] & 0x7fffffff));
    }
    if (beyond < 0) checkCoordinates(name, copy, 0, length);
    return copy;
  }
  const copy = new Float64Array(length);
  for (let i = 0; i < length; i++) {
    const value = values[i];
    if (!isCoordinate(value)) throw badCoordinate(`${name}[${i}]`, value);
    copy[i] = value;
  }
  return copy;
}

/** How to check an option that is one value for all queries or one each. */
interface Option<Values> {
  create: (length: number) => Values;
  isValid: (value: unknown) => boolean;
  /** Throws the error for a value that is not valid. */
  read: (name: string, value: unknown) => number;
  usual: number;
}

const createWords = (length: number): Uint32Array<ArrayBuffer> => new Uint32Array(length);
const MASK = { create: createWords, isValid: isBits, read: readBits, usual: ALL_LAYERS };
const IGNORE = { create: createWords, isValid: isId, read: readId, usual: 0 };
const RADIUS = { create: (length: number) => new Float64Array(length), isValid: isLength, read: readLength, usual: 0 };

function readOption<Values extends Uint32Array | Float64Array>(
  name: string,
  given: unknown,
  option: Option<Values>,
  size?: Size,
): PerQuery<Values> {
  if (!size || !isArrayLike(given)) {
    const values = option.create(1);
    values[0] = given === undefined ? option.usual : option.read(name, given);
    return { values, step: 0 };
  }
  checkLength(name, given, size, 1);
  const values = option.create(size.count);
  if (given instanceof Uint32Array) values.set(given.subarray(0, size.count));
  else
    for (let i = 0; i < size.count; i++)
      values[i] = option.isValid(given[i]) ? given[i] : option.read(`${name}[${i}]`, given[i]);
  return { values, step: 1 };
}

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

export function readPoints(query: PointQuery, maxDistance: unknown): PointBatch {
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

export function readPairs(
  kind: PairKind,
  filter: PairFilter & { within?: number },
  indexOfId: ReadonlyMap<BodyId, number>,
): PairBatch {
  checkObject('options', filter);
  const excluded = new Map<BodyId, Set<BodyId>>();
  readList('exclude', filter.exclude ?? []).forEach((pair, i) => {
    checkArray(`exclude[${i}]`, pair, 2);
    const ids = [0, 1].map((side) => readId(`exclude[${i}][${side}]`, pair[side]));
    const lower = Math.min(...ids);
    excluded.set(lower, (excluded.get(lower) ?? new Set<BodyId>()).add(Math.max(...ids)));
  });
  const indices =
    filter.bodies === undefined
      ? undefined
      : readList('bodies', filter.bodies).flatMap((id, i) => indexOfId.get(readId(`bodies[${i}]`, id)) ?? []);
  return {
    kind,
    seeds: indices && Uint32Array.from(new Set(indices)).sort(),
    excluded,
    within: kind === 'clearances' ? readDistance('within', filter.within) : 0,
  };
}
