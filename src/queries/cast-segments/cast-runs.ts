// Nearly every cast is a clear miss or a sure crossing. WebAssembly answers those a run at a time, with no call for each,
// and lists the few triangles that a sphere or a capsule may touch first.

import { MAX_RESULTS } from '../../base/limits.js';
import { RESTING_TOUCH } from '../../geometry/advance.js';
import { Core, POINT } from '../../geometry/convex/core.js';
import type { SceneView } from '../../scene/scene.js';
import { CANDIDATE, MEMORY, MOST_CANDIDATES, OUTCOMES, RUN, RUN_LENGTH, UNDECIDED } from '../../search/wasm/layout.js';
import type { WasmFilter } from '../../search/wasm/wasm-filter.js';
import type { Heap } from '../../search/wasm/heap.js';
import type { HitList } from '../items/hit-list.js';
import type { PerQuery } from '../items/read.js';
import type { ItemSolver } from '../items/solver.js';
import { MODES, SIDES } from '../kernel-layout.js';
import { recordsSuffice } from '../settling.js';
import { isPicky, type CastBatch } from './read.js';

type Column = Float32Array | Float64Array | Uint32Array;

// Where the outcomes' columns of words start.
export const CASTS = 2 * (MEMORY.outcomes + OUTCOMES.casts);
const BODIES = 2 * (MEMORY.outcomes + OUTCOMES.bodies);
const TRIANGLES = 2 * (MEMORY.outcomes + OUTCOMES.triangles);
const FRACTIONS = MEMORY.outcomes + OUTCOMES.fractions;
/** Up to this many numbers are copied faster by a loop than by a call. */
const FEW = 48;

const core = /* @__PURE__ */ new Core();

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
  let outcomes;
  do outcomes = runCasts(wasm, batch, scene, to - from);
  while (!wasm.sketches.finishRun());
  // The rest of the batch will likely hit about as often.
  if (from === 0 && count < to) hits.reserve(Math.min(to, Math.ceil((1.1 * outcomes * to) / count)));
  else if (hits.count < MAX_RESULTS) hits.reserve(outcomes);
  for (let i = 0; i < outcomes; i++) {
    if (!batch.blocking) i = takeHits(wasm.heap, i, outcomes, from, hits);
    if (i < outcomes) solveOutcome(wasm.heap, i, from, solver);
  }
  return from + count;
}

function runCasts(wasm: WasmFilter, batch: CastBatch, scene: SceneView, castsLeft: number): number {
  wasm.show(scene);
  const outcomes = wasm.exports.runCasts(
    castsLeft,
    MODES[batch.mode],
    SIDES[batch.side],
    batch.moving,
    listsCandidates(batch),
    isOneBody(scene),
    scene.tree.bodyCount,
  );
  wasm.hide();
  return outcomes;
}

/** For the first touch of a shape that the module sweeps as it is. Its guesses know nothing of `side` and `blocking`. */
function listsCandidates(batch: CastBatch): boolean {
  return batch.mode === 'closest' && (batch.hull === POINT || batch.hull.isSegment) && !isPicky(batch);
}

function solveOutcome(heap: Heap, outcome: number, from: number, solver: ItemSolver): void {
  // Only a search can grow the memory: a candidate's mesh has been skinned for its copy.
  const { words, doubles } = heap;
  const cast = words[CASTS + outcome];
  const isListed = words[BODIES + outcome] === UNDECIDED;
  const covered = isListed ? doubles[MEMORY.outcomes + OUTCOMES.fractions + outcome] : -Infinity;
  const first = 2 * MEMORY.candidates + CANDIDATE.size * MOST_CANDIDATES * cast;
  solver.begin(from + cast);
  // The last is the likeliest, and its touch cuts the other tests short.
  for (let i = isListed ? words[TRIANGLES + outcome] - 1 : -1; i >= 0; i--) {
    const at = first + CANDIDATE.size * i;
    solver.consider(words[at + CANDIDATE.body], words[at + CANDIDATE.triangle]);
  }
  if (!recordsSuffice('closest', solver.key, covered)) solver.search();
  solver.finish();
}

