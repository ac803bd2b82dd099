import type { Vec3 } from '../../index.js';
import { across, addScaled, dot, lengthOf, unit } from './vectors.js';

/** Allows the points x for which normal · x is at least `offset`. */
export interface Plane {
  readonly normal: Vec3;
  readonly offset: number;
}

/** How far a point may be behind a plane, as a share of the distances involved. */
const ROUNDING = 1e-12;
/** The squared sine below which two planes have no crease. */
const PARALLEL = 1e-14;

/** The allowed point nearest `target`, if any is allowed. */
export function nearestAllowed(target: Vec3, planes: readonly Plane[]): Vec3 | undefined {
  return nearestWithin(target, planes, planes.length, []);
}

/** What is left of a travel among surfaces that it starts on. */
export function slideAmong(travel: Vec3, normals: readonly Vec3[]): Vec3 {
  const planes = normals.map((normal) => ({ normal, offset: 0 }));
  return nearestAllowed(travel, planes) ?? [0, 0, 0];
}

/**
 * Seidel's method: if the best point for some planes is behind the next, the new best lies on that one.
 * It heeds the first `count` planes, and never moves along `fixed`, which are unit and square to each other.
 */
function nearestWithin(target: Vec3, planes: readonly Plane[], count: number, fixed: Vec3[]): Vec3 | undefined {
  let best: Vec3 | undefined = target;
  for (let i = 0; best && i < count; i++) {
    const { normal, offset } = planes[i];
    if (dot(normal, best) >= offset - ROUNDING * (lengthOf(target) + Math.abs(offset))) continue;
    const free = fixed.reduce(across, normal);
    const squared = dot(free, free);
    if (squared < PARALLEL) return undefined;
    const onPlane = addScaled(target, free, (offset - dot(normal, target)) / squared);
    best = nearestWithin(onPlane, planes, i, [...fixed, unit(free)]);
  }
  return best;
}
