// A move is one hot loop. wgpu-matrix's plain vectors are of a subclass of Array, which costs far more to make.

import type { Vec3 } from '../../index.js';

export const ZERO: Vec3 = [0, 0, 0];

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function lengthOf(a: Vec3): number {
  return Math.sqrt(dot(a, a));
}

export function scaled(a: Vec3, scale: number): Vec3 {
  return [a[0] * scale, a[1] * scale, a[2] * scale];
}

export function addScaled(a: Vec3, b: Vec3, scale: number): Vec3 {
  return [a[0] + b[0] * scale, a[1] + b[1] * scale, a[2] + b[2] * scale];
}

/** Zero stays zero. */
export function unit(a: Vec3): Vec3 {
  return scaled(a, 1 / (lengthOf(a) || 1));
}

/** The part of `a` that is square to a unit vector. */
export function across(a: Vec3, normal: Vec3): Vec3 {
  return addScaled(a, normal, -dot(a, normal));
}

/** How far `point` is from `base`, along a unit vector. */
export function heightOver(point: Vec3, base: Vec3, normal: Vec3): number {
  return (point[0] - base[0]) * normal[0] + (point[1] - base[1]) * normal[1] + (point[2] - base[2]) * normal[2];
}
