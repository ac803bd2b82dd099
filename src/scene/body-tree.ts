import { boxArea, growBox } from '../mesh/box.js';
import { BODY_NODE_WORDS, MAX_DEPTH, NODE_LINKS, NODE_SLOTS, Nodes } from '../mesh/node-layout.js';
import { EMPTY_SLOT, INNER_SLOT, shapeTree } from '../mesh/shape-tree.js';
import type { Body } from './body.js';
import type { BodyTable } from './body-table.js';
import { IndexSet } from './index-set.js';

const NOWHERE = -1;
/** Levels left free by a build, for bodies that are put in afterwards. */
const SPARE_LEVELS = 2;
/** When more than this share of the bodies changed, they keep their slots and the boxes follow. */
const MANY = 1 / 4;
/** The tree is built again once its boxes have grown by this factor, or its bodies have all changed this often. */
const WORN_AREA = 1.25;
const WORN_CHANGES = 64;
const SAMPLES = 15;

/**
 * The broad phase's tree. An update costs in proportion to the bodies that changed.
 * A "place" is a node's index times eight plus a slot.
 */
export class BodyTree {
  nodes = new Nodes(1, BODY_NODE_WORDS);
  nodeCount = 1;
  bodyCount = 0;
  /** The nodes written since the GPU's copy last took this list. */
  readonly changedNodes = new IndexSet();
  /** The box round all bodies. */
  readonly box = new Float64Array(6);
  /** The exact box of each place. */
  private boxes = new Float64Array(48);
  private placeOfNode: number[] = [NOWHERE];
  private levelOfNode: number[] = [0];
  private areaOfNode: number[] = [0];
  private readonly placeOfBody: number[] = [];
  private freeNodes: number[] = [];
  private readonly staleByLevel = Array.from({ length: MAX_DEPTH }, () => new IndexSet());
  private area = 0;
  private builtArea = 0;
  private changes = 0;
  private readonly scratch = new Float64Array(12);

  update(bodies: BodyTable, changed: readonly number[]): void {
    while (this.placeOfBody.length < bodies.length) this.placeOfBody.push(NOWHERE);
    const keepSlots = changed.length > MANY * this.bodyCount;
    const homeless: Body[] = [];
    for (const index of changed) {
      const body = solid(bodies.get(index));
      const place = this.placeOfBody[index];
      if (place !== NOWHERE) {
        body?.writeBounds(this.boxes, 6 * place);
        this.markStale(place >> 3);
        if (body && (keepSlots || this.staysNear(place))) continue;
        this.vacate(place);
        this.placeOfBody[index] = NOWHERE;
        this.bodyCount--;
      }
      if (body) homeless.push(body);
    }
    this.changes += changed.length;
    const fitted = homeless.length <= MANY * this.bodyCount && homeless.every((body) => this.insert(body));
    if (fitted) this.refit();
    if (!fitted || this.isWorn()) this.build(bodies);
  }

  private isWorn(): boolean {
    if (this.changes <= MANY * this.bodyCount) return false;
    return !(this.area <= WORN_AREA * this.builtArea) || this.changes > WORN_CHANGES * this.bodyCount;
  }

  private build(table: BodyTable): void {
    const bodies = [...table].filter(solid);
    const exact = new Float64Array(6 * bodies.length);
    bodies.forEach((body, i) => {
      body.writeBounds(exact, 6 * i);
    });
    // Relative to a typical place, so that float32 tells the bodies apart far from the origin too.
    const middle = [0, 1, 2].map((axis) => sampledMedian(exact, axis));
    const rough = new Float32Array(exact.length);
    for (let i = 0; i < exact.length; i++) rough[i] = exact[i] - middle[i % 3];
    const items = new Uint32Array(bodies.length).map((_, i) => i);
    const { slots, order } = shapeTree(rough, items, 1, MAX_DEPTH - SPARE_LEVELS);

    for (const stale of this.staleByLevel) stale.drain();
    this.placeOfBody.fill(NOWHERE);
    this.freeNodes = [];
    this.nodeCount = this.area = this.changes = this.bodyCount = 0;
    let placed = 0;
    const addNode = (parentPlace: number): void => {
      const node = this.addNode(parentPlace);
      for (let place = 8 * node; place < 8 * node + 8; place++) {
        if (slots[place] === EMPTY_SLOT || slots[place] === INNER_SLOT) continue;
        const item = order[placed++];
        for (let i = 0; i < 6; i++) this.boxes[6 * place + i] = exact[6 * item + i];
        this.putBody(place, bodies[item].index);
      }
      for (let place = 8 * node; place < 8 * node + 8; place++) if (slots[place] === INNER_SLOT) addNode(place);
    };
    addNode(NOWHERE);
    this.refit();
    this.builtArea = this.area;
  }

  /** Whether a place's new box leaves its node about as large as it was. */
  private staysNear(place: number): boolean {
    const above = this.placeOfNode[place >> 3];
    return (
      above === NOWHERE || this.unionArea(above, this.boxes, 6 * place) <= WORN_AREA * boxArea(this.boxes, 6 * above)
    );
  }

