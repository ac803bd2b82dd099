import { LINEAR, turnTriangle, type Pose } from '../../geometry/pose.js';
import { crossProduct, dot3, lengthOf, minus, vec3At } from '../../geometry/vectors.js';
import type { MeshData } from '../../mesh/mesh-data.js';

/** One rounding to float32, and one for whatever arithmetic gave the vertex. */
const VERTEX_ERROR = 2 ** -23;
/** A sliver's plane is anyone's guess. It is still taken to be within half a degree. */
export const STEEPEST = 2 ** -7;

/** Bounds the coordinates that were rounded. Capped, or a mesh of whole numbers far from the origin would go soft. */
export function roundedSize({ arm, reach }: MeshData): number {
  return Math.min(arm, 2 ** 12 * reach);
}

/** How far rounding a triangle's vertices to float32 may have moved and tilted it. */
export class Leeway {
  /** The triangle, in world axes. */
  private readonly p = new Float64Array(9);
  /** For each own axis, the world vector by which a corner may be off along it. */
  private readonly errors = new Float64Array(9);

  load(mesh: MeshData, triangle: number, pose: Pose): this {
    const { p, errors } = this;
    mesh.corners(triangle, p, 0);
    // Corners that float32 holds were rounded where they are, and others after the mesh's offset was taken out.
    const isRoundedInPlace = mesh.arm > mesh.reach && p.every((value) => Math.fround(value) === value);
    for (let axis = 0; axis < 3; axis++) {
      const offset = isRoundedInPlace ? 0 : mesh.offset[axis];
      const size = Math.min(
        Math.max(Math.abs(p[axis] - offset), Math.abs(p[3 + axis] - offset), Math.abs(p[6 + axis] - offset)),
        roundedSize(mesh),
      );
      for (let row = 0; row < 3; row++) errors[3 * axis + row] = VERTEX_ERROR * size * pose[LINEAR + 3 * row + axis];
    }
    turnTriangle(pose, p);
    return this;
  }

  /** How far off a corner's height along a unit vector may be. */
  heightError(up: Float64Array): number {
    const { errors } = this;
    let error = 0;
    for (let at = 0; at < 9; at += 3)
      error += Math.abs(errors[at] * up[0] + errors[at + 1] * up[1] + errors[at + 2] * up[2]);
    return error;
  }

  /** How far off the rise of its plane over `way` may be: each corner's error, times the change in its weight. */
  riseError(up: Float64Array, way: Float64Array): number {
    const { p } = this;
    const ux = p[3] - p[0],
      uy = p[4] - p[1],
      uz = p[5] - p[2];
    const vx = p[6] - p[0],
      vy = p[7] - p[1],
      vz = p[8] - p[2];
    const nx = uy * vz - uz * vy,
      ny = uz * vx - ux * vz,
      nz = ux * vy - uy * vx;
    const x = way[1] * nz - way[2] * ny,
      y = way[2] * nx - way[0] * nz,
      z = way[0] * ny - way[1] * nx;
    const ofThird = ux * x + uy * y + uz * z,
      ofSecond = -(vx * x + vy * y + vz * z);
    const change = Math.abs(ofSecond) + Math.abs(ofThird) + Math.abs(ofSecond + ofThird);
    const error = (this.heightError(up) * change) / (nx * nx + ny * ny + nz * nz);
    return Math.min(error || 0, STEEPEST * Math.sqrt(dot3(way, way)));
  }

  /** Bounds `riseError` over every way of length 1. */
  tilt(up: Float64Array): number {
    const [a, b, c] = [0, 3, 6].map((at) => vec3At(this.p, at));
    const sides = [minus(b, a), minus(c, a), minus(c, b)];
    // The weights' changes add up to 0, so their sizes add up to twice the largest.
    const change = (2 * Math.max(...sides.map(lengthOf))) / lengthOf(crossProduct(sides[0], sides[1]));
    return Math.min(this.heightError(up) * change || 0, STEEPEST);
  }
}
