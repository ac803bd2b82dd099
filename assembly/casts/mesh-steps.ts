// Takes a group of segments through their meshes. Each step is a short loop with hardly a branch, so that the processor
// has several of its turns under way at once.

import { MAX_LEAF_SIZE, NODE, TRIANGLE } from '../generated';
import { isInside, isOutside } from '../probes/line';
import { CrossingProbe } from './crossing';
import { Flight } from './flight';
import { append, GROUP, ITEM, LIST_BYTES, listed } from './flight-list';

export const IN_MESH = memory.data(LIST_BYTES, 4);
const AT_LEAVES = memory.data(LIST_BYTES, 4);
/** Where words go that are read only to fetch them. */
const FETCHED = memory.data(4, 4);

/** A triangle in a leaf that a flight reaches. */
@unmanaged
class Trial {
  flight: Flight;
  triangle: usize;
  sides: u32;
}

const TRIAL_BYTES = offsetof<Trial>();
const TRIALS = memory.data(GROUP * 8 * MAX_LEAF_SIZE * <i32>TRIAL_BYTES, 4);

/** For the flights of IN_MESH, up to `end`. */
export function walkMeshes(end: usize): void {
  while (end !== IN_MESH) {
    for (let atLeaves = openNodes(end); atLeaves !== AT_LEAVES; atLeaves = keepPending(atLeaves)) {
      const near = keepNear(listTrials(atLeaves));
      for (let at = TRIALS; at < near; at += TRIAL_BYTES) {
        const trial = changetype<Trial>(at);
        trial.flight.tryCrossing(trial.triangle, isInside(trial.sides));
      }
    }
    end = moveOn(end);
  }
}

/** Returns the end of AT_LEAVES. */
function openNodes(end: usize): usize {
  let atLeaves = AT_LEAVES;
  for (let at = IN_MESH; at < end; at += ITEM) {
    const flight = listed(at);
    atLeaves = append(atLeaves, flight, flight.meshWalk.openNode<CrossingProbe>(flight.crossing));
  }
  return atLeaves;
}

/** Returns the end of TRIALS. */
function listTrials(atLeaves: usize): usize {
  let end = TRIALS;
  for (let at = AT_LEAVES; at < atLeaves; at += ITEM) {
    const flight = listed(at);
    const last = end + TRIAL_BYTES * flight.trialsAtOnce;
    do {
      changetype<Trial>(end).flight = flight;
      changetype<Trial>(end).triangle = flight.meshWalk.takeTriangle();
      end += TRIAL_BYTES;
    } while (flight.meshWalk.pending !== 0 && end !== last);
  }
  let fetched = 0;
  for (let at = TRIALS; at < end; at += TRIAL_BYTES) fetched ^= fetch(changetype<Trial>(at).triangle, TRIANGLE.size);
  store<i32>(FETCHED, fetched);
  return end;
}

/** Drops the trials whose lines pass outside their triangles, and returns the new end. */
function keepNear(end: usize): usize {
  let kept = TRIALS;
  for (let at = TRIALS; at < end; at += TRIAL_BYTES) {
    const flight = changetype<Trial>(at).flight;
    const triangle = changetype<Trial>(at).triangle;
    const sides = flight.crossing.sidesPassed(triangle);
    changetype<Trial>(kept).flight = flight;
    changetype<Trial>(kept).triangle = triangle;
    changetype<Trial>(kept).sides = sides;
    kept += TRIAL_BYTES * <usize>!isOutside(sides);
  }
  return kept;
}

/** Returns the new end of AT_LEAVES. */
function keepPending(end: usize): usize {
  let kept = AT_LEAVES;
  for (let at = AT_LEAVES; at < end; at += ITEM) kept = append(kept, listed(at), listed(at).meshWalk.pending !== 0);
  return kept;
}

/** Returns the new end of IN_MESH. */
function moveOn(end: usize): usize {
  let kept = IN_MESH;
  for (let at = IN_MESH; at < end; at += ITEM) {
    const flight = listed(at);
    if (flight.meshWalk.moveOn(flight.crossing.limit)) kept = append(kept, flight, true);
  }
  let fetched = 0;
  for (let at = IN_MESH; at < kept; at += ITEM) fetched ^= fetch(listed(at).meshWalk.node, NODE.size);
  store<i32>(FETCHED, fetched);
  return kept;
}

/** WebAssembly has no way to bring bytes into the cache but to read them, and only a tight loop waits for many at once. */
function fetch(at: usize, bytes: usize): i32 {
  return load<i32>(at) ^ load<i32>(at + bytes - 4);
}
