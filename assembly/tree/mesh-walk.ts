import { first } from '../base/lanes';
import { loadWord } from '../base/words';
import { COPY, NODE, OCTREE_DETAILS, TRIANGLE } from '../generated';
import { innerSlots } from './node';
import { ENTRY_BYTES, entryOf, keyAt, placeAt, STACK_BYTES } from './stack';

const STACK = memory.data(STACK_BYTES, 16);

export function rootOf(copy: usize): usize {
  return copy + COPY.size;
}

export function trianglesOf(copy: usize): usize {
  return loadWord(copy + COPY.triangles);
}

/** Three bits for each of eight. */
function tripled(slots: u32): u32 {
  slots = (slots | (slots << 8)) & 0x00f00f;
  slots = (slots | (slots << 4)) & 0x0c30c3;
  return 7 * ((slots | (slots << 2)) & 0x249249);
}

/**
 * Goes through the triangles of a mesh's copy that a probe accepts: a node's own first, then its children, the nearest
 * first. A probe has a `limit`, `test(node)` for the slots that it reaches, and `accepts(triangle)`.
 */
@unmanaged
export class MeshWalk {
  root: usize;
  triangles: usize;
  private top: usize;
  /** Of the node at hand: its first triangle, its triangle bits, and those of them that are still to be tried. */
  private firstTriangle: usize;
  private triangleBits: u32;
  private pending: u32;

  start(copy: usize): void {
    this.open(copy);
    this.startAt(this.root);
  }

  open(copy: usize): void {
    this.root = rootOf(copy);
    this.triangles = trianglesOf(copy);
    this.top = STACK;
    this.pending = 0;
  }

  startAt(node: usize): void {
    store<u64>(STACK, node);
    this.top = STACK + ENTRY_BYTES;
  }

  startAtLeaf(node: usize, slot: u32): void {
    this.takeLeaves(node, 1 << slot);
  }

  indexOf(triangle: usize): i32 {
    return <i32>((triangle - this.triangles) / TRIANGLE.size);
  }

  /** The next triangle's address, or 0. The probe's limit may fall at any time. */
  next<Probe>(probe: Probe): usize {
    let top = this.top;
    while (true) {
      for (let pending = this.pending; pending !== 0;) {
        const earlier = this.triangleBits & ~pending & (pending - 1);
        const triangle = this.firstTriangle + TRIANGLE.size * popcnt(earlier);
        pending &= pending - 1;
        if (!probe.accepts(triangle)) continue;
        this.pending = pending;
        this.top = top;
        return triangle;
      }
      do {
        if (top === STACK) {
          this.top = top;
          this.pending = 0;
          return 0;
        }
        top -= ENTRY_BYTES;
      } while (keyAt(top) > first(probe.limit));
      const node = placeAt(top);
      const passed = probe.test(node);
      const inner = innerSlots(node);
      const firstChild = this.root + NODE.size * load<u32>(node, NODE.details + OCTREE_DETAILS.firstChild);
      const bottom = top;
      for (let rest = passed & inner; rest !== 0; rest &= rest - 1) {
        const entry = entryOf(ctz(rest), <u32>(firstChild + NODE.size * popcnt(inner & ~rest & (rest - 1))));
        let at = top;
        for (; at > bottom && load<u64>(at - ENTRY_BYTES) < entry; at -= ENTRY_BYTES)
          store<u64>(at, load<u64>(at - ENTRY_BYTES));
        store<u64>(at, entry);
        top += ENTRY_BYTES;
      }
      this.takeLeaves(node, passed);
    }
  }

  private takeLeaves(node: usize, slots: u32): void {
    const bits = load<u32>(node, NODE.details + OCTREE_DETAILS.triangleBits);
    this.firstTriangle = this.triangles + TRIANGLE.size * load<u32>(node, NODE.details + OCTREE_DETAILS.firstTriangle);
    this.triangleBits = bits;
    this.pending = bits & tripled(slots);
  }
}

/** No search of triangles runs inside another. */
export const meshWalk = changetype<MeshWalk>(memory.data(offsetof<MeshWalk>(), 16));
