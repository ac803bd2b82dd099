// Building and judging a scaffold in short steps. Each generator pauses wherever a frame may go on.

import { boxArea, clearBox, growBox } from '../../tree/box.js';
import { countBits, MAX_DEPTH, MAX_LEAF_SIZE, NODE, OCTREE_DETAILS } from '../../tree/node-layout.js';
import { INNER_SLOT, shapeTree } from '../../tree/shape-tree.js';
import { Splitter } from '../../tree/splitter.js';
import type { Scaffold } from './scaffold.js';

/** Triangles whose tree is shaped in one step, and those that are measured in one. */
const PIECE = 2 ** 12;
const MEASURED_NODES = 2 ** 11;
const BOUNDED = 2 ** 15;

/** Its last step is a scaffold with the same triangles, all in a tree that suits these vertices. */
export function* rebuild(old: Scaffold, vertices: Float32Array): Generator<Scaffold | undefined, void> {
  const order = new Uint32Array(old.numbers.length);
  const boxes = new Float32Array(6 * order.length);
  const box = new Float64Array(6);
  for (let place = 0; place < order.length; place++) {
    order[place] = place;
    bound(old.indices, vertices, place, 1, box, 0);
    boxes.set(box, 6 * place);
    if ((place + 1) % BOUNDED === 0) yield;
  }
  const splitter = new Splitter(boxes, order);
  const slots: number[] = [];

  function* shapeRun(from: number, to: number, levels: number): Generator<undefined, void> {
    // Or else lopsided cuts have left only just enough levels.
    if (to - from <= PIECE || to - from > MAX_LEAF_SIZE * 8 ** (levels - 1)) {
      const shape = shapeTree(boxes.subarray(6 * from, 6 * to), order.subarray(from, to), MAX_LEAF_SIZE, levels);
      order.set(shape.order, from);
      for (const kind of shape.slots) slots.push(kind);
      return yield;
    }
    const cuts = [from, to];
    while (cuts.length <= 8) {
      const lengths = cuts.slice(1).map((end, i) => end - cuts[i]);
      const longest = lengths.indexOf(Math.max(...lengths));
      if (lengths[longest] <= PIECE) break;
      cuts.splice(longest + 1, 0, splitter.split(cuts[longest], cuts[longest + 1]));
      if (lengths[longest] > BOUNDED) yield;
    }
    for (let slot = 1; slot <= 8; slot++) slots.push(slot < cuts.length ? INNER_SLOT : 0);
    for (let i = 1; i < cuts.length; i++) yield* shapeRun(cuts[i - 1], cuts[i], levels - 1);
  }

  yield* shapeRun(0, order.length, MAX_DEPTH);
  yield old.reordered(Uint8Array.from(slots), order);
}

/** How many nodes a random line through the mesh's box would open. */
export function* costOf({ nodes, indices }: Scaffold, vertices: Float32Array): Generator<undefined, number> {
  const { words } = nodes;
  const boxes = new Float64Array((6 * words.length) / NODE.size);
  let area = 0;
  // Children come after their parents.
  for (let node = words.length / NODE.size - 1; node >= 0; node--) {
    const details = node * NODE.size + NODE.details;
    const count = countBits(words[details + OCTREE_DETAILS.triangleBits]);
    bound(indices, vertices, words[details + OCTREE_DETAILS.firstTriangle], count, boxes, 6 * node);
    for (let i = countBits(words[node * NODE.size + NODE.slots] & 255) - 1; i >= 0; i--)
      growBox(boxes, 6 * node, boxes, 6 * (words[details + OCTREE_DETAILS.firstChild] + i));
    area += boxArea(boxes, 6 * node);
    if ((node + 1) % MEASURED_NODES === 0) yield;
  }
  return area / boxArea(boxes, 0);
}

function bound(
  indices: Uint32Array,
  vertices: Float32Array,
  first: number,
  count: number,
  out: Float64Array,
  into: number,
): void {
  clearBox(out, into);
  for (let i = 3 * first; i < 3 * (first + count); i++) {
    for (let axis = 0, at = into; axis < 3; axis++, at++) {
      const value = vertices[3 * indices[i] + axis];
      if (value < out[at]) out[at] = value;
      if (value > out[at + 3]) out[at + 3] = value;
    }
  }
}
