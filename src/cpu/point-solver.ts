import type { PointBatch } from '../scene/batches.js';
import type { Body } from '../scene/body.js';
import type { BodyTable } from '../scene/body-table.js';
import type { Scene } from '../scene/scene.js';
import { GapProbe } from './gap-probe.js';
import { HitList } from './hit-list.js';
import { DONE, Walk } from './walk.js';

/** What the point queries share: the point at hand, and the bodies near it. */
export abstract class PointSolver {
  readonly hits = new HitList();
  protected readonly batch: PointBatch;
  protected readonly bodies: BodyTable;
  protected query = 0;
  protected readonly point = new Float64Array(3);
  /** Its limit is the distance within which bodies are searched. */
  protected readonly worldProbe = new GapProbe();
  private readonly worldWalk = new Walk(this.worldProbe);

  constructor(batch: PointBatch, bodies: BodyTable) {
    this.batch = batch;
    this.bodies = bodies;
  }

  begin(query: number): void {
    this.query = query;
    for (let axis = 0; axis < 3; axis++) this.point[axis] = this.batch.points[3 * query + axis];
    this.worldProbe.limit = this.batch.maxDistance;
  }

  search({ tree }: Scene): void {
    const { worldProbe, worldWalk, point, query } = this;
    const { mask, ignore } = this.batch;
    for (let i = 0; i < 6; i++) worldProbe.box[i] = point[i % 3];
    worldProbe.widen(0, tree.box);
    worldWalk.start();
    for (let index = worldWalk.next(tree.nodes); index !== DONE; index = worldWalk.next(tree.nodes)) {
      const body = this.bodies.at(index);
      if ((body.layers & mask.values[query * mask.step]) === 0 || body.id === ignore.values[query * ignore.step])
        continue;
      const { sphere } = body;
      const distance = Math.sqrt(
        (point[0] - sphere[0]) ** 2 + (point[1] - sphere[1]) ** 2 + (point[2] - sphere[2]) ** 2,
      );
      if (distance <= (worldProbe.limit + sphere[3]) * 1.001) this.searchBody(body);
    }
  }

  protected abstract searchBody(body: Body): void;
}
