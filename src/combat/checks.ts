import type { Vec3, Vec3Like } from '../index.js';

export function check(valid: boolean, name: string, value: unknown, expected: string): void {
  if (!valid) throw new RangeError(`${name} is ${String(value)}, but must be ${expected}`);
}

export function checkAmount(name: string, value: number): number {
  check(Number.isFinite(value) && value >= 0, name, value, 'finite and at least 0');
  return value;
}

/** Infinity passes. */
export function checkPositive(name: string, value: number): number {
  check(typeof value === 'number' && value > 0, name, value, 'more than 0');
  return value;
}

export function checkBits(name: string, value: number): number {
  check(value === value >>> 0 || value === (value | 0), name, value, 'a 32-bit integer');
  return value >>> 0;
}

export function checkVector(name: string, vector: Vec3Like, limit = Number.MAX_VALUE): void {
  for (let axis = 0; axis < 3; axis++) {
    const value = (vector as Vec3Like | undefined)?.[axis];
    if (typeof value !== 'number' || !(Math.abs(value) <= limit)) check(false, `${name}[${axis}]`, value, 'finite');
  }
}

export function copyVector(name: string, vector: Vec3Like): Vec3 {
  checkVector(name, vector);
  return [vector[0], vector[1], vector[2]];
}
