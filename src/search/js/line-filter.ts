import type { MeshData } from '../../mesh/mesh-data.js';
import { TRIANGLE } from '../../tree/octree.js';
import { FLOAT64_SLACK } from '../../geometry/rounding.js';
import { ORIGIN, TRAVEL } from '../../tree/sweep-probe.js';

/** Looks along a line, to throw out the triangles that it clearly passes by before the exact test sees them. */
export class LineFilter {
  private axisX = 0;
  private axisY = 0;
  private axisZ = 0;
  /** The shear that turns the line into the z axis, where the line then is, and the error of an edge's area. */
  private readonly view = new Float64Array(5);

  /** `shape` is a sweep probe's, in the mesh's stored space. */
  aim(shape: Float64Array, mesh: MeshData): void {
    const { view } = this;
    const x = Math.abs(shape[TRAVEL]),
      y = Math.abs(shape[TRAVEL + 1]),
      z = Math.abs(shape[TRAVEL + 2]);
    const axisZ = (this.axisZ = x > y && x > z ? 0 : y > z ? 1 : 2);
    const axisX = (this.axisX = axisZ === 2 ? 0 : axisZ + 1);
    const axisY = (this.axisY = 3 - axisZ - axisX);
    const length = shape[TRAVEL + axisZ];
    view[0] = length === 0 ? 0 : shape[TRAVEL + axisX] / length;
    view[1] = length === 0 ? 0 : shape[TRAVEL + axisY] / length;
    view[2] = shape[ORIGIN + axisX] - view[0] * shape[ORIGIN + axisZ];
    view[3] = shape[ORIGIN + axisY] - view[1] * shape[ORIGIN + axisZ];
    const magnitude = mesh.reach + Math.abs(shape[ORIGIN]) + Math.abs(shape[ORIGIN + 1]) + Math.abs(shape[ORIGIN + 2]);
    view[4] = 4 * FLOAT64_SLACK * magnitude * magnitude;
  }

  passesBy(triangles: Float32Array, triangle: number): boolean {
    const { view } = this;
    const at = triangle * TRIANGLE.size;
    const x = at + this.axisX,
      y = at + this.axisY,
      z = at + this.axisZ;
    const ax = triangles[x] - view[0] * triangles[z] - view[2],
      ay = triangles[y] - view[1] * triangles[z] - view[3];
    const bx = triangles[x + TRIANGLE.b] - view[0] * triangles[z + TRIANGLE.b] - view[2],
      by = triangles[y + TRIANGLE.b] - view[1] * triangles[z + TRIANGLE.b] - view[3];
    const cx = triangles[x + TRIANGLE.c] - view[0] * triangles[z + TRIANGLE.c] - view[2],
      cy = triangles[y + TRIANGLE.c] - view[1] * triangles[z + TRIANGLE.c] - view[3];
    const u = bx * cy - by * cx,
      v = cx * ay - cy * ax,
      w = ax * by - ay * bx;
    const error = view[4];
    return ((+(u > error) | +(v > error) | +(w > error)) & (+(u < -error) | +(v < -error) | +(w < -error))) !== 0;
  }
}
