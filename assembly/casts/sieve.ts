// Chooses the casts of a run that may reach a body, and when the body masks are worth their cost.

import { RUN_LENGTH } from '../generated';
import { sceneCache } from '../tree/scene-cache';
import { fillMasks, MOST_BODIES } from './body-masks';
import { lengthOfList, listBodies, listNone, UNLISTED } from './shortlists';

const CHOSEN = memory.data(4 * (RUN_LENGTH + 1), 4);
/** Shorter runs are not sieved. */
const FEWEST_CASTS = 256;
/** After a run that the masks hardly thinned, and of which many needed the body tree, so many go without the masks. */
const PAUSE = 15;

const UNFILLED = 0;
const FILLED = 1;
const USELESS = 2;

let epoch: u64 = 0;
let state = UNFILLED;
let castsSeen = 0;
let pause = 0;

export function chosenAt(place: i32): i32 {
  return load<i32>(4 * place, CHOSEN);
}

/** Returns how many it chose. They keep their order, and each has a shortlist or is UNLISTED. */
export function sieve(count: i32, castsLeft: i32, bodyCount: i32): i32 {
  if (!usesMasks(count, castsLeft, bodyCount)) {
    listNone(count);
    for (let cast = 0; cast < count; cast++) store<i32>(4 * cast, cast, CHOSEN);
    return count;
  }
  listBodies(count);
  let chosen = 0;
  let unlisted = 0;
  for (let cast = 0; cast < count; cast++) {
    store<i32>(4 * chosen, cast, CHOSEN);
    chosen += <i32>(lengthOfList(cast) !== 0);
    unlisted += <i32>(lengthOfList(cast) === UNLISTED);
  }
  if (4 * unlisted > count && 2 * chosen > count) pause = PAUSE;
  return chosen;
}

function usesMasks(count: i32, castsLeft: i32, bodyCount: i32): bool {
  if (count < FEWEST_CASTS || bodyCount < 2 || bodyCount > MOST_BODIES) return false;
  if (epoch !== sceneCache.epoch) {
    epoch = sceneCache.epoch;
    state = UNFILLED;
    castsSeen = pause = 0;
  }
  // About two casts for each body repay the filling, so it waits until the scene is sure to get as many.
  if (state === UNFILLED && castsSeen + castsLeft > 2 * bodyCount + FEWEST_CASTS)
    state = fillMasks() ? FILLED : USELESS;
  castsSeen += count;
  if (state !== FILLED) return false;
  pause = max(pause - 1, -1);
  return pause < 0;
}