/** A world that is one level has no use for a broad phase. */
export function isOneBody({ bodies, tree }: SceneView): boolean {
  return bodies.count === 1 && tree.bodyCount === 1;
}

/** Returns the first outcome from `i` on that is undecided, or that `hits` has no room for. */
export function takeHits({ words, doubles }: Heap, i: number, outcomes: number, from: number, hits: HitList): number {
  const { count } = hits;
  const most = Math.min(outcomes, i + hits.query.length - count);
  const end = indexAmong(words, UNDECIDED, BODIES + i, BODIES + most) - BODIES;
  copyColumn(words, CASTS + i, end - i, hits.query, count);
  copyColumn(words, BODIES + i, end - i, hits.body, count);
  copyColumn(words, TRIANGLES + i, end - i, hits.triangle, count);
  copyColumn(doubles, FRACTIONS + i, end - i, hits.value, count);
  addTo(hits.query, count, count + end - i, from);
  hits.count += end - i;
  return end;
}

function indexAmong(words: Int32Array, value: number, from: number, to: number): number {
  while (from < to && words[from] !== value) from++;
  return from;
}

function addTo(words: Uint32Array, from: number, to: number, value: number): void {
  for (; from < to; from++) words[from] += value;
}

function writeCasts(batch: CastBatch, from: number, count: number, doubles: Float64Array): void {
  copyColumn(batch.start, 3 * from, 3 * count, doubles, MEMORY.run + RUN.starts);
  copyColumn(batch.end, 3 * from, 3 * count, doubles, MEMORY.run + RUN.ends);
  writeOption(batch.radius, 0, from, count, doubles);
  doubles[MEMORY.run + RUN.spineReach] = 0;
  if (batch.hull !== POINT) writeHulls(batch, from, count, doubles);
  writeOption(batch.mask, 1, from, count, doubles);
  writeOption(batch.ignore, 2, from, count, doubles);
  writeOption(batch.marginMask, 3, from, count, doubles);
}

/** The module sweeps a capsule as it is, and the sphere round any other hull. */
function writeHulls({ hull, rotation, radius }: CastBatch, from: number, count: number, doubles: Float64Array): void {
  // A radius of 0 would make it a plain segment.
  const girth = hull.isSegment ? RESTING_TOUCH * hull.reach : hull.reach;
  for (let i = 0; i < Math.max(1, count * radius.step); i++) doubles[MEMORY.run + RUN.radii + i] += girth;
  if (!hull.isSegment) return;
  const { points } = core;
  doubles[MEMORY.run + RUN.spineStep] = rotation.step;
  doubles[MEMORY.run + RUN.spineReach] = hull.reach;
  for (let i = 0; i < count; i++) {
    if (i === 0 || rotation.step > 0) core.load(hull, rotation.values, 4 * (from + i) * rotation.step);
    for (let axis = 0, at = MEMORY.run + 3 * i; axis < 3; axis++, at++) {
      const middle = (points[axis] + points[3 + axis]) / 2;
      doubles[at + RUN.starts] += middle;
      doubles[at + RUN.ends] += middle;
      doubles[at + RUN.spines] = points[axis] - middle;
    }
    if (rotation.step === 0 && isCentred(points)) return;
  }
}

function isCentred(ends: Float64Array): boolean {
  return ends[0] === -ends[3] && ends[1] === -ends[4] && ends[2] === -ends[5];
}

function writeOption(
  { values, step }: PerQuery<Column>,
  option: number,
  from: number,
  count: number,
  doubles: Float64Array,
): void {
  doubles[MEMORY.run + RUN.steps + option] = step;
  const at = MEMORY.run + RUN.radii + option * RUN_LENGTH;
  if (step === 0) doubles[at] = values[0];
  else copyColumn(values, from, count, doubles, at);
}

function copyColumn(values: Column | Int32Array, from: number, length: number, out: Column, at: number): void {
  if (length > FEW) out.set(values.subarray(from, from + length), at);
  else for (let i = 0; i < length; i++) out[at + i] = values[from + i];
}
