import type { CastHit, Vec3 } from '../../index.js';
import type { Capsule } from './capsule.js';
import { fall } from './fall.js';
import { findFooting, findTread, findWedge, isOverFloor, type Footing } from './footing.js';
import { slideAmong } from './planes.js';
import type { Settings } from './settings.js';
import { addScaled, dot, heightOver, lengthOf, scaled, unit, ZERO } from './vectors.js';

/** Each wall, step and change of slope takes one. */
const MOST_LEGS = 16;
/** As a share of a leg: what a wall leaves of one that runs straight into it. */
const STOPPED = 1e-12;
/** The sine of the angle within which a wall is square to the ground. */
const UPRIGHT = 1e-3;

/**
 * Walks along the ground by a level `heading`, and gives the ground that it ends on. If there is none, it falls by `drop`.
 * Where it has climbed and finds nothing to stand on, it goes back and takes the steps for walls.
 */
export function walk(capsule: Capsule, from: Footing, heading: Vec3, drop: number, climbs = true): Footing | undefined {
  const { senses, hits, feet: start } = capsule;
  const { up, skin, snapDistance } = senses.settings;
  const hitCount = hits.length;
  const walls: Vec3[] = [];
  let footing = from;
  let rest = heading;
  let bearing = heading;
  let lifted = 0;
  for (let leg = 0; leg < MOST_LEGS; leg++) {
    const { slope, kind } = footing;
    const level = walls.length > 0 ? slideAmong(rest, asMetFrom(slope, up, walls)) : rest;
    // Where a wall crosses a valley, each side would send it back to the other.
    const isStopped = leg > 0 && dot(level, bearing) <= STOPPED * dot(bearing, bearing);
    // Under an overhang, the dip of a skim would hide a touch.
    const skims = kind === 'face' && walls.every((wall) => dot(wall, slope) > -UPRIGHT);
    if (isStopped && !skims) break;
    bearing = level;
    const way = isStopped ? ZERO : alongSlope(slope, up, level);
    const hit = skims ? capsule.skim(way, slope) : capsule.sweep(way);
    if (!hit) break;
    const ground = findFooting(senses, hit, footing);
    if (capsule.share === 1 && ground) return ground;
    if (isStopped) break;
    rest = scaled(rest, 1 - capsule.share);
    const tread = !ground && climbs ? findTread(senses, hit, footing) : undefined;
    const lift = tread ? liftOver(capsule, tread) : 0;
    lifted += lift;
    if (ground) footing = ground;
    else if (tread && lift > 0) footing = tread;
    else {
      walls.push(hit.normal);
      hits.push(hit);
      footing = findTrough(senses.settings, hit, walls, footing, rest) ?? footing;
    }
  }

  const { feet: above } = capsule;
  const below = capsule.lower(lifted + Math.max(snapDistance, drop, footing.kind === 'face' ? 0 : skin));
  const ground = below && groundAt(capsule, below, footing, lifted > 0);
  if (ground) return ground;
  if (below && lifted > 0) {
    capsule.feet = start;
    hits.length = hitCount;
    return walk(capsule, from, heading, drop, false);
  }
  // What is steep and right below may be one side of a wedge. A short slide finds out.
  const isPropped = below !== null && heightOver(above, capsule.feet, up) < skin;
  capsule.feet = above;
  return fall(capsule, scaled(up, -Math.max(drop, isPropped ? skin : 0)), footing)?.footing;
}

/** For a capsule that has been lowered until it touched. */
function groundAt({ senses, feet }: Capsule, touch: CastHit, from: Footing, hasClimbed: boolean): Footing | undefined {
  const ground = findFooting(senses, touch, from);
  if (ground) return ground;
  const tread = findTread(senses, touch, from);
  if (tread && (hasClimbed || isOverFloor(senses, feet))) return tread;
  // In a corner the sides may touch just before the floor does. Taken for a wedge, they could be climbed.
  const floor = senses.feel(feet, from.slope);
  return floor ? findFooting(senses, floor, from) : undefined;
}

/** Where steep slopes close in, the way leads on between them. From other ground it never leads up. */
function findTrough(
  settings: Settings,
  hit: CastHit,
  walls: Vec3[],
  from: Footing,
  heading: Vec3,
): Footing | undefined {
  const trough = findWedge(settings, hit, walls);
  if (!trough) return undefined;
  const isPinched =
    lengthOf(slideAmong(heading, asMetFrom(from.slope, settings.up, walls))) <= STOPPED * lengthOf(heading);
  const leadsUp = dot(trough.slope, heading) < -UPRIGHT * lengthOf(heading);
  return isPinched && (from.kind === 'wedge' || !leadsUp) ? trough : undefined;
}

/** Keeps the heading's bearing and its length, so a slope neither turns a character nor speeds it up. */
function alongSlope(slope: Vec3, up: Vec3, heading: Vec3): Vec3 {
  const rise = -dot(heading, slope) / dot(up, slope);
  if (rise === 0) return heading;
  const way = addScaled(heading, up, rise);
  return scaled(way, lengthOf(heading) / (lengthOf(way) || 1));
}

/** The level normals of the lines in which walls cut a slope. */
function asMetFrom(slope: Vec3, up: Vec3, walls: readonly Vec3[]): Vec3[] {
  return walls.map((wall) => unit(addScaled(wall, slope, -dot(wall, up) / dot(slope, up))));
}

/** Raises the capsule to where it would stand on a tread, or to the ceiling. Gives 0 if that gains nothing. */
function liftOver(capsule: Capsule, { point, normal }: Footing): number {
  const { senses, feet } = capsule;
  const { up, radius, skin, play } = senses.settings;
  const onPlane = (radius + skin - heightOver(addScaled(feet, up, radius), point, normal)) / dot(normal, up);
  if (onPlane <= 0) return 0;
  capsule.sweep(scaled(up, onPlane), senses.head);
  const lift = onPlane * capsule.share;
  return capsule.share === 1 || lift > play ? lift : 0;
}
