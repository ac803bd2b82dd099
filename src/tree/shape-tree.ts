// Decides a tree's shape: cuts the items in two again and again, then gathers those cuts into nodes of up to
// eight children at the least expected cost (Ylitie, Karras and Laine, 2017).

import { select } from '../base/select.js';
import { boxArea } from './box.js';
import { lowestBit } from './node-layout.js';
import { assignOctants } from './octants.js';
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
const ITEM_COST = 0.5;
/** Below this many cuts, runs are simply halved: lopsided input must not take quadratic time. */
const MOST_CUTS = 64;

/** `boxes` has six numbers for each entry of `items`, and both are used up. */
export function shapeTree(
  boxes: Float32Array,
  items: Uint32Array,
  leafSize: number,
  maxDepth: number,
  isHasty = false,
): TreeShape {
  Shaper.specimen ??= new Shaper(new Float32Array(0), new Uint32Array(0), 1, false);
  return new Shaper(boxes, items, leafSize, isHasty).shape(maxDepth);
}

function itemCost(boxes: Float32Array, at: number): number {
  const x = boxes[at + 3] - boxes[at],
    y = boxes[at + 4] - boxes[at + 1],
    z = boxes[at + 5] - boxes[at + 2];
  return (x * y + y * z + z * x) * ITEM_COST;
}

/** The cuts are numbered by their position: cut `k` parts item `k - 1` from item `k`. */
class Shaper {
  /** Never used. V8 drops a class's compiled code with its last instance, and each build would start slowly again. */
  static specimen: Shaper | undefined;
  private readonly splitter: Splitter;
  private readonly leafSize: number;
  private readonly count: number;
  /** For each cut, the cuts that part its lower and its upper run. */
  private readonly subcuts: Int32Array;
  /** For each cut and number of slots from 2 to 8, how many go to the lower run; 0 to make do with one fewer. */
  private readonly shares: Uint8Array;
  /** For each cut, the centre of its run's box. */
  private readonly centres: Float32Array;
  /** For each open cut and side, the least cost of the run in 1 to 7 slots, and its box. */
  private readonly costs = new Float64Array(16 * (MOST_CUTS + 34));
  private readonly boxes = new Float64Array(this.costs.length);
  /** For each open node, its children as from, to and cut. */
  private readonly runs = new Int32Array(24 * 32);
  private readonly childInSlot = new Int8Array(8 * 32);
  private readonly childCentres = new Float64Array(24);
  private slots = new Uint8Array(64);
  private nodeCount = 0;
  private readonly order: Uint32Array;
  private placed = 0;

  constructor(boxes: Float32Array, items: Uint32Array, leafSize: number, isHasty: boolean) {
    this.splitter = new Splitter(boxes, items, isHasty);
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
    return this.leafSize * (1 << Math.min(3 * depth, 27));
  }

  /** Cuts a run all the way down, leaves its costs and its box at `into`, and returns its first cut. */
  private cut(from: number, to: number, depth: number, into: number): number {
    if (to - from === 2) return this.cutPair(from + 1, into);
    const { boxes, subcuts } = this;
    const cut = depth < MOST_CUTS ? this.splitter.split(from, to) : (from + to) >> 1;
    const lower = 16 * (depth + 1);
    const upper = lower + 8;
    if (cut - from === 1) this.takeItem(from, lower);
    else subcuts[2 * cut] = this.cut(from, cut, depth + 1, lower);
    if (to - cut === 1) this.takeItem(cut, upper);
    else subcuts[2 * cut + 1] = this.cut(cut, to, depth + 1, upper);
    for (let axis = 0; axis < 3; axis++) {
      const low = boxes[select(boxes[upper + axis] < boxes[lower + axis], upper, lower) + axis];
      const high = boxes[select(boxes[upper + 3 + axis] > boxes[lower + 3 + axis], upper, lower) + 3 + axis];
      boxes[into + axis] = low;
      boxes[into + 3 + axis] = high;
      this.centres[3 * cut + axis] = (low + high) / 2;
    }
    this.shareSlots(cut, cut - from, to - cut, lower, into);
    return cut;
  }

  /** What `cut` comes to for two items, as a third of all runs have. */
  private cutPair(cut: number, into: number): number {
    const { boxes, costs, centres } = this;
    const items = this.splitter.boxes;
    const upper = 6 * cut,
      lower = upper - 6;
    for (let axis = 0; axis < 3; axis++) {
      const first = lower + axis;
      const low = items[first + select(items[first + 6] < items[first], 6, 0)];
      const high = items[first + select(items[first + 9] > items[first + 3], 9, 3)];
      boxes[into + axis] = low;
      boxes[into + 3 + axis] = high;
      centres[3 * cut + axis] = (low + high) / 2;
    }
    const area = boxArea(boxes, into);
    const apart = itemCost(items, lower) + itemCost(items, upper);
    const together = this.leafSize >= 2 ? area * ITEM_COST * 2 : area + apart;
    costs[into + 1] = together;
    costs[into + 2] = apart < together ? apart : together;
    this.shares[8 * cut + 1] = +(apart < together);
    return cut;
  }

