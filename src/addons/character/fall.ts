import type { Vec3 } from '../../index.js';
import type { Capsule } from './capsule.js';
import { findFooting, findWedge, type Footing } from './footing.js';
import { slideAmong } from './planes.js';
import type { Settings } from './settings.js';
import { across, addScaled, dot, scaled, unit } from './vectors.js';

const MOST_SLIDES = 8;
/** A surface with less of `up` in its normal is a ceiling, and no wall. */
const CEILING = -Math.SQRT1_2;

/** Where a capsule has come down, and the part of its travel that is left. */
export interface Landing {
  readonly footing: Footing;
  readonly rest: Vec3;
}

/** Moves through the air, up or down, until it lands. `from` is the ground that it has just left by walking. */
export function fall(capsule: Capsule, travel: Vec3, from?: Footing): Landing | undefined {
  const { senses } = capsule;
  const { settings } = senses;
  const surfaces: Vec3[] = [];
  let rest = travel;
  let way = travel;
  for (let i = 0; i < MOST_SLIDES; i++) {
    const hit = capsule.sweep(way);
    if (!hit) break;
    capsule.hits.push(hit);
    surfaces.push(hit.normal);
    rest = scaled(rest, 1 - capsule.share);
    const isDescending = dot(travel, settings.up) < 0;
    const footing = findFooting(senses, hit, from) ?? (isDescending ? findWedge(settings, hit, surfaces) : undefined);
    if (footing) return { footing, rest };
    way = slideAmong(withoutClimbing(settings, rest, surfaces), surfaces);
  }
  return undefined;
}

/** Takes out what pushes sideways into steep ground, which sliding would turn into height. */
function withoutClimbing({ up }: Settings, travel: Vec3, surfaces: readonly Vec3[]): Vec3 {
  const walls = surfaces.filter((normal) => dot(normal, up) > CEILING).map((normal) => unit(across(normal, up)));
  return addScaled(slideAmong(across(travel, up), walls), up, dot(travel, up));
}
