import type { Body } from '../scene/body.js';
import { toOwn } from '../scene/pose.js';
import type { Containers } from '../scene/query-types.js';
import { PointSolver } from './point-solver.js';
import type { Solver } from './solver.js';
import { meshContains } from './winding.js';

export class ContainerSolver extends PointSolver implements Solver {
  readonly key = Infinity;
  private firstHit = 0;
  private readonly own = new Float64Array(3);

  override begin(query: number): void {
    super.begin(query);
    this.firstHit = this.hits.count;
  }

  consider(body: Body): void {
    this.own.set(this.point);
    toOwn(body.pose, this.own, 0, 0);
    if (meshContains(body.mesh, this.own, 0)) this.accept(body);
  }

  accept(body: Body): void {
    this.hits.add(this.query, body.index, 0);
  }

  finish(): void {
    this.hits.sortTail(this.firstHit, this.bodies);
  }

  publish(): Containers {
    const { count, query, body } = this.hits.publish(this.bodies);
    return { count, query, body };
  }

  protected searchBody(body: Body): void {
    this.consider(body);
  }
}
