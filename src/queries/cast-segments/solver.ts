import { MAX_TRIANGLES } from '../../base/limits.js';
import { SLIDING_TOUCH } from '../../geometry/advance.js';
import { POINT } from '../../geometry/convex/core.js';
import { FRACTION_ERROR } from '../../geometry/segment-triangle.js';
import { LEAST_DISTANCE } from '../kernel-layout.js';
import { isPicky, type CastBatch } from './read.js';
import { CastRules } from './cast-rules.js';
import { FLOAT64_SLACK } from '../../geometry/rounding.js';
import { BODY } from '../../scene/bodies.js';
import { Body } from '../../scene/body.js';
import { SPAN } from '../../geometry/pose.js';
import type { SceneView } from '../../scene/scene.js';
import { CastTest, OWN_END, OWN_START, SEGMENT } from './cast-test.js';
import { Cast } from './cast.js';
import { HitList } from '../items/hit-list.js';
import type { LinkedRecords } from '../items/linked-records.js';
import type { Recorded } from '../query.js';
import { acceptCrossings, acceptEstimates } from './lone-hits.js';
import { isOneBody, searchRun } from './cast-runs.js';
import { settleRuns } from './record-runs.js';
import { BodySearch } from '../../search/body-search.js';
import { MovingLens } from '../../search/js/lenses.js';
import { TriangleSearch } from '../../search/triangle-search.js';
import { wasmFilter } from '../../search/wasm/wasm-filter.js';
import { findOverlapTimes } from '../../geometry/overlap-times.js';
import { Best, type ItemSolver } from '../items/solver.js';
import { HALF, ORIGIN, TRAVEL } from '../../tree/sweep-probe.js';
import { DONE } from '../../tree/walk.js';

/** How finely the kernels tell fractions apart. */
const KERNEL_FRACTION = 2 ** -17;

const NO_HITS = /* @__PURE__ */ new HitList(0);
const POINT_BOX = /* @__PURE__ */ new Float64Array(6);

export class CastSolver implements ItemSolver {
  hits = NO_HITS;
  batch!: CastBatch;
  scene!: SceneView;
  private readonly cast = new Cast();
  private readonly best = new Best();
  private query = 0;
  private firstHit = 0;

  readonly body = new Body();
  /** The index of the body for which the test is set up. */
  private entered = -1;
  private readonly test = new CastTest(this.cast);
  private readonly rules = new CastRules(this.test, this);
  private isPicky = false;
  /** The cast's hits, as a body and a triangle each, whose normals the rules have set. */
  private readonly covers = new Map<number, Float64Array>();
  private readonly nearBodies = new BodySearch();
  private readonly triangles = new TriangleSearch();
  private readonly lens = new MovingLens();
  private readonly spheres = [new Float64Array(7), new Float64Array(7)];
  private readonly times = new Float64Array(2);

  get key(): number {
    return this.best.key;
  }

  open(batch: CastBatch, scene: SceneView, hits: HitList): this {
    this.batch = batch;
    this.scene = scene;
    this.hits = hits;
    this.isPicky = isPicky(batch);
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
    if (this.isPicky) this.rules.begin();
  }

  searchRun(from: number, to: number): number | undefined {
    const { batch } = this;
    // A lone shape mostly hits soon, and setting up a run for it costs what the run would save.
    if (batch.count === 1 && (batch.hasRadius || batch.hull !== POINT)) return undefined;
    const wasm = wasmFilter();
    return wasm && searchRun(wasm, this, batch, this.scene, from, to);
  }

