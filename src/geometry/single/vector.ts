import type { Vec3, Vec3Like } from '../types.js';

// wgpu-matrix has these too, but a bundle that uses one of its functions gets them all.

export function offsetBetween(from: Vec3Like, to: Vec3Like): Vec3 {
  return [to[0] - from[0], to[1] - from[1], to[2] - from[2]];
}

export function dotProduct(a: Vec3Like, b: Vec3Like): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function crossProduct(a: Vec3Like, b: Vec3Like): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}
