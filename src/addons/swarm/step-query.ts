// One step of a swarm, as a query that any backend runs.

import code from '../../../shaders/queries/swarm.wesl?linked';
import { FRACTION_ERROR } from '../../geometry/segment-triangle.js';
import { solveCasts } from '../../queries/cast-segments/query.js';
import { PLAIN, type CastBatch } from '../../queries/cast-segments/read.js';
import { defineKernel } from '../../queries/filters.js';
import { HitList } from '../../queries/items/hit-list.js';
import { INDEX_BITS, RECORD } from '../../queries/kernel-layout.js';
import type { Findings, Query } from '../../queries/query.js';
import type { SceneView } from '../../scene/scene.js';
import type { Flights, Step } from './flights.js';
import { FLIGHT, rowOf } from './slots.js';

export interface StepBatch {
  readonly flights: Flights;
  readonly step: Step;
}

/** The first touch of each projectile within its life. A hit's `query` is its slot. */
export interface Touches {
  readonly hits: HitList;
  rechecked: number;
}

const [SPHERES, MOVING] = [1, 2];
/** Without a filter, so many slots are cast at a time. */
const SEARCHED = 4096;

const queue = defineKernel('swarm', code, 'queueProjectiles');
const searches = /* @__PURE__ */ Array.from({ length: 4 }, (_, needs) =>
  defineKernel('swarm', code, 'searchProjectiles', { SPHERES: needs & SPHERES, MOVING: Math.sign(needs & MOVING) }),
);

export const swarmStep: Query<StepBatch, StepBatch, Touches> = {
  read: (batch) => batch,
  kernels: [queue, ...searches],
  filter({ flights, step }, { marginCount, movingCount }, filters) {
    const [accelerationX, accelerationY, accelerationZ] = flights.acceleration;
    const clock = { timeHigh: step.from, timeLow: step.from - Math.fround(step.from), duration: step.to - step.from };
    return filters.eachItem({
      name: 'swarm',
      count: step.slotCount,
      firstGuess: 1 / 64,
      queue,
      search:
        searches[
          (flights.spheres + marginCount > 0 || filters.hasPrisms ? SPHERES : 0) + (movingCount > 0 ? MOVING : 0)
        ],
      resident: flights,
      inputOf: () => ({ columns: [], params: { ...clock, accelerationX, accelerationY, accelerationZ } }),
    });
  },
  solve(batch, scene, findings) {
    const touches = { hits: new HitList(), rechecked: 0 };
    for (const { from, to, records } of findings ?? [{ from: 0, to: batch.step.slotCount }]) {
      if (records) settleRecords(batch, scene, from, records, touches);
      else {
        const searched = searchSlots(batch, scene, from, to, touches);
        if (findings) touches.rechecked += searched;
      }
    }
    return { result: touches, rechecked: touches.rechecked };
  },
};

/** The step's casts for these slots. */
export function castsOf({ flights, step }: StepBatch, slots: Uint32Array): CastBatch {
  const count = slots.length;
  const [start, end, radius] = [3, 3, 1].map((size) => new Float64Array(size * count));
  const [mask, ignore, marginMask] = [0, 0, 0].map(() => new Uint32Array(count));
  for (let i = 0; i < count; i++) {
    const rows = flights.slots.pageOf(slots[i]);
    const row = rowOf(slots[i]);
    flights.writePosition(slots[i], step.from, start, 3 * i);
    flights.writePosition(slots[i], step.to, end, 3 * i);
    radius[i] = rows[row + FLIGHT.radius];
    mask[i] = rows[row + FLIGHT.mask];
    ignore[i] = rows[row + FLIGHT.ignore];
    marginMask[i] = rows[row + FLIGHT.marginMask];
  }
  return {
    count,
    start,
    end,
    radius: { values: radius, step: 1 },
    mask: { values: mask, step: 1 },
    ignore: { values: ignore, step: 1 },
    marginMask: { values: marginMask, step: 1 },
    hasRadius: flights.spheres > 0,
    moving: true,
    mode: 'closest',
    exact: true,
    ...PLAIN,
  };
}

/** Returns how many projectiles it cast. */
function searchSlots(batch: StepBatch, scene: SceneView, from: number, to: number, touches: Touches): number {
  const slots = new Uint32Array(Math.min(SEARCHED, to - from));
  let searched = 0;
  for (let slot = from; slot < to;) {
    let count = 0;
    for (; slot < to && count < SEARCHED; slot++) if (batch.flights.isCastBy(slot, batch.step)) slots[count++] = slot;
    solveSlots(batch, scene, slots.subarray(0, count), undefined, touches);
    searched += count;
  }
  return searched;
}

/** Numbers the projectiles that have records, so that the rest cost nothing. */
function settleRecords(batch: StepBatch, scene: SceneView, from: number, all: Uint32Array, touches: Touches): void {
  const slots = new Uint32Array(all.length / RECORD.size);
  const records = new Uint32Array(all.length);
  const numbers = new Map<number, number>();
  let end = 0;
  for (let at = 0; at < all.length; at += RECORD.size) {
    const tagged = all[at + RECORD.tagged];
    const slot = from + (tagged & INDEX_BITS);
    if (!batch.flights.isCastBy(slot, batch.step)) continue;
    let number = numbers.get(slot);
    if (number === undefined) numbers.set(slot, (number = numbers.size));
    slots[number] = slot;
    for (let word = 0; word < RECORD.size; word++) records[end + word] = all[at + word];
    records[end + RECORD.tagged] = (tagged & ~INDEX_BITS) | number;
    end += RECORD.size;
  }
  const findings = [{ from: 0, to: numbers.size, records: records.subarray(0, end) }];
  solveSlots(batch, scene, slots.subarray(0, numbers.size), findings, touches);
}

function solveSlots(
  batch: StepBatch,
  scene: SceneView,
  slots: Uint32Array,
  findings: Findings[] | undefined,
  touches: Touches,
): void {
  const { flights, step } = batch;
  const found = new HitList(0);
  touches.rechecked += solveCasts(found, castsOf(batch, slots), scene, findings);
  for (let i = 0; i < found.count; i++) {
    const slot = slots[found.query[i]];
    const end = flights.slots.read(slot, FLIGHT.end);
    const lifeShare = end >= step.to ? 1 : (end - step.from) / (step.to - step.from);
    if (found.value[i] > lifeShare + FRACTION_ERROR) continue;
    const at = touches.hits.add(slot, found.body[i], found.triangle[i]);
    touches.hits.value[at] = Math.min(found.value[i], lifeShare);
  }
}
