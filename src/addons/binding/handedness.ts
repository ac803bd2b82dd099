import { notFinite } from '../../base/checks.js';
import type { Mat4Like } from '../../index.js';

/** A parent flattened to nothing leaves its rotated children's axes this nearly in one plane, by rounding. */
const FLAT = 2 ** -32;
/** A scale that is eased toward zero never gets there, and a world refuses one that is much below this. */
const LEAST_SCALE = 1e-14;

/** Whether a transform scales some direction to nothing. One that isn't finite does not: it is an error to report. */
export function isFlat(m: Mat4Like): boolean {
  for (let i = 0; i < 16; i++) if (!Number.isFinite(m[i])) return false;
  return handednessOf(m) === 0;
}

/** 1, or -1 for a transform that mirrors, or 0 for one that scales some direction to nothing. */
export function handednessOf(m: Mat4Like): number {
  const x = Math.abs(m[0]) + Math.abs(m[1]) + Math.abs(m[2]);
  const y = Math.abs(m[4]) + Math.abs(m[5]) + Math.abs(m[6]);
  const z = Math.abs(m[8]) + Math.abs(m[9]) + Math.abs(m[10]);
  for (let i = 0; i < 16; i++) {
    if (!Number.isFinite(m[i])) throw notFinite(`element ${i} of its world transform`, m[i]);
  }
  const volume =
    m[0] * (m[5] * m[10] - m[6] * m[9]) + m[1] * (m[6] * m[8] - m[4] * m[10]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
  const hasSize = Math.abs(volume) > Math.max(x * y * z * FLAT, Math.max(x * y, y * z, z * x) * LEAST_SCALE);
  return hasSize ? Math.sign(volume) : 0;
}
