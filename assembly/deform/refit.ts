// Fits a deformed mesh's copy to its vertices. shaders/scene/refit.wesl does the same on the GPU.

import { add, greater, greatest, lesser, mul, div, splat, sub, times } from '../base/lanes';
import { GRID_CELLS, GRID_PAD, NODE, OCTREE_DETAILS, SMALLEST_CELL, TRIANGLE } from '../generated';
import { filledSlots, gridOf, innerSlots } from '../tree/node';

const ROW: usize = 16;
/** By slot, the low and the high corner of a child's box. */
const BOXES = memory.data(16 * <i32>ROW, 16);

/** The nodes have all but their boxes. `highs` is room for a row each, where its box's high corner is kept for its parent. */
export function refit(nodes: usize, count: i32, triangles: usize, indices: usize, vertices: usize, highs: usize): void {
  const xyz = i32x4(-1, -1, -1, 0);
  // Children come after their parents.
  for (let index = count - 1; index >= 0; index--) {
    const node = nodes + NODE.size * index;
    const triangleBits = load<u32>(node, NODE.details + OCTREE_DETAILS.triangleBits);
    let child = load<u32>(node, NODE.details + OCTREE_DETAILS.firstChild);
    const first = load<u32>(node, NODE.details + OCTREE_DETAILS.firstTriangle);
    let corner = indices + 12 * first;
    let triangle = triangles + TRIANGLE.size * first;
    let least = splat(Infinity);
    let most = splat(-Infinity);
    for (let rest = filledSlots(node); rest !== 0; rest &= rest - 1) {
      const slot = ctz(rest);
      let low = splat(Infinity);
      let high = splat(-Infinity);
      if ((innerSlots(node) >> slot) & 1) {
        low = v128.and(gridOf(nodes + NODE.size * child), xyz);
        high = v128.load(highs + ROW * child++);
      }
      for (let bits = (triangleBits >> (3 * slot)) & 7; bits !== 0; bits >>= 1) {
        const a = v128.and(v128.load(vertices + 12 * load<u32>(corner)), xyz);
        const b = v128.and(v128.load(vertices + 12 * load<u32>(corner, 4)), xyz);
        const c = v128.and(v128.load(vertices + 12 * load<u32>(corner, 8)), xyz);
        v128.store(triangle, a, TRIANGLE.a);
        v128.store(triangle, b, TRIANGLE.b);
        v128.store(triangle, c, TRIANGLE.c);
        low = lesser(lesser(low, a), lesser(b, c));
        high = greater(greater(high, a), greater(b, c));
        corner += 12;
        triangle += TRIANGLE.size;
      }
      v128.store(2 * ROW * slot, low, BOXES);
      v128.store(2 * ROW * slot, high, BOXES + ROW);
      least = lesser(least, low);
      most = greater(most, high);
    }
    v128.store(highs + ROW * index, most);
    if (filledSlots(node) !== 0) layGrid(node, least, most);
  }
}

function layGrid(node: usize, least: v128, most: v128): void {
  const cell = add(times(greatest(sub(most, least)), 1 / GRID_CELLS), splat(SMALLEST_CELL));
  const perCell = div(splat(1), cell);
  v128.store(node, v128.shuffle<f32>(least, cell, 0, 1, 2, 4), NODE.corner);
  for (let rest = filledSlots(node); rest !== 0; rest &= rest - 1) {
    const slot = ctz(rest);
    const low = sub(mul(sub(v128.load(2 * ROW * slot, BOXES), least), perCell), splat(GRID_PAD));
    const high = add(mul(sub(v128.load(2 * ROW * slot, BOXES + ROW), least), perCell), splat(1 + GRID_PAD));
    storeSides(node + NODE.lowX + slot, low);
    storeSides(node + NODE.highX + slot, high);
  }
}

/** Rounds toward zero. */
function storeSides(at: usize, cells: v128): void {
  const sides = i32x4.trunc_sat_f32x4_s(cells);
  v128.store8_lane(at, sides, 0);
  v128.store8_lane(at, sides, 4, NODE.lowY - NODE.lowX);
  v128.store8_lane(at, sides, 8, NODE.lowZ - NODE.lowX);
}
