import type { Sphere, Triangle, Vec3Like } from '../types.js';

// `name` and `field` are joined only on failure, so that good input costs no string.

export function checkObject(value: unknown, name: string, shape: string): void {
  if (typeof value !== 'object' || value === null)
    throw new TypeError(`${name} is ${String(value)}, but must be ${shape}`);
}

export function checkNumbers(values: ArrayLike<number> | undefined, length: number, name: string, field = ''): void {
  if (values?.length !== length) {
    const found = typeof values?.length === 'number' ? `has ${values.length} numbers` : 'is not an array';
    throw new TypeError(`${name}${field} ${found}, but must hold ${length} numbers`);
  }
  for (let i = 0; i < length; i++) {
    if (!Number.isFinite(values[i])) throw notFinite(`${name}${field}[${i}]`, values[i]);
  }
}

export function notFinite(name: string, value: unknown): RangeError {
  const shown = typeof value === 'string' ? `"${value}"` : String(value);
  return new RangeError(`${name} is ${shown}, but must be a finite number`);
}

export function checkSegment(start: Vec3Like, end: Vec3Like): void {
  checkNumbers(start, 3, 'start');
  checkNumbers(end, 3, 'end');
}

export function checkSphere(sphere: Sphere, name: string): void {
  checkObject(sphere, name, 'a sphere: { center, radius }');
  checkNumbers(sphere.center, 3, name, '.center');
  if (!Number.isFinite(sphere.radius)) throw notFinite(`${name}.radius`, sphere.radius);
  if (sphere.radius < 0) throw new RangeError(`${name}.radius is ${sphere.radius}, but must not be negative`);
}

export function checkTriangle(triangle: Triangle, name: string): void {
  checkObject(triangle, name, 'three corners');
  const length: number = triangle.length;
  if (length !== 3) throw new TypeError(`${name} has ${length} entries, but must hold 3 corners`);
  checkNumbers(triangle[0], 3, name, '[0]');
  checkNumbers(triangle[1], 3, name, '[1]');
  checkNumbers(triangle[2], 3, name, '[2]');
}
