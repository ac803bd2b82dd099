import type { Vec3Like } from '../types.js';
import { hitAlong } from './along.js';
import { checkFinite, checkObject, notFinite } from '../../base/checks.js';
import { checkSegment } from './shape-checks.js';
import { dot, liftVector } from '../real-vector.js';
import { exactly, type Lift, type Real } from '../real.js';
import type { Plane, SegmentHit } from './types.js';

function checkPlane(plane: Plane): void {
  checkObject('plane', plane, 'a plane: { normal, offset }');
  const { normal, offset } = plane;
  checkFinite('plane.normal', normal, 3);
  if (!Number.isFinite(offset)) throw notFinite('plane.offset', offset);
  if (normal[0] === 0 && normal[1] === 0 && normal[2] === 0) throw new RangeError('plane.normal must not be zero');
}

function heightOver(lift: Lift, point: Vec3Like, plane: Plane): Real {
  return dot(liftVector(lift, plane.normal), liftVector(lift, point)).minus(lift(plane.offset));
}

function sideOf(point: Vec3Like, plane: Plane): number {
  const x = plane.normal[0] * point[0];
  const y = plane.normal[1] * point[1];
  const z = plane.normal[2] * point[2];
  const height = x + y + z - plane.offset;
  // Three roundings come before the subtraction, which keeps the sign.
  const error = (Math.abs(x) + Math.abs(y) + Math.abs(z)) * 2 ** -50 + 2 ** -1000;
  return Math.abs(height) > error ? Math.sign(height) : exactly((lift) => heightOver(lift, point, plane).sign());
}

/** Whether a segment touches or crosses a plane, from the sides of its ends alone. */
export function segmentReachesPlane(start: Vec3Like, end: Vec3Like, plane: Plane): boolean {
  checkSegment(start, end);
  checkPlane(plane);
  return sideOf(start, plane) * sideOf(end, plane) <= 0;
}

/** Where a segment first touches a plane, or null. One that lies in the plane hits at 0, with `inPlane` set. */
export function segmentHitsPlane(
  start: Vec3Like,
  end: Vec3Like,
  plane: Plane,
): (SegmentHit & { inPlane: boolean }) | null {
  if (!segmentReachesPlane(start, end, plane)) return null;
  const startSide = sideOf(start, plane);
  const endSide = sideOf(end, plane);
  let fraction = startSide === 0 ? 0 : 1;
  if (startSide !== 0 && endSide !== 0) {
    fraction = exactly((lift) => {
      const height = heightOver(lift, start, plane);
      return height.over(height.minus(heightOver(lift, end, plane)));
    });
  }
  const { fraction: clamped, point } = hitAlong(start, end, fraction);
  return { fraction: clamped, point, inPlane: startSide === 0 && endSide === 0 };
}
