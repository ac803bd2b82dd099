// Segment against triangle, decided exactly. `s` and `e` are the offsets of the segment's ends in `p`,
// and `t` that of the triangle's nine numbers.

import { DETERMINANT_ERROR, facingAxis, orient2, orient3, UNDERFLOW } from './predicates.js';
import { cross, dot, exactOffsets } from './real-vector.js';

export const MISS = -1;
/** No fraction is farther than this from the true one. */
export const FRACTION_ERROR = 1e-10;

/** Takes a test's fraction, which would be boxed on the heap if it were returned. */
export class Touch {
  /** A fraction from the start, so that V8 stores it as a double. */
  fraction = 0.5;
}

const ownTouch = /* @__PURE__ */ new Touch();

/** The fraction at which the segment first touches the triangle, or MISS. Either may be degenerate. */
export function segmentTriangleFraction(p: Float64Array, s: number, e: number, t: number): number {
  return segmentTouchesTriangle(p, s, e, t, ownTouch) ? ownTouch.fraction : MISS;
}

/** The same for hot loops, with the fraction left in `touch`. */
export function segmentTouchesTriangle(p: Float64Array, s: number, e: number, t: number, touch: Touch): boolean {
  const startSide = orient3(p, t, t + 3, t + 6, s);
  const endSide = orient3(p, t, t + 3, t + 6, e);
  if (startSide === endSide) return startSide === 0 && (touch.fraction = coplanarFraction(p, s, e, t)) !== MISS;
  // The line passes inside if it winds round no edge against its direction through the plane.
  const outside = startSide > endSide ? 1 : -1;
  if (orient3(p, s, e, t, t + 3) === outside) return false;
  if (orient3(p, s, e, t + 3, t + 6) === outside) return false;
  if (orient3(p, s, e, t + 6, t) === outside) return false;
  if (startSide === 0 || endSide === 0) touch.fraction = startSide === 0 ? 0 : 1;
  else findCrossing(p, s, e, t, touch);
  return true;
}

/** Leaves in `touch` where a segment that is known to cross the triangle's plane does so. */
export function findCrossing(p: Float64Array, s: number, e: number, t: number, touch: Touch): void {
  const ux = p[t + 3] - p[t],
    uy = p[t + 4] - p[t + 1],
    uz = p[t + 5] - p[t + 2];
  const vx = p[t + 6] - p[t],
    vy = p[t + 7] - p[t + 1],
    vz = p[t + 8] - p[t + 2];
  const sx = p[s] - p[t],
    sy = p[s + 1] - p[t + 1],
    sz = p[s + 2] - p[t + 2];
  const ex = p[e] - p[t],
    ey = p[e + 1] - p[t + 1],
    ez = p[e + 2] - p[t + 2];
  const nx = uy * vz - uz * vy,
    ny = uz * vx - ux * vz,
    nz = ux * vy - uy * vx;
  const before = Math.abs(nx * sx + ny * sy + nz * sz);
  const across = before + Math.abs(nx * ex + ny * ey + nz * ez);
  const terms =
    (Math.abs(sx) + Math.abs(ex)) * (Math.abs(uy * vz) + Math.abs(uz * vy) + UNDERFLOW) +
    (Math.abs(sy) + Math.abs(ey)) * (Math.abs(uz * vx) + Math.abs(ux * vz) + UNDERFLOW) +
    (Math.abs(sz) + Math.abs(ez)) * (Math.abs(ux * vy) + Math.abs(uy * vx) + UNDERFLOW);
  if (across * FRACTION_ERROR > DETERMINANT_ERROR * terms + UNDERFLOW && across < Infinity)
    touch.fraction = before / across;
  else touch.fraction = exactPlaneFraction(p, s, e, t);
}

function exactPlaneFraction(p: Float64Array, s: number, e: number, t: number): number {
  const [u, v, start, end] = exactOffsets(p, t, t + 3, t + 6, s, e);
  const normal = cross(u, v);
  const before = dot(normal, start);
  return before.over(before.minus(dot(normal, end)));
}

function coplanarFraction(p: Float64Array, s: number, e: number, t: number): number {
  const axis = facingAxis(p, t);
  if (axis >= 0 && isInside(p, s, t, axis)) return 0;
  let first = MISS;
  for (let edge = 0; edge < 3; edge++) {
    const a = t + 3 * edge;
    const b = t + 3 * ((edge + 1) % 3);
    const fraction = axis >= 0 ? edgeFractionAlong(p, s, e, a, b, axis) : edgeFraction(p, s, e, a, b);
    if (fraction !== MISS && (first === MISS || fraction < first)) first = fraction;
  }
  return first;
}

function isInside(p: Float64Array, point: number, t: number, axis: number): boolean {
  const outside = -orient2(p, t, t + 3, t + 6, axis);
  return (
    orient2(p, t, t + 3, point, axis) !== outside &&
    orient2(p, t + 3, t + 6, point, axis) !== outside &&
    orient2(p, t + 6, t, point, axis) !== outside
  );
}

/** Two segments in space. Seen along an axis they touch no later than they really do, and one axis shows the truth. */
function edgeFraction(p: Float64Array, s: number, e: number, a: number, b: number): number {
  if (orient3(p, s, e, a, b) !== 0) return MISS;
  let latest = 0;
  for (let axis = 0; axis < 3; axis++) {
    const fraction = edgeFractionAlong(p, s, e, a, b, axis);
    if (fraction === MISS) return MISS;
    latest = Math.max(latest, fraction);
  }
  return latest;
}

/** Two segments as seen along `axis`. */
function edgeFractionAlong(p: Float64Array, s: number, e: number, a: number, b: number, axis: number): number {
  const startSide = orient2(p, a, b, s, axis);
  const endSide = orient2(p, a, b, e, axis);
  if (startSide * endSide > 0 || orient2(p, s, e, a, axis) * orient2(p, s, e, b, axis) > 0) return MISS;
  if (startSide === endSide) return collinearFraction(p, s, e, a, b, axis);
  if (startSide === 0 || endSide === 0) return startSide === 0 ? 0 : 1;
  const [edge, start, end] = exactOffsets(p, a, b, s, e);
  const before = cross(edge, start)[axis];
  return before.over(before.minus(cross(edge, end)[axis]));
}

function collinearFraction(p: Float64Array, s: number, e: number, a: number, b: number, axis: number): number {
  let entry = 0;
  for (let i = 0; i < 3; i++) {
    if (i === axis) continue;
    const [from, to] = [p[s + i], p[e + i]];
    const [low, high] = [Math.min(p[a + i], p[b + i]), Math.max(p[a + i], p[b + i])];
    if (Math.max(from, to) < low || Math.min(from, to) > high) return MISS;
    if (from < low || from > high) entry = Math.max(entry, ((from < low ? low : high) - from) / (to - from));
  }
  return entry;
}
