import { loadWord } from '../base/words';
import { fitNode } from '../deform/refit';
import { isUnfitted } from '../deform/unfitted';
import { COPY, NODE, OCTREE_DETAILS, TRIANGLE, WIDE_NODE } from '../generated';
import { Prism } from '../probes/prism';
import { innerSlots } from './node';
import { EXHAUSTED, Stack, STACK_BYTES } from './stack';

export function rootOf(copy: usize): usize {
  return copy + COPY.size;
}

export function trianglesOf(copy: usize): usize {
  return loadWord(copy + COPY.triangles);
}

/** For each choice of slots, three bits for each. */
const TRIPLED = memory.data(4 * 256, 4);
for (let slots = 1; slots < 256; slots++)
  store<u32>(TRIPLED + 4 * slots, (load<u32>(TRIPLED + 4 * (slots >> 1)) << 3) | (7 * (slots & 1)));

function firstChildOf(node: usize): u32 {
  return load<u32>(node, NODE.details + OCTREE_DETAILS.firstChild);
}

export function triangleBitsOf(node: usize): u32 {
  return load<u32>(node, NODE.details + OCTREE_DETAILS.triangleBits);
}

/** The address of the triangle that the lowest bit of `pending` stands for, among a node's `bits`. */
export function lowestOf(pending: u32, bits: u32, firstTriangle: usize): usize {
  return firstTriangle + TRIANGLE.size * popcnt(bits & ~pending & (pending - 1));
}

function trianglesIn(node: usize, slots: u32): u32 {
  return triangleBitsOf(node) & load<u32>(slots << 2, TRIPLED);
}

/**
 * Goes through the triangles of a mesh's copy that a probe accepts: a node's own first, then its children, the nearest
 * first. A probe has a `limit`, `mayReach(prism)`, `test(node)` for the slots that it reaches,
 * and `accepts(triangle)`.
 */
@unmanaged
export class MeshWalk {
  private root: usize;
  private nodeBytes: usize;
  private triangles: usize;
  private toPrisms: usize;
  /** The node at hand, and whether it is still to be opened. */
  node: usize;
  private isFresh: bool;
  /** Those of its triangle bits that are still to be tried. */
  pending: u32;
  /** The stack lies after it in memory. */
  private stackStart: v128;

  start(copy: usize): void {
    this.open(copy);
    this.startAt(this.root);
  }

  /** With nothing to visit as yet. */
  open(copy: usize): void {
    this.root = rootOf(copy);
    this.nodeBytes = NODE.size;
    this.triangles = trianglesOf(copy);
    this.toPrisms = loadWord(copy + COPY.toPrisms);
    this.stop();
  }

  /** After `start`. Such a walk goes only by `takeFractions`, its triangles and `moveOn`. */
  startWide(root: usize): void {
    this.node = this.root = root;
    this.nodeBytes = WIDE_NODE.size;
  }

  get isWide(): bool {
    return this.nodeBytes === WIDE_NODE.size;
  }

  stop(): void {
    this.stack.clear();
    this.pending = 0;
    this.isFresh = false;
  }

  startAt(node: usize): void {
    this.node = node;
    this.isFresh = true;
  }

  startAtLeaf(node: usize, slot: u32): void {
    this.node = node;
    this.pending = trianglesIn(node, 1 << slot);
  }

  indexOf(triangle: usize): i32 {
    return <i32>((triangle - this.triangles) / TRIANGLE.size);
  }

  /** The next triangle's address, or 0. The probe's limit may fall at any time. */
  next<Probe>(probe: Probe): usize {
    while (true) {
      while (this.pending !== 0) {
        const triangle = lowestOf(this.pending, triangleBitsOf(this.node), this.firstTriangle);
        this.pending &= this.pending - 1;
        if (probe.accepts(triangle)) return triangle;
      }
      if (!this.isFresh && !this.moveOn(probe.limit)) return 0;
      this.isFresh = false;
      if (!this.prepareNode<Probe>(probe)) continue;
      const node = this.node;
      const passed = probe.test(node);
      this.stack.push(firstChildOf(node), innerSlots(node), passed & innerSlots(node));
      this.pending = trianglesIn(node, passed);
    }
  }

  // The steps of `next`, for those who take them for many walks in turn.

  /** Only a mesh with prisms, or a deformed one, does. Not for a wide walk. */
  get needsPreparing(): bool {
    return this.toPrisms !== 0 || load<u64>(this.root - COPY.size, COPY.vertices) !== 0;
  }

  /** Returns whether the probe may reach the node at hand. */
  @inline
  prepareNode<Probe>(probe: Probe): bool {
    const node = this.node;
    if (isUnfitted(node)) fitNode(this.root - COPY.size, node);
    return this.toPrisms === 0 || probe.mayReach(changetype<Prism>(node + this.toPrisms));
  }

  /** Opens the node at hand, by the fractions at which a probe enters and leaves its slots. Returns `pending`. */
  @inline
  takeFractions(node: usize, firstIn: v128, lastIn: v128, firstOut: v128, lastOut: v128): u32 {
    const firstMissed = f32x4.lt(firstOut, firstIn);
    const lastMissed = f32x4.lt(lastOut, lastIn);
    const passed = 255 ^ (i32x4.bitmask(firstMissed) | (i32x4.bitmask(lastMissed) << 4));
    const inner = innerSlots(node);
    const pending = (this.pending = trianglesIn(node, passed));
    this.stack.pushKeys(
      firstChildOf(node),
      inner,
      passed & inner,
      v128.or(firstIn, firstMissed),
      v128.or(lastIn, lastMissed),
    );
    return pending;
  }

  /** Of the node at hand. */
  get firstTriangle(): usize {
    return this.triangles + TRIANGLE.size * load<u32>(this.node, NODE.details + OCTREE_DETAILS.firstTriangle);
  }

  @inline
  moveOn(limit: v128): bool {
    const child = this.stack.take(limit);
    this.node = this.root + this.nodeBytes * child;
    return child !== EXHAUSTED;
  }

  private get stack(): Stack {
    return changetype<Stack>(changetype<usize>(this) + offsetof<MeshWalk>('stackStart'));
  }
}

export const MESH_WALK_BYTES = offsetof<MeshWalk>('stackStart') + STACK_BYTES;

/** For searches that JavaScript steps through. None runs inside another. */
export const meshWalk = changetype<MeshWalk>(memory.data(<i32>MESH_WALK_BYTES, 16));
