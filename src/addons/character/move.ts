import type { CastHit, Vec3 } from '../../index.js';
import { Capsule } from './capsule.js';
import { fall } from './fall.js';
import { findFooting, type Footing } from './footing.js';
import { explains, isSameTransform, ride } from './ride.js';
import type { Senses } from './senses.js';
import { leaveSolids } from './step-out.js';
import { across, dot, lengthOf, ZERO } from './vectors.js';
import { walk } from './walk.js';

/** A travel that rises by less than this share of its length is level but for rounding, and no jump. */
const LEVEL = 1e-6;
/** As a share of the play: ground that has moved by less is followed once it has moved more. */
const UNMOVED = 1e-6;

/** The ground, and where its body was. */
interface Stance {
  readonly footing: Footing;
  readonly transform: Float64Array;
  readonly wasMoving: boolean;
}

/** How a move ended: all that the next one starts from. */
export interface Outcome {
  readonly feet: Vec3;
  readonly hits: CastHit[];
  readonly stance: Stance | undefined;
}

/** The first move, and the first after a teleport. */
export function moveFromNewPlace(senses: Senses, feet: Vec3, travel: Vec3): Outcome {
  const capsule = new Capsule(senses, leaveSolids(senses, feet));
  return outcomeOf(capsule, go(capsule, feelForGround(capsule), travel));
}

export function moveOn(senses: Senses, { feet, stance }: Outcome, travel: Vec3): Outcome {
  const { world, settings } = senses;
  let capsule = new Capsule(senses, feet);
  if (!stance) return outcomeOf(capsule, go(capsule, undefined, travel));
  const { footing: from, transform: before, wasMoving } = stance;

  // Most ground never moves, and the touch on which a move ends shows that for less than `getTransform` costs.
  const guess = wasMoving ? undefined : go(capsule, from, travel);
  if (guess?.body === from.body && explains(before, guess, UNMOVED * settings.play))
    return outcomeOf(capsule, guess, stance);
  const now = world.hasBody(from.body) ? world.getTransform(from.body) : undefined;
  const isMoving = !now || !isSameTransform(before, now);
  if (!isMoving && !wasMoving) return outcomeOf(capsule, guess, stance);

  capsule = new Capsule(senses, feet);
  if (!now) return outcomeOf(capsule, go(capsule, feelForGround(capsule), travel));
  const carried = isMoving ? ride(capsule, from, before, now) : from;
  return outcomeOf(capsule, go(capsule, carried, travel), { footing: from, transform: now, wasMoving: isMoving });
}

/** `known` is up to date for its own body. */
function outcomeOf({ senses, feet, hits }: Capsule, footing: Footing | undefined, known?: Stance): Outcome {
  if (!footing) return { feet, hits, stance: undefined };
  const isKnown = known?.footing.body === footing.body;
  const transform = isKnown ? known.transform : senses.world.getTransform(footing.body);
  return { feet, hits, stance: { footing, transform, wasMoving: isKnown && known.wasMoving } };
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
  return landing && walk(capsule, landing.footing, across(landing.rest, up), -dot(landing.rest, up));
}
