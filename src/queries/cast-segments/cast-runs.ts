// Nearly every cast is a clear miss or a sure crossing. WebAssembly answers those a run at a time, with no call for each.

import type { SceneView } from '../../scene/scene.js';
import { CAST, MEMORY, OUTCOME, RUN_LENGTH, UNDECIDED } from '../../search/wasm/layout.js';
import type { WasmFilter } from '../../search/wasm/wasm-filter.js';
import { searchItem } from '../items/settle.js';
import type { ItemSolver } from '../items/solver.js';
import { MODES } from '../kernel-layout.js';
import type { CastBatch } from './read.js';

/** Answers up to a run of casts from `from`, and returns the first that is left. `solver` gets those that need it. */
export function searchRun(
  wasm: WasmFilter,
  solver: ItemSolver,
  batch: CastBatch,
  scene: SceneView,
  from: number,
  to: number,
): number {
  const { hits } = solver;
  const count = Math.min(RUN_LENGTH, to - from);
  writeCasts(batch, from, count, wasm.heap.doubles);
  wasm.show(scene);
  const outcomes = wasm.exports.runCasts(count, MODES[batch.mode], batch.moving, isOneBody(scene));
  wasm.hide();
  for (let i = 0, at = MEMORY.outcomes; i < outcomes; i++, at += OUTCOME.size) {
    const { doubles } = wasm.heap;
    const cast = from + (doubles[at + OUTCOME.cast] | 0);
    const body = doubles[at + OUTCOME.body] | 0;
    if (body === UNDECIDED) searchItem(solver, cast);
    else {
      const hit = hits.add(cast, body, doubles[at + OUTCOME.triangle] | 0);
      hits.value[hit] = doubles[at + OUTCOME.fraction];
    }
  }
  return from + count;
}

/** A world that is one level has no use for a broad phase. */
export function isOneBody({ bodies, tree }: SceneView): boolean {
  return bodies.count === 1 && tree.bodyCount === 1;
}

function writeCasts(batch: CastBatch, from: number, count: number, doubles: Float64Array): void {
  const { start, end, radius, mask, ignore, marginMask } = batch;
  for (let cast = from, at = MEMORY.casts; cast < from + count; cast++, at += CAST.size) {
    doubles[at + CAST.start] = start[3 * cast];
    doubles[at + CAST.start + 1] = start[3 * cast + 1];
    doubles[at + CAST.start + 2] = start[3 * cast + 2];
    doubles[at + CAST.end] = end[3 * cast];
    doubles[at + CAST.end + 1] = end[3 * cast + 1];
    doubles[at + CAST.end + 2] = end[3 * cast + 2];
    doubles[at + CAST.radius] = radius.values[cast * radius.step];
    doubles[at + CAST.mask] = mask.values[cast * mask.step];
    doubles[at + CAST.ignore] = ignore.values[cast * ignore.step];
    doubles[at + CAST.marginMask] = marginMask.values[cast * marginMask.step];
  }
}
