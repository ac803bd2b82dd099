import { facingAxis, UNDERFLOW } from './predicates.js';
import { cross, exactOffsets, unit } from './real-vector.js';

/** A cross product that keeps less than this share of its terms has cancelled too far to trust. */
const CANCELLATION = 1e-6;

/**
 * Writes the unit front normal of the triangle at `at`, good to 1e-9 for the thinnest sliver too.
 * Returns false, and writes nothing, if its area is exactly zero.
 */
export function triangleNormal(p: Float64Array, at: number, out: Float64Array): boolean {
  const ux = p[at + 3] - p[at],
    uy = p[at + 4] - p[at + 1],
    uz = p[at + 5] - p[at + 2];
  const vx = p[at + 6] - p[at],
    vy = p[at + 7] - p[at + 1],
    vz = p[at + 8] - p[at + 2];
  const x = uy * vz - uz * vy,
    y = uz * vx - ux * vz,
    z = ux * vy - uy * vx;
  const terms = Math.abs(uy * vz) + Math.abs(uz * vx) + Math.abs(ux * vy);
  const squared = x * x + y * y + z * z;
  if (!(squared > (CANCELLATION * terms) ** 2 + UNDERFLOW && squared < Infinity)) {
    if (facingAxis(p, at) < 0) return false;
    const [u, v] = exactOffsets(p, at, at + 3, at + 6);
    out.set(unit(cross(u, v)));
    return true;
  }
  const length = Math.sqrt(squared);
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
  return true;
}
