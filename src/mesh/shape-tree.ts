// Decides a tree's shape: cuts the items in two again and again, then gathers those cuts into nodes of up to
// eight children at the least expected cost (Ylitie, Karras and Laine, 2017).

import { boxArea } from './box.js';
import { Splitter } from './splitter.js';

export const EMPTY_SLOT = 0;
export const INNER_SLOT = 255;

/** A tree without its boxes. */
export interface TreeShape {
  /** Eight for each node, depth first: EMPTY_SLOT, INNER_SLOT or the number of items in a leaf. */
  slots: Uint8Array;
  /** The items, in the order in which those leaves take them. */
  order: Uint32Array;
}

/** Testing an item, as a share of visiting a node. */
const ITEM_COST = 0.3;
/** Below this many cuts, runs are simply halved: lopsided input must not take quadratic time. */
const MOST_CUTS = 64;

/** `boxes` has six numbers for each entry of `items`, and both are used up. */
export function shapeTree(boxes: Float32Array, items: Uint32Array, leafSize: number, maxDepth: number): TreeShape {
  return new Shaper(boxes, items, leafSize).shape(maxDepth);
}

/** The cuts are numbered by their position: cut `k` parts item `k - 1` from item `k`. */
class Shaper {
  private readonly splitter: Splitter;
  private readonly leafSize: number;
  private readonly count: number;
  /** For each cut, the cuts that part its lower and its upper run. */
  private readonly subcuts: Int32Array;
  /** For each cut and number of slots from 2 to 8, how many go to the lower run; 0 to make do with one fewer. */
  private readonly shares: Uint8Array;
  /** For each cut, the centre of its run's box. */
  private readonly centres: Float32Array;
  /** For each open cut and side, the least cost of the run in 1 to 7 slots. */
  private readonly costs = new Float64Array(16 * (MOST_CUTS + 34));
  private readonly box = new Float64Array(6);
  /** For each open node, its children as from, to and cut. */
  private readonly runs = new Int32Array(24 * 32);
  private readonly slotOf = new Int8Array(8 * 32);
  private readonly offsets = new Float64Array(24);
  private slots = new Uint8Array(64);
  private nodeCount = 0;
  private readonly order: Uint32Array;
  private placed = 0;

  constructor(boxes: Float32Array, items: Uint32Array, leafSize: number) {
    this.splitter = new Splitter(boxes, items);
    this.leafSize = leafSize;
    this.count = items.length;
    this.subcuts = new Int32Array(2 * items.length);
    this.shares = new Uint8Array(8 * items.length);
    this.centres = new Float32Array(3 * items.length);
    this.order = new Uint32Array(items.length);
  }

  shape(maxDepth: number): TreeShape {
    const root = this.count > 1 ? this.cut(0, this.count, 0, 0) : 0;
    let depth = maxDepth;
    while (this.capacity(depth) < this.count) depth++;
    this.addNode(0, this.count, root, depth);
    return { slots: this.slots.slice(0, 8 * this.nodeCount), order: this.order };
  }

  private capacity(depth: number): number {
    return this.leafSize * 2 ** (3 * depth);
  }

  /** Cuts a run all the way down, leaves its costs at `into`, and returns its first cut. */
  private cut(from: number, to: number, depth: number, into: number): number {
    const { costs, box, shares } = this;
    let cut = (from + to) >> 1;
    if (to - from > 1 && depth < MOST_CUTS) cut = this.splitter.split(from, to, box, 0);
    else this.splitter.measure(from, to, 1, box, 0);
    const area = boxArea(box, 0);
    if (to - from === 1) {
      for (let slots = 1; slots < 8; slots++) costs[into + slots] = area * ITEM_COST;
      return 0;
    }
    for (let axis = 0; axis < 3; axis++) this.centres[3 * cut + axis] = (box[axis] + box[3 + axis]) / 2;
    const lower = 16 * (depth + 1);
    const upper = lower + 8;
    this.subcuts[2 * cut] = this.cut(from, cut, depth + 1, lower);
    this.subcuts[2 * cut + 1] = this.cut(cut, to, depth + 1, upper);

    for (let slots = 8; slots >= 2; slots--) {
      let least = Infinity;
      for (let share = 1; share < slots; share++) {
        const cost = costs[lower + share] + costs[upper + slots - share];
        if (cost >= least) continue;
        least = cost;
        shares[8 * cut + slots - 1] = share;
      }
      if (slots < 8) costs[into + slots] = least;
      else costs[into + 1] = to - from <= this.leafSize ? area * ITEM_COST * (to - from) : area + least;
    }
    for (let slots = 2; slots < 8; slots++) {
      if (costs[into + slots] < costs[into + slots - 1]) continue;
      costs[into + slots] = costs[into + slots - 1];
      shares[8 * cut + slots - 1] = 0;
    }
    return cut;
  }

