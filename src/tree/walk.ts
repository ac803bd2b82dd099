import { lowestBit, MAX_DEPTH, type Nodes } from './node-layout.js';

/** A query's shape as a tree sees it. A key is a lower bound on what the query could find: a fraction or a distance. */
export interface Probe {
  /** The greatest key that is still of interest. */
  limit: number;
  /** By slot, the keys of the children that `test` last passed. */
  readonly keys: Float64Array;
  /** Returns a bit for each of the node's children that the shape may reach within the limit. */
  test(nodes: Nodes, node: number): number;
}

export const DONE = -1;
export const ROOT = -1;

/** Stacks the slots that `passed` has, with the nearest on top, and returns the stack's new size. */
export function pushChildren(
  places: Int32Array,
  keys: Float64Array,
  bottom: number,
  passed: number,
  slotKeys: Float64Array,
  node: number,
): number {
  let size = bottom;
  for (; passed !== 0; passed &= passed - 1) {
    const slot = lowestBit(passed);
    const key = slotKeys[slot];
    let at = size++;
    for (; at > bottom && keys[at - 1] < key; at--) {
      keys[at] = keys[at - 1];
      places[at] = places[at - 1];
    }
    keys[at] = key;
    places[at] = (node << 3) | slot;
  }
  return size;
}

/** Goes through the leaves of an octree that a probe reaches, the nearest child first. */
export class Walk {
  private readonly probe: Probe;
  /** A node's index times eight plus a slot, or ROOT. */
  private readonly places = new Int32Array(8 * MAX_DEPTH);
  private readonly keys = new Float64Array(8 * MAX_DEPTH);
  private size = 0;

  constructor(probe: Probe) {
    this.probe = probe;
  }

  start(): void {
    this.places[0] = ROOT;
    this.keys[0] = 0;
    this.size = 1;
  }

  /** The next leaf, or DONE. The probe's limit may fall between calls. */
  next(nodes: Nodes): number {
    const { probe, places, keys } = this;
    let { size } = this;
    while (size > 0) {
      if (keys[--size] > probe.limit) continue;
      const place = places[size];
      const node = place === ROOT ? 0 : nodes.child(place >> 3, place & 7);
      if (node < 0) {
        this.size = size;
        return ~node;
      }
      size = pushChildren(places, keys, size, probe.test(nodes, node), probe.keys, node);
    }
    this.size = 0;
    return DONE;
  }
}
