import { RESTING_TOUCH } from '../../geometry/advance.js';
import { enclosureOf } from '../../mesh/enclosure.js';
import type { Body } from '../../scene/body.js';
import { PointSolver } from '../items/point-solver.js';
import type { ItemSolver } from '../items/solver.js';
import { NONE } from '../kernel-layout.js';
import { Placement } from './placement.js';
import type { OverlapBatch } from './read.js';

export class OverlapSolver extends PointSolver<OverlapBatch> implements ItemSolver {
  readonly key = Infinity;
  private firstHit = 0;
  private readonly placement = new Placement();

  override begin(query: number): void {
    super.begin(query);
    const { placement } = this;
    const { box } = this.scene.tree;
    this.firstHit = this.hits.count;
    placement.load(this.batch, query);
    const bound = placement.radius + placement.core.hull.reach;
    // With the tolerance of a touch, for the largest body that there could be.
    this.nearBodies.limit =
      bound + 2 * RESTING_TOUCH * Math.max(0, bound + box[3] - box[0] + box[4] - box[1] + box[5] - box[2]);
  }

  /** A kernel names the first triangle that it could not rule out, or NONE for a body that the shape may be inside. */
  consider(index: number, triangle: number): void {
    const { placement } = this;
    const body = this.body.load(this.scene.bodies, index);
    placement.enter(body);
    const touches = triangle !== NONE && (placement.touches(body, triangle) || placement.touchesAny(body));
    if (touches || placement.isInside(body)) this.hits.add(this.query, index, 0);
  }

  /** The shape is proven to be in what the body's triangles enclose. */
  accept(index: number): void {
    if (enclosureOf(this.scene.bodies.meshOf(index)).isClosed) this.hits.add(this.query, index, 0);
  }

  finish(): void {
    this.hits.sortTail(this.firstHit, this.scene.bodies);
  }

  protected searchBody(body: Body): void {
    const { placement } = this;
    placement.enter(body);
    if (placement.touchesAny(body) || placement.isInside(body)) this.hits.add(this.query, body.index, 0);
  }
}
