// A whole run of casts, for src/queries/cast-segments/cast-runs.ts. One walk waits on itself: each node is known only
// once the last is tested, and then has to be fetched. So a group of casts takes each step in turn, and the processor
// overlaps them.

import { Flight, FLIGHT_BYTES, flightRules } from '../casts/flight';
import { CrossingProbe } from '../casts/crossing';
import { chosenAt, sieve } from '../casts/sieve';
import { MEMORY, NODE, RUN, TRIANGLE } from '../generated';
import { MovingBox } from '../probes/boxes';

/** Their walks fit the first cache together. */
const GROUP = 32;
const FLIGHTS = memory.data(GROUP * <i32>FLIGHT_BYTES, 64);

// Lists of flights. A loop that keeps some of a list writes every one, and moves on only past those that it keeps.
const ITEM: usize = 4;
const AMONG_BODIES = memory.data(GROUP * <i32>ITEM + 4, 4);
const AT_BODY = memory.data(GROUP * <i32>ITEM + 4, 4);
const IN_MESH = memory.data(GROUP * <i32>ITEM + 4, 4);
const AT_LEAVES = memory.data(GROUP * <i32>ITEM + 4, 4);
/** Where words go that are read only to fetch them. */
const FETCHED = memory.data(4, 4);

/** Returns how many outcomes it wrote. A world that `isOneBody` has no use for a broad phase. */
export function runCasts(
  count: i32,
  mode: i32,
  side: i32,
  moving: bool,
  lists: bool,
  isOneBody: bool,
  bodyCount: i32,
): i32 {
  flightRules(mode, side, moving, lists, load<f64>(MEMORY.run + RUN.spineReach));
  let outcomes = 0;
  const chosen = sieve(count, bodyCount);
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

function listed(at: usize): Flight {
  return changetype<Flight>(load<usize>(at));
}

/** Returns the list's new end. */
function append(end: usize, flight: Flight, isKept: bool): usize {
  store<usize>(end, changetype<usize>(flight));
  return end + ITEM * <usize>isKept;
}

function searchOneBody(size: i32): void {
  let inMesh = IN_MESH;
  for (let i = 0; i < size; i++) inMesh = append(inMesh, flightAt(i), flightAt(i).enter(0));
  walkMeshes(inMesh);
}

function searchWorld(size: i32): void {
  let amongBodies = AMONG_BODIES;
  for (let i = 0; i < size; i++) amongBodies = append(amongBodies, flightAt(i), flightAt(i).aimAtWorld());
  openBodyNodes(amongBodies);
  while (amongBodies !== AMONG_BODIES) {
    const atBody = walkBodies(amongBodies);
    let inMesh = IN_MESH;
    for (let at = AT_BODY; at < atBody; at += ITEM) {
      const flight = listed(at);
      const body = ~flight.bodyWalk.link;
      if (flight.mayReach(body)) inMesh = append(inMesh, flight, flight.enter(body));
    }
    walkMeshes(inMesh);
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

function walkMeshes(end: usize): void {
  let fetched = 0;
  while (end !== IN_MESH) {
    let atLeaves = AT_LEAVES;
    for (let at = IN_MESH; at < end; at += ITEM) {
      const flight = listed(at);
      flight.meshWalk.openNode<CrossingProbe>(flight.crossing);
      atLeaves = append(atLeaves, flight, flight.meshWalk.pending !== 0);
    }
    for (let at = AT_LEAVES; at < atLeaves; at += ITEM) {
      const triangle = listed(at).meshWalk.pendingTriangle;
      fetched ^= load<i32>(triangle) ^ load<i32>(triangle, TRIANGLE.size - 4);
    }
    for (let at = AT_LEAVES; at < atLeaves; at += ITEM) listed(at).tryTriangles();
    let kept = IN_MESH;
    for (let at = IN_MESH; at < end; at += ITEM) {
      const flight = listed(at);
      if (flight.meshWalk.moveOn(flight.crossing.limit)) kept = append(kept, flight, true);
    }
    end = kept;
    for (let at = IN_MESH; at < end; at += ITEM) {
      const node = listed(at).meshWalk.node;
      fetched ^= load<i32>(node) ^ load<i32>(node, NODE.size - 4);
    }
  }
  store<i32>(FETCHED, fetched);
}
