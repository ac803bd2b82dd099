// Which touches a character can stand on.

import type { CastHit, Vec3 } from '../../index.js';
import { slideAmong } from './planes.js';
import type { Senses } from './senses.js';
import type { Settings } from './settings.js';
import type { Ground } from './types.js';
import { across, addScaled, dot, heightOver, lengthOf, scaled, unit } from './vectors.js';

/** The ground, and how the capsule is on it. Steps are measured from the plane through `point` along `normal`. */
export interface Footing extends Ground {
  readonly point: Vec3;
  readonly localPoint: Vec3;
  /** The normal of the plane in which it walks on. */
  readonly slope: Vec3;
  /** On a face, the same plane is likely to be under it after the next move. A wedge is between steep surfaces. */
  readonly kind: 'face' | 'edge' | 'wedge';
}

/** Two unit vectors are one if their product is above this. */
const ALIKE = 1 - 1e-9;
/** As a share of the play: a step of exactly `stepHeight` passes, though its vertices are rounded. */
const STEP_ROUNDING = 1 / 8;

/** For a touch that is no steeper than the limit. Coming from other ground, an edge must also be low enough. */
export function findFooting(senses: Senses, hit: CastHit, from: Footing | undefined): Footing | undefined {
  const { settings } = senses;
  const { body, triangle, point, localPoint, normal } = hit;
  if (!isWalkable(settings, normal)) return undefined;
  if (isOnFace(hit)) return { body, triangle, normal, point, localPoint, slope: normal, kind: 'face' };
  // The round foot meets a low edge at a gentle angle, and would roll over it.
  if (from && headroom(settings, from, point) < 0 && !isTopOfSlope(senses, hit)) return undefined;
  const face = nearFace(hit);
  return perchAt(hit, isWalkable(settings, face) ? face : settings.up, normal);
}

/** For a steep touch: the top of the step that it belongs to, if that is within `stepHeight` of the ground. */
export function findTread(senses: Senses, hit: CastHit, from: Footing): Footing | undefined {
  const { settings } = senses;
  const { up, play, radius, stepHeight } = settings;
  const room = headroom(settings, from, hit.point);
  const upright = dot(hit.normal, up);
  if (room < 0 || upright < ALIKE - 1) return undefined;
  const face = nearFace(hit);
  if (isWalkable(settings, face)) return perchAt(hit, face);

  const inward = unit(across(scaled(hit.normal, -1), up));
  const highest = Math.min(room, stepHeight + STEP_ROUNDING * play);
  const treadBeyond = (distance: number): Footing | undefined => {
    const top = senses.plumb(addScaled(hit.point, inward, distance), highest + STEP_ROUNDING * play, -2 * play);
    return top && isWalkable(settings, top.normal) ? perchAt(top, top.normal) : undefined;
  };
  if (upright < 1 - ALIKE) return treadBeyond(play);
  // A riser may lean or be rounded. If it is a step, it has levelled off where it would get too high.
  const run = Math.min((highest * upright) / Math.sqrt(1 - upright * upright), radius);
  return (isOnFace(hit) ? undefined : treadBeyond(play)) ?? treadBeyond(run + play) ?? treadBeyond(run + radius / 2);
}

/** Steep surfaces that hold the capsule between them are ground, or it could never jump out. */
export function findWedge(settings: Settings, hit: CastHit, surfaces: readonly Vec3[]): Footing | undefined {
  const { up, leastUpright } = settings;
  const steep = surfaces.filter((normal) => !isWalkable(settings, normal));
  if (steep.length < 2) return undefined;
  const support = addScaled(up, slideAmong(scaled(up, -1), steep), 1);
  return lengthOf(support) < leastUpright ? undefined : { ...perchAt(hit, unit(support)), kind: 'wedge' };
}

/** Whether there is a floor a little below. Without one, the edge that the capsule hangs on is a cliff's. */
export function isOverFloor(senses: Senses, feet: Vec3): boolean {
  const { radius, stepHeight } = senses.settings;
  const floor = senses.plumb(feet, 0, -stepHeight - radius);
  return floor !== null && isWalkable(senses.settings, floor.normal);
}

export function isWalkable({ up, leastUpright }: Settings, normal: Vec3): boolean {
  return dot(normal, up) >= leastUpright;
}

function perchAt({ body, triangle, point, localPoint }: CastHit, normal: Vec3, slope = normal): Footing {
  return { body, triangle, normal, point, localPoint, slope, kind: 'edge' };
}

export function isOnFace({ normal, faceNormal }: CastHit): boolean {
  return Math.abs(dot(normal, faceNormal)) > ALIKE;
}

function nearFace({ faceNormal, backFace }: CastHit): Vec3 {
  return backFace ? scaled(faceNormal, -1) : faceNormal;
}

/** How much higher a point could be and still be a step from this ground. */
function headroom({ up, stepHeight, play }: Settings, ground: Footing, point: Vec3): number {
  return stepHeight + STEP_ROUNDING * play - heightOver(point, ground.point, ground.normal) / dot(ground.normal, up);
}

/** Whether walkable ground leads right up to an edge. */
function isTopOfSlope(senses: Senses, { point, normal }: CastHit): boolean {
  const { up, play, leastUpright } = senses.settings;
  const reach = play / leastUpright;
  const before = senses.plumb(addScaled(point, unit(across(normal, up)), play), reach, -reach);
  return before !== null && isWalkable(senses.settings, before.normal);
}
