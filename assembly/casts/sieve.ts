// Chooses the casts of a run that go on to the body tree, and when the occupancy grid is worth its cost.

import { RUN_LENGTH } from '../generated';
import { sceneCache } from '../tree/scene-cache';
import { halfSizesOf } from './flight';
import { occupancy, SPAN_BYTES } from './occupancy';
import { endOf, startOf } from './run';

const CHOSEN = memory.data(4 * (RUN_LENGTH + 1), 4);
const SPANS = memory.data(SPAN_BYTES * RUN_LENGTH, 8);
/** Shorter runs are not sieved, and more bodies would fill the grid. */
const FEWEST_CASTS = 256;
const MOST_BODIES = 1 << 14;
/** After a run that the grid hardly thinned, so many go without it. */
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

/** Returns how many it chose. They keep their order. */
export function sieve(count: i32, bodyCount: i32): i32 {
  if (!usesGrid(count, bodyCount)) {
    for (let cast = 0; cast < count; cast++) store<i32>(4 * cast, cast, CHOSEN);
    return count;
  }
  // The processor overlaps more turns of two short loops than of one long one.
  for (let cast = 0; cast < count; cast++)
    occupancy.writeSpan(startOf(cast), endOf(cast), halfSizesOf(cast), SPANS + SPAN_BYTES * cast);
  let chosen = 0;
  for (let cast = 0; cast < count; cast++) {
    store<i32>(4 * chosen, cast, CHOSEN);
    chosen += <i32>occupancy.mayMeet(SPANS + SPAN_BYTES * cast);
  }
  if (4 * chosen > 3 * count) pause = PAUSE;
  return chosen;
}

function usesGrid(count: i32, bodyCount: i32): bool {
  if (count < FEWEST_CASTS || bodyCount < 2 || bodyCount > MOST_BODIES) return false;
  if (epoch !== sceneCache.epoch) {
    epoch = sceneCache.epoch;
    state = UNFILLED;
    castsSeen = pause = 0;
  }
  // Filling takes about as long as a cast for each body, and is done once the scene has had as many.
  if (state === UNFILLED && (castsSeen += count) > bodyCount + RUN_LENGTH) state = occupancy.fill() ? FILLED : USELESS;
  if (state !== FILLED) return false;
  pause = max(pause - 1, -1);
  return pause < 0;
}