  search(): void {
    const { cast, nearBodies, scene } = this;
    const { bodies } = scene;
    if (isOneBody(scene)) {
      this.searchBody(this.body.load(bodies, 0));
      return;
    }
    for (let axis = 0; axis < 3; axis++) {
      nearBodies.shape[ORIGIN + axis] = cast.ends[axis];
      nearBodies.shape[TRAVEL + axis] = cast.ends[3 + axis] - cast.ends[axis];
      nearBodies.shape[HALF + axis] = cast.bound;
    }
    nearBodies.limit = this.test.limit;
    nearBodies.startMoving(scene, cast.mask);
    for (let index = nearBodies.next(scene); index !== DONE; index = nearBodies.next(scene)) {
      if (!this.mayReach(bodies.rows.store, bodies.rowOf(index))) continue;
      this.searchBody(this.body.load(bodies, index));
      if (this.test.limit < 0) return;
      nearBodies.limit = this.test.limit;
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

  settleRuns(found: Recorded): number | undefined {
    return settleRuns(this, this.batch, this.scene, found);
  }

  finish(): void {
    const { best, hits } = this;
    if (this.batch.mode === 'all') hits.sortTail(this.firstHit, this.scene.bodies);
    else if (best.key < Infinity) {
      const at = hits.add(this.query, best.body, best.triangle);
      hits.value[at] = Math.max(best.key, 0);
    }
    if (this.covers.size > 0) this.keepCovers();
  }

  private keepCovers(): void {
    const { hits, covers } = this;
    for (let i = this.firstHit; i < hits.count; i++) {
      const cover = covers.get(hits.body[i] * MAX_TRIANGLES + hits.triangle[i]);
      if (cover) (hits.covers ??= new Map()).set(i, cover);
    }
    covers.clear();
  }

  private searchBody(body: Body): void {
    const { cast } = this;
    if (!cast.mayHit(body)) return;
    if (cast.seesMove(body)) this.searchMoving(body);
    else this.searchResting(body);
  }

  /** By its bounding sphere, which turns most bodies down before they are loaded. */
  private mayReach(rows: Float64Array, row: number): boolean {
    const { shape } = this.nearBodies;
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
    const reach = (rows[row + BODY.sphere + 3] + rows[row + BODY.margin] + this.cast.bound) * 1.001;
    return (x - time * dx) ** 2 + (y - time * dy) ** 2 + (z - time * dz) ** 2 <= reach * reach + FLOAT64_SLACK * length;
  }

  private enter(body: Body): void {
    this.entered = body.index;
    this.test.enter(body);
  }

  private searchResting(body: Body): void {
    const { triangles, test, best } = this;
    const { core } = this.cast;
    this.enter(body);
    triangles.reach = test.reach;
    this.startSearch(body);
    while ((triangles.limit = test.limit) >= 0) {
      if (test.kind !== SEGMENT && best.key < 0) {
        if (core.isPoint) return this.searchStart(body);
        this.narrowSearch(body);
      }
      const triangle = triangles.next(body.mesh);
      if (triangle === DONE) return;
      this.tryTriangle(body, triangle);
    }
  }

  private startSearch({ mesh, pose }: Body): void {
    const { triangles, test } = this;
    const { own: p } = test;
    for (let axis = 0; axis < 3; axis++) {
      triangles.shape[ORIGIN + axis] = p[OWN_START + axis] - mesh.offset[axis];
      triangles.shape[TRAVEL + axis] = p[OWN_END + axis] - p[OWN_START + axis];
    }
    if (test.kind === SEGMENT) triangles.startLine(mesh);
    else triangles.startCore(mesh, pose, this.cast.core);
  }

  /** For a hull that starts out touching something. It starts again once it can leave out much of the radius. */
  private narrowSearch(body: Body): void {
    const { triangles, test, cast } = this;
    const gap = Math.max(-1 / this.best.key - cast.core.hull.reach, 0);
    const reach = gap + SLIDING_TOUCH * (body.sphere[3] + cast.bound) + test.reach - cast.radiusAt(body);
    if (2 * reach > triangles.reach) return;
    triangles.reach = reach;
    this.startSearch(body);
  }

  /** For a sphere that starts out touching something, only what is nearer still can rank first. */
  private searchStart(body: Body): void {
    const { triangles, test, best } = this;
    const { mesh, pose } = body;
    const slack = test.reach - this.cast.radiusAt(body);
    for (let axis = 0; axis < 3; axis++) triangles.shape[HALF + axis] = slack * pose[SPAN + axis];
    triangles.startPoint(mesh, pose);
    for (;;) {
      triangles.limit = Math.min(-1 / best.key + slack, test.reach);
      const triangle = triangles.next(mesh);
      if (triangle === DONE) return;
      this.tryTriangle(body, triangle);
    }
  }

  private searchMoving(body: Body): void {
    const { lens, triangles, times, cast } = this;
    const { path } = this.test;
    const [bodySphere, castSphere] = this.spheres;
    body.writeSweptSphere(bodySphere);
    castSphere.set(cast.ends);
    castSphere[6] = cast.boundAt(body);
    if (!findOverlapTimes(bodySphere, castSphere, times)) return;
    this.enter(body);
    const { mesh } = body;
    const pieces = MovingLens.countPieces(path, body.motion, times[0], times[1]);
    const duration = (times[1] - times[0]) / pieces;
    for (let piece = 0, from = times[0]; piece < pieces && from <= this.test.limit; piece++, from += duration) {
      lens.focus(path, undefined, body, from, from + duration, this.test.reach + cast.core.hull.reach);
      lens.writeSweep(POINT_BOX, 0, triangles.shape);
      triangles.startBox(mesh);
      while ((triangles.limit = lens.limitAt(this.test.limit)) >= 0) {
        const triangle = triangles.next(mesh);
        if (triangle === DONE) break;
        this.tryTriangle(body, triangle);
      }
    }
  }

  private tryTriangle(body: Body, triangle: number): void {
    if (!this.test.touches(body, triangle)) return;
    if (this.isPicky) {
      // The rules only ever make a touch later.
      if (this.best.key < Infinity && !this.best.wouldTake(this.findKey(), body, triangle)) return;
      if (!this.rules.admits(triangle)) return;
      if (this.rules.cover) this.covers.set(body.index * MAX_TRIANGLES + triangle, this.rules.cover);
    }
    this.record(body, triangle);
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
    if (this.best.offer(this.findKey(), body, triangle)) {
      this.test.limit = mode === 'any' ? -1 : Math.min(1, fraction + 4 * FRACTION_ERROR);
    }
  }

  /** Of the triangles that touch at the start, the nearest ranks first. */
  private findKey(): number {
    const { test } = this;
    if (test.touch.fraction > 0) return test.touch.fraction;
    return -1 / Math.max(test.kind === SEGMENT ? 0 : test.findStartDistance(), LEAST_DISTANCE);
  }
}
