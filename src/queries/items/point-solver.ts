import { distance3 } from '../../geometry/vectors.js';
import { Body } from '../../scene/body.js';
import type { SceneView } from '../../scene/scene.js';
import { BodySearch } from '../../search/body-search.js';
import { HALF, ORIGIN } from '../../tree/sweep-probe.js';
import { DONE } from '../../tree/walk.js';
import { HitList } from './hit-list.js';
import type { PointBatch } from './read-points.js';

/** What the point queries share: the point at hand, and the bodies near it. */
export abstract class PointSolver<Batch extends PointBatch = PointBatch> {
  hits!: HitList;
  protected batch!: Batch;
  protected scene!: SceneView;
  protected query = 0;
  protected readonly point = new Float64Array(3);
  protected readonly body = new Body();
  /** Its limit is the distance within which bodies are searched. */
  protected readonly nearBodies = new BodySearch();

  open(batch: Batch, scene: SceneView, hits = new HitList()): this {
    this.batch = batch;
    this.scene = scene;
    this.hits = hits;
    return this;
  }

  /** Lets go of all that `open` was given. */
  close(): void {
    this.batch = this.scene = this.hits = undefined as never;
    this.body.clear();
  }

  begin(query: number): void {
    this.query = query;
    for (let axis = 0; axis < 3; axis++) this.point[axis] = this.batch.points[3 * query + axis];
    this.nearBodies.limit = this.batch.maxDistance;
  }

  search(): void {
    const { nearBodies, scene, point, query } = this;
    const mask = this.batch.mask.values[query * this.batch.mask.step] | 0;
    const ignore = this.batch.ignore.values[query * this.batch.ignore.step];
    for (let axis = 0; axis < 3; axis++) {
      nearBodies.shape[ORIGIN + axis] = point[axis];
      nearBodies.shape[HALF + axis] = 0;
    }
    nearBodies.startResting(scene, mask);
    for (let index = nearBodies.next(scene); index !== DONE; index = nearBodies.next(scene)) {
      const body = this.body.load(scene.bodies, index);
      if ((body.layers & mask) === 0 || body.id === ignore) continue;
      const { sphere } = body;
      if (distance3(point, sphere) <= (nearBodies.limit + sphere[3]) * 1.001) this.searchBody(body);
    }
  }

  protected abstract searchBody(body: Body): void;
}
