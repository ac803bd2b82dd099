import type { Sphere, Vec3Like } from '../types.js';
import { hitAlong, pointAlong } from './along.js';
import { checkSegment, checkSphere } from './shape-checks.js';
import { cross, difference, dot, liftVector, square } from '../real-vector.js';
import { exactly } from '../real.js';
import type { SegmentHit, SphereRelation } from './types.js';

/** The sign of the distance between two points less `|first + second|`. */
function compareDistance(a: Vec3Like, b: Vec3Like, first: number, second: number): number {
  const squared = (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2;
  const limit = (first + second) ** 2;
  // Each side is within six roundings of its true value, unless it underflows.
  if (Math.abs(squared - limit) > (squared + limit) * 2 ** -49 + 2 ** -1000) return Math.sign(squared - limit);
  return exactly((lift) => {
    const between = difference(liftVector(lift, a), liftVector(lift, b));
    const reach = lift(first).plus(lift(second));
    return dot(between, between).minus(square(reach)).sign();
  });
}

/** Whether two solid spheres share a point. */
export function sphereHitsSphere(a: Sphere, b: Sphere): boolean {
  checkSphere(a, 'a');
  checkSphere(b, 'b');
  return compareDistance(a.center, b.center, a.radius, b.radius) <= 0;
}

/**
 * Whether two spheres are apart, touch from outside, intersect, or lie one in the other. A sphere that
 * touches the other from within is inside it, and of equal spheres `a` is inside `b`.
 */
export function classifySpheres(a: Sphere, b: Sphere): SphereRelation {
  checkSphere(a, 'a');
  checkSphere(b, 'b');
  const gap = compareDistance(a.center, b.center, a.radius, b.radius);
  if (gap > 0) return { kind: 'apart', point: null };
  if (compareDistance(a.center, b.center, a.radius, -b.radius) <= 0) {
    const aIsInner = a.radius <= b.radius;
    return { kind: aIsInner ? 'a-inside-b' : 'b-inside-a', point: pointAlong(a.center, b.center, aIsInner ? 0 : 1) };
  }
  const distance = Math.hypot(a.center[0] - b.center[0], a.center[1] - b.center[1], a.center[2] - b.center[2]);
  const point = pointAlong(a.center, b.center, (1 + (a.radius - b.radius) / distance) / 2);
  return { kind: gap === 0 ? 'touching' : 'intersecting', point };
}

/** Where a segment first touches a solid sphere, or null. A start inside hits at 0. */
export function segmentHitsSphere(start: Vec3Like, end: Vec3Like, sphere: Sphere): SegmentHit | null {
  checkSegment(start, end);
  checkSphere(sphere, 'sphere');
  const { center, radius } = sphere;
  if (compareDistance(start, center, radius, 0) <= 0) return hitAlong(start, end, 0);
  const endsOutside = compareDistance(end, center, radius, 0) > 0;

  const fraction = exactly((lift) => {
    const from = liftVector(lift, start);
    const travel = difference(liftVector(lift, end), from);
    const toCenter = difference(liftVector(lift, center), from);
    const approach = dot(toCenter, travel);
    if (approach.sign() <= 0) return null;
    const travelSquared = dot(travel, travel);
    if (endsOutside && approach.minus(travelSquared).sign() >= 0) return null;

    // These forms of the discriminant and of the nearer root don't cancel for a small, distant sphere.
    const radiusSquared = square(lift(radius));
    const moment = cross(toCenter, travel);
    const discriminant = travelSquared.times(radiusSquared).minus(dot(moment, moment));
    if (discriminant.sign() < 0) return null;
    const excess = dot(toCenter, toCenter).minus(radiusSquared);
    return excess.over(approach) / (1 + Math.sqrt(discriminant.over(square(approach))));
  });
  return fraction === null ? null : hitAlong(start, end, fraction);
}
