import { FRACTION_ERROR } from '../../geometry/segment-triangle.js';
import { LEAST_DISTANCE } from '../kernel-layout.js';
import type { CastBatch } from './read.js';
import { FLOAT64_SLACK } from '../../geometry/rounding.js';
import { BODY } from '../../scene/bodies.js';
import { Body } from '../../scene/body.js';
import { BodyWalk } from '../../scene/body-walk.js';
import { SPAN } from '../../geometry/pose.js';
import type { SceneView } from '../../scene/scene.js';
import { CastTest, OWN_END, OWN_START, SEGMENT } from './cast-test.js';
import { Cast } from './cast.js';
import { HitList } from '../items/hit-list.js';
import type { LinkedRecords } from '../items/linked-records.js';
import { acceptCrossings, acceptEstimates } from './lone-hits.js';
import { MovingLens } from '../pairs/lenses.js';
import { LineFilter } from '../../mesh/line-filter.js';
import { findOverlapTimes } from '../../geometry/overlap-times.js';
import { Best, type ItemSolver } from '../items/solver.js';
import { HALF, ORIGIN, SweepProbe, TRAVEL } from '../../tree/sweep-probe.js';
import { DONE, Walk } from '../../tree/walk.js';

/** How finely the kernels tell fractions apart. */
const KERNEL_FRACTION = 2 ** -17;

const NO_HITS = /* @__PURE__ */ new HitList(0);
const POINT_BOX = /* @__PURE__ */ new Float64Array(6);

export class CastSolver implements ItemSolver {
  hits = NO_HITS;
  private batch!: CastBatch;
  private scene!: SceneView;
  private readonly cast = new Cast();
  private readonly best = new Best();
  private query = 0;
  private firstHit = 0;

  private readonly body = new Body();
  /** The index of the body for which the test is set up. */
  private entered = -1;
  private readonly test = new CastTest();
  private readonly worldProbe = new SweepProbe();
  private readonly worldWalk = new BodyWalk(this.worldProbe);
  private readonly probe = new SweepProbe();
  private readonly walk = new Walk(this.probe);
  private readonly line = new LineFilter();
  private readonly lens = new MovingLens();
  private readonly movingWalk = new Walk(this.lens.probe);
  private readonly spheres = [new Float64Array(7), new Float64Array(7)];
  private readonly times = new Float64Array(2);

  get key(): number {
    return this.best.key;
  }

  open(batch: CastBatch, scene: SceneView, hits: HitList): this {
    this.batch = batch;
    this.scene = scene;
    this.hits = hits;
    return this;
  }

  /** Lets go of all that `open` was given. */
  close(): void {
    this.batch = this.scene = undefined as never;
    this.hits = NO_HITS;
    this.body.clear();
  }

  begin(query: number): void {
    this.cast.load(this.batch, query);
    this.best.key = Infinity;
    this.query = query;
    this.firstHit = this.hits.count;
    this.test.limit = 1;
    this.entered = -1;
  }

  search(): void {
    const { cast, worldProbe, worldWalk } = this;
    const { tree, bodies } = this.scene;
    // A world that is one level has no use for a broad phase.
    if (bodies.count === 1 && tree.bodyCount === 1) {
      this.searchBody(this.body.load(bodies, 0));
      return;
    }
    for (let axis = 0; axis < 3; axis++) {
      worldProbe.shape[ORIGIN + axis] = cast.ends[axis];
      worldProbe.shape[TRAVEL + axis] = cast.ends[3 + axis] - cast.ends[axis];
      worldProbe.shape[HALF + axis] = cast.radius;
    }
    worldProbe.prepare(tree.box);
    worldProbe.limit = this.test.limit;
    worldWalk.start(cast.mask);
    for (let index = worldWalk.next(tree); index !== DONE; index = worldWalk.next(tree)) {
      if (!this.mayReach(bodies.rows.store, bodies.rowOf(index))) continue;
      this.searchBody(this.body.load(bodies, index));
      if (this.test.limit < 0) return;
      worldProbe.limit = this.test.limit;
    }
  }

  consider(index: number, triangle: number): void {
    if (this.test.limit < 0) return;
    const body = this.body.load(this.scene.bodies, index);
    if (index !== this.entered) this.enter(body);
    this.tryTriangle(body, triangle);
  }

  accept(index: number, triangle: number, estimates: Float32Array, at: number): void {
    const body = this.body.load(this.scene.bodies, index);
    if (index !== this.entered) this.enter(body);
    const { test } = this;
    if (this.batch.exact) test.findCrossing(body, triangle);
    else if (!test.touches(body, triangle) || test.touch.fraction > estimates[at] + KERNEL_FRACTION) {
      // The GPU's tolerance is wider than ours. Its hit stands where we find none, or one that it would have ranked later.
      test.touch.fraction = estimates[at];
    }
    this.record(body, triangle);
  }

  acceptRun(item: number, found: LinkedRecords): number {
    const { batch, hits } = this;
    return batch.exact
      ? acceptCrossings(item, found, batch, this.scene.bodies, hits)
      : acceptEstimates(item, found, hits);
  }

