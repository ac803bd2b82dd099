import { INDEX_BITS, RECORD } from '../kernel-layout.js';

/** The records of the items from `from` to `to`, with a way from each item to its own. Links count from 1, and 0 ends them. */
export interface LinkedRecords {
  readonly from: number;
  readonly to: number;
  readonly count: number;
  readonly words: Uint32Array;
  readonly keys: Float32Array;
  /** For each item, its last record. For each record, its item's record before it, until that item is settled. */
  readonly latest: Int32Array;
  readonly earlier: Int32Array;
}

/** Kept between calls for those of a usual size, which would otherwise spend more on getting memory than on using it. */
const MOST_KEPT = 2 ** 18;
let kept = /* @__PURE__ */ new Int32Array(0);

/** The links hold until the next call. */
export function linkRecords(from: number, to: number, words: Uint32Array): LinkedRecords {
  const found = withRoomForLinks(from, to, words);
  const { count, latest, earlier } = found;
  latest.fill(0);
  for (let record = 0; record < count; record++) {
    const item = words[record * RECORD.size + RECORD.tagged] & INDEX_BITS;
    earlier[record] = latest[item];
    latest[item] = record + 1;
  }
  return found;
}

export function withRoomForLinks(from: number, to: number, words: Uint32Array): LinkedRecords {
  const [items, count] = [to - from, words.length / RECORD.size];
  const links = items + count <= kept.length ? kept : new Int32Array(items + count + (count >> 2));
  if (links.length <= MOST_KEPT) kept = links;
  return {
    from,
    to,
    count,
    words,
    keys: new Float32Array(words.buffer, words.byteOffset, words.length),
    latest: links.subarray(0, items),
    earlier: links.subarray(items),
  };
}
