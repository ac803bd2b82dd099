import { checkFinite, checkObject, notFinite } from '../../base/checks.js';
import type { Sphere, Triangle, Vec3Like } from '../types.js';

export function checkSegment(start: Vec3Like, end: Vec3Like): void {
  checkFinite('start', start, 3);
  checkFinite('end', end, 3);
}

export function checkSphere(sphere: Sphere, name: string): void {
  checkObject(name, sphere, 'a sphere: { center, radius }');
  checkFinite(name, sphere.center, 3, '.center');
  if (!Number.isFinite(sphere.radius)) throw notFinite(`${name}.radius`, sphere.radius);
  if (sphere.radius < 0) throw new RangeError(`${name}.radius is ${sphere.radius}, but must not be negative`);
}

export function checkTriangle(triangle: Triangle, name: string): void {
  checkObject(name, triangle, 'three corners');
  const length: number = triangle.length;
  if (length !== 3) throw new TypeError(`${name} has ${length} entries, but must hold 3 corners`);
  checkFinite(name, triangle[0], 3, '[0]');
  checkFinite(name, triangle[1], 3, '[1]');
  checkFinite(name, triangle[2], 3, '[2]');
}