  /** Lists the runs that fill up to `slots` slots, from `end` on, and returns the new end. */
  private gather(from: number, to: number, cut: number, slots: number, end: number): number {
    while (cut !== 0 && slots > 1 && this.shares[8 * cut + slots - 1] === 0) slots--;
    if (cut === 0 || slots === 1) {
      this.runs[end] = from;
      this.runs[end + 1] = to;
      this.runs[end + 2] = cut;
      return end + 3;
    }
    const share = this.shares[8 * cut + slots - 1];
    const middle = this.gather(from, cut, this.subcuts[2 * cut], share, end);
    return this.gather(cut, to, this.subcuts[2 * cut + 1], slots - share, middle);
  }

  /** Lists a node's children: the cheapest, or even runs where those would not fit in the levels left. */
  private gatherChildren(from: number, to: number, cut: number, levels: number): number {
    const { runs } = this;
    const first = 24 * levels;
    if (cut !== 0) {
      const end = this.gather(from, to, cut, 8, first);
      let longest = 0;
      for (let at = first; at < end; at += 3) longest = Math.max(longest, runs[at + 1] - runs[at]);
      if (longest <= this.capacity(levels - 1)) return (end - first) / 3;
    }
    const count = Math.min(8, to - from);
    for (let i = 0; i < count; i++) {
      const start = from + Math.floor(((to - from) * i) / count);
      this.gather(start, from + Math.floor(((to - from) * (i + 1)) / count), 0, 1, first + 3 * i);
    }
    return count;
  }

  private addNode(from: number, to: number, cut: number, levels: number): void {
    const { runs, slotOf } = this;
    const node = this.nodeCount++;
    if (8 * this.nodeCount > this.slots.length) {
      const grown = new Uint8Array(2 * this.slots.length);
      grown.set(this.slots);
      this.slots = grown;
    }
    this.assignSlots(this.gatherChildren(from, to, cut, levels), levels);
    for (let slot = 0; slot < 8; slot++) {
      if (slotOf[8 * levels + slot] < 0) continue;
      const run = 24 * levels + 3 * slotOf[8 * levels + slot];
      const isLeaf = runs[run + 1] - runs[run] <= this.leafSize;
      this.slots[8 * node + slot] = isLeaf ? runs[run + 1] - runs[run] : INNER_SLOT;
      if (isLeaf) for (let i = runs[run]; i < runs[run + 1]; i++) this.order[this.placed++] = this.splitter.order[i];
    }
    for (let slot = 0; slot < 8; slot++) {
      if (this.slots[8 * node + slot] !== INNER_SLOT) continue;
      const run = 24 * levels + 3 * slotOf[8 * levels + slot];
      this.addNode(runs[run], runs[run + 1], runs[run + 2], levels - 1);
    }
  }

  /** Gives each child the free octant that it lies farthest toward, so that a ray's signs alone put them in order. */
  private assignSlots(count: number, levels: number): void {
    const { runs, slotOf, offsets, box } = this;
    for (let child = 0; child < count; child++) {
      const run = 24 * levels + 3 * child;
      const cut = runs[run + 2];
      if (cut === 0) this.splitter.measure(runs[run], runs[run + 1], 1, box, 0);
      for (let axis = 0; axis < 3; axis++) {
        offsets[8 * axis + child] = cut === 0 ? (box[axis] + box[3 + axis]) / 2 : this.centres[3 * cut + axis];
      }
    }
    for (let axis = 0; axis < 24; axis += 8) {
      let sum = 0;
      for (let child = 0; child < count; child++) sum += offsets[axis + child];
      for (let child = 0; child < count; child++) offsets[axis + child] -= sum / count;
    }
    for (let slot = 0; slot < 8; slot++) slotOf[8 * levels + slot] = -1;
    for (let waiting = (1 << count) - 1, free = 255; waiting !== 0;) {
      let farthest = -Infinity,
        bestChild = 0,
        bestSlot = 0;
      for (let children = waiting; children !== 0; children &= children - 1) {
        const child = 31 - Math.clz32(children & -children);
        for (let slots = free; slots !== 0; slots &= slots - 1) {
          const slot = 31 - Math.clz32(slots & -slots);
          const reach =
            offsets[child] * ((slot & 1) - 0.5) +
            offsets[8 + child] * (((slot >> 1) & 1) - 0.5) +
            offsets[16 + child] * ((slot >> 2) - 0.5);
          if (reach <= farthest) continue;
          farthest = reach;
          bestChild = child;
          bestSlot = slot;
        }
      }
      slotOf[8 * levels + bestSlot] = bestChild;
      waiting ^= 1 << bestChild;
      free ^= 1 << bestSlot;
    }
  }
}
