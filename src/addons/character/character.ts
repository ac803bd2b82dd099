import { notAWorld } from '../../base/describe.js';
import type { Vec3, Vec3Like, World } from '../../index.js';
import { Capsule } from './capsule.js';
import { fall } from './fall.js';
import { findFooting, type Footing } from './footing.js';
import { isSameTransform, ride } from './ride.js';
import { Senses } from './senses.js';
import { readPoint, readSettings } from './settings.js';
import { leaveSolids } from './step-out.js';
import type { CharacterMove, CharacterOptions, Ground } from './types.js';
import { across, addScaled, dot, lengthOf, ZERO } from './vectors.js';
import { walk } from './walk.js';

/** A travel that rises by less than this share of its length is level but for rounding, and no jump. */
const LEVEL = 1e-6;

/** A capsule that walks. The game supplies gravity and jumps, as part of `travel`. */
export class Character {
  /** Of its feet. Write to it to teleport. Each move puts a new array here. */
  position: Vec3;
  readonly #senses: Senses;
  /** Where the last move ended. */
  #feet: Vec3 | undefined;
  #footing: Footing | undefined;
  /** Of the ground's body, when the last move ended. */
  #transform: Float64Array | undefined;

  constructor(world: World, options: CharacterOptions) {
    if (typeof (world as Partial<World> | undefined)?.castSegment !== 'function') throw notAWorld(world);
    this.#senses = new Senses(world, readSettings(options));
    this.position = readPoint('position', options.position);
  }

  /** What it stood on when the last move ended. */
  get ground(): Ground | undefined {
    const footing = this.#footing;
    return footing && { body: footing.body, triangle: footing.triangle, normal: [...footing.normal] };
  }

  /** First rides along with its ground, if that has moved since, and steps out of whatever it overlaps. */
  move(travel: Vec3Like): CharacterMove {
    const wanted = readPoint('travel', travel);
    const start = readPoint('position', this.position);
    const senses = this.#senses;
    const { world } = senses;
    const capsule = new Capsule(senses, start);
    const last = this.#feet;
    const isTeleported = !last || last[0] !== start[0] || last[1] !== start[1] || last[2] !== start[2];
    const from = this.#footing;
    const transform = from && !isTeleported && world.hasBody(from.body) ? world.getTransform(from.body) : undefined;

    let footing = from;
    if (isTeleported) capsule.feet = leaveSolids(senses, start);
    if (!transform) footing = isTeleported || from ? feelForGround(capsule) : undefined;
    else if (from && this.#transform && !isSameTransform(this.#transform, transform))
      footing = ride(capsule, from, this.#transform, transform);
    footing = go(capsule, footing, wanted);

    const { feet, hits } = capsule;
    this.#transform = footing && ((footing.body === from?.body && transform) || world.getTransform(footing.body));
    this.#footing = footing;
    this.#feet = feet;
    this.position = [feet[0], feet[1], feet[2]];
    return { travel: addScaled(feet, start, -1), hits };
  }
}

/** For a capsule that may have been put on the ground, or whose ground has gone. */
function feelForGround(capsule: Capsule): Footing | undefined {
  // The foot alone would not notice a floor that is across the waist.
  capsule.sweep(ZERO);
  const below = capsule.lower(0);
  return below ? findFooting(capsule.senses, below, undefined) : undefined;
}

function go(capsule: Capsule, footing: Footing | undefined, travel: Vec3): Footing | undefined {
  const { up } = capsule.senses.settings;
  const rise = dot(travel, up);
  if (footing && rise <= LEVEL * lengthOf(travel)) return walk(capsule, footing, across(travel, up), -rise);
  const landing = fall(capsule, travel);
  return landing && walk(capsule, landing.footing, across(landing.rest, up), 0);
}
