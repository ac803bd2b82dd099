// A node of an octree or of the body tree.

import { defineRecord } from '../base/record.js';

export const NODE = defineRecord({
  /** The node's grid: its lowest corner, and the size of a cell. */
  corner: 'vec3f',
  cell: 'f32',
  /** Bits 0 to 7: the slots that hold a node. Bits 8 to 15: the slots that hold anything. */
  slots: 'u32',
  /** OCTREE_DETAILS or BODY_DETAILS. */
  details: 'vec3u',
  /** The sides of the children's boxes in cells, a byte for each slot. */
  lowX: 'vec2u',
  lowY: 'vec2u',
  lowZ: 'vec2u',
  highX: 'vec2u',
  highY: 'vec2u',
  highZ: 'vec2u',
});

export const OCTREE_DETAILS = defineRecord({
  /** The node's inner children and its triangles both run on from these, in slot order. */
  firstChild: 'u32',
  firstTriangle: 'u32',
  /** Three bits a slot, one set for each triangle in it. */
  triangleBits: 'u32',
});

/** The union of the layers, and of the masks, of all the bodies below. */
export const BODY_DETAILS = defineRecord({ layers: 'u32', masks: 'u32' });

/** Bytes from a child's side to that along the next axis, and from its low side to its high one. */
export const NEXT_AXIS = 4 * (NODE.lowY - NODE.lowX);
export const TO_HIGH = 4 * (NODE.highX - NODE.lowX);

export const LAST_CELL = 255;
/** Clear of the subnormals, which a GPU may flush to zero. */
export const SMALLEST_CELL = 2 ** -120;
/** A grid that is laid in float32 spans this many cells, and pads each side by this share of one before rounding it. */
export const GRID_CELLS = 254.99;
export const GRID_PAD = 2 ** -11;
export const MAX_LEAF_SIZE = 3;
/** Levels of nodes in either tree. The kernels' stacks hold one entry a level. */
export const MAX_DEPTH = 12;

/** Flat nodes, seen four ways. */
export class Nodes {
  readonly words: Uint32Array<ArrayBuffer>;
  /** Signed, which V8 keeps in integer registers. */
  readonly integers: Int32Array;
  readonly floats: Float32Array;
  readonly bytes: Uint8Array;

  constructor(buffer: ArrayBuffer) {
    this.words = new Uint32Array(buffer);
    this.integers = new Int32Array(buffer);
    this.floats = new Float32Array(buffer);
    this.bytes = new Uint8Array(buffer);
  }

  filledSlots(node: number): number {
    return this.integers[node * NODE.size + NODE.slots] >> 8;
  }

  /** An octree node's inner children lie side by side, and so do the triangles of its own leaves. */
  firstChild(node: number): number {
    return this.integers[node * NODE.size + NODE.details + OCTREE_DETAILS.firstChild];
  }

  childCount(node: number): number {
    return countBits(this.integers[node * NODE.size + NODE.slots] & 255);
  }

  firstTriangle(node: number): number {
    return this.integers[node * NODE.size + NODE.details + OCTREE_DETAILS.firstTriangle];
  }

  triangleCount(node: number): number {
    return countBits(this.integers[node * NODE.size + NODE.details + OCTREE_DETAILS.triangleBits]);
  }

  /** What an octree's filled slot holds: a node's index, or the complement of a leaf: its first triangle times four plus its count. */
  child(node: number, slot: number): number {
    const words = this.integers;
    const at = Math.imul(node, NODE.size);
    const inner = words[at + NODE.slots];
    const isNode = (inner >> slot) & 1;
    if (isNode) return words[at + NODE.details + OCTREE_DETAILS.firstChild] + countBits(inner & ((1 << slot) - 1));
    const bits = words[at + NODE.details + OCTREE_DETAILS.triangleBits];
    const first = words[at + NODE.details + OCTREE_DETAILS.firstTriangle] + countBits(bits & ((1 << (3 * slot)) - 1));
    return ~((first << 2) | (32 - Math.clz32((bits >> (3 * slot)) & 7)));
  }

