import { MAX_DEPTH } from '../generated';
import { KEYS } from './node';

/** A level holds eight keys, then the number of their node's first child. */
const LEVEL_BYTES: usize = 48;
const FIRST_CHILD: usize = 32;
/** A key's last bits give way to its child's rank among the node's, so that the least key also says whose it is. */
const RANK: u32 = 7;
export const EXHAUSTED = -1;

/** For each choice of slots: in the lane of each, how many of them come before it, and all ones in the others' lanes. */
const RANKS = memory.data(256 * 8 * 4, 32);
for (let lane = 0; lane < 256 * 8; lane++) {
  const slots = lane >> 3;
  const slot = 1 << (lane & 7);
  store<i32>(RANKS + 4 * lane, slots & slot ? popcnt(slots & (slot - 1)) : -1);
}
/** For each choice of four slots: all ones in the others' lanes. */
const LEFT_OUT = memory.data(16 * 4 * 4, 16);
for (let lane = 0; lane < 16 * 4; lane++) store<i32>(LEFT_OUT + 4 * lane, (((lane >> 2) >> (lane & 3)) & 1) - 1);

/**
 * The children that a walk has still to visit, a level for each node above it. Nothing is sorted and next to nothing
 * branches, since which children pass is the very thing that a processor can't guess. No key is negative, so keys
 * compare as their bits do.
 */
@unmanaged
export class Stack {
  private top: usize;
  /** The levels lie after it in memory. */
  private firstLevel: v128;

  clear(): void {
    this.top = this.bottom;
  }

  /** Adds the slots `passed`, with the keys that a probe last left. The slots `children` are numbered from `first` on. */
  @inline
  push(first: u32, children: u32, passed: u32): void {
    const firstFour = v128.or(v128.load(KEYS), v128.load((passed & 15) << 4, LEFT_OUT));
    const lastFour = v128.or(v128.load(KEYS + 16), v128.load(passed & 240, LEFT_OUT));
    this.pushKeys(first, children, passed, firstFour, lastFour);
  }

  /** As `push`, for keys that are all ones where a slot has not passed. */
  @inline
  pushKeys(first: u32, children: u32, passed: u32, firstFour: v128, lastFour: v128): void {
    const top = this.top;
    v128.store(top, ranked(firstFour, v128.load(children << 5, RANKS)), LEVEL_BYTES);
    v128.store(top, ranked(lastFour, v128.load(children << 5, RANKS + 16)), LEVEL_BYTES + 16);
    store<u32>(top, first, LEVEL_BYTES + FIRST_CHILD);
    this.top = select(top + LEVEL_BYTES, top, passed);
  }

  /** The number of the nearest child in the deepest level that has one within the limit, or EXHAUSTED. */
  @inline
  take(limit: v128): i32 {
    const bound = v128.or(limit, i32x4.splat(RANK));
    const greatest = <u32>i32x4.extract_lane(bound, 0);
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
      // Dropping a level here spares a later turn that the processor would not foresee.
      const left = i32x4.min_u(firstLeft, lastLeft);
      this.top = select(top, top - LEVEL_BYTES, i32x4.bitmask(i32x4.le_u(left, bound)));
      return load<u32>(top, FIRST_CHILD) + (key & RANK);
    }
    this.clear();
    return EXHAUSTED;
  }

  private get bottom(): usize {
    return changetype<usize>(this) + offsetof<Stack>('firstLevel') - LEVEL_BYTES;
  }
}

function ranked(keys: v128, ranks: v128): v128 {
  return v128.or(v128.and(keys, i32x4.splat(~RANK)), ranks);
}

export const STACK_BYTES = offsetof<Stack>('firstLevel') + LEVEL_BYTES * (MAX_DEPTH + 1);
