import { add, allW, allX, allY, allZ, first, mul, rotated, sub, times } from '../base/lanes';
import { loadWord } from '../base/words';
import { COPY, NODE, OCTREE_DETAILS, TRIANGLE } from '../generated';
import { rootOf, trianglesOf } from '../tree/mesh-walk';
import { cornerAt, gridOf, innerSlots } from '../tree/node';
import { Lens, LENS_BYTES } from './lens';

/** A place is a node's address plus one of its slots. */
const SLOT: usize = 7;

/** One body of a pair, and the place in its octree that is at hand. */
@unmanaged
export class Side {
  centre: v128;
  half: v128;
  copy: usize;
  triangles: usize;
  /** The other body, as this one sees it. */
  lens: Lens;
  /** A node whose only child is the root, so that the root has a place too. */
  crown: usize;
  place: usize;

  open(copy: usize): void {
    const root = rootOf(copy);
    this.copy = copy;
    this.triangles = trianglesOf(copy);
    v128.store(this.crown, gridOf(root), NODE.corner);
    store<u8>(this.crown, 1, NODE.slots);
    for (let row = NODE.highX; row <= NODE.highZ; row += NODE.highY - NODE.highX) {
      let highest: u8 = 0;
      for (let slot: usize = 0; slot <= SLOT; slot++) highest = max(highest, load<u8>(root + row + slot));
      store<u8>(this.crown + row, highest);
    }
  }

  moveTo(place: usize): void {
    const grid = gridOf(place & ~SLOT);
    const low = cornerAt(place + NODE.lowX);
    const high = cornerAt(place + NODE.highX);
    const step = times(allW(grid), 0.5);
    this.place = place;
    this.centre = add(grid, mul(add(high, low), step));
    this.half = mul(sub(high, low), step);
  }

  get parent(): usize {
    return this.place & ~SLOT;
  }

  get slot(): u32 {
    return <u32>(this.place & SLOT);
  }

  get isLeaf(): bool {
    return ((innerSlots(this.parent) >> this.slot) & 1) === 0;
  }

  /** In proportion to its box's surface in the world. */
  get area(): f32 {
    const half = mul(this.half, this.lens.weight);
    const faces = mul(half, rotated(half));
    return first(add(add(allX(faces), allY(faces)), allZ(faces)));
  }

  /** If it is no leaf. */
  get node(): usize {
    const earlier = popcnt(innerSlots(this.parent) & ((1 << this.slot) - 1));
    return rootOf(this.copy) + NODE.size * (load<u32>(this.parent, NODE.details + OCTREE_DETAILS.firstChild) + earlier);
  }

  /** If it is a leaf: the address of its first triangle, and that after its last. */
  get leafStart(): usize {
    return this.triangleAfter(this.slot);
  }

  get leafEnd(): usize {
    return this.triangleAfter(this.slot + 1);
  }

  indexOf(triangle: usize): i32 {
    return <i32>((triangle - this.triangles) / TRIANGLE.size);
  }

  /** The caller's number for it. */
  numberOf(triangle: usize): f64 {
    return load<u32>(loadWord(this.copy + COPY.numbers) + 4 * this.indexOf(triangle));
  }

  private triangleAfter(slots: u32): usize {
    const details = this.parent + NODE.details;
    const earlier = popcnt(load<u32>(details, OCTREE_DETAILS.triangleBits) & ((1 << (3 * slots)) - 1));
    return this.triangles + TRIANGLE.size * (load<u32>(details, OCTREE_DETAILS.firstTriangle) + earlier);
  }
}

export const sideA = changetype<Side>(memory.data(offsetof<Side>(), 16));
export const sideB = changetype<Side>(memory.data(offsetof<Side>(), 16));
sideA.lens = changetype<Lens>(memory.data(<i32>LENS_BYTES, 16));
sideB.lens = changetype<Lens>(memory.data(<i32>LENS_BYTES, 16));
sideA.crown = memory.data(<i32>NODE.size, 16);
sideB.crown = memory.data(<i32>NODE.size, 16);

export function otherThan(side: Side): Side {
  return side === sideA ? sideB : sideA;
}
