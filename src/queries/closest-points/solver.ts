import { Nearest } from '../../geometry/nearest.js';
import type { Body } from '../../scene/body.js';
import { LINEAR, multiply, TRANSLATION } from '../../geometry/pose.js';
import type { PointHits } from './types.js';
import { RESTING_TOUCH } from '../../geometry/advance.js';
import { TriangleSearch } from '../../search/triangle-search.js';
import { PointSolver } from '../items/point-solver.js';
import { Best, type ItemSolver } from '../items/solver.js';
import { withSides } from './sides.js';
import { DONE } from '../../tree/walk.js';

const POINT = 9;

export class ClosestPointSolver extends PointSolver implements ItemSolver {
  private readonly best = new Best();
  private readonly nearest = new Nearest();
  private readonly triangles = new TriangleSearch();
  /** A triangle and the point, in world axes from the body's translation. */
  private readonly p = new Float64Array(12);

  get key(): number {
    return this.best.key;
  }

  override begin(query: number): void {
    super.begin(query);
    this.best.key = Infinity;
    // `consider` takes what is this little too far, so no filter may drop it.
    this.nearBodies.limit *= 1 + 2 * RESTING_TOUCH;
  }

  consider(index: number, triangle: number): void {
    const body = this.body.load(this.scene.bodies, index);
    this.findNearest(body, triangle);
    const distance = Math.sqrt(this.nearest.squaredDistance);
    const slack = RESTING_TOUCH * distance + body.slack;
    if (distance <= this.batch.maxDistance + slack && this.best.offer(distance, body, triangle)) {
      this.triangles.limit = this.nearBodies.limit = distance + slack;
    }
  }

  accept(body: number, triangle: number): void {
    this.consider(body, triangle);
  }

  finish(): void {
    const { best, hits } = this;
    if (best.key === Infinity) return;
    const at = hits.add(this.query, best.body, best.triangle);
    hits.value[at] = Math.min(best.key, this.batch.maxDistance);
  }

  publish(): PointHits {
    const { hits, batch } = this;
    const { bodies } = this.scene;
    const point = new Float64Array(3 * hits.count);
    for (let i = 0; i < hits.count; i++) {
      const body = this.body.load(bodies, hits.body[i]);
      this.begin(hits.query[i]);
      this.findNearest(body, hits.triangle[i]);
      for (let axis = 0; axis < 3; axis++)
        point[3 * i + axis] = this.nearest.onFirst[axis] + body.pose[TRANSLATION + axis];
    }
    const result = { ...hits.publish(bodies), distance: hits.value.slice(0, hits.count), point };
    return withSides(result, hits, batch.points, bodies.extract(hits.body.subarray(0, hits.count)));
  }

  protected searchBody(body: Body): void {
    const { triangles } = this;
    const { mesh, pose } = body;
    triangles.limit = this.nearBodies.limit;
    triangles.startNear(mesh, pose, this.point, 2 * body.slack);
    for (let triangle = triangles.next(mesh); triangle !== DONE; triangle = triangles.next(mesh))
      this.consider(body.index, triangle);
  }

  private findNearest({ mesh, pose }: Body, triangle: number): void {
    const { p } = this;
    mesh.corners(triangle, p, 0);
    for (let axis = 0; axis < 3; axis++) {
      multiply(pose, LINEAR, p, 3 * axis, 3 * axis);
      p[POINT + axis] = this.point[axis] - pose[TRANSLATION + axis];
    }
    this.nearest.findToPoint(p, 0, POINT);
  }
}
