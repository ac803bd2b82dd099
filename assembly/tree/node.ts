// Reads a node of src/tree/node-layout.ts by its address. Its slots come four at a time: the first `half` is 0, the last 1.

import { add, allW, size, splat, sub, times } from '../base/lanes';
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

/** The eight sides at an address, as 16 bits each. */
export function rowAt(at: usize): v128 {
  return v128.load8x8_u(at);
}

/** Four of a row's sides, in cells. Unlike `extend_high`, the shuffle shares one zero among all rows. */
export function sidesIn(row: v128, half: i32): v128 {
  return f32x4.convert_i32x4_s(
    half === 0 ? i32x4.extend_low_i16x8_u(row) : v128.shuffle<u16>(row, splat(0), 4, 12, 5, 13, 6, 14, 7, 15),
  );
}

export function sides(at: usize, half: i32): v128 {
  return sidesIn(rowAt(at), half);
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
