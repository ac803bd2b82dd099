import { fitted } from '../base/arrays.js';
import { IndexSet } from '../base/index-set.js';
import { defineRecord } from '../base/record.js';
import { BODY_DETAILS, lowestBit, MAX_DEPTH, NODE, Nodes } from '../tree/node-layout.js';
import { EMPTY_SLOT, INNER_SLOT } from '../tree/shape-tree.js';
import { BODY, type Bodies } from './bodies.js';
import { writeBounds } from './body-bounds.js';
import { shapeBodyTree } from './body-tree-shape.js';
import { LINKS, type BodyTreeView } from './body-walk.js';
import type { Table } from './table.js';
import { TreeBoxes } from './tree-boxes.js';
import { VersionedTable } from './versioned-table.js';
import type { Versions } from './versions.js';

const NOWHERE = -1;
const ROOT = 0;
/** When more than this share of the bodies changed, they keep their slots and the boxes follow. */
const MANY = 1 / 4;
/** The tree is built again once its boxes have grown by this factor. */
const WORN_AREA = 1.25;
/**
 * Bodies that draw together can spoil it with no growth, so it is also built again once they have all changed this
 * often. That takes a long frame, so each time that it leaves over VAIN_AREA of the area, the next of these applies
 * for as long as it doesn't shrink.
 */
const WORN_CHANGES = [64, 512, 4096];
const VAIN_AREA = 0.9;

/** What only editing needs of a node. `slots` is as in the node itself, which is written from this at a refit. */
const DRAFT = defineRecord({ place: 1, level: 1, slots: 1, layers: 8, masks: 8 });
const HOLDS_BODY = 0x100;
const HOLDS_NODE = 0x101;

/** A refit fetches the bodies' boxes for this many nodes at a time. */
const FETCHED = 64;
const fetchedBodies = /* @__PURE__ */ new Int32Array(8 * FETCHED + 1);
const slotBoxes = /* @__PURE__ */ new Float64Array(8 * 6);

/**
 * The broad phase's tree. An update costs in proportion to the bodies that changed, and allocates nothing.
 * A "place" is a node's index times eight plus a slot.
 */
export class BodyTree implements BodyTreeView {
  readonly nodes: Table<Nodes>;
  readonly links: Table<Int32Array>;
  readonly box = new Float64Array(6);
  bodyCount = 0;
  readonly nodeTable: VersionedTable<Nodes>;
  readonly linkTable: VersionedTable<Int32Array>;
  private drafts = new Int32Array(0);
  private readonly boxes = new TreeBoxes();
  /** Of each node, at its last refit. */
  private areas = new Float64Array(0);
  private placeOfBody = new Int32Array(0);
  private freeNodes: number[] = [];
  private readonly changed = new IndexSet();
  private readonly homeless = new IndexSet();
  private readonly staleByLevel = Array.from({ length: MAX_DEPTH }, () => new IndexSet());
  private area = 0.5;
  private builtArea = 0.5;
  private changes = 0;
  private vainBuilds = 0;

  constructor(
    private readonly bodies: Bodies,
    versions: Versions,
  ) {
    this.nodeTable = new VersionedTable(4 * NODE.size, (buffer) => new Nodes(buffer), versions);
    this.linkTable = new VersionedTable(4 * LINKS, (buffer) => new Int32Array(buffer), versions);
    this.nodes = this.nodeTable.live;
    this.links = this.linkTable.live;
    this.build();
  }

  noteAdded(index: number): void {
    this.placeOfBody = fitted(this.placeOfBody, index + 1);
    this.boxes.fitBodies(index + 1);
    this.placeOfBody[index] = NOWHERE;
  }

  /** Takes the body's box at once, while its row is in the cache. */
  noteMoved(index: number): void {
    writeBounds(this.bodies, index, this.boxes.ofBodies, 6 * index);
    this.changed.add(index);
  }

  /** For a new mesh, margin, layers or mask. */
  noteChanged(index: number): void {
    const place = this.placeOfBody[index];
    if (place !== NOWHERE && this.bodies.meshOf(index).isEmpty) this.takeOut(index);
    else if (place !== NOWHERE) this.describe(place, index);
    this.noteMoved(index);
  }

  /** The body at `index` is gone, and the one at `last` has taken over that index. */
  noteRemoved(index: number, last: number): void {
    if (this.placeOfBody[index] !== NOWHERE) this.takeOut(index);
    this.changes++;
    if (index === last) return;
    const place = (this.placeOfBody[index] = this.placeOfBody[last]);
    if (place !== NOWHERE) this.link(place, ~index, HOLDS_BODY);
    this.noteMoved(index);
  }

