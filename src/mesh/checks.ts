// Checks shared by every function that takes numbers from the caller. Each error names the argument.

import { MAX_COORDINATE } from './limits.js';

export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'an array' : 'an object';
  return typeof value === 'function' ? 'a function' : String(value);
}

export function isArrayLike(value: unknown): value is ArrayLike<number> {
  return typeof value === 'object' && value !== null && Number.isInteger((value as ArrayLike<number>).length);
}

export function checkArray(name: string, value: unknown, length?: number): asserts value is ArrayLike<number> {
  if (!isArrayLike(value)) throw new TypeError(`${name} is ${describe(value)}, but must be an array of numbers`);
  if (length !== undefined && value.length !== length) {
    throw new RangeError(`${name} has ${value.length} numbers, but must have ${length}`);
  }
}

export function checkObject(name: string, value: unknown): void {
  if (typeof value !== 'object' || value === null) {
    throw new TypeError(`${name} is ${describe(value)}, but must be an object`);
  }
}

export function checkInteger(name: string, value: unknown, least: number): asserts value is number {
  if (!Number.isInteger(value) || (value as number) < least) {
    throw new RangeError(`${name} is ${describe(value)}, but must be a whole number of at least ${least}`);
  }
}

export function isCoordinate(value: unknown): value is number {
  return typeof value === 'number' && Math.abs(value) <= MAX_COORDINATE;
}

export function badCoordinate(name: string, value: unknown): Error {
  if (typeof value !== 'number') return new TypeError(`${name} is ${describe(value)}, but must be a number`);
  const limit = MAX_COORDINATE.toExponential();
  return new RangeError(`${name} is ${value}, but must be finite and within the limit of ±${limit}`);
}

/** Checks `values[from..to)`. */
export function checkCoordinates(name: string, values: ArrayLike<number>, from: number, to: number): void {
  for (let i = from; i < to; i++) if (!isCoordinate(values[i])) throw badCoordinate(`${name}[${i}]`, values[i]);
}
