// The core leaves wgpu-matrix to the add-ons: bundlers can't shake it, and it would be a twentieth of the download.

import type { Vec3, Vec3Like } from './types.js';

export function vec3At(values: Vec3Like, at: number): Vec3 {
  return [values[at], values[at + 1], values[at + 2]];
}

/** For hot loops, which slow down once they have seen more than one kind of array. */
export function dot3(a: Float64Array, b: Float64Array): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function distance3(a: Float64Array, b: Float64Array): number {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2);
}

/** The height of the point at `at` along a direction. */
export function heightAt(points: Float64Array, at: number, up: Float64Array): number {
  return up[0] * points[at] + up[1] * points[at + 1] + up[2] * points[at + 2];
}

/** Where the first point lies that is highest along `sign` times `up`. */
export function findHighest(points: Float64Array, count: number, up: Float64Array, sign: number): number {
  const x = sign * up[0],
    y = sign * up[1],
    z = sign * up[2];
  let highest = 0;
  for (let at = 0, top = -Infinity; at < 3 * count; at += 3) {
    const height = x * points[at] + y * points[at + 1] + z * points[at + 2];
    if (height <= top) continue;
    top = height;
    highest = at;
  }
  return highest;
}

export function dotProduct(a: Vec3Like, b: Vec3Like): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function crossProduct(a: Vec3Like, b: Vec3Like): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function minus(a: Vec3Like, b: Vec3Like): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

/** Never gives -0. */
export function scaled(a: Vec3Like, factor: number): Vec3 {
  return [0 + factor * a[0], 0 + factor * a[1], 0 + factor * a[2]];
}

export function addScaled(a: Vec3Like, b: Vec3Like, factor: number): Vec3 {
  return [a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]];
}

export function lengthOf(a: Vec3Like): number {
  return Math.sqrt(dotProduct(a, a));
}

/** Zero stays zero. */
export function normalized(a: Vec3Like): Vec3 {
  return scaled(a, 1 / (lengthOf(a) || 1));
}
