import type { Vec3, Vec3Like } from '../index.js';

/** The largest coordinate or radius that a world's casts take. */
export const MAX_COORDINATE = 1e15;

/** What turns each of three's objects into numbers, by the flag that marks it. */
const THREE_CURES = {
  isVector3: 'Vector3: pass its `.toArray()`',
  isMatrix4: 'Matrix4: pass numbers from its `.elements`',
  isBufferAttribute: 'BufferAttribute: pass numbers from its `.array`',
  isInterleavedBufferAttribute: 'InterleavedBufferAttribute: pass numbers from its `.array`',
};

export function checkAwaited(world: unknown): void {
  if (typeof (world as Partial<PromiseLike<unknown>> | undefined)?.then === 'function') {
    throw new TypeError('world is a Promise, but must be the World that `await createWorld()` gives');
  }
}

export function check(valid: boolean, name: string, value: unknown, expected: string): void {
  if (!valid) throw new RangeError(`${name} is ${String(value)}, but must be ${expected}`);
}

export function checkAmount(name: string, value: number): number {
  check(Number.isFinite(value) && value >= 0, name, value, 'finite and at least 0');
  return value;
}

export function checkLength(name: string, value: number): number {
  check(checkAmount(name, value) <= MAX_COORDINATE, name, value, `at most ${MAX_COORDINATE.toExponential()}`);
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

/** Whether a world's casts take this point. False for NaN. */
export function isInRange(x: number, y: number, z: number): boolean {
  return Math.abs(x) <= MAX_COORDINATE && Math.abs(y) <= MAX_COORDINATE && Math.abs(z) <= MAX_COORDINATE;
}

export function checkVector(name: string, vector: Vec3Like, limit = Number.MAX_VALUE): void {
  for (let axis = 0; axis < 3; axis++) {
    const value = (vector as Vec3Like | undefined)?.[axis];
    if (typeof value === 'number' && Math.abs(value) <= limit) continue;
    const cure = Object.entries(THREE_CURES).find(([flag]) => flag in Object(vector))?.[1];
    if (cure) throw new TypeError(`${name} is a three.js ${cure}`);
    check(false, `${name}[${axis}]`, value, Number.isFinite(value) ? `within ±${limit.toExponential()}` : 'finite');
  }
}

export function copyVector(name: string, vector: Vec3Like): Vec3 {
  checkVector(name, vector);
  return [vector[0], vector[1], vector[2]];
}