  finish(): void {
    const { best, hits } = this;
    if (this.batch.mode === 'all') hits.sortTail(this.firstHit, this.scene.bodies);
    else if (best.key < Infinity) {
      const at = hits.add(this.query, best.body, best.triangle);
      hits.value[at] = Math.max(best.key, 0);
    }
  }

  private searchBody(body: Body): void {
    const { cast } = this;
    if ((body.layers & cast.mask) === 0 || body.id === cast.ignore) return;
    if (cast.seesMove(body)) this.searchMoving(body);
    else this.searchResting(body);
  }

  /** By its bounding sphere, which turns most bodies down before they are loaded. */
  private mayReach(rows: Float64Array, row: number): boolean {
    const { shape } = this.worldProbe;
    if (this.cast.moving && rows[row + BODY.moves] !== 0) return true;
    const x = rows[row + BODY.sphere] - shape[ORIGIN],
      y = rows[row + BODY.sphere + 1] - shape[ORIGIN + 1],
      z = rows[row + BODY.sphere + 2] - shape[ORIGIN + 2];
    const dx = shape[TRAVEL],
      dy = shape[TRAVEL + 1],
      dz = shape[TRAVEL + 2];
    const length = dx * dx + dy * dy + dz * dz;
    const ahead = x * dx + y * dy + z * dz;
    const time = ahead <= 0 ? 0 : ahead >= length ? 1 : ahead / length;
    const reach = (rows[row + BODY.sphere + 3] + rows[row + BODY.margin] + this.cast.radius) * 1.001;
    return (x - time * dx) ** 2 + (y - time * dy) ** 2 + (z - time * dz) ** 2 <= reach * reach + FLOAT64_SLACK * length;
  }

  private enter(body: Body): void {
    this.entered = body.index;
    this.test.enter(this.cast, body);
  }

  private searchResting(body: Body): void {
    const { probe, walk, line } = this;
    const { own: p } = this.test;
    const { mesh, pose } = body;
    this.enter(body);
    const isSegment = this.test.kind === SEGMENT;
    const radius = isSegment ? 0 : this.test.reach;
    for (let axis = 0; axis < 3; axis++) {
      probe.shape[ORIGIN + axis] = p[OWN_START + axis] - mesh.offset[axis];
      probe.shape[TRAVEL + axis] = p[OWN_END + axis] - p[OWN_START + axis];
      probe.shape[HALF + axis] = radius * pose[SPAN + axis];
    }
    probe.prepare(mesh.box);
    probe.limit = this.test.limit;
    if (isSegment) line.aim(probe.shape, mesh);
    walk.start();
    for (let leaf = walk.next(mesh.nodes); leaf !== DONE; leaf = walk.next(mesh.nodes)) {
      for (let triangle = leaf >> 2, end = triangle + (leaf & 3); triangle < end; triangle++) {
        if (!isSegment || !line.passesBy(mesh.triangles, triangle)) this.tryTriangle(body, triangle);
      }
      if (this.test.limit < 0) return;
      probe.limit = this.test.limit;
    }
  }

  private searchMoving(body: Body): void {
    const { lens, movingWalk, times, cast } = this;
    const { path } = this.test;
    const [bodySphere, castSphere] = this.spheres;
    body.writeSweptSphere(bodySphere);
    castSphere.set(cast.ends);
    castSphere[6] = cast.radiusAt(body);
    if (!findOverlapTimes(bodySphere, castSphere, times)) return;
    this.enter(body);
    const { nodes } = body.mesh;
    const pieces = MovingLens.countPieces(path, body.motion, times[0], times[1]);
    const duration = (times[1] - times[0]) / pieces;
    for (let piece = 0, from = times[0]; piece < pieces && from <= this.test.limit; piece++, from += duration) {
      lens.focus(path, undefined, body, from, from + duration, this.test.reach);
      lens.aim(POINT_BOX, 0);
      lens.probe.limit = lens.limitAt(this.test.limit);
      movingWalk.start();
      for (let leaf = movingWalk.next(nodes); leaf !== DONE; leaf = movingWalk.next(nodes)) {
        for (let i = 0; i < (leaf & 3); i++) this.tryTriangle(body, (leaf >> 2) + i);
        if (this.test.limit < 0) return;
        lens.probe.limit = lens.limitAt(this.test.limit);
      }
    }
  }

  private tryTriangle(body: Body, triangle: number): void {
    if (this.test.touches(body, triangle)) this.record(body, triangle);
  }

  /** Takes the fraction from `touch`. */
  private record(body: Body, triangle: number): void {
    const fraction = this.test.touch.fraction;
    const { mode } = this.batch;
    if (mode === 'all') {
      const at = this.hits.add(this.query, body.index, triangle);
      this.hits.value[at] = fraction;
      return;
    }
    // Of the triangles that touch at the start, the nearest ranks first.
    const distance = this.test.kind === SEGMENT ? 0 : Math.sqrt(this.test.nearest.squaredDistance);
    if (this.best.offer(fraction > 0 ? fraction : -1 / Math.max(distance, LEAST_DISTANCE), body, triangle)) {
      this.test.limit = mode === 'any' ? -1 : Math.min(1, fraction + 4 * FRACTION_ERROR);
    }
  }
}
