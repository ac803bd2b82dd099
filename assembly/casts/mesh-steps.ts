// Takes a group of segments through their meshes. Each step is a short loop with hardly a branch, so that the processor
// has several of its turns under way at once.

import { fetch, keepFetched } from '../base/fetch';
import { MAX_LEAF_SIZE, NODE, TRIANGLE, WIDE_NODE } from '../generated';
import { isInside, isOutside } from '../probes/line';
import { lowestOf, MeshWalk, triangleBitsOf } from '../tree/mesh-walk';
import { gridOf } from '../tree/node';
import { CrossingProbe } from './crossing';
import { Flight } from './flight';
import { append, GROUP, ITEM, LIST_BYTES, listed } from './flight-list';

const IN_GRIDS = memory.data(LIST_BYTES, 4);
const IN_WIDE = memory.data(LIST_BYTES, 4);
const AT_LEAVES = memory.data(LIST_BYTES, 4);
const CACHE_LINE = 64;

/** A triangle in a leaf that a flight reaches. */
@unmanaged
class Trial {
  flight: Flight;
  triangle: usize;
  sides: u32;
}

const TRIAL_BYTES = offsetof<Trial>();
const TRIALS = memory.data(GROUP * 8 * MAX_LEAF_SIZE * <i32>TRIAL_BYTES, 4);

/** For each value of `sidesPassed`: the size of a trial if it is kept, and else 0. */
const KEPT_BYTES = memory.data(256);
for (let sides = 0; sides < 256; sides++) store<u8>(KEPT_BYTES + sides, isOutside(sides) ? 0 : TRIAL_BYTES);

let gridsEnd = IN_GRIDS;
let wideEnd = IN_WIDE;
let anyNeedsPreparing = false;

export function clearWalks(): void {
  gridsEnd = IN_GRIDS;
  wideEnd = IN_WIDE;
  anyNeedsPreparing = false;
}

/** For a flight that has entered a mesh. */
export function queueWalk(flight: Flight): void {
  if (flight.meshWalk.isWide) wideEnd = append(wideEnd, flight, true);
  else {
    gridsEnd = append(gridsEnd, flight, true);
    if (flight.meshWalk.needsPreparing) anyNeedsPreparing = true;
  }
}

/** Takes the queued flights to the ends of their walks. */
export function walkMeshes(): void {
  if (gridsEnd !== IN_GRIDS) walk(IN_GRIDS, gridsEnd, anyNeedsPreparing);
  if (wideEnd !== IN_WIDE) walk(IN_WIDE, wideEnd, false);
}

/** `list` is IN_GRIDS or IN_WIDE. Only the first can need preparing. */
function walk(list: usize, end: usize, needPreparing: bool): void {
  while (end !== list) {
    if (needPreparing) end = prepareNodes(end);
    let atLeaves = list === IN_WIDE ? openWideNodes(end) : openNodes(end);
    for (; atLeaves !== AT_LEAVES; atLeaves = keepPending(atLeaves)) {
      const near = keepNear(listTrials(atLeaves));
      for (let at = TRIALS; at < near; at += TRIAL_BYTES) {
        const trial = changetype<Trial>(at);
        trial.flight.tryCrossing(trial.triangle, isInside(trial.sides));
      }
    }
    end = moveOn(list, end);
    if (list === IN_WIDE) fetchWideNodes(end);
    else fetchNodes(end);
  }
}

/** Takes each flight on to a node that it may reach, and returns the new end of IN_GRIDS. */
function prepareNodes(end: usize): usize {
  let kept = IN_GRIDS;
  for (let at = IN_GRIDS; at < end; at += ITEM) {
    const flight = listed(at);
    let hasNode = true;
    while (hasNode && !flight.meshWalk.prepareNode<CrossingProbe>(flight.crossing))
      hasNode = flight.meshWalk.moveOn(flight.crossing.limit);
    kept = append(kept, flight, hasNode);
  }
  return kept;
}

/** Returns the end of AT_LEAVES. */
function openNodes(end: usize): usize {
  let atLeaves = AT_LEAVES;
  for (let at = IN_GRIDS; at < end; at += ITEM) {
    const flight = listed(at);
    const node = flight.meshWalk.node;
    atLeaves = append(atLeaves, flight, flight.crossing.clipGrid<MeshWalk>(node, gridOf(node), flight.meshWalk) !== 0);
  }
  return atLeaves;
}

function openWideNodes(end: usize): usize {
  let atLeaves = AT_LEAVES;
  for (let at = IN_WIDE; at < end; at += ITEM) {
    const flight = listed(at);
    const node = flight.meshWalk.node;
    atLeaves = append(atLeaves, flight, flight.crossing.clipWide<MeshWalk>(node, flight.meshWalk) !== 0);
  }
  return atLeaves;
}

/** Returns the end of TRIALS. */
function listTrials(atLeaves: usize): usize {
  let end = TRIALS;
  for (let at = AT_LEAVES; at < atLeaves; at += ITEM) {
    const flight = listed(at);
    const walk = flight.meshWalk;
    const bits = triangleBitsOf(walk.node);
    const first = walk.firstTriangle;
    const later = flight.deferred(walk.pending);
    let pending = walk.pending ^ later;
    walk.pending = later;
    do {
      changetype<Trial>(end).flight = flight;
      changetype<Trial>(end).triangle = lowestOf(pending, bits, first);
      end += TRIAL_BYTES;
    } while ((pending &= pending - 1) !== 0);
  }
  let fetched = 0;
  for (let at = TRIALS; at < end; at += TRIAL_BYTES) fetched ^= fetch(changetype<Trial>(at).triangle, TRIANGLE.size);
  keepFetched(fetched);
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
    kept += load<u8>(sides, KEPT_BYTES);
  }
  return kept;
}

/** Returns the new end of AT_LEAVES. */
function keepPending(end: usize): usize {
  let kept = AT_LEAVES;
  // Only a run whose walks stop at the first crossing defers any.
  if (!listed(AT_LEAVES).crossing.stopsAtFirst) return kept;
  for (let at = AT_LEAVES; at < end; at += ITEM) kept = append(kept, listed(at), listed(at).meshWalk.pending !== 0);
  return kept;
}

/** Returns the list's new end. */
function moveOn(list: usize, end: usize): usize {
  let kept = list;
  for (let at = list; at < end; at += ITEM) {
    const flight = listed(at);
    kept = append(kept, flight, flight.meshWalk.moveOn(flight.crossing.limit));
  }
  return kept;
}

function fetchNodes(end: usize): void {
  let fetched = 0;
  for (let at = IN_GRIDS; at < end; at += ITEM) fetched ^= fetch(listed(at).meshWalk.node, NODE.size);
  keepFetched(fetched);
}

function fetchWideNodes(end: usize): void {
  let fetched = 0;
  for (let at = IN_WIDE; at < end; at += ITEM) {
    const node = listed(at).meshWalk.node;
    fetched ^= fetch(node, WIDE_NODE.size) ^ load<i32>(node, CACHE_LINE) ^ load<i32>(node, 2 * CACHE_LINE);
  }
  keepFetched(fetched);
}
