// A wide node has its children's boxes as plain float32, which a segment tests in half the instructions that a grid takes.
// src/search/wasm/mesh-copies.ts says which copies have room for them, and when they pay.

import { greater, lesser, splat } from '../base/lanes';
import { loadWord } from '../base/words';
import { COPY, NODE, OCTREE_DETAILS, TRIANGLE, WIDE_NODE } from '../generated';
import { innerSlots } from './node';

/** The low and the high corner of the node last widened. */
const BOX = memory.data(32, 16);

/** For one more segment that walks a copy. Returns its wide root, or 0 while it has none. */
export function wideRootFor(copy: usize): usize {
  const wait = load<f64>(copy, COPY.segmentsToWiden);
  if (wait === 0) return loadWord(copy + COPY.wideRoot);
  store<f64>(copy, wait - 1, COPY.segmentsToWiden);
  if (wait === 1) widen(copy, 0);
  return 0;
}

/** An empty slot's box is inside out, so nothing reaches it. */
function widen(copy: usize, index: u32): void {
  const node = copy + COPY.size + NODE.size * index;
  const wide = loadWord(copy + COPY.wideRoot) + WIDE_NODE.size * index;
  const triangleBits = load<u32>(node, NODE.details + OCTREE_DETAILS.triangleBits);
  const firstTriangle = load<u32>(node, NODE.details + OCTREE_DETAILS.firstTriangle);
  let child = load<u32>(node, NODE.details + OCTREE_DETAILS.firstChild);
  let corner = loadWord(copy + COPY.triangles) + TRIANGLE.size * firstTriangle;
  let least = splat(Infinity);
  let most = splat(-Infinity);
  v128.store(wide, v128.load(node, NODE.slots), NODE.slots);
  for (let slot = 0; slot < 8; slot++) {
    let low = splat(Infinity);
    let high = splat(-Infinity);
    if ((innerSlots(node) >> slot) & 1) {
      widen(copy, child++);
      low = v128.load(BOX);
      high = v128.load(BOX, 16);
    }
    const end = corner + TRIANGLE.size * popcnt((triangleBits >> (3 * slot)) & 7);
    for (; corner < end; corner += TRIANGLE.b - TRIANGLE.a) {
      low = lesser(low, v128.load(corner));
      high = greater(high, v128.load(corner));
    }
    storeSides(wide + WIDE_NODE.lowX + 4 * slot, low);
    storeSides(wide + WIDE_NODE.highX + 4 * slot, high);
    least = lesser(least, low);
    most = greater(most, high);
  }
  v128.store(BOX, least);
  v128.store(BOX, most, 16);
}

function storeSides(at: usize, corner: v128): void {
  v128.store32_lane(at, corner, 0);
  v128.store32_lane(at, corner, 1, WIDE_NODE.lowY - WIDE_NODE.lowX);
  v128.store32_lane(at, corner, 2, WIDE_NODE.lowZ - WIDE_NODE.lowX);
}
