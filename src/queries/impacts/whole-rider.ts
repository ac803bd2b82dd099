import { INVERSE, multiply, type Pose } from '../../geometry/pose.js';
import type { Vec3Like } from '../../geometry/types.js';
import { dot3 } from '../../geometry/vectors.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import { meshContains, segmentMeets } from '../../search/winding.js';
import { TriangleRun } from './triangle-run.js';

/** The whole of a pair's smaller body, in world axes from its own origin. */
export class WholeRider {
  mesh!: MeshData;
  /** For one query, in which a rider may stand on many bodies. */
  private readonly runs = new Map<MeshData, TriangleRun>();
  private readonly own = new Float64Array(6);

  /** Its owner keeps `pose` at the time of the touch. */
  constructor(private readonly pose: Pose) {}

  /** Its lowest and highest vertex, with its origin at a height. */
  heightsAlong(up: Float64Array, height: number): [number, number] {
    const { mesh } = this;
    const run = this.runs.get(mesh) ?? new TriangleRun(mesh.triangles, 0, mesh.solidCount);
    this.runs.set(mesh, run);
    const rise = this.risesAlong(up);
    const base = dot3(rise, mesh.offset) + height;
    return [base - run.topAlong(rise.map((value) => -value)), base + run.topAlong(rise)];
  }

  contains(point: Vec3Like): boolean {
    return meshContains(this.mesh, this.carry(point, 0), 0);
  }

  meets(start: Vec3Like, end: Vec3Like): boolean {
    this.carry(start, 0);
    return segmentMeets(this.mesh, this.carry(end, 3), 0, 3);
  }

  private carry(point: Vec3Like, at: number): Float64Array {
    this.own.set(point, at);
    multiply(this.pose, INVERSE, this.own, at, at);
    return this.own;
  }

  /** How far each of its own axes rises along a world direction. */
  private risesAlong(up: Float64Array): Float64Array {
    const { pose } = this;
    return up.map((_, axis) => pose[axis] * up[0] + pose[3 + axis] * up[1] + pose[6 + axis] * up[2]);
  }
}
