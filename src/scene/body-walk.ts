import { BODY_DETAILS, lowestBit, MAX_DEPTH, NODE, type Nodes } from '../tree/node-layout.js';
import { DONE, pushChildren, ROOT, type Probe } from '../tree/walk.js';
import type { Table } from './table.js';

/** Links a node: for each slot, the index of its node, or the bitwise complement of its body’s. */
export const LINKS = 8;

/** The body tree of one version. */
export interface BodyTreeView {
  readonly nodes: Table<Nodes>;
  readonly links: Table<Int32Array>;
  /** Round all bodies. */
  readonly box: Float64Array;
  /** The bodies in it: those that have some area. */
  readonly bodyCount: number;
}

/** Goes through the bodies whose boxes a probe reaches, the nearest first. Whole branches on other layers are left out. */
export class BodyWalk {
  private readonly places = new Int32Array(8 * MAX_DEPTH);
  private readonly keys = new Float64Array(8 * MAX_DEPTH);
  private size = 0;
  private mask = 0;
  private layers = 0;

  constructor(private readonly probe: Probe) {}

  /** `mask` has the layers to find. For a body that looks for pairs, `layers` are its own. */
  start(mask: number, layers?: number): void {
    this.places[0] = ROOT;
    this.keys[0] = 0;
    this.size = 1;
    this.mask = mask | 0;
    this.layers = layers ?? 0;
  }

  /** The next body's index, or DONE. The probe's limit may fall between calls. */
  next({ nodes, links }: BodyTreeView): number {
    const { probe, places, keys, mask, layers } = this;
    const { store } = nodes;
    let { size } = this;
    while (size > 0) {
      if (keys[--size] > probe.limit) continue;
      const place = places[size];
      let node = place === ROOT ? 0 : links.store[links.placeOf(place >> 3) * LINKS + (place & 7)];
      while (node >= 0) {
        const record = nodes.placeOf(node);
        const passed = probe.test(store, record);
        const details = record * NODE.size + NODE.details;
        if (passed === 0 || (store.integers[details + BODY_DETAILS.layers] & mask) === 0) break;
        if (layers !== 0 && (store.integers[details + BODY_DETAILS.masks] & layers) === 0) break;
        if ((passed & (passed - 1)) !== 0) {
          size = pushChildren(places, keys, size, passed, probe.keys, node);
          break;
        }
        // A lone child needs no stack.
        node = links.store[links.placeOf(node) * LINKS + lowestBit(passed)];
      }
      if (node < 0) {
        this.size = size;
        return ~node;
      }
    }
    this.size = 0;
    return DONE;
  }
}
