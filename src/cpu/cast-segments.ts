import { FRACTION_ERROR } from '../geometry/segment-triangle.js';
import { LEAST_DISTANCE, type CastBatch } from '../scene/batches.js';
import { FLOAT64_SLACK, type Body } from '../scene/body.js';
import type { BodyTable } from '../scene/body-table.js';
import { SPAN, toOwn } from '../scene/pose.js';
import type { Scene } from '../scene/scene.js';
import { CastTest, OWN_END, OWN_START, SEGMENT } from './cast-test.js';
import { Cast } from './cast.js';
import { HitList } from './hit-list.js';
import { MovingLens } from './lenses.js';
import { LineFilter } from './line-filter.js';
import { findOverlapTimes } from './overlap-times.js';
import { Best, type Solver } from './solver.js';
import { HALF, ORIGIN, SweepProbe, TRAVEL } from './sweep-probe.js';
import { DONE, Walk } from './walk.js';

/** How finely the kernels tell fractions apart. */
const KERNEL_FRACTION = 2 ** -17;

const NO_HITS = /* @__PURE__ */ new HitList(0);
const POINT_BOX = /* @__PURE__ */ new Float64Array(6);

export class CastSolver implements Solver {
  hits = NO_HITS;
  private batch!: CastBatch;
  private bodies!: BodyTable;
  private readonly cast = new Cast();
  private readonly best = new Best();
  private query = 0;
  private firstHit = 0;

  private body: Body | undefined = undefined;
  private readonly test = new CastTest();
  private readonly worldProbe = new SweepProbe();
  private readonly worldWalk = new Walk(this.worldProbe);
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

  open(batch: CastBatch, bodies: BodyTable, hits: HitList): this {
    this.batch = batch;
    this.bodies = bodies;
    this.hits = hits;
    return this;
  }

  /** Gives up the hits. */
  close(): HitList {
    const { hits } = this;
    this.hits = NO_HITS;
    return hits;
  }

  begin(query: number): void {
    this.cast.load(this.batch, query);
    this.best.clear();
    this.query = query;
    this.firstHit = this.hits.count;
    this.test.limit = 1;
    this.body = undefined;
  }

  search(scene: Scene): void {
    const { cast, worldProbe, worldWalk, bodies } = this;
    const { tree } = scene;
    // A world that is one level has no use for a broad phase.
    if (bodies.length === 1 && tree.bodyCount === 1) {
      this.searchBody(bodies.at(0));
      return;
    }
    for (let axis = 0; axis < 3; axis++) {
      worldProbe.shape[ORIGIN + axis] = cast.ends[axis];
      worldProbe.shape[TRAVEL + axis] = cast.ends[3 + axis] - cast.ends[axis];
      worldProbe.shape[HALF + axis] = cast.radius;
    }
    worldProbe.prepare(tree.box);
    worldProbe.limit = this.test.limit;
    worldWalk.start();
    for (let index = worldWalk.next(tree.nodes); index !== DONE; index = worldWalk.next(tree.nodes)) {
      const body = bodies.at(index);
      if (cast.seesMove(body) || this.reachesSphere(body)) this.searchBody(body);
      if (this.test.limit < 0) return;
      worldProbe.limit = this.test.limit;
    }
  }

  consider(body: Body, triangle: number): void {
    if (this.test.limit < 0) return;
    if (body !== this.body) this.enter(body);
    this.tryTriangle(body, triangle);
  }

  accept(body: Body, triangle: number, estimates: Float32Array, at: number): void {
    if (body !== this.body) this.enter(body);
    const { test } = this;
    if (this.batch.exact) test.findCrossing(body, triangle);
    else if (!test.touches(body, triangle) || test.touch.fraction > estimates[at] + KERNEL_FRACTION) {
      // The GPU's tolerance is wider than ours. Its hit stands where we find none, or one that it would have ranked later.
      test.touch.fraction = estimates[at];
    }
    this.record(body, triangle);
  }

  acceptAlone(query: number, body: Body, triangle: number): boolean {
    const { hits } = this;
    const { own: p } = this.test;
    const { start, end, exact } = this.batch;
    if (!exact) return false;
    for (let axis = 0; axis < 3; axis++) {
      p[OWN_START + axis] = start[3 * query + axis];
      p[OWN_END + axis] = end[3 * query + axis];
    }
    toOwn(body.pose, p, OWN_START, OWN_START);
    toOwn(body.pose, p, OWN_END, OWN_END);
    this.test.findCrossing(body, triangle);
    const at = hits.add(query, body.index, triangle);
    hits.value[at] = this.test.touch.fraction;
    return true;
  }

  finish(): void {
    const { best, hits } = this;
    if (this.batch.mode === 'all') hits.sortTail(this.firstHit, this.bodies);
    else if (best.body) {
      const at = hits.add(this.query, best.body.index, best.triangle);
      hits.value[at] = Math.max(best.key, 0);
    }
  }

  private searchBody(body: Body): void {
    const { cast } = this;
    if ((body.layers & cast.mask) === 0 || body.id === cast.ignore) return;
    if (cast.seesMove(body)) this.searchMoving(body);
    else this.searchResting(body);
  }

  private reachesSphere(body: Body): boolean {
    const { sphere } = body;
    const { shape } = this.worldProbe;
    const x = sphere[0] - shape[ORIGIN],
      y = sphere[1] - shape[ORIGIN + 1],
      z = sphere[2] - shape[ORIGIN + 2];
    const dx = shape[TRAVEL],
      dy = shape[TRAVEL + 1],
      dz = shape[TRAVEL + 2];
    const length = dx * dx + dy * dy + dz * dz;
    const ahead = x * dx + y * dy + z * dz;
    const time = ahead <= 0 ? 0 : ahead >= length ? 1 : ahead / length;
    const reach = (sphere[3] + this.cast.radiusAt(body)) * 1.001;
    return (x - time * dx) ** 2 + (y - time * dy) ** 2 + (z - time * dz) ** 2 <= reach * reach + FLOAT64_SLACK * length;
  }

  private enter(body: Body): void {
    this.body = body;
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
