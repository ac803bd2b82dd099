// A GPU's records of casts, for src/queries/cast-segments/record-runs.ts.

import { INDEX_BITS, KIND_SHIFT, MEMORY, OUTCOMES, RECORD, SURE, UNDECIDED } from '../generated';
import { outcomeWord, storeOutcome } from './run';

/** It is `linkRecords` of src/queries/items/linked-records.ts. `latest` starts out as zeros. */
export function linkRecords(records: usize, count: i32, latest: usize, earlier: usize): void {
  for (let record = 0; record < count; record++) {
    const link = latest + 4 * (load<i32>(records + RECORD.size * record, RECORD.tagged) & INDEX_BITS);
    store<i32>(earlier + 4 * record, load<i32>(link));
    store<i32>(link, record + 1);
  }
}

/**
 * Writes an outcome for each of a run's casts that has records, and returns how many. It is a hit, with the kernel's
 * fraction, if the cast has one record and that is sure.
 */
export function listRecords(records: usize, latest: usize, earlier: usize, casts: i32): i32 {
  let count = 0;
  for (let cast = 0; cast < casts; cast++) {
    store<i32>(4 * count, cast, MEMORY.outcomes + OUTCOMES.casts);
    count += <i32>(load<i32>(latest + 4 * cast) !== 0);
  }
  for (let place = 0; place < count; place++) {
    const cast = outcomeWord(place, OUTCOMES.casts);
    const index = load<i32>(latest + 4 * cast) - 1;
    const record = records + RECORD.size * index;
    const isLone = load<i32>(earlier + 4 * index) === 0 && load<u32>(record, RECORD.tagged) >> KIND_SHIFT === SURE;
    const body = select(load<i32>(record, RECORD.body), UNDECIDED, isLone);
    storeOutcome(place, cast, body, load<i32>(record, RECORD.triangle), load<f32>(record, RECORD.high));
  }
  return count;
}
