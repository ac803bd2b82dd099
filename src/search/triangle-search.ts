import { copyDoubles } from '../base/arrays.js';
import type { Core } from '../geometry/convex/core.js';
import { GAP_WEIGHT, INVERSE, SPAN, toOwn, type Pose } from '../geometry/pose.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { GapProbe } from '../tree/gap-probe.js';
import { HALF, ORIGIN, SweepProbe, TRAVEL } from '../tree/sweep-probe.js';
import { DONE, Walk } from '../tree/walk.js';
import { LineFilter } from './js/line-filter.js';
import { DESK, NO_COPY } from './wasm/layout.js';
import { wasmFilter, type WasmFilter } from './wasm/wasm-filter.js';

/** From this many times a mesh's size away, float32 tells too few of its triangles apart by their distance. */
const FAR = 2 ** 12;
/** Without WebAssembly nothing resets the count, which must stay a small integer. */
const MOST_LEAVES = 2 ** 28 - 1;

/**
 * Goes through the triangles of a mesh that a shape may touch, or come near. It uses WebAssembly where it can, and
 * JavaScript elsewhere. Only one runs at a time, besides a nested one.
 */
export class TriangleSearch {
  /** The greatest fraction or distance that is still of interest. It may fall between calls of `next`. */
  limit = 0.5;
  /** A shape's radius, in the world. */
  reach = 0.5;
  private readonly sweep = new SweepProbe();
  /** The shape in the mesh's stored space, laid out as a sweep probe's. Each start says which parts it reads. */
  readonly shape = this.sweep.shape;
  private readonly gap = new GapProbe();
  private readonly sweepWalk = new Walk(this.sweep);
  private readonly gapWalk = new Walk(this.gap);
  private readonly line = new LineFilter();
  /** Half of a core's box. For a capsule it has signs, and leads from the middle to the second point. */
  private readonly spine = new Float64Array(3);
  private isInWasm = false;
  private isLine = false;
  private isPoint = false;
  /** What is left of the leaf at hand: its next triangle times four, plus a count. */
  private leaf = 0;
  private leavesInJs = 0;

  /** A nested search keeps to JavaScript. */
  constructor(private readonly options = { isNested: false }) {}

  /** Reads the origin and the travel. */
  startLine(mesh: MeshData): void {
    const wasm = this.filter();
    const copy = this.layOut(wasm, mesh);
    this.isInWasm = copy !== NO_COPY && wasm?.exports.startLine(copy) === 1;
    if (this.isInWasm) return;
    this.shape.fill(0, HALF, HALF + 3);
    this.startSweep(mesh);
    this.line.aim(this.shape, mesh);
    this.isLine = true;
  }

  /** Reads the origin, the travel and the half sizes. */
  startBox(mesh: MeshData): void {
    const wasm = this.filter();
    const copy = this.layOut(wasm, mesh);
    this.isInWasm = copy !== NO_COPY && wasm?.exports.startBox(copy) === 1;
    if (!this.isInWasm) this.startSweep(mesh);
  }

  /** Reads the origin, which it moves, the travel and `reach`, by which the core is grown. */
  startCore(mesh: MeshData, pose: Pose, core: Core): void {
    const { shape, spine } = this;
    const isRound = core.count <= 2;
    for (let axis = 0; axis < 3; axis++) {
      core.project(pose, INVERSE + 3 * axis);
      shape[ORIGIN + axis] += (core.low + core.high) / 2;
      shape[HALF + axis] = this.reach * pose[SPAN + axis];
      spine[axis] = ((core.isFirstLowest ? 1 : -1) * (core.high - core.low)) / 2;
    }
    const wasm = isRound ? this.filter() : undefined;
    const copy = this.layOut(wasm, mesh, pose);
    if (wasm) copyDoubles(spine, 0, wasm.heap.doubles, DESK.spine, 3);
    this.isInWasm = copy !== NO_COPY && wasm?.exports.startCapsule(copy) === 1;
    if (this.isInWasm) return;
    for (let axis = 0; axis < 3; axis++) shape[HALF + axis] += Math.abs(spine[axis]);
    if (isRound) this.startSweep(mesh);
    else this.startBox(mesh);
  }

