// A whole run of casts, for src/queries/cast-segments/cast-runs.ts. One walk waits on itself: each node is known only
// once the last is tested, and then has to be fetched. So a group of casts takes each step in turn, and the processor
// overlaps them.

import { Flight, FLIGHT_BYTES, flightRules, isSeenMoving, mayReach, rowOf } from '../casts/flight';
import { append, GROUP, ITEM, LIST_BYTES, listed } from '../casts/flight-list';
import { clearWalks, queueWalk, walkMeshes } from '../casts/mesh-steps';
import { bodyOnList, lengthOfList, UNLISTED } from '../casts/shortlists';
import { chosenAt, sieve } from '../casts/sieve';
import { MEMORY, RUN, RUN_LENGTH } from '../generated';
import { MovingBox } from '../probes/boxes';

const FLIGHTS = memory.data(GROUP * <i32>FLIGHT_BYTES, 64);
const AMONG_BODIES = memory.data(LIST_BYTES, 4);
const WITH_LISTS = memory.data(LIST_BYTES, 4);
const AT_BODY = memory.data(LIST_BYTES, 4);

/** Answers the first run of `castsLeft`, and returns how many outcomes it wrote. A world that `isOneBody` has no use for a broad phase. */
export function runCasts(
  castsLeft: i32,
  mode: i32,
  side: i32,
  moving: bool,
  lists: bool,
  isOneBody: bool,
  bodyCount: i32,
): i32 {
  flightRules(mode, side, moving, lists, load<f64>(MEMORY.run + RUN.spineReach));
  let outcomes = 0;
  const chosen = sieve(min(castsLeft, RUN_LENGTH), castsLeft, bodyCount);
  for (let first = 0; first < chosen; first += GROUP) {
    const size = min(GROUP, chosen - first);
    for (let i = 0; i < size; i++) flightAt(i).begin(chosenAt(first + i));
    if (isOneBody) searchOneBody(size);
    else searchWorld(size);
    for (let i = 0; i < size; i++) outcomes += <i32>flightAt(i).writeOutcome(outcomes);
  }
  return outcomes;
}

function flightAt(i: i32): Flight {
  return changetype<Flight>(FLIGHTS + FLIGHT_BYTES * i);
}

function searchOneBody(size: i32): void {
  clearWalks();
  for (let i = 0; i < size; i++) if (flightAt(i).enter(0)) queueWalk(flightAt(i));
  walkMeshes();
}

function searchWorld(size: i32): void {
  let amongBodies = AMONG_BODIES;
  let withLists = WITH_LISTS;
  for (let i = 0; i < size; i++) {
    const flight = flightAt(i);
    if (lengthOfList(flight.cast) !== UNLISTED) withLists = append(withLists, flight, true);
    else amongBodies = append(amongBodies, flight, flight.aimAtWorld());
  }
  searchLists(withLists);
  searchTree(amongBodies);
}

function searchLists(end: usize): void {
  for (let place = 0; end !== WITH_LISTS; place++) {
    clearWalks();
    for (let at = WITH_LISTS; at < end; at += ITEM)
      if (listed(at).enter(bodyOnList(listed(at).cast, place))) queueWalk(listed(at));
    walkMeshes();
    let kept = WITH_LISTS;
    for (let at = WITH_LISTS; at < end; at += ITEM)
      kept = append(kept, listed(at), !listed(at).isOver && place + 1 < lengthOfList(listed(at).cast));
    end = kept;
  }
}

function searchTree(amongBodies: usize): void {
  openBodyNodes(amongBodies);
  while (amongBodies !== AMONG_BODIES) {
    const atBody = walkBodies(amongBodies);
    clearWalks();
    for (let at = AT_BODY; at < atBody; at += ITEM) {
      const flight = listed(at);
      const body = ~flight.bodyWalk.link;
      const row = rowOf(body);
      if ((isSeenMoving(row) || mayReach(flight.cast, row)) && flight.enter(body)) queueWalk(flight);
    }
    walkMeshes();
    amongBodies = AMONG_BODIES;
    for (let at = AT_BODY; at < atBody; at += ITEM) {
      const flight = listed(at);
      flight.box.limit = flight.crossing.limit;
      amongBodies = append(amongBodies, flight, !flight.isOver);
    }
  }
}

/** Takes each flight on to its next body, if it has one. Returns the end of AT_BODY. */
function walkBodies(end: usize): usize {
  let atBody = AT_BODY;
  while (end !== AMONG_BODIES) {
    let kept = AMONG_BODIES;
    for (let at = AMONG_BODIES; at < end; at += ITEM) {
      const flight = listed(at);
      if (!flight.bodyWalk.moveOn(flight.box.limit)) continue;
      kept = append(kept, flight, flight.bodyWalk.link >= 0);
      atBody = append(atBody, flight, flight.bodyWalk.link < 0);
    }
    openBodyNodes((end = kept));
  }
  return atBody;
}

function openBodyNodes(end: usize): void {
  for (let at = AMONG_BODIES; at < end; at += ITEM) listed(at).bodyWalk.openNode<MovingBox>(listed(at).box);
}
