import type { Backend } from '../../backends/backend.js';
import { ShaderRefused } from '../../backends/gpu/faults.js';
import { APPLY_PATCH_TO_ONE } from '../../backends/gpu/pipelines.js';
import type { CastHits, World } from '../../index.js';
import { publishCastHits } from '../../queries/cast-segments/cast-hits.js';
import { HitList } from '../../queries/items/hit-list.js';
import type { SceneView } from '../../scene/scene.js';
import type { Engine } from '../../world/engine.js';
import { engineOf } from '../../world/world.js';
import type { Flights, Step } from './flights.js';
import { FLIGHT } from './slots.js';
import { castsOf, swarmStep, type StepBatch, type Touches } from './step-query.js';

/** A step's hits, ordered by id. Hit `i` has the query `i`, and is that of the projectile in `slots[i]`. */
export interface StepHits {
  readonly hits: CastHits;
  readonly slots: Uint32Array;
}

/** Runs a swarm's steps on its world's backend. */
export class Stepper {
  /** The one on which it may have a copy. */
  private readonly backend: WeakRef<Backend>;
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly world: World,
    private readonly flights: Flights,
  ) {
    this.backend = new WeakRef(this.engine.backend);
  }

  /** Throws once the world is destroyed. */
  get engine(): Engine {
    return engineOf(this.world);
  }

  async prepare(): Promise<void> {
    await this.engine.backend.prepare([...swarmStep.kernels, APPLY_PATCH_TO_ONE]);
  }

  /** Throws what `run` would, whatever is in flight. */
  check(dt: number): void {
    engineOf(this.world);
    this.flights.checkClock(dt);
  }

  /**
   * Begins a step. For each step in order, `use` gets the hits of the projectiles that are not spent by then.
   */
  run<Result>(dt: number, use: (found: StepHits) => Result): { step: Step; result: Promise<Result> } {
    const { engine, flights } = this;
    const { scene } = engine.bodies;
    flights.checkStep(dt);
    const batch = { flights, step: engine.meter.time(() => flights.beginStep(dt)) };
    const version = engine.meter.time(() => scene.pin());
    const result = Promise.allSettled([findTouches(engine, batch, version), this.lastTurn]).then(([outcome]) =>
      engine.meter.time(() => {
        try {
          if (outcome.status === 'rejected') throw outcome.reason;
          return use(publish(batch, version, outcome.value));
        } finally {
          flights.settle();
          scene.unpin(version);
        }
      }),
    );
    this.lastTurn = Promise.allSettled([result]).then(() => undefined);
    return { step: batch.step, result };
  }

  /** Frees the GPU's copy once the pending steps are done. */
  close(): void {
    void this.lastTurn.then(() => this.backend.deref()?.evict(this.flights));
  }
}

async function findTouches(
  { backend, meter, warnings }: Engine,
  batch: StepBatch,
  version: SceneView,
): Promise<Touches> {
  try {
    return await meter.time(() => backend.run(swarmStep, batch));
  } catch (error) {
    if (backend.kind === 'cpu' || error instanceof ShaderRefused) throw error;
    // The caller can't repeat a step, so every shot in it would pass through what it met.
    warnings.warn(`a swarm's step ran on the CPU, because ${(error as Error).message}`);
    const all = [{ from: 0, to: batch.step.slotCount, records: undefined }];
    const { result, rechecked } = meter.time(() => swarmStep.solve(batch, version, all));
    meter.totals.rechecked += rechecked;
    return result;
  }
}

function publish(batch: StepBatch, { bodies }: SceneView, { hits: found, rechecked }: Touches): StepHits {
  const { flights, step } = batch;
  const ids = new Float64Array(found.count);
  for (let i = 0; i < found.count; i++) {
    ids[i] = flights.isCastBy(found.query[i], step) ? flights.slots.read(found.query[i], FLIGHT.id) : Infinity;
  }
  // Sorting plain numbers and looking each up is several times as fast as sorting with a comparison.
  const sorted = ids.slice().sort();
  const hits = new HitList(placeIn(sorted, Infinity));
  const slots = new Uint32Array((hits.count = hits.query.length));
  for (let i = 0; i < found.count; i++) {
    if (ids[i] === Infinity) continue;
    const at = placeIn(sorted, ids[i]);
    slots[at] = found.query[i];
    hits.query[at] = at;
    hits.body[at] = found.body[i];
    hits.triangle[at] = found.triangle[i];
    hits.value[at] = found.value[i];
  }
  return { slots, hits: publishCastHits(hits, castsOf(batch, slots), bodies, rechecked) };
}

/** How many of the sorted numbers are below `value`. */
function placeIn(sorted: Float64Array, value: number): number {
  let place = 0;
  for (let left = sorted.length; left > 0; left >>= 1)
    place += ((left + 1) >> 1) * +(sorted[place + ((left - 1) >> 1)] < value);
  return place;
}
