import { fitted } from '../../base/arrays.js';
import { MAX_QUERIES } from '../../base/limits.js';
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

/** Slots are used again once this many are open for each that is taken. */
const SLACK = 4 / 3;

/**
 * Rows for projectiles, in pages so that growing copies none. Free slots are taken in turn, and only once there are
 * many, so that a launch's rows lie close together: scattered ones cost several times as much to write and upload.
 */
export class Slots {
  /** How many are taken, and the slot after the last of them. */
  taken = 0;
  end = 0;
  private readonly pages: Float64Array[] = [];
  /** A bit for each free slot below `end`, and the word at which the last was found. */
  private free = new Int32Array(0);
  private cursor = 0;

  /** No slot from this one on is given out while `count` are taken, but for the rest of its word. */
  static roomFor(count: number): number {
    return Math.ceil(SLACK * count);
  }

  pageOf(slot: number): Float64Array {
    return this.pages[slot >> PAGE_BITS];
  }

  read(slot: number, field: number): number {
    return this.pages[slot >> PAGE_BITS][rowOf(slot) + field];
  }

  take(): number {
    const room = Slots.roomFor(++this.taken);
    if (this.end < room && this.end < MAX_QUERIES) return this.append();
    const { free } = this;
    const end = Math.min(room, this.end);
    let { cursor } = this;
    while (32 * cursor >= end || free[cursor] === 0) cursor = 32 * cursor >= end ? 0 : cursor + 1;
    const bits = free[(this.cursor = cursor)];
    free[cursor] = bits & (bits - 1);
    return 32 * cursor + lowestBit(bits);
  }

  give(slot: number): void {
    const { free } = this;
    this.taken--;
    free[slot >> 5] |= 1 << slot;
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
