import { defineRecord } from '../base/record.js';
import { MAX_DEPTH, MAX_LEAF_SIZE, NODE, OCTREE_DETAILS, Nodes, countBits, lowestBit } from './node-layout.js';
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

/**
 * Makes the nodes of a tree shape over triangles that are in its order. Without those, the nodes get no boxes.
 * Throws if the shape is not a sound tree.
 */
export function fitOctree(slots: Uint8Array, triangles?: Float32Array): Octree {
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
    let filled = 0,
      inner = 0,
      triangleBits = 0;
    for (let slot = 0; slot < 8; slot++) {
      const kind = slots[shape + slot];
      if (kind === EMPTY_SLOT) continue;
      filled |= 1 << slot;
      inner |= +(kind === INNER_SLOT) << slot;
      if (kind === INNER_SLOT) continue;
      if (kind > MAX_LEAF_SIZE || (triangles && (tree.triangleCount + kind) * TRIANGLE.size > triangles.length)) {
        throw new RangeError('a leaf of its octree has too many triangles');
      }
      triangleBits |= ((1 << kind) - 1) << (3 * slot);
      if (triangles) boundTriangles(triangles, tree.triangleCount, kind, boxes, 48 * level + 6 * slot);
      tree.triangleCount += kind;
    }
    nodes.words[at + NODE.slots] = (filled << 8) | inner;
    nodes.words[at + NODE.details + OCTREE_DETAILS.triangleBits] = triangleBits;
    let child = nodesPlaced;
    nodesPlaced += countBits(inner);
    if (nodesPlaced > nodeCount) throw new RangeError('its octree has too few nodes');
    if (node > 0 && filled === 0) throw new RangeError('its octree has an empty node');
    for (; inner !== 0; inner &= inner - 1) fitNode(child++, level + 1, 48 * level + 6 * lowestBit(inner));
    if (triangles && filled !== 0) nodes.fit(node, boxes, 48 * level, boxes, into);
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
  let lowX = Infinity,
    lowY = Infinity,
    lowZ = Infinity,
    highX = -Infinity,
    highY = -Infinity,
    highZ = -Infinity;
  for (let at = first * TRIANGLE.size, end = at + count * TRIANGLE.size; at < end; at += CORNER_STEP) {
    const x = triangles[at],
      y = triangles[at + 1],
      z = triangles[at + 2];
    if (x < lowX) lowX = x;
    if (y < lowY) lowY = y;
    if (z < lowZ) lowZ = z;
    if (x > highX) highX = x;
    if (y > highY) highY = y;
    if (z > highZ) highZ = z;
  }
  out[into] = lowX;
  out[into + 1] = lowY;
  out[into + 2] = lowZ;
  out[into + 3] = highX;
  out[into + 4] = highY;
  out[into + 5] = highZ;
}
