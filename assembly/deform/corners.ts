// Where a node's own triangles lie among its scaffold's indices.

import { NODE, OCTREE_DETAILS } from '../generated';

/** A triangle's three vertex numbers. */
export const INDEX_BYTES: usize = 12;

export function firstCornerOf(node: usize, indices: usize): usize {
  return indices + INDEX_BYTES * load<u32>(node, NODE.details + OCTREE_DETAILS.firstTriangle);
}

export function cornerBytesOf(node: usize): usize {
  return INDEX_BYTES * popcnt(load<u32>(node, NODE.details + OCTREE_DETAILS.triangleBits));
}