  update(): void {
    const { bodies, changed, homeless } = this;
    const keepsSlots = changed.size > MANY * this.bodyCount;
    for (let i = 0; i < changed.size; i++) {
      const index = changed.members[i];
      if (index >= bodies.count) continue;
      const place = this.placeOfBody[index];
      if (place === NOWHERE) {
        if (!bodies.meshOf(index).isEmpty) homeless.add(index);
      } else if (!keepsSlots) {
        this.markStale(place >> 3);
        if (this.staysNear(index, place >> 3)) continue;
        this.takeOut(index);
        homeless.add(index);
      }
    }
    // In the order of memory, which is several times as fast as that of the bodies.
    for (let node = 0; keepsSlots && node < this.nodes.length; node++) {
      if (this.drafts[node * DRAFT.size + DRAFT.slots] !== 0) this.markStale(node);
    }
    this.changes += changed.size;
    let isWhole = homeless.size <= MANY * this.bodyCount;
    for (let i = 0; isWhole && i < homeless.size; i++) isWhole = this.insert(homeless.members[i]);
    changed.clear(bodies.count);
    homeless.clear(bodies.count);
    if (isWhole) this.refit();
    if (!isWhole || this.isWorn()) this.rebuild(isWhole && this.isOld());
  }

  snapshot(): BodyTreeView {
    const { nodeTable, linkTable, box, bodyCount } = this;
    return { nodes: nodeTable.snapshot(), links: linkTable.snapshot(), box: box.slice(), bodyCount };
  }

  private isWorn(): boolean {
    if (this.changes <= MANY * this.bodyCount) return false;
    const isSparse = this.nodes.length > this.bodyCount + 8;
    return isSparse || !(this.area <= WORN_AREA * this.builtArea) || this.isOld();
  }

  private isOld(): boolean {
    const hasShrunk = this.area < VAIN_AREA * this.builtArea;
    return this.changes > WORN_CHANGES[hasShrunk ? 0 : this.vainBuilds] * this.bodyCount;
  }

  private rebuild(wasOld: boolean): void {
    const { area } = this;
    this.build();
    const wasVain = wasOld && this.area > VAIN_AREA * area;
    this.vainBuilds = wasVain ? Math.min(this.vainBuilds + 1, WORN_CHANGES.length - 1) : 0;
  }

  private build(): void {
    const { slots, order } = shapeBodyTree(this.bodies);
    for (const stale of this.staleByLevel) stale.clear(0);
    this.placeOfBody = fitted(this.placeOfBody, this.bodies.count).fill(NOWHERE);
    this.boxes.fitBodies(this.bodies.count);
    this.freeNodes = [];
    this.area = this.changes = this.bodyCount = 0;
    this.resize(slots.length / 8);
    let nodeCount = 0;
    const addBranch = (above: number): void => {
      const node = nodeCount++;
      this.openNode(node, above);
      for (let place = 8 * node; place < 8 * node + 8; place++) {
        if (slots[place] !== EMPTY_SLOT && slots[place] !== INNER_SLOT) this.put(place, order[this.bodyCount]);
      }
      for (let place = 8 * node; place < 8 * node + 8; place++) if (slots[place] === INNER_SLOT) addBranch(place);
    };
    addBranch(NOWHERE);
    this.refit();
    this.builtArea = this.area;
  }

  private resize(nodeCount: number): void {
    this.nodeTable.resize(nodeCount);
    this.linkTable.resize(nodeCount);
    this.drafts = fitted(this.drafts, DRAFT.size * nodeCount);
    this.boxes.fitNodes(nodeCount);
    this.areas = fitted(this.areas, nodeCount);
  }

  /** Whether a body's new box leaves its node about as large as it was. */
  private staysNear(index: number, node: number): boolean {
    return node === ROOT || this.boxes.unionArea(node, index) <= WORN_AREA * this.boxes.nodeArea(node);
  }

  private targetOf(place: number): number {
    return this.links.store[this.links.placeOf(place >> 3) * LINKS + (place & 7)];
  }

  /** Goes down by least growth. Returns false if the tree would get too deep. */
  private insert(index: number): boolean {
    for (let node = ROOT; ;) {
      const slots = this.drafts[node * DRAFT.size + DRAFT.slots];
      let free = NOWHERE,
        best = NOWHERE,
        least = Infinity;
      for (let slot = 0, place = 8 * node; slot < 8; slot++, place++) {
        if (!((slots >> (8 + slot)) & 1)) {
          free = place;
          continue;
        }
        const target = this.targetOf(place);
        const growth = this.boxes.unionArea(target, index) - (target >= 0 ? this.boxes.nodeArea(target) : 0);
        if (growth >= least) continue;
        least = growth;
        best = place;
      }
      const child = best === NOWHERE ? NOWHERE : this.targetOf(best);
      if (free !== NOWHERE && (child < 0 || least > this.boxes.nodeArea(child))) {
        this.put(free, index);
        return true;
      }
      if (child < 0 && this.drafts[node * DRAFT.size + DRAFT.level] + 1 === MAX_DEPTH) return false;
      node = child >= 0 ? child : this.pushDown(best, ~child);
      this.boxes.growNode(node, index);
    }
  }

