import type { Nodes } from '../../tree/node-layout.js';
import { fitOctree } from '../../tree/octree.js';
import { INNER_SLOT } from '../../tree/shape-tree.js';

/** An octree without its boxes, over triangles that go by their vertices' numbers. It fits any positions of those. */
export class Scaffold {
  readonly nodes: Nodes;
  readonly depth: number;
  readonly solidCount: number;
  /** The scaffold that has every triangle in its tree. */
  readonly whole: Scaffold;

  /**
   * @param indices - By place, three vertex numbers.
   * @param collapsed - The places in `whole` of the triangles that this one leaves out.
   */
  constructor(
    readonly slots: Uint8Array,
    readonly numbers: Uint32Array<ArrayBuffer>,
    readonly indices: Uint32Array<ArrayBuffer>,
    readonly collapsed: readonly number[] = [],
    whole?: Scaffold,
  ) {
    ({ nodes: this.nodes, depth: this.depth, triangleCount: this.solidCount } = fitOctree(slots));
    this.whole = whole ?? this;
  }

  /** For the same triangles under another tree shape. `order` has their present places. */
  reordered(slots: Uint8Array, order: Uint32Array, collapsed?: readonly number[]): Scaffold {
    const [numbers, indices] = [gathered(this.numbers, order, 1), gathered(this.indices, order, 3)];
    return new Scaffold(slots, numbers, indices, collapsed, collapsed && this);
  }

  /** The scaffold that leaves out just these places of `whole`, as a mesh does its triangles without area. */
  without(collapsed: readonly number[]): Scaffold {
    const { whole } = this;
    if (collapsed.length === 0) return whole;
    if (collapsed.length === this.collapsed.length && collapsed.every((place, i) => place === this.collapsed[i]))
      return this;
    const order = new Uint32Array(whole.solidCount);
    const slots: number[] = [];
    let [nodesRead, place, kept] = [0, 0, 0];

    function pruneNode(): void {
      const kinds = whole.slots.subarray(8 * nodesRead, 8 * ++nodesRead);
      const at = slots.length;
      for (const kind of kinds) {
        const keptBefore = kept;
        for (const end = place + (kind === INNER_SLOT ? 0 : kind); place < end; place++) {
          if (place !== collapsed[place - kept]) order[kept++] = place;
        }
        slots.push(kept - keptBefore);
      }
      kinds.forEach((kind, slot) => {
        if (kind !== INNER_SLOT) return;
        const [keptBefore, end] = [kept, slots.length];
        pruneNode();
        if (kept > keptBefore) slots[at + slot] = INNER_SLOT;
        else slots.length = end;
      });
    }

    pruneNode();
    order.set(collapsed, kept);
    return whole.reordered(Uint8Array.from(slots), order, collapsed);
  }
}

function gathered(records: Uint32Array, order: Uint32Array, size: number): Uint32Array<ArrayBuffer> {
  const out = new Uint32Array(records.length);
  for (let to = 0; to < order.length; to++) {
    for (let i = 0; i < size; i++) out[size * to + i] = records[size * order[to] + i];
  }
  return out;
}
