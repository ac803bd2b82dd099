// A node of the octree or of the body tree, in 32-bit words. shaders/tree-walk.wgsl reads the same layout.

import { clearBox, growBox } from './box.js';

/** Words 0 to 2 are the corner of the node's grid, and word 3 the size of a cell: four float32s. */
export const NODE_CELL = 3;
/** Octree only: the first of the node's inner children, and the first of its triangles. Both run on in slot order. */
export const NODE_FIRST_CHILD = 4;
export const NODE_FIRST_TRIANGLE = 5;
/** Bits 0 to 7: the slots that hold a node. Bits 8 to 15: the slots that hold anything. */
export const NODE_SLOTS = 6;
/** Octree only: three bits a slot, one set for each triangle in it. */
export const NODE_TRIANGLE_BITS = 7;
/** The children's boxes in cells, a byte a slot: eight low x, eight low y, eight low z, then the three highs. */
export const NODE_BOXES = 8;
export const NODE_WORDS = 20;
/** Body tree only: for each slot, the index of its node or of its body. */
export const NODE_LINKS = 20;
export const BODY_NODE_WORDS = 28;

export const LAST_CELL = 255;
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
  readonly stride: number;

  constructor(count: number, stride: number) {
    this.words = new Uint32Array(count * stride);
    this.integers = new Int32Array(this.words.buffer);
    this.floats = new Float32Array(this.words.buffer);
    this.bytes = new Uint8Array(this.words.buffer);
    this.stride = stride;
  }

  filledSlots(node: number): number {
    return this.integers[node * this.stride + NODE_SLOTS] >> 8;
  }

  /**
   * What a filled slot holds: a node's index, or the bitwise complement of a leaf.
   * An octree's leaf is its first triangle times four plus its count; the body tree's is the body's index.
   */
  child(node: number, slot: number): number {
    const words = this.integers;
    const at = node * this.stride;
    const inner = words[at + NODE_SLOTS];
    const isNode = (inner >> slot) & 1;
    if (this.stride === BODY_NODE_WORDS) return isNode ? words[at + NODE_LINKS + slot] : ~words[at + NODE_LINKS + slot];
    if (isNode) return words[at + NODE_FIRST_CHILD] + countBits(inner & ((1 << slot) - 1));
    const bits = words[at + NODE_TRIANGLE_BITS];
    const first = words[at + NODE_FIRST_TRIANGLE] + countBits(bits & ((1 << (3 * slot)) - 1));
    return ~((first << 2) | (32 - Math.clz32((bits >> (3 * slot)) & 7)));
  }

  /** Writes a slot's box: three lows, then three highs. */
  childBox(node: number, slot: number, out: Float64Array, into: number): void {
    const at = node * this.stride;
    const cell = this.floats[at + NODE_CELL];
    const box = 4 * (at + NODE_BOXES) + slot;
    for (let axis = 0; axis < 3; axis++) {
      out[into + axis] = this.floats[at + axis] + cell * this.bytes[box + 8 * axis];
      out[into + 3 + axis] = this.floats[at + axis] + cell * this.bytes[box + 24 + 8 * axis];
    }
  }

  /**
   * Lays the node's grid over its children and rounds their boxes outward onto it. `boxes` holds six numbers for each
   * of the eight slots from `from`; the box round them all goes to `out`.
   */
  fit(node: number, boxes: Float64Array, from: number, out: Float64Array, into: number): void {
    const { floats, bytes } = this;
    const at = node * this.stride;
    const filled = this.filledSlots(node);
    clearBox(out, into);
    if (filled === 0) return;
    for (let slot = 0; slot < 8; slot++) if ((filled >> slot) & 1) growBox(out, into, boxes, from + 6 * slot);
    let extent = 0;
    for (let axis = 0; axis < 3; axis++) {
      const low = out[into + axis];
      floats[at + axis] = low;
      if (floats[at + axis] > low) floats[at + axis] = low - Math.abs(low) * FLOAT32_STEP - SMALLEST_CELL;
      extent = Math.max(extent, out[into + 3 + axis] - floats[at + axis]);
    }
    floats[at + NODE_CELL] = (extent / LAST_CELL) * (1 + 2 * FLOAT32_STEP) + SMALLEST_CELL;
    const perCell = 1 / floats[at + NODE_CELL];
    for (let slot = 0; slot < 8; slot++) {
      if (!((filled >> slot) & 1)) continue;
      const box = 4 * (at + NODE_BOXES) + slot;
      for (let axis = 0; axis < 3; axis++) {
        bytes[box + 8 * axis] = Math.floor((boxes[from + 6 * slot + axis] - floats[at + axis]) * perCell);
        bytes[box + 24 + 8 * axis] = Math.ceil((boxes[from + 6 * slot + 3 + axis] - floats[at + axis]) * perCell);
      }
    }
  }
}

const FLOAT32_STEP = 2 ** -23;
/** Clear of the subnormals, which a GPU may flush to zero. */
const SMALLEST_CELL = 2 ** -120;

export function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/** For up to 24 bits. */
export function countBits(bits: number): number {
  bits -= (bits >> 1) & 0x555555;
  bits = (bits & 0x333333) + ((bits >> 2) & 0x333333);
  return (Math.imul((bits + (bits >> 4)) & 0x0f0f0f, 0x010101) >> 16) & 31;
}