  /** Moves the body at `place` into a new node there. */
  private pushDown(place: number, index: number): number {
    const node = this.freeNodes.pop() ?? this.nodes.length;
    if (node === this.nodes.length) this.resize(node + 1);
    this.takeOut(index);
    this.openNode(node, place);
    this.put(8 * node, index);
    this.boxes.copy(~index, this.boxes.ofNodes, 6 * node);
    return node;
  }

  private openNode(node: number, place: number): void {
    const { drafts } = this;
    const at = node * DRAFT.size;
    drafts[at + DRAFT.place] = place;
    drafts[at + DRAFT.level] = place === NOWHERE ? 0 : drafts[(place >> 3) * DRAFT.size + DRAFT.level] + 1;
    drafts[at + DRAFT.slots] = this.areas[node] = 0;
    this.linkTable.edit(node);
    this.markStale(node);
    if (place !== NOWHERE) this.link(place, node, HOLDS_NODE);
  }

  private put(place: number, index: number): void {
    this.link(place, ~index, HOLDS_BODY);
    this.describe(place, index);
    this.placeOfBody[index] = place;
    this.bodyCount++;
  }

  private takeOut(index: number): void {
    this.vacate(this.placeOfBody[index]);
    this.placeOfBody[index] = NOWHERE;
    this.bodyCount--;
  }

  /** Takes down what the nodes above must know of the body at a place. */
  private describe(place: number, index: number): void {
    const { bodies, drafts } = this;
    const at = (place >> 3) * DRAFT.size + (place & 7);
    const row = bodies.rowOf(index);
    drafts[at + DRAFT.layers] = bodies.rows.store[row + BODY.layers];
    drafts[at + DRAFT.masks] = bodies.rows.store[row + BODY.mask];
    this.markStale(place >> 3);
  }

  private link(place: number, target: number, slotBits: number): void {
    const at = this.linkTable.edit(place >> 3) * LINKS;
    this.links.store[at + (place & 7)] = target;
    this.drafts[(place >> 3) * DRAFT.size + DRAFT.slots] |= slotBits << (place & 7);
  }

  private vacate(place: number): void {
    this.drafts[(place >> 3) * DRAFT.size + DRAFT.slots] &= ~(HOLDS_NODE << (place & 7));
    this.markStale(place >> 3);
  }

  private markStale(node: number): void {
    this.staleByLevel[this.drafts[node * DRAFT.size + DRAFT.level]].add(node);
  }

  private refit(): void {
    for (let level = MAX_DEPTH - 1; level >= 0; level--) {
      const stale = this.staleByLevel[level];
      for (let i = 0; i < stale.size; i++) {
        if (i % FETCHED === 0) this.fetchBoxes(stale.members, i, Math.min(i + FETCHED, stale.size));
        this.refitNode(stale.members[i]);
      }
      if (stale.size > 0) stale.clear(this.nodes.length);
    }
  }

  private fetchBoxes(nodes: Int32Array, from: number, to: number): void {
    const { links, drafts } = this;
    let count = 0;
    for (let i = from; i < to; i++) {
      const slots = drafts[nodes[i] * DRAFT.size + DRAFT.slots];
      const withBodies = (slots >> 8) & ~slots;
      for (let slot = 0, at = links.placeOf(nodes[i]) * LINKS; slot < 8; slot++) {
        fetchedBodies[count] = ~links.store[at + slot];
        count += (withBodies >> slot) & 1;
      }
    }
    this.boxes.fetch(fetchedBodies, count);
  }

  private refitNode(node: number): void {
    const { drafts, boxes, links } = this;
    const draft = node * DRAFT.size;
    const place = drafts[draft + DRAFT.place];
    const slots = drafts[draft + DRAFT.slots];
    let layers = 0,
      masks = 0;
    const targets = links.placeOf(node) * LINKS;
    for (let filled = slots >> 8; filled !== 0; filled &= filled - 1) {
      const slot = lowestBit(filled);
      layers |= drafts[draft + DRAFT.layers + slot];
      masks |= drafts[draft + DRAFT.masks + slot];
      boxes.copy(links.store[targets + slot], slotBoxes, 6 * slot);
    }
    const record = this.nodeTable.edit(node);
    const { store } = this.nodes;
    store.integers[record * NODE.size + NODE.slots] = slots;
    store.integers[record * NODE.size + NODE.details + BODY_DETAILS.layers] = layers;
    store.integers[record * NODE.size + NODE.details + BODY_DETAILS.masks] = masks;

    if (slots === 0) boxes.ofNodes.fill(0, 6 * node, 6 * node + 6);
    else store.fit(record, slotBoxes, 0, boxes.ofNodes, 6 * node);
    const area = boxes.nodeArea(node);
    this.area += area - this.areas[node];
    this.areas[node] = area;
    if (node === ROOT) return boxes.copy(ROOT, this.box, 0);

    const above = (place >> 3) * DRAFT.size + (place & 7);
    drafts[above + DRAFT.layers] = layers;
    drafts[above + DRAFT.masks] = masks;
    this.markStale(place >> 3);
    if (slots !== 0) return;
    this.vacate(place);
    this.freeNodes.push(node);
  }
}
