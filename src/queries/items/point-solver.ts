import { Body } from '../../scene/body.js';
import { BodyWalk } from '../../scene/body-walk.js';
import type { SceneView } from '../../scene/scene.js';
import { GapProbe } from '../../tree/gap-probe.js';
import { DONE } from '../../tree/walk.js';
import { HitList } from './hit-list.js';
import type { PointBatch } from './read-points.js';

/** What the point queries share: the point at hand, and the bodies near it. */
export abstract class PointSolver {
  readonly hits = new HitList();
  protected query = 0;
  protected readonly point = new Float64Array(3);
  protected readonly body = new Body();
  /** Its limit is the distance within which bodies are searched. */
  protected readonly worldProbe = new GapProbe();
  private readonly worldWalk = new BodyWalk(this.worldProbe);

  constructor(
    protected readonly batch: PointBatch,
    protected readonly scene: SceneView,
  ) {}

  begin(query: number): void {
    this.query = query;
    for (let axis = 0; axis < 3; axis++) this.point[axis] = this.batch.points[3 * query + axis];
    this.worldProbe.limit = this.batch.maxDistance;
  }

  search(): void {
    const { worldProbe, worldWalk, point, query } = this;
    const { tree, bodies } = this.scene;
    const mask = this.batch.mask.values[query * this.batch.mask.step] | 0;
    const ignore = this.batch.ignore.values[query * this.batch.ignore.step];
    for (let i = 0; i < 6; i++) worldProbe.box[i] = point[i % 3];
    worldProbe.widen(0, tree.box);
    worldWalk.start(mask);
    for (let index = worldWalk.next(tree); index !== DONE; index = worldWalk.next(tree)) {
      const body = this.body.load(bodies, index);
      if ((body.layers & mask) === 0 || body.id === ignore) continue;
      const { sphere } = body;
      const distance = Math.sqrt(
        (point[0] - sphere[0]) ** 2 + (point[1] - sphere[1]) ** 2 + (point[2] - sphere[2]) ** 2,
      );
      if (distance <= (worldProbe.limit + sphere[3]) * 1.001) this.searchBody(body);
    }
  }

  protected abstract searchBody(body: Body): void;
}