  /** Writes a slot's box: three lows, then three highs. */
  childBox(node: number, slot: number, out: Float64Array, into: number): void {
    const at = node * NODE.size;
    const cell = this.floats[at + NODE.cell];
    const box = 4 * (at + NODE.lowX) + slot;
    for (let axis = 0; axis < 3; axis++) {
      out[into + axis] = this.floats[at + axis] + cell * this.bytes[box + NEXT_AXIS * axis];
      out[into + 3 + axis] = this.floats[at + axis] + cell * this.bytes[box + TO_HIGH + NEXT_AXIS * axis];
    }
  }

  /**
   * Lays the node's grid over its children and rounds their boxes outward onto it. `boxes` holds six numbers for each
   * of the eight slots from `from`; the box round them all goes to `out`. Some slot must be filled.
   */
  fit(node: number, boxes: Float64Array, from: number, out: Float64Array, into: number): void {
    const { floats, bytes } = this;
    const at = node * NODE.size;
    const filled = this.filledSlots(node);
    // The boxes that reach farthest each way.
    let west = from + 6 * lowestBit(filled);
    let south = west,
      bottom = west,
      east = west,
      north = west,
      top = west;
    for (let rest = filled & (filled - 1); rest !== 0; rest &= rest - 1) {
      const box = from + 6 * lowestBit(rest);
      // Sums in place of branches, which a processor would often guess wrong.
      west += Math.imul(box - west, +(boxes[box] < boxes[west]));
      south += Math.imul(box - south, +(boxes[box + 1] < boxes[south + 1]));
      bottom += Math.imul(box - bottom, +(boxes[box + 2] < boxes[bottom + 2]));
      east += Math.imul(box - east, +(boxes[box + 3] > boxes[east + 3]));
      north += Math.imul(box - north, +(boxes[box + 4] > boxes[north + 4]));
      top += Math.imul(box - top, +(boxes[box + 5] > boxes[top + 5]));
    }
    const lowX = boxes[west],
      lowY = boxes[south + 1],
      lowZ = boxes[bottom + 2],
      highX = boxes[east + 3],
      highY = boxes[north + 4],
      highZ = boxes[top + 5];
    const x = (floats[at + NODE.corner] = roundedDown(lowX)),
      y = (floats[at + NODE.corner + 1] = roundedDown(lowY)),
      z = (floats[at + NODE.corner + 2] = roundedDown(lowZ));
    const extent = Math.max(highX - x, highY - y, highZ - z);
    floats[at + NODE.cell] = (extent / LAST_CELL) * (1 + 2 * FLOAT32_STEP) + SMALLEST_CELL;
    const perCell = 1 / floats[at + NODE.cell];
    for (let rest = filled; rest !== 0; rest &= rest - 1) {
      const box = from + 6 * lowestBit(rest);
      const byte = 4 * (at + NODE.lowX) + lowestBit(rest);
      bytes[byte] = (boxes[box] - x) * perCell;
      bytes[byte + NEXT_AXIS] = (boxes[box + 1] - y) * perCell;
      bytes[byte + 2 * NEXT_AXIS] = (boxes[box + 2] - z) * perCell;
      bytes[byte + TO_HIGH] = Math.ceil((boxes[box + 3] - x) * perCell);
      bytes[byte + TO_HIGH + NEXT_AXIS] = Math.ceil((boxes[box + 4] - y) * perCell);
      bytes[byte + TO_HIGH + 2 * NEXT_AXIS] = Math.ceil((boxes[box + 5] - z) * perCell);
    }
    out[into] = lowX;
    out[into + 1] = lowY;
    out[into + 2] = lowZ;
    out[into + 3] = highX;
    out[into + 4] = highY;
    out[into + 5] = highZ;
  }
}

const FLOAT32_STEP = 2 ** -23;

/** A float32 that is no greater. */
function roundedDown(value: number): number {
  return Math.fround(value - +(Math.fround(value) > value) * (Math.abs(value) * FLOAT32_STEP + SMALLEST_CELL));
}

export function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/** For up to 24 bits. */
export function countBits(bits: number): number {
  bits -= (bits >> 1) & 0x555555;
  bits = (bits & 0x333333) + ((bits >> 2) & 0x333333);
  return (Math.imul((bits + (bits >> 4)) & 0x0f0f0f, 0x010101) >> 16) & 31;
}
