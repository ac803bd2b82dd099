import { Core } from '../../geometry/convex/core.js';
import type { CastBatch } from './read.js';
import type { Body } from '../../scene/body.js';

/** One cast of a batch. */
export class Cast {
  /** Its start and its end. */
  readonly ends = new Float64Array(6);
  readonly core = new Core();
  radius = 0.5;
  /** Of the sphere round its whole shape. */
  bound = 0.5;
  mask = 0;
  ignore = 0;
  marginMask = 0;
  moving = false;

  load(batch: CastBatch, query: number): void {
    const { start, end, radius, mask, ignore, marginMask } = batch;
    for (let axis = 0; axis < 3; axis++) {
      this.ends[axis] = start[3 * query + axis];
      this.ends[3 + axis] = end[3 * query + axis];
    }
    this.radius = radius.values[query * radius.step];
    this.core.load(batch.hull, batch.rotation.values, 4 * query * batch.rotation.step);
    this.bound = this.radius + batch.hull.reach;
    this.mask = mask.values[query * mask.step] | 0;
    this.ignore = ignore.values[query * ignore.step];
    this.marginMask = marginMask.values[query * marginMask.step] | 0;
    this.moving = batch.moving;
  }

  /** How far from this body's surface the cast's core stops. */
  radiusAt(body: Body): number {
    return (body.layers & this.marginMask) === 0 ? this.radius : this.radius + body.margin;
  }

  /** The same for its origin, at most. */
  boundAt(body: Body): number {
    return this.radiusAt(body) + this.core.hull.reach;
  }

  mayHit(body: Body): boolean {
    return (body.layers & this.mask) !== 0 && body.id !== this.ignore;
  }

  seesMove(body: Body): boolean {
    return this.moving && body.moves;
  }
}