  private unionArea(place: number, boxes: Float64Array, at: number): number {
    for (let i = 0; i < 6; i++) this.scratch[6 + i] = boxes[at + i];
    growBox(this.scratch, 6, this.boxes, 6 * place);
    return boxArea(this.scratch, 6);
  }

  /** Goes down by least growth. Returns false if the tree would get too deep. */
  private insert(body: Body): boolean {
    const { scratch } = this;
    body.writeBounds(scratch, 0);
    for (let node = 0; ;) {
      const slots = this.nodes.words[node * BODY_NODE_WORDS + NODE_SLOTS];
      let free = NOWHERE,
        best = NOWHERE,
        least = Infinity;
      for (let slot = 0, place = 8 * node; slot < 8; slot++, place++) {
        if (!((slots >> (8 + slot)) & 1)) {
          free = place;
          continue;
        }
        const growth = this.unionArea(place, scratch, 0) - ((slots >> slot) & 1 ? boxArea(this.boxes, 6 * place) : 0);
        if (growth < least) [least, best] = [growth, place];
      }
      const child = best === NOWHERE ? NOWHERE : this.nodes.child(node, best & 7);
      if (free !== NOWHERE && (child < 0 || least > boxArea(this.boxes, 6 * best))) {
        for (let i = 0; i < 6; i++) this.boxes[6 * free + i] = scratch[i];
        this.putBody(free, body.index);
        return true;
      }
      if (child < 0 && this.levelOfNode[node] + 1 === MAX_DEPTH) return false;
      node = child >= 0 ? child : this.pushDown(best, ~child);
      growBox(this.boxes, 6 * best, scratch, 0);
    }
  }

  /** Moves the body at `place` into a new node there. */
  private pushDown(place: number, index: number): number {
    const node = this.addNode(place);
    this.boxes.copyWithin(48 * node, 6 * place, 6 * place + 6);
    this.bodyCount--;
    this.putBody(8 * node, index);
    return node;
  }

  private addNode(place: number): number {
    const node = this.freeNodes.pop() ?? this.nodeCount++;
    if (48 * this.nodeCount > this.boxes.length) this.grow();
    this.nodes.words[node * BODY_NODE_WORDS + NODE_SLOTS] = 0;
    this.placeOfNode[node] = place;
    this.levelOfNode[node] = place === NOWHERE ? 0 : this.levelOfNode[place >> 3] + 1;
    this.areaOfNode[node] = 0;
    this.markStale(node);
    if (place !== NOWHERE) this.link(place, node, 0x101);
    return node;
  }

  private grow(): void {
    const { nodes, boxes } = this;
    this.nodes = new Nodes(2 * this.nodeCount, BODY_NODE_WORDS);
    this.nodes.words.set(nodes.words);
    this.boxes = new Float64Array(96 * this.nodeCount);
    this.boxes.set(boxes);
  }

  private putBody(place: number, index: number): void {
    this.link(place, index, 0x100);
    this.placeOfBody[index] = place;
    this.bodyCount++;
  }

  private link(place: number, target: number, slotBits: number): void {
    const at = (place >> 3) * BODY_NODE_WORDS;
    this.nodes.words[at + NODE_SLOTS] |= slotBits << (place & 7);
    this.nodes.words[at + NODE_LINKS + (place & 7)] = target;
    this.markStale(place >> 3);
  }

  private vacate(place: number): void {
    this.nodes.words[(place >> 3) * BODY_NODE_WORDS + NODE_SLOTS] &= ~(0x101 << (place & 7));
  }

  private markStale(node: number): void {
    this.staleByLevel[this.levelOfNode[node]].add(node);
  }

  private refit(): void {
    for (let level = MAX_DEPTH - 1; level >= 0; level--) {
      for (const node of this.staleByLevel[level].drain()) {
        const place = this.placeOfNode[node];
        const [out, into] = place === NOWHERE ? [this.box, 0] : [this.boxes, 6 * place];
        const isEmpty = this.nodes.filledSlots(node) === 0;
        this.nodes.fit(node, this.boxes, 48 * node, out, into);
        this.changedNodes.add(node);
        if (isEmpty) out.fill(0, into, into + 6);
        this.area += boxArea(out, into) - this.areaOfNode[node];
        this.areaOfNode[node] = boxArea(out, into);
        if (place === NOWHERE) continue;
        this.markStale(place >> 3);
        if (!isEmpty) continue;
        this.vacate(place);
        this.freeNodes.push(node);
      }
    }
  }
}

function sampledMedian(boxes: Float64Array, axis: number): number {
  const count = boxes.length / 6;
  return new Float64Array(SAMPLES).map((_, i) => boxes[6 * Math.floor((i * count) / SAMPLES) + axis]).sort()[
    SAMPLES >> 1
  ];
}

/** Only bodies with some area can be found. */
function solid(body: Body | undefined): Body | undefined {
  return body && body.mesh.solidCount > 0 ? body : undefined;
}
