import type { Body } from '../../scene/body.js';
import { toOwn } from '../../geometry/pose.js';
import type { Containers } from './types.js';
import { PointSolver } from '../items/point-solver.js';
import type { ItemSolver } from '../items/solver.js';
import { meshContains } from '../../search/winding.js';

export class ContainerSolver extends PointSolver implements ItemSolver {
  readonly key = Infinity;
  private firstHit = 0;
  private readonly own = new Float64Array(3);

  override begin(query: number): void {
    super.begin(query);
    this.firstHit = this.hits.count;
  }

  consider(index: number): void {
    const body = this.body.load(this.scene.bodies, index);
    this.own.set(this.point);
    toOwn(body.pose, this.own, 0, 0);
    if (meshContains(body.mesh, this.own, 0)) this.accept(index);
  }

  accept(index: number): void {
    this.hits.add(this.query, index, 0);
  }

  finish(): void {
    this.hits.sortTail(this.firstHit, this.scene.bodies);
  }

  publish(): Containers {
    const { count, query, body } = this.hits.publish(this.scene.bodies);
    return { count, query, body };
  }

  protected searchBody(body: Body): void {
    this.consider(body.index);
  }
}