  /** Leaves the cost and the box of a run of one item at `into`. */
  private takeItem(item: number, into: number): void {
    const { boxes } = this;
    const source = this.splitter.boxes;
    const at = 6 * item;
    const x = (boxes[into + 3] = source[at + 3]) - (boxes[into] = source[at]),
      y = (boxes[into + 4] = source[at + 4]) - (boxes[into + 1] = source[at + 1]),
      z = (boxes[into + 5] = source[at + 5]) - (boxes[into + 2] = source[at + 2]);
    this.costs[into + 1] = (x * y + y * z + z * x) * ITEM_COST;
  }

  /** Finds a cut's costs from those of its two runs. No run has a use for more slots than it has items. */
  private shareSlots(cut: number, lowerCount: number, upperCount: number, lower: number, into: number): void {
    const { costs, shares } = this;
    const count = lowerCount + upperCount;
    const area = boxArea(this.boxes, into);
    const most = Math.min(8, count);
    for (let slots = most; slots >= 2; slots--) {
      let least = Infinity;
      let best = 0;
      const last = Math.min(slots - 1, lowerCount);
      for (let share = Math.max(1, slots - upperCount); share <= last; share++) {
        const cost = costs[lower + share] + costs[lower + 8 + slots - share];
        if (cost >= least) continue;
        least = cost;
        best = share;
      }
      shares[8 * cut + slots - 1] = best;
      if (slots < 8) costs[into + slots] = least;
      if (slots === most) costs[into + 1] = count <= this.leafSize ? area * ITEM_COST * count : area + least;
    }
    for (let slots = 2; slots <= most && slots < 8; slots++) {
      if (costs[into + slots] < costs[into + slots - 1]) continue;
      costs[into + slots] = costs[into + slots - 1];
      shares[8 * cut + slots - 1] = 0;
    }
  }

  /** Lists the runs that fill up to `slots` slots, from `end` on, and returns the new end. */
  private gather(from: number, to: number, cut: number, slots: number, end: number): number {
    slots = Math.min(slots, to - from);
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
    const { runs, childInSlot } = this;
    const node = this.nodeCount++;
    if (8 * this.nodeCount > this.slots.length) {
      const grown = new Uint8Array(2 * this.slots.length);
      grown.set(this.slots);
      this.slots = grown;
    }
    this.assignSlots(this.gatherChildren(from, to, cut, levels), levels);
    const { slots, order } = this;
    const items = this.splitter.order;
    let { placed } = this;
    let inner = 0;
    for (let slot = 0; slot < 8; slot++) {
      const child = childInSlot[8 * levels + slot];
      if (child < 0) continue;
      const start = runs[24 * levels + 3 * child],
        end = runs[24 * levels + 3 * child + 1];
      const isLeaf = end - start <= this.leafSize;
      slots[8 * node + slot] = isLeaf ? end - start : INNER_SLOT;
      if (isLeaf) for (let i = start; i < end; i++) order[placed++] = items[i];
      else inner |= 1 << slot;
    }
    this.placed = placed;
    for (; inner !== 0; inner &= inner - 1) {
      const slot = lowestBit(inner);
      const run = 24 * levels + 3 * childInSlot[8 * levels + slot];
      this.addNode(runs[run], runs[run + 1], runs[run + 2], levels - 1);
    }
  }

  private assignSlots(count: number, levels: number): void {
    const { runs, centres, childCentres } = this;
    const { boxes } = this.splitter;
    for (let child = 0; child < count; child++) {
      const run = 24 * levels + 3 * child;
      const cut = runs[run + 2];
      // A run without a cut goes by its middle item, which is nearly always its only one.
      const item = 6 * ((runs[run] + runs[run + 1]) >> 1);
      if (cut === 0) {
        childCentres[child] = (boxes[item] + boxes[item + 3]) / 2;
        childCentres[8 + child] = (boxes[item + 1] + boxes[item + 4]) / 2;
        childCentres[16 + child] = (boxes[item + 2] + boxes[item + 5]) / 2;
      } else {
        childCentres[child] = centres[3 * cut];
        childCentres[8 + child] = centres[3 * cut + 1];
        childCentres[16 + child] = centres[3 * cut + 2];
      }
    }
    assignOctants(childCentres, count, this.childInSlot, 8 * levels);
  }
}
