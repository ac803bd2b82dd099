import type { Vec3, Vec3Like } from './types.js';

export function vec3At(values: Vec3Like, at: number): Vec3 {
  return [values[at], values[at + 1], values[at + 2]];
}
