// Fits a deformed mesh's copy to its vertices, a node at a time as walks reach them: a few casts open few. Until then a
// node has only its own box. shaders/scene/refit.wesl fits the same nodes on the GPU.

import { add, greater, greatest, lesser, mul, div, splat, sub, times } from '../base/lanes';
import { loadWord } from '../base/words';
import { COPY, GRID_CELLS, GRID_PAD, NODE, OCTREE_DETAILS, SMALLEST_CELL, TRIANGLE } from '../generated';
import { filledSlots, gridOf, innerSlots } from '../tree/node';
import { cornerBytesOf, firstCornerOf, INDEX_BYTES } from './corners';
import { sketchNode } from './sketch';
import { HIGH_CORNER, isUnfitted, leaveUnfitted } from './unfitted';

const ROW: usize = 16;
/** By slot, the low and the high corner of a child's box. */
const BOXES = memory.data(16 * <i32>ROW, 16);

/** For a copy whose `count` nodes have all but their boxes. Afterwards the root is fitted. */
export function boundNodes(copy: usize, count: i32): void {
  const root = copy + COPY.size;
  if (filledSlots(root) === 0) return;
  const indices = loadWord(copy + COPY.indices);
  const vertices = loadWord(copy + COPY.vertices);
  // Children come after their parents.
  for (let node = root + NODE.size * (count - 1); node >= root; node -= NODE.size) {
    let low = splat(Infinity);
    let high = splat(-Infinity);
    let corner = firstCornerOf(node, indices);
    const end = corner + cornerBytesOf(node);
    for (; corner < end; corner += INDEX_BYTES) {
      const a = vertexAt(vertices, corner);
      const b = vertexAt(vertices, corner + 4);
      const c = vertexAt(vertices, corner + 8);
      low = lesser(low, lesser(lesser(a, b), c));
      high = greater(high, greater(greater(a, b), c));
    }
    let child = root + NODE.size * load<u32>(node, NODE.details + OCTREE_DETAILS.firstChild);
    for (let rest = innerSlots(node); rest !== 0; rest &= rest - 1, child += NODE.size) {
      low = lesser(low, gridOf(child));
      high = greater(high, v128.load(child, HIGH_CORNER));
    }
    leaveUnfitted(node, low, high);
  }
  fitNode(copy, root);
}

/** For searches that read nodes without a walk. */
export function fitAllNodes(copy: usize, count: i32): void {
  for (let node = copy + COPY.size; count > 0; count--, node += NODE.size) if (isUnfitted(node)) fitNode(copy, node);
}

/** Writes an unfitted node's sides and its own triangles. Its children are unfitted too, since it comes before them. */
export function fitNode(copy: usize, node: usize): void {
  const sketch = loadWord(copy + COPY.sketch);
  if (sketch !== 0) sketchNode(copy, sketch, node);
  const xyz = i32x4(-1, -1, -1, 0);
  const vertices = loadWord(copy + COPY.vertices);
  const triangleBits = load<u32>(node, NODE.details + OCTREE_DETAILS.triangleBits);
  const first = load<u32>(node, NODE.details + OCTREE_DETAILS.firstTriangle);
  let child = copy + COPY.size + NODE.size * load<u32>(node, NODE.details + OCTREE_DETAILS.firstChild);
  let corner = firstCornerOf(node, loadWord(copy + COPY.indices));
  let triangle = loadWord(copy + COPY.triangles) + TRIANGLE.size * first;
  let least = splat(Infinity);
  let most = splat(-Infinity);
  for (let rest = filledSlots(node); rest !== 0; rest &= rest - 1) {
    const slot = ctz(rest);
    let low = splat(Infinity);
    let high = splat(-Infinity);
    if ((innerSlots(node) >> slot) & 1) {
      low = v128.and(gridOf(child), xyz);
      high = v128.and(v128.load(child, HIGH_CORNER), xyz);
      child += NODE.size;
    }
    for (let bits = (triangleBits >> (3 * slot)) & 7; bits !== 0; bits >>= 1) {
      const a = v128.and(vertexAt(vertices, corner), xyz);
      const b = v128.and(vertexAt(vertices, corner + 4), xyz);
      const c = v128.and(vertexAt(vertices, corner + 8), xyz);
      v128.store(triangle, a, TRIANGLE.a);
      v128.store(triangle, b, TRIANGLE.b);
      v128.store(triangle, c, TRIANGLE.c);
      low = lesser(lesser(low, a), lesser(b, c));
      high = greater(greater(high, a), greater(b, c));
      corner += INDEX_BYTES;
      triangle += TRIANGLE.size;
    }
    v128.store(2 * ROW * slot, low, BOXES);
    v128.store(2 * ROW * slot, high, BOXES + ROW);
    least = lesser(least, low);
    most = greater(most, high);
  }
  layGrid(node, least, most);
}

/** Its fourth lane holds anything. */
function vertexAt(vertices: usize, index: usize): v128 {
  return v128.load(vertices + 12 * load<u32>(index));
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
