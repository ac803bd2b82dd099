import { RESTING_TOUCH, type Stretch } from '../../geometry/advance.js';
import { Core } from '../../geometry/convex/core.js';
import { Nearest } from '../../geometry/nearest.js';
import { toOwn, TRANSLATION, turnTriangle } from '../../geometry/pose.js';
import { Touch } from '../../geometry/segment-triangle.js';
import { ShapeSweep } from '../../geometry/shape-sweep.js';
import { enclosureOf } from '../../mesh/enclosure.js';
import type { Body } from '../../scene/body.js';
import { TriangleSearch } from '../../search/triangle-search.js';
import { boxContains, meshContains } from '../../search/winding.js';
import { DONE } from '../../tree/walk.js';
import type { OverlapBatch } from './read.js';

/** One placement of a batch's shape, against one body. This defines what overlaps: what a cast of no length would hit. */
export class Placement implements Stretch {
  readonly origin = new Float64Array(3);
  readonly core = new Core();
  radius = 0.5;
  /** As a stretch with no travel: the origin, from the body's translation. */
  readonly start = new Float64Array(3);
  readonly travel = new Float64Array(3);
  from = 0;
  span = 1;
  readonly triangles = new TriangleSearch();
  private readonly sweep = new ShapeSweep(new Touch(), new Nearest(), this.core);
  private readonly own = new Float64Array(3);

  load({ points, hull, rotation, radius }: OverlapBatch, query: number): void {
    for (let axis = 0; axis < 3; axis++) this.origin[axis] = points[3 * query + axis];
    this.core.load(hull, rotation.values, 4 * query * rotation.step);
    this.radius = this.sweep.radius = radius.values[query * radius.step];
  }

  enter(body: Body): void {
    const { sweep, radius } = this;
    for (let axis = 0; axis < 3; axis++) this.start[axis] = this.origin[axis] - body.pose[TRANSLATION + axis];
    sweep.tolerance = RESTING_TOUCH * (radius + this.core.hull.reach + body.sphere[3]) + body.slack;
    this.triangles.reach = radius + 2 * sweep.tolerance;
  }

  touches({ mesh, pose }: Body, triangle: number): boolean {
    const { p } = this.sweep;
    mesh.corners(triangle, p, 0);
    turnTriangle(pose, p);
    return this.sweep.touches(this);
  }

  /** Starts `triangles` on those that it may touch. */
  startSearch({ mesh, pose }: Body): void {
    const { triangles, core, origin } = this;
    if (!core.isPoint) return triangles.startAround(mesh, pose, core, origin);
    triangles.limit = triangles.reach;
    triangles.startNear(mesh, pose, origin, triangles.reach - this.radius);
  }

  touchesAny(body: Body): boolean {
    const { triangles } = this;
    this.startSearch(body);
    for (let triangle = triangles.next(body.mesh); triangle !== DONE; triangle = triangles.next(body.mesh))
      if (this.touches(body, triangle)) return true;
    return false;
  }

  /** Whether the body is closed and holds the core's first point. For a core that meets no triangle, that is all of it. */
  isInside({ mesh, pose }: Body): boolean {
    const { own } = this;
    for (let axis = 0; axis < 3; axis++) own[axis] = this.origin[axis] + this.core.points[axis];
    toOwn(pose, own, 0, 0);
    return boxContains(mesh, own, 0) && enclosureOf(mesh).isClosed && meshContains(mesh, own, 0);
  }
}
