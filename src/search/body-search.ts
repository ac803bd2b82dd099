import { copyDoubles } from '../base/arrays.js';
import { FLOAT64_SLACK } from '../geometry/rounding.js';
import { BodyWalk } from '../scene/body-walk.js';
import type { SceneView } from '../scene/scene.js';
import { GapProbe } from '../tree/gap-probe.js';
import { HALF, ORIGIN, SweepProbe } from '../tree/sweep-probe.js';
import { DESK } from './wasm/layout.js';
import { wasmFilter, type WasmFilter } from './wasm/wasm-filter.js';

/**
 * Goes through the bodies whose boxes a box may touch, or come near. It uses WebAssembly where it can, and JavaScript
 * elsewhere. Only one runs at a time, but a search of triangles may run inside it, and so may a nested one.
 */
export class BodySearch {
  /** The greatest fraction or distance that is still of interest. It may fall between calls of `next`. */
  limit = 0.5;
  private readonly sweep = new SweepProbe();
  /** The box in the world, laid out as a sweep probe's. */
  readonly shape = this.sweep.shape;
  private readonly gap = new GapProbe();
  private readonly sweepWalk = new BodyWalk(this.sweep);
  private readonly gapWalk = new BodyWalk(this.gap);
  /** Undefined while WebAssembly has the search. */
  private walk: BodyWalk | undefined;

  /** A nested search keeps to JavaScript. */
  constructor(private readonly options = { isNested: false }) {}

  /** `mask` has the layers to find. The limit is a fraction. */
  startMoving(scene: SceneView, mask: number): void {
    const wasm = this.layOut(scene);
    this.walk = wasm?.exports.startMovingBox(mask) === 1 ? undefined : this.sweepWalk;
    wasm?.hide();
    if (!this.walk) return;
    this.sweep.prepare(scene.tree.box);
    this.walk.start(mask);
  }

  /** It has no travel, and the limit is a distance. For a body that looks for pairs, `layers` are its own. */
  startResting(scene: SceneView, mask: number, layers = 0): void {
    const { shape, gap } = this;
    const { box } = scene.tree;
    let magnitude = 0;
    for (let i = 0; i < 3; i++)
      magnitude += 2 * (Math.abs(shape[ORIGIN + i]) + shape[HALF + i]) + Math.abs(box[i]) + Math.abs(box[3 + i]);
    for (let axis = 0; axis < 3; axis++) {
      const half = (shape[HALF + axis] += FLOAT64_SLACK * magnitude);
      gap.box[axis] = shape[ORIGIN + axis] - half;
      gap.box[3 + axis] = shape[ORIGIN + axis] + half;
    }
    const wasm = this.layOut(scene);
    this.walk = wasm?.exports.startRestingBox(mask, layers) === 1 ? undefined : this.gapWalk;
    wasm?.hide();
    this.walk?.start(mask, layers);
  }

  /** The next body's index, or DONE. */
  next(scene: SceneView): number {
    if (this.walk) {
      this.sweep.limit = this.gap.limit = this.limit;
      return this.walk.next(scene.tree);
    }
    const wasm = wasmFilter() as WasmFilter;
    wasm.heap.doubles[DESK.limit] = this.limit;
    wasm.show(scene);
    const index = wasm.exports.nextBody();
    wasm.hide();
    return index;
  }

  private layOut(scene: SceneView): WasmFilter | undefined {
    const wasm = this.options.isNested ? undefined : wasmFilter();
    if (!wasm) return undefined;
    copyDoubles(this.shape, ORIGIN, wasm.heap.doubles, DESK.origin, 9);
    wasm.show(scene);
    return wasm;
  }
}
