import { defineRecord } from '../base/record.js';
import { clearBox } from './box.js';
import { MAX_DEPTH, MAX_LEAF_SIZE, NODE, OCTREE_DETAILS, Nodes, countBits } from './node-layout.js';
import { EMPTY_SLOT, INNER_SLOT } from './shape-tree.js';

/** A triangle as it is stored: its corners, and between them the unit normal of its plane. */
export const TRIANGLE = defineRecord({
  a: 'vec3f',
  normalX: 'f32',
  b: 'vec3f',
  normalY: 'f32',
  c: 'vec3f',
  normalZ: 'f32',
});
/** Floats from one corner to the next, within a triangle and from its last to the next one's first. */
export const CORNER_STEP = TRIANGLE.b - TRIANGLE.a;

export interface Octree {
  nodes: Nodes;
  /** Levels of nodes. */
  depth: number;
  /** The triangles in its leaves, which come first in the mesh. */
  triangleCount: number;
}

/** Makes the nodes of a tree shape over triangles that are in its order. Throws if the shape is not a sound tree. */
export function fitOctree(slots: Uint8Array, triangles: Float32Array): Octree {
  const nodeCount = slots.length / 8;
  const nodes = new Nodes(new ArrayBuffer(4 * NODE.size * nodeCount));
  const boxes = new Float64Array(48 * (MAX_DEPTH + 1));
  const tree: Octree = { nodes, depth: 0, triangleCount: 0 };
  let shapesRead = 0;
  let nodesPlaced = 1;

  function fitNode(node: number, level: number, into: number): void {
    if (level > MAX_DEPTH) throw new RangeError(`its octree has more than ${MAX_DEPTH} levels`);
    tree.depth = Math.max(tree.depth, level);
    const shape = 8 * shapesRead++;
    const at = node * NODE.size;
    nodes.words[at + NODE.details + OCTREE_DETAILS.firstChild] = nodesPlaced;
    nodes.words[at + NODE.details + OCTREE_DETAILS.firstTriangle] = tree.triangleCount;
    for (let slot = 0; slot < 8; slot++) {
      const kind = slots[shape + slot];
      if (kind === EMPTY_SLOT) continue;
      nodes.words[at + NODE.slots] |= (kind === INNER_SLOT ? 0x101 : 0x100) << slot;
      if (kind === INNER_SLOT) continue;
      if (kind > MAX_LEAF_SIZE || (tree.triangleCount + kind) * TRIANGLE.size > triangles.length) {
        throw new RangeError('a leaf of its octree has too many triangles');
      }
      nodes.words[at + NODE.details + OCTREE_DETAILS.triangleBits] |= ((1 << kind) - 1) << (3 * slot);
      boundTriangles(triangles, tree.triangleCount, kind, boxes, 48 * level + 6 * slot);
      tree.triangleCount += kind;
    }
    let child = nodesPlaced;
    nodesPlaced += countBits(nodes.words[at + NODE.slots] & 255);
    if (nodesPlaced > nodeCount) throw new RangeError('its octree has too few nodes');
    if (node > 0 && nodes.filledSlots(node) === 0) throw new RangeError('its octree has an empty node');
    for (let slot = 0; slot < 8; slot++) {
      if (slots[shape + slot] === INNER_SLOT) fitNode(child++, level + 1, 48 * level + 6 * slot);
    }
    if (nodes.filledSlots(node) !== 0) nodes.fit(node, boxes, 48 * level, boxes, into);
  }

  fitNode(0, 1, 0);
  if (nodesPlaced !== nodeCount) throw new RangeError('its octree has nodes that nothing leads to');
  return tree;
}

/** The shape that `fitOctree` made these nodes from. */
export function octreeShape(nodes: Nodes): Uint8Array {
  const slots = new Uint8Array((8 * nodes.words.length) / NODE.size);
  let written = 0;
  function describeNode(node: number): void {
    const shape = 8 * written++;
    for (let slot = 0; slot < 8; slot++) {
      if (!((nodes.filledSlots(node) >> slot) & 1)) continue;
      const child = nodes.child(node, slot);
      slots[shape + slot] = child < 0 ? ~child & 3 : INNER_SLOT;
      if (child >= 0) describeNode(child);
    }
  }
  describeNode(0);
  return slots;
}

export function boundTriangles(
  triangles: Float32Array,
  first: number,
  count: number,
  out: Float64Array,
  into: number,
): void {
  clearBox(out, into);
  for (let at = first * TRIANGLE.size; at < (first + count) * TRIANGLE.size; at += CORNER_STEP) {
    for (let axis = 0; axis < 3; axis++) {
      const value = triangles[at + axis];
      if (value < out[into + axis]) out[into + axis] = value;
      if (value > out[into + 3 + axis]) out[into + 3 + axis] = value;
    }
  }
}
