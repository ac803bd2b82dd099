// Exact signs for any finite input. Points are offsets into one array, so that no number is boxed on its way in.

import { orient3d } from 'robust-predicates';
import { cross, dot, exactOffsets } from './real-vector.js';

/** Bounds the rounding error of a 2x2 or 3x3 determinant of differences, relative to the sum of its terms' sizes. */
export const DETERMINANT_ERROR = 1e-15;
/** Below this, a determinant's terms may have underflowed. */
export const UNDERFLOW = 1e-200;

/** Whether float64 expansions can multiply this point's coordinates without overflow or underflow. */
function isModerate(p: Float64Array, at: number): boolean {
  for (let i = at; i < at + 3; i++) {
    const size = Math.abs(p[i]);
    if (size !== 0 && (size < 1e-70 || size > 1e70)) return false;
  }
  return true;
}

/** 1 if `d` is on the side from which a, b, c run anticlockwise, -1 on the other, 0 in their plane. */
export function orient3(p: Float64Array, a: number, b: number, c: number, d: number): number {
  const ux = p[b] - p[a],
    uy = p[b + 1] - p[a + 1],
    uz = p[b + 2] - p[a + 2];
  const vx = p[c] - p[a],
    vy = p[c + 1] - p[a + 1],
    vz = p[c + 2] - p[a + 2];
  const wx = p[d] - p[a],
    wy = p[d + 1] - p[a + 1],
    wz = p[d + 2] - p[a + 2];
  const volume = wx * (uy * vz - uz * vy) + wy * (uz * vx - ux * vz) + wz * (ux * vy - uy * vx);
  const terms =
    (Math.abs(wx) + UNDERFLOW) * (Math.abs(uy * vz) + Math.abs(uz * vy) + UNDERFLOW) +
    (Math.abs(wy) + UNDERFLOW) * (Math.abs(uz * vx) + Math.abs(ux * vz) + UNDERFLOW) +
    (Math.abs(wz) + UNDERFLOW) * (Math.abs(ux * vy) + Math.abs(uy * vx) + UNDERFLOW);
  if (Math.abs(volume) > DETERMINANT_ERROR * terms + UNDERFLOW) return volume > 0 ? 1 : -1;
  return closeOrient3(p, a, b, c, d);
}

function closeOrient3(p: Float64Array, a: number, b: number, c: number, d: number): number {
  if (isModerate(p, a) && isModerate(p, b) && isModerate(p, c) && isModerate(p, d)) {
    // prettier-ignore
    const below = orient3d(
      p[a], p[a + 1], p[a + 2], p[b], p[b + 1], p[b + 2], p[c], p[c + 1], p[c + 2], p[d], p[d + 1], p[d + 2],
    );
    return below < 0 ? 1 : below > 0 ? -1 : 0;
  }
  const [u, v, w] = exactOffsets(p, a, b, c, d);
  return dot(cross(u, v), w).sign();
}

const flat = /* @__PURE__ */ new Float64Array(12);

/** The sign of component `axis` of (b - a) x (c - a): the turn that a, b, c make when seen along that axis. */
export function orient2(p: Float64Array, a: number, b: number, c: number, axis: number): number {
  for (let i = 0; i < 3; i++) {
    flat[i] = flat[9 + i] = p[a + i];
    flat[3 + i] = p[b + i];
    flat[6 + i] = p[c + i];
  }
  // Flattened along the axis, they turn as a point above them sees it.
  flat[axis] = flat[3 + axis] = flat[6 + axis] = 0;
  flat[9 + axis] = 1;
  return orient3(flat, 0, 3, 6, 9);
}

/** An axis along which the triangle at `at` (nine numbers) shows some area, or -1 if it has none. */
export function facingAxis(p: Float64Array, at: number): number {
  for (let axis = 0; axis < 3; axis++) if (orient2(p, at, at + 3, at + 6, axis) !== 0) return axis;
  return -1;
}
