import { copyDoubles } from '../base/arrays.js';
import { GAP_WEIGHT, LINEAR, TRANSLATION } from '../geometry/pose.js';
import type { Body } from '../scene/body.js';
import { PairWalk } from './js/pair-walk.js';
import type { MovingLens, RestingLens } from './js/lenses.js';
import { detailOf } from './wasm/detail.js';
import { DESK, LENS, NO_COPY } from './wasm/layout.js';
import { wasmFilter, type WasmFilter } from './wasm/wasm-filter.js';

/** Float32 tells too few triangles apart where a pair spans this many times its smaller body, or the detail of both. */
const VAST = 2 ** 14;
const FINE = 2 ** 17;

/** Pairs rank by distance, then by A's triangle's number, then by B's. */
export interface NearestPair {
  readonly distance: number;
  readonly triangleA: number;
  readonly triangleB: number;
}

/**
 * Goes through the pairs of triangles of two bodies that may meet, or come near. It uses WebAssembly where it can, and
 * JavaScript elsewhere. Only one runs at a time.
 */
export class PairSearch<Lens extends RestingLens | MovingLens> {
  /** The greatest distance, or fraction of a moving lens's time, that is still of interest. It may fall between calls of `next`. */
  limit = 0.5;
  /** The pair that `next` found. */
  triangleA = 0;
  triangleB = 0;
  private readonly walk: PairWalk;
  private isInWasm = false;
  /** Of the two leaves at hand, how many pairs of triangles are left. */
  private pairsLeft = 0;

  constructor(
    readonly ontoA: Lens,
    readonly ontoB: Lens,
  ) {
    this.walk = new PairWalk(ontoA, ontoB);
  }

  /** Focus the lenses first. */
  start(a: Body, b: Body): void {
    this.isInWasm = this.startInWasm(a, b);
    this.pairsLeft = 0;
    if (!this.isInWasm) this.walk.start();
  }

  next(a: Body, b: Body): boolean {
    if (!this.isInWasm) return this.nextInJs(a, b);
    const { heap, exports } = wasmFilter() as WasmFilter;
    heap.doubles[DESK.limit] = this.limit;
    return this.take(this.ontoA.moves ? exports.nextMovingPair() : exports.nextRestingPair(), heap.doubles);
  }

  /** For bodies at rest that don't meet. It may also pass over pairs that rank after `best`. */
  nextNearer(a: Body, b: Body, best: NearestPair): boolean {
    if (!this.isInWasm) return this.nextInJs(a, b);
    const { heap, exports } = wasmFilter() as WasmFilter;
    const { doubles } = heap;
    doubles[DESK.limit] = this.limit;
    doubles[DESK.bestDistance] = best.distance;
    doubles[DESK.bestNumberA] = a.mesh.numbers[best.triangleA] | 0;
    doubles[DESK.bestNumberB] = b.mesh.numbers[best.triangleB] | 0;
    copyDoubles(a.pose, LINEAR, doubles, DESK.linearA, 9);
    copyDoubles(b.pose, LINEAR, doubles, DESK.linearB, 9);
    for (let axis = 0; axis < 3; axis++)
      doubles[DESK.shift + axis] = b.pose[TRANSLATION + axis] - a.pose[TRANSLATION + axis];
    return this.take(exports.nextNearerPair(), doubles);
  }

  private take(isFound: number, desk: Float64Array): boolean {
    this.triangleA = desk[DESK.triangleA] | 0;
    this.triangleB = desk[DESK.triangleB] | 0;
    return isFound === 1;
  }

  private startInWasm(a: Body, b: Body): boolean {
    const { moves } = this.ontoA;
    let span = a.stretch * a.mesh.reach + b.stretch * b.mesh.reach;
    if (!moves) for (let axis = 0; axis < 3; axis++) span += Math.abs(a.sphere[axis] - b.sphere[axis]);
    const detail = Math.max(a.stretch * detailOf(a.mesh), b.stretch * detailOf(b.mesh));
    const wasm = span < Math.min(VAST * Math.min(a.sphere[3], b.sphere[3]), FINE * detail) ? wasmFilter() : undefined;
    if (!wasm) return false;
    const copyA = wasm.copies.addressOf(a.mesh);
    const copyB = wasm.copies.addressOf(b.mesh);
    if (copyA === NO_COPY || copyB === NO_COPY) return false;
    const { doubles } = wasm.heap;
    doubles[DESK.reach] = span;
    layOut(this.ontoA, a, doubles, DESK.ontoA);
    layOut(this.ontoB, b, doubles, DESK.ontoB);
    return (moves ? wasm.exports.startMovingPair(copyA, copyB) : wasm.exports.startRestingPair(copyA, copyB)) === 1;
  }

  private nextInJs(a: Body, b: Body): boolean {
    const { walk } = this;
    if (this.pairsLeft === 0) {
      walk.limit = this.limit;
      if (!walk.next(a, b)) return false;
      this.pairsLeft = (walk.leafA & 3) * (walk.leafB & 3);
    }
    const countA = walk.leafA & 3;
    const pair = countA * (walk.leafB & 3) - this.pairsLeft--;
    this.triangleA = (walk.leafA >> 2) + (pair % countA);
    this.triangleB = (walk.leafB >> 2) + ((pair / countA) | 0);
    return true;
  }
}

export function startAtRest(pairs: PairSearch<RestingLens>, a: Body, b: Body, limit: number): void {
  pairs.ontoA.focus(b, a);
  pairs.ontoB.focus(a, b);
  pairs.limit = limit;
  pairs.start(a, b);
}

/** The weights measure in spans of the pair, which the desk already has. */
function layOut({ maps, pad, moves }: RestingLens | MovingLens, onto: Body, desk: Float64Array, at: number): void {
  copyDoubles(maps[0], 0, desk, at + LENS.before, 12);
  copyDoubles(maps[maps.length - 1], 0, desk, at + LENS.after, 12);
  copyDoubles(pad, 0, desk, at + LENS.pad, 3);
  for (let axis = 0; axis < 3; axis++)
    desk[at + LENS.weight + axis] = (moves ? onto.stretch : onto.pose[GAP_WEIGHT + axis]) / desk[DESK.reach];
}
