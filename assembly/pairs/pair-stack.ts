// The pairs of places that are still to be opened, with the nearest on top.

import { DESK, MAX_DEPTH } from '../generated';
import { keyOf } from '../tree/node';
import { otherThan, Side, sideA, sideB } from './side';

/** A key, A's place and B's. */
const ENTRY_BYTES: usize = 16;
const STACK = memory.data(<i32>ENTRY_BYTES * 16 * (MAX_DEPTH + 1), 16);

let top = STACK;
/** The key of the pair at hand. */
let floor: f32 = 0;

/** Reads the desk's lenses, and stacks the two roots. Returns whether float32 will do. */
export function startPairs(copyA: usize, copyB: usize): bool {
  sideA.open(copyA);
  sideB.open(copyB);
  v128.store(STACK, i32x4(0, <i32>sideA.crown, <i32>sideB.crown, 0));
  top = STACK + ENTRY_BYTES;
  return sideA.lens.focus(DESK.ontoA, copyB, copyA) && sideB.lens.focus(DESK.ontoB, copyA, copyB);
}

/** Moves both sides to the next pair that is within the limit, or returns false. */
export function popPair(limit: f32): bool {
  do {
    if (top === STACK) return false;
    top -= ENTRY_BYTES;
  } while (load<f32>(top) > limit);
  floor = load<f32>(top);
  sideA.moveTo(load<u32>(top, 4));
  sideB.moveTo(load<u32>(top, 8));
  return true;
}

/** Pairs the slots of `node` that a probe `passed` with the other side's place. */
export function pushPairs(opened: Side, node: usize, passed: u32): void {
  const bottom = top;
  const kept = otherThan(opened).place;
  const openedAt: usize = opened === sideA ? 4 : 8;
  for (; passed !== 0; passed &= passed - 1) {
    const slot = ctz(passed);
    const key = keyOf(slot) > floor ? keyOf(slot) : floor;
    let at = top;
    for (; at > bottom && load<f32>(at - ENTRY_BYTES) < key; at -= ENTRY_BYTES) {
      store<f32>(at, load<f32>(at - ENTRY_BYTES));
      store<u32>(at + openedAt, load<u32>(at + openedAt - ENTRY_BYTES));
    }
    store<f32>(at, key);
    store<u32>(at + openedAt, <u32>node + slot);
    store<u32>(top + 12 - openedAt, <u32>kept);
    top += ENTRY_BYTES;
  }
}

export function reportPair(triangleA: usize, triangleB: usize): void {
  store<f64>(DESK.triangleA, sideA.indexOf(triangleA));
  store<f64>(DESK.triangleB, sideB.indexOf(triangleB));
}
