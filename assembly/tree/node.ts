// Reads a node of src/tree/node-layout.ts by its address. Its slots come four at a time: the first `half` is 0, the last 1.

import { add, allW, size, sub, times } from '../base/lanes';
import { LAST_CELL, NODE } from '../generated';

/** By slot, the keys of the children that a probe last tested. */
export const KEYS = memory.data(32, 16);

export function keyOf(slot: u32): f32 {
  return load<f32>(slot << 2, KEYS);
}

/** Its corner, with the size of a cell in the fourth lane. */
export function gridOf(node: usize): v128 {
  return v128.load(node, NODE.corner);
}

export function innerSlots(node: usize): u32 {
  return load<u8>(node, NODE.slots);
}

export function filledSlots(node: usize): u32 {
  return load<u8>(node, NODE.slots + 1);
}

/** Four of the eight sides at `row`, in cells. */
export function sides(row: usize, half: i32): v128 {
  const cells = v128.load8x8_u(row);
  return f32x4.convert_i32x4_s(half === 0 ? i32x4.extend_low_i16x8_u(cells) : i32x4.extend_high_i16x8_u(cells));
}

/** One slot's sides along x, y and z, from its side along x, in cells. */
export function cornerAt(side: usize): v128 {
  const x = v128.load8_lane(side, i32x4.splat(0), 0);
  const xy = v128.load8_lane(side, x, 4, NODE.lowY - NODE.lowX);
  return f32x4.convert_i32x4_s(v128.load8_lane(side, xy, 8, NODE.lowZ - NODE.lowX));
}

/** Along each axis, a bound on the distance from `point` to anything on the grid. */
export function farthestIn(grid: v128, point: v128): v128 {
  const half = times(allW(grid), LAST_CELL / 2);
  return add(size(add(sub(grid, point), half)), half);
}
