// Turns a filter's records of casts or points into answers.

import { DOUBTFUL, GIVEN_UP, KIND_SHIFT, LIKELY, RECORD, ROUGH, SURE, type Mode } from '../kernel-layout.js';
import type { Findings } from '../query.js';
import { recordsSuffice } from '../settling.js';
import { linkRecords, type LinkedRecords } from './linked-records.js';
import type { ItemSolver } from './solver.js';

/** Answers `count` items into the solver's hits, and returns how many of them a filter left to the CPU. */
export function solveItems(solver: ItemSolver, count: number, mode: Mode, findings: Findings[] | undefined): number {
  if (!findings) search(solver, 0, count);
  let rechecked = 0;
  for (const found of findings ?? []) {
    const { from, to, records } = found;
    if (!records) search(solver, from, to);
    rechecked += records
      ? (solver.settleRuns?.({ ...found, records }) ?? settle(solver, mode, linkRecords(from, to, records)))
      : to - from;
  }
  return rechecked;
}

/** Returns the next item. */
function searchItem(solver: ItemSolver, item: number): number {
  solver.begin(item);
  solver.search();
  solver.finish();
  return item + 1;
}

function search(solver: ItemSolver, from: number, to: number): void {
  for (let item = from; item < to;) item = solver.searchRun?.(item, to) ?? searchItem(solver, item);
}

function settle(solver: ItemSolver, mode: Mode, found: LinkedRecords): number {
  const { from, to, latest } = found;
  reserveHits(solver, mode, found);
  let rechecked = 0;
  for (let item = from; item < to; item++) {
    item = solver.acceptRun?.(item, found) ?? item;
    if (item < to && latest[item - from] !== 0 && settleItem(solver, mode, found, item)) rechecked++;
  }
  return rechecked;
}

export function reserveHits(
  { hits }: ItemSolver,
  mode: Mode,
  { from, to, count }: Pick<LinkedRecords, 'from' | 'to' | 'count'>,
): void {
  hits.reserve(mode === 'all' ? count : Math.min(to - from, count));
}

/** For an item that has records. Returns whether it counts as rechecked. */
export function settleItem(solver: ItemSolver, mode: Mode, found: LinkedRecords, item: number): boolean {
  const last = found.latest[item - found.from] - 1;
  solver.begin(item);
  // A thread's records are in order, and giving up is the last thing that it does.
  const wasGivenUp = found.words[last * RECORD.size + RECORD.tagged] >>> KIND_SHIFT === GIVEN_UP;
  if (wasGivenUp) solver.search();
  const isRechecked = wasGivenUp || settleRecords(solver, mode, found, last);
  solver.finish();
  return isRechecked;
}

/** For the item at hand, whose last record is `last`. Returns whether it counts as rechecked. */
function settleRecords(solver: ItemSolver, mode: Mode, { words, keys, earlier }: LinkedRecords, last: number): boolean {
  const hasRivals = mode !== 'all' && earlier[last] !== 0;
  let isRechecked = false;
  let limit = Infinity;
  let doubtful = -1;
  for (let record = last, next; record >= 0; record = next) {
    next = earlier[record] - 1;
    const at = record * RECORD.size;
    const kind = words[at + RECORD.tagged] >>> KIND_SHIFT;
    if (kind === DOUBTFUL) {
      earlier[record] = doubtful + 1;
      doubtful = record;
    } else if (kind === SURE || kind === ROUGH) {
      solver.accept(words[at + RECORD.body], words[at + RECORD.triangle], keys, at + RECORD.high);
    } else solver.consider(words[at + RECORD.body], words[at + RECORD.triangle]);
    if (kind === LIKELY) limit = Math.min(limit, keys[at + RECORD.high]);
    isRechecked ||= kind === DOUBTFUL || (kind === SURE && hasRivals);
  }
  // These are now linked in the order of the walk, which meets the nearest first. Its hit cuts the other tests short.
  for (; doubtful >= 0; doubtful = earlier[doubtful] - 1) {
    const at = doubtful * RECORD.size;
    solver.consider(words[at + RECORD.body], words[at + RECORD.triangle]);
  }
  if (recordsSuffice(mode, solver.key, limit)) return isRechecked;
  solver.search();
  return true;
}
