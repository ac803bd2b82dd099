import { fitted } from '../../base/arrays.js';
import { PAGE_BITS, PAGE_SIZE, type Table } from '../../scene/table.js';

/** Remembers which version of each record the GPU has, and lists those that differ in another version, older or newer. */
export class TableChanges {
  /** The first `count` are the indices that `find` found, in order. */
  indices = new Int32Array(0);
  count = 0;
  private stamps = new Float64Array(0);
  private pageStamps = new Float64Array(0);
  private length = 0;

  /** Takes it that the caller uploads all that it lists. */
  find(table: Table<unknown>): void {
    const { length, pages } = table;
    const pageCount = (length + PAGE_SIZE - 1) >> PAGE_BITS;
    const indices = (this.indices = fitted(this.indices, length));
    const stamps = (this.stamps = fitted(this.stamps, length));
    const pageStamps = (this.pageStamps = fitted(this.pageStamps, pageCount));
    const known = this.length;
    let count = 0;
    for (let page = 0; page < pageCount; page++) {
      const first = page << PAGE_BITS;
      const end = Math.min(first + PAGE_SIZE, length);
      const pageStamp = table.pageStamps[pages[page] >> PAGE_BITS];
      if (pageStamp === pageStamps[page] && end <= known) continue;
      pageStamps[page] = pageStamp;
      for (let index = first, place = pages[page]; index < end; index++, place++) {
        if (stamps[index] !== table.stamps[place] || index >= known) indices[count++] = index;
        stamps[index] = table.stamps[place];
      }
    }
    this.count = count;
    this.length = length;
  }

  /** For when the GPU has none of the records. */
  forget(): void {
    this.length = 0;
  }
}
