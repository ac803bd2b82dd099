// Turns a filter's records of casts or points into answers.

import { DOUBTFUL, GIVEN_UP, INDEX_BITS, KIND_SHIFT, LIKELY, RECORD, SURE, type Mode } from '../kernel-layout.js';
import type { Findings } from '../query.js';
import { recordsSuffice } from '../settling.js';
import type { ItemSolver } from './solver.js';

/** Answers `count` items into the solver's hits, and returns how many of them a filter left to the CPU. */
export function solveItems(solver: ItemSolver, count: number, mode: Mode, findings: Findings[] | undefined): number {
  if (!findings) search(solver, 0, count);
  let rechecked = 0;
  for (const { from, to, records } of findings ?? []) {
    if (!records) search(solver, from, to);
    rechecked += records ? settle(solver, mode, from, to, records) : to - from;
  }
  return rechecked;
}

function search(solver: ItemSolver, from: number, to: number): void {
  for (let item = from; item < to; item++) {
    solver.begin(item);
    solver.search();
    solver.finish();
  }
}

/** Kept between calls for those of a usual size, which would otherwise spend more on getting memory than on using it. */
const MOST_KEPT = 2 ** 18;
let kept = /* @__PURE__ */ new Int32Array(0);

/** For each item, its last record's number plus one; then for each record, the same for the one before. */
function linkRecords(records: Uint32Array, items: number): Int32Array {
  const count = records.length / RECORD.size;
  const links = items + count <= kept.length ? kept.fill(0, 0, items) : new Int32Array(items + count + (count >> 2));
  if (links.length <= MOST_KEPT) kept = links;
  for (let record = 0; record < count; record++) {
    const item = records[record * RECORD.size + RECORD.tagged] & INDEX_BITS;
    links[items + record] = links[item];
    links[item] = record + 1;
  }
  return links;
}

function settle(solver: ItemSolver, mode: Mode, from: number, to: number, records: Uint32Array): number {
  const keys = new Float32Array(records.buffer, records.byteOffset, records.length);
  const items = to - from;
  const links = linkRecords(records, items);
  solver.hits.reserve(mode === 'all' ? records.length / RECORD.size : Math.min(items, records.length / RECORD.size));
  let rechecked = 0;
  for (let item = from; item < to; item++) {
    const last = links[item - from] - 1;
    if (last < 0) continue;
    const lastAt = last * RECORD.size;
    const lastKind = records[lastAt + RECORD.tagged] >>> KIND_SHIFT;
    const isAlone = links[items + last] === 0;
    if (
      isAlone &&
      lastKind === SURE &&
      solver.acceptAlone?.(item, records[lastAt + RECORD.body], records[lastAt + RECORD.triangle])
    )
      continue;
    solver.begin(item);
    // A thread's records are in order, and giving up is the last thing that it does.
    const wasGivenUp = lastKind === GIVEN_UP;
    let isRechecked = false;
    let limit = Infinity;
    for (let record = last; record >= 0 && !wasGivenUp; record = links[items + record] - 1) {
      const at = record * RECORD.size;
      const kind = records[at + RECORD.tagged] >>> KIND_SHIFT;
      if (kind === SURE)
        solver.accept(records[at + RECORD.body], records[at + RECORD.triangle], keys, at + RECORD.high);
      else solver.consider(records[at + RECORD.body], records[at + RECORD.triangle]);
      if (kind === LIKELY) limit = Math.min(limit, keys[at + RECORD.high]);
      isRechecked ||= kind === DOUBTFUL || (kind === SURE && mode !== 'all' && !isAlone);
    }
    const mustSearch = wasGivenUp || !recordsSuffice(mode, solver.key, limit);
    if (mustSearch) solver.search();
    solver.finish();
    if (mustSearch || isRechecked) rechecked++;
  }
  return rechecked;
}
