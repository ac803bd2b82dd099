import type { Vec3, Vec3Like } from './types.js';

export function vec3At(values: Vec3Like, at: number): Vec3 {
  return [values[at], values[at + 1], values[at + 2]];
}

export function dot3(a: Float64Array, b: Float64Array): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
