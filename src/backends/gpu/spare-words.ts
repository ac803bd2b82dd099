// Fresh memory takes several times as long to fill as memory in use, so one read-back's copy is kept for the next.

import type { Findings } from '../../queries/query.js';

const MOST_KEPT_BYTES = 2 ** 21;

let spare: ArrayBufferLike | undefined;

export function copyWords(words: Uint32Array): Uint32Array {
  if (!spare || spare.byteLength < words.byteLength) return words.slice();
  const copy = new Uint32Array(spare, 0, words.length);
  spare = undefined;
  copy.set(words);
  return copy;
}

/** Once nothing will read these records again. */
export function recycle(findings: readonly Findings[]): void {
  for (const { records } of findings) {
    const bytes = records?.buffer.byteLength ?? 0;
    if (bytes <= MOST_KEPT_BYTES && bytes > (spare?.byteLength ?? 0)) spare = records?.buffer;
  }
}
