// Checks the caller's queries and copies them, so that what the caller does next can't change an answer.

import { ALL_LAYERS, badCoordinate, checkArray, checkCoordinates, checkCount } from '../../base/checks.js';
import { isArrayLike, isBits, isCoordinate, isId, readBits, readId } from '../../base/checks.js';
import { MAX_COORDINATE } from '../../base/limits.js';
import { MEMORY, RUN, RUN_LENGTH } from '../../search/wasm/layout.js';
import { wasmFilter } from '../../search/wasm/wasm-filter.js';

/** Float32 input stays float32: it is half the size, and goes to the GPU as it is. */
export type Coordinates = Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;

/** One value for all queries (`step` 0) or one each (`step` 1): query i reads `values[i * step]`. */
export interface PerQuery<Values> {
  readonly values: Values;
  readonly step: 0 | 1;
}

export interface ItemBatch {
  readonly count: number;
  readonly mask: PerQuery<Uint32Array<ArrayBuffer>>;
  readonly ignore: PerQuery<Uint32Array<ArrayBuffer>>;
}

/** How many queries there are, and whether the arrays may be longer than that. */
export interface Size {
  count: number;
  isPrefix: boolean;
}

export function readSize(name: string, first: unknown, count: number | undefined): Size {
  checkArray(name, first);
  if (count === undefined && first.length % 3 !== 0) {
    throw new RangeError(`${name} has ${first.length} numbers, but must have three for each query`);
  }
  checkCount(count ?? first.length / 3);
  return { count: count ?? first.length / 3, isPrefix: count !== undefined };
}

export function checkLength(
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
/** As many as fit in the place of a run's starts. */
const CHECKED_TOGETHER = 6 * RUN_LENGTH;

export function copyCoordinates(
  name: string,
  values: ArrayLike<number>,
  length: number,
  asFloat32: boolean,
): Coordinates {
  if (asFloat32) {
    const copy = (values as Float32Array).slice(0, length);
    if (isOutOfRange(copy)) checkCoordinates(name, copy, 0, length);
    return copy;
  }
  const copy = new Float64Array(length);
  writeCoordinates(name, values, copy);
  return copy;
}

function isOutOfRange(coordinates: Float32Array): boolean {
  const wasm = coordinates.length >= CHECKED_TOGETHER ? wasmFilter() : undefined;
  if (!wasm) return exceeds(new Int32Array(coordinates.buffer), LARGEST_BITS);
  for (let from = 0; from < coordinates.length; from += CHECKED_TOGETHER) {
    const part = coordinates.subarray(from, from + CHECKED_TOGETHER);
    wasm.heap.floats.set(part, 2 * (MEMORY.run + RUN.starts));
    if (wasm.exports.exceeds(part.length, LARGEST_BITS)) return true;
  }
  return false;
}

/** For the bits of whole points. Here V8 keeps the array and the limit in registers, and checks no sum for overflow. */
function exceeds(bits: Int32Array, largest: number): boolean {
  for (let i = 0, { length } = bits; i < length; i = (i + 3) | 0) {
    if ((bits[i] & 0x7fffffff) > largest) return true;
    if ((bits[(i + 1) | 0] & 0x7fffffff) > largest) return true;
    if ((bits[(i + 2) | 0] & 0x7fffffff) > largest) return true;
  }
  return false;
}

export function writeCoordinates(name: string, values: ArrayLike<number>, out: Float64Array): void {
  for (let i = 0; i < out.length; i++) {
    const value = values[i];
    if (!isCoordinate(value)) throw badCoordinate(`${name}[${i}]`, value);
    out[i] = value;
  }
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
export const MASK = { create: createWords, isValid: isBits, read: readBits, usual: ALL_LAYERS };
export const IGNORE = { create: createWords, isValid: isId, read: readId, usual: 0 };

export function readValue(name: string, given: unknown, option: Option<unknown>): number {
  return given === undefined ? option.usual : option.read(name, given);
}

export function readOption<Values extends Uint32Array | Float64Array>(
  name: string,
  given: unknown,
  option: Option<Values>,
  size?: Size,
): PerQuery<Values> {
  if (!size || !isArrayLike(given)) {
    const values = option.create(1);
    values[0] = readValue(name, given, option);
    return { values, step: 0 };
  }
  checkLength(name, given, size, 1);
  const values = option.create(size.count);
  if (given instanceof Uint32Array && option.isValid(0)) values.set(given.subarray(0, size.count));
  else
    for (let i = 0; i < size.count; i++)
      values[i] = option.isValid(given[i]) ? given[i] : option.read(`${name}[${i}]`, given[i]);
  return { values, step: 1 };
}