  /** The same for a core that rests with its origin at a world point. */
  startAround(mesh: MeshData, pose: Pose, core: Core, point: Float64Array): void {
    this.moveTo(mesh, pose, point);
    this.limit = 1;
    this.startCore(mesh, pose, core);
  }

  /** For a world point that may be off by `slack`. The limit is a distance in the world. */
  startNear(mesh: MeshData, pose: Pose, point: Float64Array, slack: number): void {
    this.moveTo(mesh, pose, point);
    const half = slack * Math.max(pose[SPAN], pose[SPAN + 1], pose[SPAN + 2]);
    for (let axis = 0; axis < 3; axis++) this.shape[HALF + axis] = half;
    this.startPoint(mesh, pose);
  }

  /** Sets the origin to a world point, and the travel to none. */
  private moveTo({ offset }: MeshData, pose: Pose, point: Float64Array): void {
    const { shape } = this;
    copyDoubles(point, 0, shape, ORIGIN, 3);
    toOwn(pose, shape, ORIGIN, ORIGIN);
    for (let axis = 0; axis < 3; axis++) {
      shape[ORIGIN + axis] -= offset[axis];
      shape[TRAVEL + axis] = 0;
    }
  }

  /** Reads the origin, and the half sizes as how far off that may be. The limit is a distance in the world. */
  startPoint(mesh: MeshData, pose: Pose): void {
    const { shape, gap } = this;
    const distance = Math.abs(shape[ORIGIN]) + Math.abs(shape[ORIGIN + 1]) + Math.abs(shape[ORIGIN + 2]);
    const wasm = distance < FAR * mesh.reach ? this.filter() : undefined;
    const copy = this.layOut(wasm, mesh, pose);
    this.isInWasm = copy !== NO_COPY && wasm?.exports.startPoint(copy) === 1;
    if (this.isInWasm) return;
    for (let axis = 0; axis < 3; axis++) {
      gap.box[axis] = shape[ORIGIN + axis] - shape[HALF + axis];
      gap.box[3 + axis] = shape[ORIGIN + axis] + shape[HALF + axis];
    }
    gap.widen(0, mesh.box);
    gap.measureIn(pose);
    this.gapWalk.start();
    this.isPoint = true;
    this.isLine = false;
    this.leaf = 0;
  }

  /** The next triangle, or DONE. */
  next(mesh: MeshData): number {
    if (!this.isInWasm) return this.nextInJs(mesh);
    const wasm = wasmFilter() as WasmFilter;
    wasm.heap.doubles[DESK.limit] = this.limit;
    return wasm.exports.nextTriangle();
  }

  private filter(): WasmFilter | undefined {
    return this.options.isNested ? undefined : wasmFilter();
  }

  /** Returns the mesh's copy, if the module is there and has room for one. */
  private layOut(wasm: WasmFilter | undefined, mesh: MeshData, pose?: Pose): number {
    if (!wasm) return NO_COPY;
    const copy = wasm.copies.addressForOne(mesh, this.leavesInJs);
    this.leavesInJs = 0;
    const { doubles } = wasm.heap;
    copyDoubles(this.shape, ORIGIN, doubles, DESK.origin, 9);
    doubles[DESK.reach] = this.reach;
    if (pose) copyDoubles(pose, GAP_WEIGHT, doubles, DESK.weight, 3);
    return copy;
  }

  private startSweep(mesh: MeshData): void {
    this.sweep.prepare(mesh.box);
    this.sweepWalk.start();
    this.isPoint = this.isLine = false;
    this.leaf = 0;
  }

  private nextInJs({ nodes, triangles }: MeshData): number {
    this.sweep.limit = this.gap.limit = this.limit;
    const walk = this.isPoint ? this.gapWalk : this.sweepWalk;
    for (let { leaf } = this; ;) {
      if ((leaf & 3) === 0) {
        leaf = walk.next(nodes);
        if (leaf === DONE) return DONE;
        this.leavesInJs = (this.leavesInJs + 1) & MOST_LEAVES;
      }
      const triangle = leaf >> 2;
      leaf += 4 - 1;
      if (this.isLine && this.line.passesBy(triangles, triangle)) continue;
      this.leaf = leaf;
      return triangle;
    }
  }
}
