import { MAX_DEPTH } from '../generated';
import { KEYS } from './node';

/** A level holds eight keys, then the node that they belong to. */
const LEVEL_BYTES: usize = 48;
const PARENT: usize = 32;
/** A key's last bits give way to its slot, so that the least key also says where it is. */
const SLOT: u32 = 7;
export const EXHAUSTED = -1;

/** For each choice of four slots: in every lane its slot, or all ones if that is not chosen. The last four slots' follow. */
const MARKS = memory.data(2 * 16 * 16, 16);
for (let lane: u32 = 0; lane < 2 * 16 * 4; lane++) {
  const isChosen = ((lane >> 2) >> (lane & 3)) & 1;
  store<u32>(MARKS + 4 * lane, isChosen ? 4 * (lane >> 6) + (lane & 3) : u32.MAX_VALUE);
}

/**
 * The children that a walk has still to visit, a level for each node above it. Nothing is sorted and next to nothing
 * branches, since which children pass is the very thing that a processor can't guess. No key is negative, so keys
 * compare as their bits do.
 */
@unmanaged
export class Stack {
  private top: usize;
  /** The node whose slot `take` last returned. */
  parent: u32;
  /** The levels lie after it in memory. */
  private firstLevel: v128;

  clear(): void {
    this.top = this.bottom;
  }

  /** With the keys that a probe last left. */
  push(parent: u32, slots: u32): void {
    const top = this.top;
    const level = top + LEVEL_BYTES;
    const slotBits = i32x4.splat(SLOT);
    v128.store(level, v128.or(v128.andnot(v128.load(KEYS), slotBits), v128.load((slots & 15) << 4, MARKS)));
    v128.store(level, v128.or(v128.andnot(v128.load(KEYS + 16), slotBits), v128.load(slots & 240, MARKS + 256)), 16);
    store<u32>(level, parent, PARENT);
    this.top = select(level, top, slots !== 0);
  }

  /** The nearest slot of the deepest level that has one within the limit, or EXHAUSTED. */
  @inline
  take(limit: v128): i32 {
    const greatest = (<u32>i32x4.extract_lane(limit, 0)) | SLOT;
    for (let top = this.top; top !== this.bottom; top -= LEVEL_BYTES) {
      const firstFour = v128.load(top);
      const lastFour = v128.load(top, 16);
      const four = i32x4.min_u(firstFour, lastFour);
      const two = i32x4.min_u(four, v128.shuffle<i32>(four, four, 2, 3, 0, 1));
      const nearest = i32x4.min_u(two, v128.shuffle<i32>(two, two, 1, 0, 3, 2));
      const key = <u32>i32x4.extract_lane(nearest, 0);
      if (key > greatest) continue;
      const firstLeft = v128.or(firstFour, i32x4.eq(firstFour, nearest));
      const lastLeft = v128.or(lastFour, i32x4.eq(lastFour, nearest));
      v128.store(top, firstLeft);
      v128.store(top, lastLeft, 16);
      this.parent = load<u32>(top, PARENT);
      this.top = select(top - LEVEL_BYTES, top, i32x4.bitmask(v128.and(firstLeft, lastLeft)) === 15);
      return key & SLOT;
    }
    this.clear();
    return EXHAUSTED;
  }

  private get bottom(): usize {
    return changetype<usize>(this) + offsetof<Stack>('firstLevel') - LEVEL_BYTES;
  }
}

export const STACK_BYTES = offsetof<Stack>('firstLevel') + LEVEL_BYTES * (MAX_DEPTH + 1);
