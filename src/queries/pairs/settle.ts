// Turns pairs of bodies, or a filter's records of them, into answers.

import { MAX_BODIES } from '../../base/limits.js';
import type { Bodies } from '../../scene/bodies.js';
import { Body } from '../../scene/body.js';
import {
  DOUBTFUL,
  GIVEN_UP,
  INDEX_BITS,
  KIND_SHIFT,
  LIKELY,
  NEARBY,
  PAIR_RECORD,
  type Mode,
} from '../kernel-layout.js';
import type { Solved } from '../query.js';
import { recordsSuffice } from '../settling.js';
import { sortPairs, type BodyPair } from './body-pairs.js';
import type { PairSolver } from './solver.js';

interface RecordedPair extends BodyPair {
  /** Whether its records name B first. */
  isSwapped: boolean;
  /** Where its records start. */
  places: number[];
}

export function searchPairs<Result>(solver: PairSolver<Result>, bodies: Bodies, pairs: BodyPair[]): Result[] {
  const [first, second] = [new Body(), new Body()];
  const results: Result[] = [];
  for (const { a, b } of pairs) {
    solver.begin(first.load(bodies, a), second.load(bodies, b));
    solver.search();
    const result = solver.finish();
    if (result) results.push(result);
  }
  return results;
}

export function settlePairs<Result>(
  solver: PairSolver<Result>,
  bodies: Bodies,
  mode: Mode,
  records: Uint32Array,
): Solved<Result[]> {
  const keys = new Float32Array(records.buffer, records.byteOffset, records.length);
  const kindAt = (at: number): number => records[at + PAIR_RECORD.tagged] >>> KIND_SHIFT;
  const highAt = (at: number): number => keys[at + PAIR_RECORD.high];
  const [first, second] = [new Body(), new Body()];
  const solved: Solved<Result[]> = { result: [], rechecked: 0 };
  for (const { a, b, isSwapped, places } of groupByPair(records, bodies)) {
    const limit = places.reduce((least, at) => (kindAt(at) === LIKELY ? Math.min(least, highAt(at)) : least), Infinity);
    const wasGivenUp = places.some((at) => kindAt(at) === GIVEN_UP);
    let isRechecked = false;
    solver.begin(first.load(bodies, a), second.load(bodies, b));
    // The likeliest first: once a pair is known to meet, the rest can be passed over.
    if (mode !== 'all' && !wasGivenUp) places.sort((i, j) => highAt(i) - highAt(j));
    for (const at of places) {
      if (wasGivenUp || solver.isDone) break;
      if (kindAt(at) === NEARBY || (mode !== 'all' && keys[at + PAIR_RECORD.low] > limit)) continue;
      const ofFirst = records[at + PAIR_RECORD.firstTriangle];
      const ofSecond = records[at + PAIR_RECORD.secondTriangle];
      solver.consider(isSwapped ? ofSecond : ofFirst, isSwapped ? ofFirst : ofSecond);
      isRechecked ||= kindAt(at) === DOUBTFUL && (mode === 'all' || limit === Infinity);
    }
    const mustSearch = wasGivenUp || !recordsSuffice(mode, solver.key, limit);
    if (mustSearch) solver.search();
    const result = solver.finish();
    if (result) solved.result.push(result);
    if (mustSearch || isRechecked || solver.hasSearched) solved.rechecked++;
  }
  return solved;
}

function groupByPair(records: Uint32Array, bodies: Bodies): RecordedPair[] {
  const pairs = new Map<number, RecordedPair>();
  for (let at = 0; at < records.length; at += PAIR_RECORD.size) {
    const first = records[at + PAIR_RECORD.tagged] & INDEX_BITS;
    const second = records[at + PAIR_RECORD.second];
    const known = pairs.get(first * MAX_BODIES + second);
    if (known) known.places.push(at);
    else {
      const isSwapped = bodies.idOf(first) > bodies.idOf(second);
      pairs.set(first * MAX_BODIES + second, {
        a: isSwapped ? second : first,
        b: isSwapped ? first : second,
        isSwapped,
        places: [at],
      });
    }
  }
  return sortPairs([...pairs.values()], bodies);
}
