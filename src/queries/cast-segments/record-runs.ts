// A GPU finds a hit in less time than JavaScript takes to accept it. So where many casts come back with one sure
// record, WebAssembly accepts them a run at a time.

import { DeformedMesh } from '../../mesh/deform/deformed-mesh.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import type { SceneView } from '../../scene/scene.js';
import { NO_ROOM } from '../../search/wasm/heap.js';
import { MEMORY, NO_COPY, RUN, RUN_LENGTH } from '../../search/wasm/layout.js';
import { wasmFilter, type WasmFilter } from '../../search/wasm/wasm-filter.js';
import { withRoomForLinks } from '../items/linked-records.js';
import { reserveHits, settleItem } from '../items/settle.js';
import type { ItemSolver } from '../items/solver.js';
import { INDEX_BITS, KIND_SHIFT, RECORD, SURE } from '../kernel-layout.js';
import type { Recorded } from '../query.js';
import { CASTS, takeHits } from './cast-runs.js';
import type { CastBatch } from './read.js';

/** The module copies each small mesh that is hit, which a few hits would never pay for. */
const HITS_PER_MESH = 128;
/** One record in so many is looked at beforehand. */
const SAMPLED = 64;
/** A sure hit on a mesh that the module lacks goes the long way, and takes several times what lone-hits.ts would. */
const MOST_LACKING = 1 / 8;
/** The module's memory can't shrink, and would be replaced if this left it mostly empty. */
const MOST_BYTES = 2 ** 22;

/** Returns how many casts it rechecked, or undefined if it leaves them all. */
export function settleRuns(
  solver: ItemSolver,
  batch: CastBatch,
  scene: SceneView,
  found: Recorded,
): number | undefined {
  const slices = slicesOf(found);
  const bytes = Math.max(
    ...slices.map(({ from, to, records }) => records.byteLength + 4 * (to - from + countOf(records))),
  );
  const wasm = bytes <= MOST_BYTES ? moduleFor(batch, scene, found.records) : undefined;
  const address = wasm?.heap.take(bytes) ?? NO_ROOM;
  if (!wasm || address === NO_ROOM) return undefined;

  const settleSlice = ({ from, to, records }: Recorded): number => {
    const { heap, exports } = wasm;
    const latest = address + records.byteLength;
    const earlier = latest + 4 * (to - from);
    heap.write(records, address);
    heap.words.fill(0, latest / 4, earlier / 4);
    exports.linkRecords(address, countOf(records), latest - 4 * (from - found.from), earlier);
    // The solver gets a copy, since its searches may grow the memory.
    const linked = withRoomForLinks(from, to, records);
    linked.latest.set(heap.words.subarray(latest / 4, earlier / 4));
    linked.earlier.set(heap.words.subarray(earlier / 4, earlier / 4 + linked.count));
    let rechecked = 0;
    for (let first = from; first < to; first += RUN_LENGTH) {
      const casts = Math.min(RUN_LENGTH, to - first);
      const outcomes = exports.listRecords(address, latest + 4 * (first - from), earlier, casts);
      if (batch.exact && outcomes > 0) findFractions(wasm, batch, scene, first, casts, outcomes);
      for (let i = 0; (i = takeHits(heap, i, outcomes, first, solver.hits)) < outcomes; i++) {
        if (settleItem(solver, batch.mode, linked, first + heap.words[CASTS + i])) rechecked++;
      }
    }
    return rechecked;
  };
  try {
    reserveHits(solver, batch.mode, { ...found, count: countOf(found.records) });
    return slices.reduce((rechecked, slice) => rechecked + settleSlice(slice), 0);
  } finally {
    wasm.heap.give(address, bytes);
  }
}

function countOf(records: Uint32Array): number {
  return records.length / RECORD.size;
}

/** Their records still count items from the start of the whole. */
function slicesOf({ from, to, records, slice = Infinity }: Recorded): Recorded[] {
  const slices: Recorded[] = [];
  for (let first = from, start = 0; first < to; first += slice) {
    let end = start;
    for (let beyond = countOf(records); end < beyond;) {
      const middle = (end + beyond) >> 1;
      if (from + (records[middle * RECORD.size + RECORD.tagged] & INDEX_BITS) < first + slice) end = middle + 1;
      else beyond = middle;
    }
    const own = records.subarray(start * RECORD.size, end * RECORD.size);
    slices.push({ from: first, to: Math.min(to, first + slice), records: own });
    start = end;
  }
  return slices;
}

function findFractions(
  wasm: WasmFilter,
  { start, end }: CastBatch,
  scene: SceneView,
  from: number,
  casts: number,
  outcomes: number,
): void {
  // Float32 goes in as it is, and only the hits' ends are widened.
  const isFloat32 = start instanceof Float32Array;
  const [numbers, perDouble] = isFloat32 ? [wasm.heap.floats, 2] : [wasm.heap.doubles, 1];
  numbers.set(start.subarray(3 * from, 3 * (from + casts)), perDouble * (MEMORY.run + RUN.starts));
  numbers.set(end.subarray(3 * from, 3 * (from + casts)), perDouble * (MEMORY.run + RUN.ends));
  wasm.show(scene);
  wasm.exports.findFractions(outcomes, isFloat32);
  wasm.hide();
}

/** If it is likely to gain. Asking it for a large mesh's copy also counts toward making that. */
function moduleFor({ exact }: CastBatch, { bodies }: SceneView, records: Uint32Array): WasmFilter | undefined {
  const hit: MeshData[] = [];
  for (let at = 0; at < records.length; at += SAMPLED * RECORD.size) {
    if (records[at + RECORD.tagged] >>> KIND_SHIFT === SURE) hit.push(bodies.meshOf(records[at + RECORD.body]));
  }
  const isWorthIt = SAMPLED * hit.length >= Math.max(RUN_LENGTH, exact ? HITS_PER_MESH * bodies.meshes.length : 0);
  const wasm = isWorthIt ? wasmFilter() : undefined;
  if (!wasm || !exact) return wasm;
  const isLacking = (mesh: MeshData): boolean =>
    mesh instanceof DeformedMesh || wasm.copies.addressForOne(mesh, SAMPLED) === NO_COPY;
  return hit.filter(isLacking).length <= MOST_LACKING * hit.length ? wasm : undefined;
}
