import { fitted } from '../../base/arrays.js';
import { defineRecord } from '../../base/record.js';
import { lowestBit } from '../../tree/node-layout.js';

/** A projectile as the CPU has it. */
export const FLIGHT = defineRecord({
  /** At its launch, at `time`. */
  position: 3,
  velocity: 3,
  time: 1,
  /** The time at which its life is over, or at which it was ended. */
  end: 1,
  id: 1,
  /** The first and the last step that cast it. The last is OPEN while it is in flight, and SPENT once it has hit. */
  firstStep: 1,
  lastStep: 1,
  radius: 1,
  mask: 1,
  ignore: 1,
  marginMask: 1,
  tag: 1,
});
export const OPEN = 2 ** 53;
export const SPENT = -1;

const PAGE_BITS = 12;
const PAGE_SIZE = 1 << PAGE_BITS;

/** Where a slot's row starts in its page. */
export function rowOf(slot: number): number {
  return (slot & (PAGE_SIZE - 1)) * FLIGHT.size;
}

/** Rows for projectiles, in pages so that growing copies none. The lowest free slot is taken first, so they close up. */
export class Slots {
  /** How many are taken, and the slot after the last of them. */
  taken = 0;
  end = 0;
  private readonly pages: Float64Array[] = [];
  /** A bit for each free slot below `end`. No word before `searchFrom` has one. */
  private free = new Int32Array(0);
  private searchFrom = 0;

  pageOf(slot: number): Float64Array {
    return this.pages[slot >> PAGE_BITS];
  }

  read(slot: number, field: number): number {
    return this.pages[slot >> PAGE_BITS][rowOf(slot) + field];
  }

  take(): number {
    if (this.taken++ === this.end) return this.append();
    const { free } = this;
    while (free[this.searchFrom] === 0) this.searchFrom++;
    const bits = free[this.searchFrom];
    free[this.searchFrom] = bits & (bits - 1);
    return 32 * this.searchFrom + lowestBit(bits);
  }

  give(slot: number): void {
    const { free } = this;
    this.taken--;
    free[slot >> 5] |= 1 << slot;
    if (slot >> 5 < this.searchFrom) this.searchFrom = slot >> 5;
    while (this.end > 0 && (free[(this.end - 1) >> 5] >> (this.end - 1)) & 1) free[--this.end >> 5] ^= 1 << this.end;
  }

  /** Frees the rows from `end` on, but for a page in reserve. */
  trim(end: number): void {
    this.pages.length = Math.min(this.pages.length, (end >> PAGE_BITS) + 2);
    this.free = fitted(this.free, (end >> 5) + 1);
  }

  private append(): number {
    const slot = this.end++;
    if (slot >> PAGE_BITS === this.pages.length) this.pages.push(new Float64Array(PAGE_SIZE * FLIGHT.size));
    if (slot >> 5 >= this.free.length) this.free = fitted(this.free, (slot >> 5) + 1);
    return slot;
  }
}
