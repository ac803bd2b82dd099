import { Nearest } from '../../geometry/nearest.js';
import { toOwn, toWorld } from '../../geometry/pose.js';
import type { Vec3 } from '../../geometry/types.js';
import { vec3At } from '../../geometry/vectors.js';
import { enclosureOf } from '../../mesh/enclosure.js';
import type { Body } from '../../scene/body.js';
import { TriangleSearch } from '../../search/triangle-search.js';
import { meshContains } from '../../search/winding.js';
import { HALF, ORIGIN, TRAVEL } from '../../tree/sweep-probe.js';
import { DONE } from '../../tree/walk.js';

const POINT = 9;

/** A body's surface in the world, and the distances to it. */
export class Surface {
  /** The triangle that `distanceTo` last found nearest. */
  nearestTriangle = 0;
  private readonly p = new Float64Array(12);
  private loaded = -1;
  private readonly point = new Float64Array(3);
  private readonly nearest = new Nearest();
  private readonly search = new TriangleSearch();

  constructor(readonly body: Body) {}

  /** Then the inside also ends across the holes, where there is no surface to show it. */
  get hasHoles(): boolean {
    return enclosureOf(this.body.mesh).rim.length > 0;
  }

  cornersOf(triangle: number): Vec3[] {
    this.load(triangle);
    return [vec3At(this.p, 0), vec3At(this.p, 3), vec3At(this.p, 6)];
  }

  distanceToTriangle(point: Vec3, triangle: number): number {
    this.load(triangle);
    for (let axis = 0; axis < 3; axis++) this.p[POINT + axis] = point[axis];
    this.nearest.findToPoint(this.p, 0, POINT);
    return Math.sqrt(this.nearest.squaredDistance);
  }

  /** `guess` is a triangle that is likely to be near. */
  distanceTo(point: Vec3, guess: number): number {
    const { search } = this;
    const { mesh, pose, slack } = this.body;
    search.limit = this.distanceToTriangle(point, (this.nearestTriangle = guess));
    this.point.set(point);
    search.startNear(mesh, pose, this.point, 2 * slack);
    for (let triangle = search.next(mesh); triangle !== DONE; triangle = search.next(mesh)) {
      const distance = this.distanceToTriangle(point, triangle);
      if (distance >= search.limit) continue;
      search.limit = distance;
      this.nearestTriangle = triangle;
    }
    return search.limit;
  }

  /** At least the triangles that reach into the other's box, where all its inside is. */
  trianglesNear({ body: other }: Surface): number[] {
    const { search, point } = this;
    const { mesh, pose } = this.body;
    const { box, offset } = other.mesh;
    const corners = Array.from({ length: 8 }, (_, corner) => {
      for (let axis = 0; axis < 3; axis++) point[axis] = box[axis + 3 * ((corner >> axis) & 1)] + offset[axis];
      toWorld(other.pose, point, 0, 0);
      toOwn(pose, point, 0, 0);
      return vec3At(point, 0);
    });
    for (let axis = 0; axis < 3; axis++) {
      const values = corners.map((corner) => corner[axis] - mesh.offset[axis]);
      const [low, high] = [Math.min(...values), Math.max(...values)];
      search.shape[ORIGIN + axis] = (low + high) / 2;
      search.shape[HALF + axis] = (high - low) / 2;
      search.shape[TRAVEL + axis] = 0;
    }
    search.limit = 1;
    search.startBox(mesh);
    const near: number[] = [];
    for (let triangle = search.next(mesh); triangle !== DONE; triangle = search.next(mesh)) near.push(triangle);
    return near;
  }

  contains(point: Vec3): boolean {
    this.point.set(point);
    toOwn(this.body.pose, this.point, 0, 0);
    return meshContains(this.body.mesh, this.point, 0);
  }

  private load(triangle: number): void {
    if (triangle === this.loaded) return;
    this.body.mesh.corners((this.loaded = triangle), this.p, 0);
    for (let at = 0; at < POINT; at += 3) toWorld(this.body.pose, this.p, at, at);
  }
}
