// Triangle against triangle, decided exactly. `a` and `b` are the offsets in `p` of nine numbers each.

import { DETERMINANT_ERROR, facingAxis, orient3, UNDERFLOW } from './predicates.js';
import { FRACTION_ERROR, MISS, segmentTriangleFraction } from './segment-triangle.js';

const ONE_SIDE = -1;
const TOO_CLOSE = -2;

/** The heights of A's corners over B's plane, then those of B's over A's, each set in its own unit. */
const heights = /* @__PURE__ */ new Float64Array(6);
/** Up to two points for each of the six edges. */
const touches = /* @__PURE__ */ new Float64Array(36);

/**
 * Whether two triangles share a point; either may be degenerate. If so, `out` gets the ends of the segment where
 * they meet (six numbers), or for a coplanar pair the longest segment inside the shared area.
 */
export function trianglesMeet(p: Float64Array, a: number, b: number, out: Float64Array): boolean {
  const loneB = loneCorner(p, b, a, 3);
  if (loneB === ONE_SIDE) return false;
  const loneA = loneCorner(p, a, b, 0);
  if (loneA === ONE_SIDE) return false;
  if (loneA === TOO_CLOSE || loneB === TOO_CLOSE) return edgesTouch(p, a, b, out);

  // Each triangle cuts an interval from the line that the planes share. With both wound so that the other's lone
  // corner is in front, two orientations compare the intervals' ends (Guigue and Devillers, 2003).
  const a1 = (loneA + (heights[3 + loneB] > 0 ? 1 : 2)) % 3;
  const b1 = (loneB + (heights[loneA] > 0 ? 1 : 2)) % 3;
  const a2 = 3 - loneA - a1;
  const b2 = 3 - loneB - b1;
  const tipA = a + 3 * loneA;
  const tipB = b + 3 * loneB;
  if (orient3(p, tipA, a + 3 * a1, tipB, b + 3 * b1) > 0) return false;
  if (orient3(p, tipA, a + 3 * a2, b + 3 * b2, tipB) > 0) return false;
  if (orient3(p, tipA, a + 3 * a2, tipB, b + 3 * b1) > 0) writeCrossing(p, b, 3, loneB, b1, out, 0);
  else writeCrossing(p, a, 0, loneA, a2, out, 0);
  if (orient3(p, tipA, a + 3 * a1, tipB, b + 3 * b2) < 0) writeCrossing(p, b, 3, loneB, b2, out, 3);
  else writeCrossing(p, a, 0, loneA, a1, out, 3);
  return true;
}

/** Whether one plane holds all six corners. */
export function trianglesAreCoplanar(p: Float64Array, a: number, b: number): boolean {
  const [plane, other] = facingAxis(p, a) >= 0 ? [a, b] : [b, a];
  const corners = [0, 3, 6];
  if (facingAxis(p, plane) >= 0) return corners.every((i) => orient3(p, plane, plane + 3, plane + 6, other + i) === 0);
  return corners.every((i) =>
    corners.every((j) => orient3(p, a + i, a + ((i + 3) % 9), b + j, b + ((j + 3) % 9)) === 0),
  );
}

/** Fills in three heights, and names the corner of `t` that is alone on its side of the triangle `plane`. */
function loneCorner(p: Float64Array, t: number, plane: number, into: number): number {
  const ox = p[plane],
    oy = p[plane + 1],
    oz = p[plane + 2];
  const ux = p[plane + 3] - ox,
    uy = p[plane + 4] - oy,
    uz = p[plane + 5] - oz;
  const vx = p[plane + 6] - ox,
    vy = p[plane + 7] - oy,
    vz = p[plane + 8] - oz;
  const nx = uy * vz - uz * vy,
    ny = uz * vx - ux * vz,
    nz = ux * vy - uy * vx;
  const termsX = Math.abs(uy * vz) + Math.abs(uz * vy) + UNDERFLOW;
  const termsY = Math.abs(uz * vx) + Math.abs(ux * vz) + UNDERFLOW;
  const termsZ = Math.abs(ux * vy) + Math.abs(uy * vx) + UNDERFLOW;
  let terms = 0;
  for (let i = 0; i < 3; i++) {
    const x = p[t + 3 * i] - ox,
      y = p[t + 3 * i + 1] - oy,
      z = p[t + 3 * i + 2] - oz;
    heights[into + i] = nx * x + ny * y + nz * z;
    terms += termsX * Math.abs(x) + termsY * Math.abs(y) + termsZ * Math.abs(z);
  }
  const h0 = heights[into],
    h1 = heights[into + 1],
    h2 = heights[into + 2];
  const error = DETERMINANT_ERROR * terms + UNDERFLOW;
  if (!(Math.abs(h0) > error && Math.abs(h1) > error && Math.abs(h2) > error)) return TOO_CLOSE;
  const lone = h0 > 0 === h1 > 0 ? (h0 > 0 === h2 > 0 ? ONE_SIDE : 2) : h0 > 0 === h2 > 0 ? 1 : 0;
  return lone === ONE_SIDE || Math.abs(heights[into + lone]) * FRACTION_ERROR > error ? lone : TOO_CLOSE;
}

function writeCrossing(
  p: Float64Array,
  t: number,
  first: number,
  from: number,
  to: number,
  out: Float64Array,
  at: number,
): void {
  const fraction = heights[first + from] / (heights[first + from] - heights[first + to]);
  for (let i = 0; i < 3; i++) out[at + i] = p[t + 3 * from + i] + fraction * (p[t + 3 * to + i] - p[t + 3 * from + i]);
}

/** The general case: what two triangles share is the hull of the points where either's edges enter or leave the other. */
function edgesTouch(p: Float64Array, a: number, b: number, out: Float64Array): boolean {
  const end = addTouches(p, b, a, addTouches(p, a, b, 0));
  let longest = -1;
  for (let i = 0; i < end; i += 3) {
    for (let j = i; j < end; j += 3) {
      const length = Math.hypot(
        touches[i] - touches[j],
        touches[i + 1] - touches[j + 1],
        touches[i + 2] - touches[j + 2],
      );
      if (length <= longest) continue;
      longest = length;
      for (let k = 0; k < 3; k++) {
        out[k] = touches[i + k];
        out[3 + k] = touches[j + k];
      }
    }
  }
  return end > 0;
}

function addTouches(p: Float64Array, edges: number, other: number, end: number): number {
  for (let edge = 0; edge < 9; edge += 3) {
    const from = edges + edge;
    const to = edges + ((edge + 3) % 9);
    if (addTouch(p, from, to, other, end)) end += addTouch(p, to, from, other, end + 3) ? 6 : 3;
  }
  return end;
}

function addTouch(p: Float64Array, from: number, to: number, other: number, at: number): boolean {
  const fraction = segmentTriangleFraction(p, from, to, other);
  if (fraction === MISS) return false;
  for (let i = 0; i < 3; i++)
    touches[at + i] = fraction === 1 ? p[to + i] : p[from + i] + fraction * (p[to + i] - p[from + i]);
  return true;
}
