import { Body } from '../../scene/body.js';
import type { SceneView } from '../../scene/scene.js';
import { Trials } from '../../scene/trials.js';
import { BodySearch } from '../../search/body-search.js';
import { DONE } from '../../tree/walk.js';
import { ClearanceSolver } from '../clearances/solver.js';
import { ContactSolver } from '../contacts/solver.js';
import { AT_REST } from '../pairs/at-rest.js';
import { passesFilters, startNear } from '../pairs/body-pairs.js';
import type { PoseBatch } from './read.js';
import type { BlockedPoses } from './types.js';

/** Finds a pair that blocks a pose. Here a body is its index in the scene, or the scene's count plus its place among the seeds. */
export class PoseSolver {
  readonly trials: Trials;
  private readonly pairs: ContactSolver | ClearanceSolver;
  private readonly readers = [new Body(), new Body()];
  private readonly nearBodies = new BodySearch();
  private readonly seeds: Set<number>;
  /** The pose and both ids, for each that is blocked. */
  private readonly found: number[] = [];
  private pose = 0;

  constructor(
    private readonly batch: PoseBatch,
    private readonly scene: SceneView,
  ) {
    this.trials = new Trials(scene.bodies, batch.seeds, batch.transforms);
    this.pairs = batch.within > 0 ? new ClearanceSolver(batch.within, 'any') : new ContactSolver();
    this.seeds = new Set(batch.seeds);
    this.nearBodies.limit = batch.within;
  }

  begin(pose: number): void {
    this.trials.place((this.pose = pose));
    for (const reader of this.readers) reader.clear();
  }

  /** Against the scene first, since a planner's poses mostly fail there. */
  search(): void {
    const { scene, nearBodies, trials } = this;
    const { count } = scene.bodies;
    const end = count + trials.bodies.count;
    for (let body = end - 1; body >= count; body--) {
      if (!startNear(nearBodies, scene, trials.bodies, this.load(0, body))) continue;
      for (let other = nearBodies.next(scene); other !== DONE; other = nearBodies.next(scene))
        if (!this.seeds.has(other) && this.blocks(body, other)) return;
    }
    for (let body = count; body < end; body++)
      for (let other = end - 1; other > body; other--) if (this.blocks(body, other)) return;
  }

  /** Tests two triangles, or without those the whole bodies, and keeps the pair if it blocks the pose. */
  blocks(first: number, second: number, ofFirst = -1, ofSecond = -1): boolean {
    const { pairs, batch } = this;
    const one = this.load(0, first);
    const other = this.load(1, second);
    const a = one.id < other.id ? one : other;
    const b = a === one ? other : one;
    if (!AT_REST.mayMeet(a, b, batch.within) || !passesFilters(a, b, batch) || a.mesh.isEmpty || b.mesh.isEmpty)
      return false;
    pairs.begin(a, b);
    if (ofFirst < 0) pairs.search();
    else pairs.consider(a === one ? ofFirst : ofSecond, a === one ? ofSecond : ofFirst);
    return pairs.key < Infinity && this.found.push(this.pose, a.id, b.id) > 0;
  }

  publish(): BlockedPoses {
    const count = this.found.length / 3;
    const column = (at: number): Uint32Array => new Uint32Array(count).map((_, i) => this.found[3 * i + at]);
    return { count, pose: column(0), bodyA: column(1), bodyB: column(2) };
  }

  private load(reader: number, body: number): Body {
    const { bodies } = this.scene;
    return body < bodies.count
      ? this.readers[reader].load(bodies, body)
      : this.readers[reader].load(this.trials.bodies, body - bodies.count);
  }
}
