import { loadWord } from '../base/words';
import { fitNode } from '../deform/refit';
import { isUnfitted } from '../deform/unfitted';
import { COPY, NODE, OCTREE_DETAILS, TRIANGLE } from '../generated';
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

function trianglesIn(node: usize, slots: u32): u32 {
  return load<u32>(node, NODE.details + OCTREE_DETAILS.triangleBits) & load<u32>(slots << 2, TRIPLED);
}

/**
 * Goes through the triangles of a mesh's copy that a probe accepts: a node's own first, then its children, the nearest
 * first. A probe has a `limit`, `mayReach(prism)`, `test(node)` for the slots that it reaches,
 * and `accepts(triangle)`.
 */
@unmanaged
export class MeshWalk {
  private root: usize;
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
    this.triangles = trianglesOf(copy);
    this.toPrisms = loadWord(copy + COPY.toPrisms);
    this.stop();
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
        const triangle = this.takeTriangle();
        if (probe.accepts(triangle)) return triangle;
      }
      if (!this.isFresh && !this.moveOn(probe.limit)) return 0;
      this.isFresh = false;
      this.openNode<Probe>(probe);
    }
  }

  // The three steps of `next`, for those who take them for many walks in turn.

  /** Returns whether it has triangles to try. */
  @inline
  openNode<Probe>(probe: Probe): bool {
    const node = this.node;
    if (isUnfitted(node)) fitNode(this.root - COPY.size, node);
    const isRuledOut = this.toPrisms !== 0 && !probe.mayReach(changetype<Prism>(node + this.toPrisms));
    const passed = isRuledOut ? 0 : probe.test(node);
    const inner = innerSlots(node);
    const pending = trianglesIn(node, passed);
    this.stack.push(load<u32>(node, NODE.details + OCTREE_DETAILS.firstChild), inner, passed & inner);
    this.pending = pending;
    return pending !== 0;
  }

  /** Some must be pending. */
  takeTriangle(): usize {
    const details = this.node + NODE.details;
    const pending = this.pending;
    const earlier = load<u32>(details, OCTREE_DETAILS.triangleBits) & ~pending & (pending - 1);
    this.pending = pending & (pending - 1);
    return this.triangles + TRIANGLE.size * (load<u32>(details, OCTREE_DETAILS.firstTriangle) + popcnt(earlier));
  }

  @inline
  moveOn(limit: v128): bool {
    const child = this.stack.take(limit);
    if (child === EXHAUSTED) return false;
    this.node = this.root + NODE.size * child;
    return true;
  }

  private get stack(): Stack {
    return changetype<Stack>(changetype<usize>(this) + offsetof<MeshWalk>('stackStart'));
  }
}

export const MESH_WALK_BYTES = offsetof<MeshWalk>('stackStart') + STACK_BYTES;

/** For searches that JavaScript steps through. None runs inside another. */
export const meshWalk = changetype<MeshWalk>(memory.data(<i32>MESH_WALK_BYTES, 16));
