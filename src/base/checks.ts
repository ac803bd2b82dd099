// Every check of the caller's input. Each error names the argument.

import { cureForNumbers, describe } from './describe.js';
import { MAX_COORDINATE, MAX_QUERIES } from './limits.js';

export const ALL_LAYERS = 0xffffffff;

export function isArrayLike(value: unknown): value is ArrayLike<number> {
  return typeof value === 'object' && value !== null && Number.isInteger((value as ArrayLike<number>).length);
}

export function checkArray(name: string, value: unknown, length?: number): asserts value is ArrayLike<number> {
  if (!isArrayLike(value)) {
    throw new TypeError(`${name} is ${describe(value)}, but must be an array of numbers${cureForNumbers(value)}`);
  }
  if (length !== undefined && value.length !== length) {
    throw new RangeError(`${name} has ${value.length} numbers, but must have ${length}`);
  }
}

export function checkObject(name: string, value: unknown, expected = 'an object'): void {
  if (typeof value !== 'object' || value === null) {
    throw new TypeError(`${name} is ${describe(value)}, but must be ${expected}`);
  }
}

/** The error for a value that is not what `expected` says. */
export function outOfRange(name: string, value: unknown, expected: string): RangeError {
  return new RangeError(`${name} is ${describe(value)}, but must be ${expected}`);
}

export function checkInteger(name: string, value: unknown, least: number): asserts value is number {
  if (!Number.isInteger(value) || (value as number) < least) {
    throw outOfRange(name, value, `a whole number of at least ${least}`);
  }
}

export function checkCount(count: unknown): asserts count is number {
  checkInteger('count', count, 0);
  if (count > MAX_QUERIES) throw new RangeError(`count is ${count}, but the limit is ${MAX_QUERIES} queries a call`);
}

export function checkChoice(name: string, value: unknown, choices: readonly string[]): void {
  if (choices.includes(value as string)) return;
  const quoted = choices.map((choice) => `'${choice}'`);
  throw outOfRange(name, value, `${quoted.slice(0, -1).join(', ')} or ${quoted.at(-1)}`);
}

export function isCoordinate(value: unknown): value is number {
  return typeof value === 'number' && Math.abs(value) <= MAX_COORDINATE;
}

export function badCoordinate(name: string, value: unknown): Error {
  if (typeof value === 'number') {
    return outOfRange(name, value, `finite and within the limit of ±${MAX_COORDINATE.toExponential()}`);
  }
  const cure = cureForNumbers(value) && ': put the numbers of all in one flat array';
  return new TypeError(`${name} is ${describe(value)}, but must be a number${cure}`);
}

/** Checks `values[from..to)`. */
export function checkCoordinates(name: string, values: ArrayLike<number>, from: number, to: number): void {
  for (let i = from; i < to; i++) if (!isCoordinate(values[i])) throw badCoordinate(`${name}[${i}]`, values[i]);
}

export function notFinite(name: string, value: unknown): RangeError {
  return outOfRange(name, value, 'a finite number');
}

/** For numbers with no limit. `name` and `field` are joined only on failure, so that good input costs no string. */
export function checkFinite(name: string, values: unknown, length: number, field = ''): void {
  if (!isArrayLike(values) || values.length !== length) {
    const found = isArrayLike(values) ? `has ${values.length} numbers` : 'is not an array';
    throw new TypeError(`${name}${field} ${found}, but must hold ${length} numbers${cureForNumbers(values)}`);
  }
  for (let i = 0; i < length; i++) if (!Number.isFinite(values[i])) throw notFinite(`${name}${field}[${i}]`, values[i]);
}

export function isBits(value: unknown): value is number {
  return typeof value === 'number' && (value >>> 0 === value || (value | 0) === value);
}

export function readBits(name: string, value: unknown): number {
  if (!isBits(value)) throw outOfRange(name, value, 'a 32-bit whole number');
  return value >>> 0;
}

export function isId(value: unknown): value is number {
  return typeof value === 'number' && value >>> 0 === value;
}

export function readId(name: string, value: unknown): number {
  if (!isId(value)) throw outOfRange(name, value, "a body's id");
  return value;
}

export function isLength(value: unknown): boolean {
  return isCoordinate(value) && value >= 0;
}

export function readLength(name: string, value: unknown): number {
  if (!isCoordinate(value)) throw badCoordinate(name, value);
  if (value < 0) throw new RangeError(`${name} is ${value}, but must not be negative`);
  return value;
}

/** Infinity passes. */
export function readDistance(name: string, value: unknown): number {
  if (typeof value === 'number' && value >= 0) return value;
  throw outOfRange(name, value, 'a number that is not negative');
}

export function readFlag(name: string, value: unknown, usual: boolean): boolean {
  if (value === undefined || typeof value === 'boolean') return value ?? usual;
  throw new TypeError(`${name} is ${describe(value)}, but must be true or false`);
}

export function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof (value as Partial<Iterable<unknown>> | null)?.[Symbol.iterator] === 'function';
}

export function readList<Item>(name: string, items: Iterable<Item>): Item[] {
  if (!isIterable(items)) throw new TypeError(`${name} is ${describe(items)}, but must be a list`);
  return Array.from(items);
}

export function checkThat(valid: boolean, name: string, value: unknown, expected: string): void {
  if (!valid) throw outOfRange(name, value, expected);
}

/** A quantity with no limit but that it is finite and not negative. */
export function readAmount(name: string, value: number): number {
  checkThat(Number.isFinite(value) && value >= 0, name, value, 'finite and at least 0');
  return value;
}

/** Infinity passes. */
export function readPositive(name: string, value: number): number {
  checkThat(typeof value === 'number' && value > 0, name, value, 'more than 0');
  return value;
}

/** `isCoordinate` for three values that are known to be numbers. */
export function isInRange(x: number, y: number, z: number): boolean {
  return Math.abs(x) <= MAX_COORDINATE && Math.abs(y) <= MAX_COORDINATE && Math.abs(z) <= MAX_COORDINATE;
}

/** Looks at the first three entries only, and throws a RangeError whatever is wrong with them. */
export function checkVector(name: string, vector: ArrayLike<number>, limit = Number.MAX_VALUE): void {
  for (let axis = 0; axis < 3; axis++) {
    const value = (vector as ArrayLike<number> | undefined)?.[axis];
    if (typeof value === 'number' && Math.abs(value) <= limit) continue;
    const expected = Number.isFinite(value) ? `within ±${limit.toExponential()}` : 'finite';
    throw outOfRange(`${name}[${axis}]`, value, expected + cureForNumbers(vector));
  }
}

export function readVector(name: string, vector: ArrayLike<number>): [number, number, number] {
  checkVector(name, vector);
  return [vector[0], vector[1], vector[2]];
}

/** Matrices that have been through a general inverse or product carry rounding in their last row. */
const LAST_ROW_SLACK = 1e-5;

export function isAffine(m: Float32Array | Float64Array, at: number): boolean {
  return Math.abs(m[at + 3]) + Math.abs(m[at + 7]) + Math.abs(m[at + 11]) + Math.abs(m[at + 15] - 1) <= LAST_ROW_SLACK;
}
