// Turns the GPU's records into answers. The kernels leave out only what is proven to miss or to rank behind the limit
// that they used, so an answer within that limit is the one that a full search would give. Otherwise the CPU searches.

import { findBodyPairs } from '../cpu/body-pairs.js';
import type { PairSolver, Solver } from '../cpu/solver.js';
import type { Findings } from '../gpu/gpu-backend.js';
import {
  DOUBTFUL,
  GIVEN_UP,
  KIND_SHIFT,
  LIKELY,
  NEARBY,
  PAIR_RECORD_WORDS,
  RECORD_WORDS,
  SURE,
} from '../gpu/layout.js';
import { MAX_BODIES } from '../base/limits.js';
import type { CastMode, PairBatch } from '../scene/batches.js';
import type { Snapshot } from '../scene/scene.js';

const INDEX_BITS = (1 << KIND_SHIFT) - 1;

export function searchQueries(solver: Solver, snapshot: Snapshot, from: number, to: number): void {
  const scene = snapshot.scene();
  for (let query = from; query < to; query++) {
    solver.begin(query);
    solver.search(scene);
    solver.finish();
  }
}

/** For each query, its last record's number plus one; and for each record, the same for the one before. */
let lastOfQuery = /* @__PURE__ */ new Int32Array(0);
let before = /* @__PURE__ */ new Int32Array(0);

function linkRecords(records: Uint32Array, queries: number): void {
  const count = records.length / RECORD_WORDS;
  if (lastOfQuery.length < queries) lastOfQuery = new Int32Array(queries);
  if (before.length < count || before.length > 2 ** 21 + count) before = new Int32Array(2 * count);
  const lasts = lastOfQuery.fill(0, 0, queries);
  const links = before;
  for (let record = 0; record < count; record++) {
    const query = records[record * RECORD_WORDS] & INDEX_BITS;
    links[record] = lasts[query];
    lasts[query] = record + 1;
  }
}

/** Returns how many of the queries the GPU left to the CPU. */
export function settleQueries(
  solver: Solver,
  snapshot: Snapshot,
  { from, to, records }: Findings,
  mode: CastMode,
): number {
  if (!records) {
    searchQueries(solver, snapshot, from, to);
    return to - from;
  }
  const { bodies } = snapshot;
  const keys = new Float32Array(records.buffer, records.byteOffset, records.length);
  linkRecords(records, to - from);
  const [lasts, links] = [lastOfQuery, before];
  solver.hits.reserve(records.length / RECORD_WORDS);
  let rechecked = 0;
  for (let query = from; query < to; query++) {
    const last = lasts[query - from] - 1;
    if (last < 0) continue;
    const lastAt = last * RECORD_WORDS;
    const isAlone = links[last] === 0 && records[lastAt] >>> KIND_SHIFT === SURE;
    if (isAlone && solver.acceptAlone?.(query, bodies.at(records[lastAt + 1]), records[lastAt + 2])) continue;
    solver.begin(query);
    // A thread's records are in order, and giving up is the last thing that it does.
    let mustSearch = records[lastAt] >>> KIND_SHIFT === GIVEN_UP;
    let isRechecked = false;
    let limit = Infinity;
    for (let record = last; record >= 0 && !mustSearch; record = links[record] - 1) {
      const at = record * RECORD_WORDS;
      const kind = records[at] >>> KIND_SHIFT;
      const body = bodies.at(records[at + 1]);
      if (kind === SURE) solver.accept(body, records[at + 2], keys, at + 3);
      else solver.consider(body, records[at + 2]);
      if (kind === LIKELY) limit = Math.min(limit, keys[at + 3]);
      isRechecked ||= kind === DOUBTFUL || (kind === SURE && mode !== 'all' && links[last] > 0);
    }
    mustSearch ||=
      mode === 'closest' ? solver.key > limit : mode === 'any' && limit < Infinity && solver.key === Infinity;
    if (mustSearch) solver.search(snapshot.scene());
    solver.finish();
    if (mustSearch || isRechecked) rechecked++;
  }
  return rechecked;
}

/** The results in order, and how many pairs the GPU left to the CPU. */
export interface SettledPairs<Result> {
  results: Result[];
  rechecked: number;
}

export function searchPairs<Result>(
  solver: PairSolver<Result>,
  snapshot: Snapshot,
  batch: PairBatch,
): SettledPairs<Result> {
  const pairs = findBodyPairs(snapshot.scene(), batch);
  const results: Result[] = [];
  for (const [a, b] of pairs) {
    solver.begin(a, b);
    solver.search();
    const result = solver.finish();
    if (result) results.push(result);
  }
  return { results, rechecked: pairs.length };
}

export function settlePairs<Result>(
  solver: PairSolver<Result>,
  { bodies }: Snapshot,
  batch: PairBatch,
  records: Uint32Array,
): SettledPairs<Result> {
  const keys = new Float32Array(records.buffer, records.byteOffset, records.length);
  const pairs = [...groupByPair(records).values()].map((places) => {
    const [first, second] = [bodies.at(records[places[0]] & INDEX_BITS), bodies.at(records[places[0] + 1])];
    const isSwapped = first.id > second.id;
    return { a: isSwapped ? second : first, b: isSwapped ? first : second, isSwapped, places };
  });
  pairs.sort((p, q) => p.a.id - q.a.id || p.b.id - q.b.id);

  const wantsAll = batch.kind === 'intersections';
  const settled: SettledPairs<Result> = { results: [], rechecked: 0 };
  for (const { a, b, isSwapped, places } of pairs) {
    const kindAt = (at: number): number => records[at] >>> KIND_SHIFT;
    const limit = places.reduce(
      (least, at) => (kindAt(at) === LIKELY ? Math.min(least, keys[at + 5]) : least),
      Infinity,
    );
    let mustSearch = places.some((at) => kindAt(at) === GIVEN_UP);
    let isRechecked = false;
    solver.begin(a, b);
    // The likeliest first: once a pair is known to meet, the rest can be passed over.
    if (!wantsAll) places.sort((i, j) => keys[i + 5] - keys[j + 5]);
    for (const at of mustSearch ? [] : places) {
      if (solver.key === 0 && batch.kind !== 'clearances') break;
      if (kindAt(at) === NEARBY || keys[at + 4] > limit) continue;
      solver.consider(records[at + (isSwapped ? 3 : 2)], records[at + (isSwapped ? 2 : 3)]);
      isRechecked ||= kindAt(at) === DOUBTFUL && (wantsAll || limit === Infinity);
    }
    mustSearch ||= !wantsAll && solver.key > limit;
    if (mustSearch) solver.search();
    const result = solver.finish();
    if (result) settled.results.push(result);
    if (mustSearch || isRechecked || solver.hasSearched) settled.rechecked++;
  }
  return settled;
}

/** For each pair of bodies, where its records start. */
function groupByPair(records: Uint32Array): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (let at = 0; at < records.length; at += PAIR_RECORD_WORDS) {
    const pair = (records[at] & INDEX_BITS) * MAX_BODIES + records[at + 1];
    const places = groups.get(pair);
    if (places) places.push(at);
    else groups.set(pair, [at]);
  }
  return groups;
}
