import { sphereShape, type BodyId, type CastHit, type Vec3 } from '../../index.js';
import { nearestAllowed, type Plane } from './planes.js';
import type { Senses } from './senses.js';
import type { Settings } from './settings.js';
import { addScaled, dot, heightOver, lengthOf, scaled, ZERO } from './vectors.js';

const MOST_PUSHES = 12;
const MOST_SOLIDS = 8;
const HALVINGS = 24;
/** As a share of the play: a distance that is only rounding. */
const NEGLIGIBLE = 1e-3;
/** The sine of the angle within which a ray runs along a face. */
const GRAZING = 1e-6;
/** How many times its own height a buried character looks for the surface. */
const DEEPEST_BURIAL = 1000;

/** Where the feet must go for the capsule's centre to be in no solid. No cast can tell that it is in one. */
export function leaveSolids(senses: Senses, feet: Vec3): Vec3 {
  const byNearest = followExits(senses, feet, false);
  if (byNearest === feet) return feet;
  // In a floor of blocks, the nearest way out of each only leads into the next.
  const byTop = followExits(senses, feet, true);
  if (!byTop || byTop === feet) return byNearest ?? feet;
  const distanceTo = (place: Vec3) => lengthOf(addScaled(place, feet, -1));
  return byNearest && distanceTo(byNearest) <= distanceTo(byTop) ? byNearest : byTop;
}

/** From solid to solid, until it is in none. Undefined if that takes too long. */
function followExits(senses: Senses, feet: Vec3, onlyUp: boolean): Vec3 | undefined {
  for (let i = 0; i < MOST_SOLIDS; i++) {
    const exit = findExit(senses, centreOf(senses.settings, feet), onlyUp);
    if (!exit) return feet;
    feet = pushedClear(senses.settings, feet, exit.point, exit.faceNormal);
  }
  return undefined;
}

/** The nearest place where the capsule has its skin free. Where there is no room, it is as far from each side. */
export function stepOut(senses: Senses, feet: Vec3): Vec3 {
  const { settings } = senses;
  const { radius, skin, play } = settings;
  let origin = feet;
  let planes: Plane[] = [];
  let shortfall = 0;
  for (let i = 0; i < MOST_PUSHES; i++) {
    const hit = senses.cast(senses.whole, feet, ZERO, false);
    if (!hit) break;
    const { point, normal } = hit;
    const distance = axisDistance(settings, feet, point, normal);
    const depth = radius + skin - distance;
    if (depth <= shortfall + NEGLIGIBLE * play) break;
    let jumped = i === 0 && hit.backFace && depth > skin ? leaveSolids(senses, feet) : feet;
    // The far side of a triangle may be the inside of a solid, which no later cast would show.
    if (jumped === feet && distance < NEGLIGIBLE * play)
      jumped = leaveSolids(senses, pushedClear(settings, feet, point, sideToLeaveBy(settings, feet, hit)));
    if (jumped !== feet) {
      [origin, feet, planes, shortfall] = [jumped, jumped, [], 0];
      continue;
    }
    planes.push({ normal, offset: heightOver(feet, origin, normal) + depth });
    // No push is long enough to take the axis through a surface that has not been touched yet.
    const push = fairestPush(planes, radius + skin);
    shortfall = push.shortfall;
    feet = addScaled(origin, push.shift, 1);
  }
  return feet;
}

function centreOf({ up, height }: Settings, feet: Vec3): Vec3 {
  return addScaled(feet, up, height / 2);
}

/** From a plane to the nearer end of the capsule's axis. Negative if that end is behind it. */
function axisDistance(settings: Settings, feet: Vec3, point: Vec3, normal: Vec3): number {
  const { up, height, radius } = settings;
  return heightOver(centreOf(settings, feet), point, normal) - (height / 2 - radius) * Math.abs(dot(normal, up));
}

function pushedClear(settings: Settings, feet: Vec3, point: Vec3, normal: Vec3): Vec3 {
  return addScaled(feet, normal, settings.radius + settings.skin - axisDistance(settings, feet, point, normal));
}

/** For a triangle that the axis goes through. The shortest way off it may be sideways, into its neighbour. */
function sideToLeaveBy(settings: Settings, feet: Vec3, { point, faceNormal }: CastHit): Vec3 {
  const isFloor = dot(faceNormal, settings.up) >= settings.leastUpright;
  const isInFront = heightOver(centreOf(settings, feet), point, faceNormal) >= 0;
  return isFloor || isInFront ? faceNormal : scaled(faceNormal, -1);
}

/** The surface by which a point leaves a closed body. One whose faces look at the point is a room, not a solid. */
function findExit(senses: Senses, centre: Vec3, onlyUp: boolean): CastHit | undefined {
  const { up, height, mask, ignore } = senses.settings;
  const around = senses.world.immediate.findOverlaps({ shape: sphereShape(0), points: centre, mask, ignore });
  for (let i = 0; i < around.count; i++) {
    const surfaceAlong = (direction: Vec3) =>
      findBoundary(senses, around.body[i], centre, direction, around.depth[i] + DEEPEST_BURIAL * height);
    const outward: Vec3 = [around.normal[3 * i], around.normal[3 * i + 1], around.normal[3 * i + 2]];
    const nearest = surfaceAlong(outward);
    if (!nearest?.backFace) continue;
    // Out of a floor's underside there is only the void.
    const top = onlyUp || dot(outward, up) < -Math.SQRT1_2 ? surfaceAlong(up) : undefined;
    return top?.backFace ? top : nearest;
  }
  return undefined;
}

/** The first of a body's surfaces that a ray crosses, but for those that lie back to back where its parts abut. */
function findBoundary(senses: Senses, body: BodyId, start: Vec3, direction: Vec3, length: number): CastHit | undefined {
  const end = addScaled(start, direction, length);
  const hits = senses.world.immediate.castSegments({ ...senses.filter, start, end, mode: 'all' });
  const crossed = [...hits].filter((hit) => hit.body === body && Math.abs(dot(hit.faceNormal, direction)) > GRAZING);
  const together = (NEGLIGIBLE * senses.settings.play) / length;
  const areBackToBack = (a: CastHit, b: CastHit) =>
    a.backFace !== b.backFace && Math.abs(a.fraction - b.fraction) < together;
  return crossed.find((hit) => !crossed.some((other) => areBackToBack(hit, other)));
}

/** The shortest shift that clears all the planes, or else that falls short of each by as little as it can. */
function fairestPush(planes: readonly Plane[], longest: number): { shift: Vec3; shortfall: number } {
  const shiftFor = (shortfall: number): Vec3 | undefined => {
    const eased = planes.map(({ normal, offset }) => ({ normal, offset: offset - shortfall }));
    const shift = nearestAllowed(ZERO, eased);
    return shift && lengthOf(shift) <= longest ? shift : undefined;
  };
  const whole = shiftFor(0);
  if (whole) return { shift: whole, shortfall: 0 };
  let best = { shift: ZERO, shortfall: Math.max(...planes.map(({ offset }) => offset)) };
  for (let i = 0, tooLittle = 0; i < HALVINGS; i++) {
    const shortfall = (tooLittle + best.shortfall) / 2;
    const shift = shiftFor(shortfall);
    if (shift) best = { shift, shortfall };
    else tooLittle = shortfall;
  }
  return best;
}
