// A pair of bodies at work. One is taken apart, and its pieces probe the other, whole, octree.

import package::generated::{
  ALL, DOUBTFUL, ENTRY_NODE, ENTRY_PAIR, ENTRY_SIZE, GIVEN_UP, KIND_SHIFT, LIKELY, NONE, PAIR_CANDIDATES, PAIR_LIMIT,
  PAIR_SIZE, PairRecord, storePairRecord,
};
import package::geometry::arithmetic::{NEVER, Position};
import package::geometry::verdict::{MISS, Verdict};
import package::queries::job::{claimRecord, output, params, work};
import package::scene::body::{Body, Shape};
import package::tree::effort::effort;
import package::tree::gap_probe::{GapProbe, worldGap};

struct Pair {
  index: u32,
  // The pair whose limit and count of candidates it uses: itself, or one that stands for a whole trial.
  leader: u32,
  whole: Body,
  wholeShape: Shape,
  piece: Body,
  pieceShape: Shape,
  // The origin of `piece`, from that of `whole`.
  shift: vec3f,
}

// `work.words` holds the pairs, then the queue's entries: a pair and a node of its `piece`.
fn entryAt(entry: u32) -> u32 {
  return PAIR_SIZE * params.pairCapacity + ENTRY_SIZE * entry;
}

fn queueNode(pair: u32, node: u32) {
  let entry = atomicAdd(&work.queue.queued, 1u);
  atomicMax(&output.header.queued, entry + 1u);
  if (entry < params.queueCapacity) {
    atomicStore(&work.words[entryAt(entry) + ENTRY_PAIR], pair);
    atomicStore(&work.words[entryAt(entry) + ENTRY_NODE], node);
  }
}

// All of a pair's threads share one limit. This is what the thread last saw of it, which is never too low.
var<private> pairLimit: f32;

// Direct3D makes an atomic read a write too, so a walk looks again only after this many steps.
const STEPS_PER_LOOK = 32u;
var<private> lastLook: u32;

// Floats that aren't negative sort as their bits do; 0 is kept for "stop".
fn noteLimit(stored: u32) {
  pairLimit = select(bitcast<f32>(max(stored, 1u) - 1u), -1.0, stored == 0u);
}

fn readLimit(pair: u32) {
  noteLimit(atomicLoad(&work.words[PAIR_SIZE * pair + PAIR_LIMIT]));
}

fn recentLimit(pair: Pair) -> f32 {
  if (params.mode != ALL && effort.steps >= lastLook + STEPS_PER_LOOK) {
    lastLook = effort.steps;
    readLimit(pair.leader);
  }
  return pairLimit;
}

fn storedLimit(limit: f32) -> u32 {
  return select(bitcast<u32>(abs(limit)) + 1u, 0u, limit < 0.0);
}

fn emitPair(whole: u32, piece: u32, kind: u32, wholeTriangle: u32, pieceTriangle: u32, verdict: Verdict) {
  let index = claimRecord();
  if (index != NONE) {
    storePairRecord(index, PairRecord(whole | (kind << KIND_SHIFT), piece, wholeTriangle, pieceTriangle, verdict.low, verdict.high));
  }
}

// Stops all the pair's threads, and leaves it to the CPU unless it is settled.
fn giveUp(pair: Pair) {
  noteLimit(0u);
  if (atomicExchange(&work.words[PAIR_SIZE * pair.leader + PAIR_LIMIT], 0u) != 0u) {
    emitPair(pair.whole.index, pair.piece.index, GIVEN_UP, 0u, 0u, MISS);
  }
}

// Parallel faces tie by the million. The CPU must test each tie, and finds this many sooner than it reads them back.
const MOST_PAIR_CANDIDATES = 8192u;

// A verdict is sure here if the triangles clearly cross, or any will do and they are clearly near enough. That settles
// every query but findIntersections.
fn offerPair(pair: Pair, verdict: Verdict, wholeTriangle: u32, pieceTriangle: u32) {
  if (verdict.low > pairLimit) {
    return;
  }
  if (params.mode != ALL && verdict.high != NEVER) {
    let offered = storedLimit(select(verdict.high, -1.0, verdict.sure));
    let before = atomicMin(&work.words[PAIR_SIZE * pair.leader + PAIR_LIMIT], offered);
    noteLimit(min(before, offered));
    if (before < storedLimit(verdict.low)) {
      return;
    }
  }
  if (params.mode != ALL && !verdict.sure && atomicAdd(&work.words[PAIR_SIZE * pair.leader + PAIR_CANDIDATES], 1u) >= MOST_PAIR_CANDIDATES) {
    giveUp(pair);
    return;
  }
  emitPair(pair.whole.index, pair.piece.index, select(LIKELY, DOUBTFUL, verdict.high == NEVER), wholeTriangle, pieceTriangle, verdict);
}

// `centre` is relative to the body's origin.
fn probeRound(body: Body, centre: vec3f, half: vec3f) -> GapProbe {
  let pad = 0.001 * (half + abs(centre)) + 2.0 * body.slack;
  return worldGap(Position(body.origin.high, body.origin.low + centre), half + pad);
}
