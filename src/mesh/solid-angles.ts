// Shares of the full solid angle, as seen from the own-space point at `points[at]`.

import { dot3, normalized, scaled } from '../geometry/vectors.js';
import { TRIANGLE } from '../tree/octree.js';
import type { MeshData } from './mesh-data.js';

const [a, b, c] = /* @__PURE__ */ Array.from({ length: 3 }, () => new Float64Array(3));

/** That of the whole surface: its generalised winding number. */
export function surfaceShare(mesh: MeshData, facings: Int8Array, points: Float64Array, at: number): number {
  let share = 0;
  for (let triangle = 0; triangle < mesh.solidCount; triangle++) {
    aim(mesh, triangle * TRIANGLE.size + TRIANGLE.a, points, at, a);
    aim(mesh, triangle * TRIANGLE.size + TRIANGLE.b, points, at, b);
    aim(mesh, triangle * TRIANGLE.size + TRIANGLE.c, points, at, c);
    share += facings[triangle] * halfAngleBetween(a, b, c);
  }
  return share / (2 * Math.PI);
}

/**
 * Drawn out without end against a ray, the rims close the mesh and add no crossing. This is their share, so the ray's
 * crossings less this are the share of the mesh itself.
 */
export function rimShare(
  mesh: MeshData,
  rim: Uint32Array,
  way: readonly number[],
  points: Float64Array,
  at: number,
): number {
  const back = Float64Array.from(scaled(normalized(way), -1));
  let halfAngles = 0;
  for (let i = 0; i < rim.length; i += 2) {
    aim(mesh, rim[i], points, at, a);
    aim(mesh, rim[i + 1], points, at, b);
    halfAngles += halfAngleBetween(b, a, back);
  }
  return halfAngles / (2 * Math.PI);
}

/** Writes the direction of the corner that starts at `triangles[corner]`. */
function aim(
  { triangles, offset }: MeshData,
  corner: number,
  points: Float64Array,
  at: number,
  out: Float64Array,
): void {
  for (let axis = 0; axis < 3; axis++) out[axis] = triangles[corner + axis] + offset[axis] - points[at + axis];
  const length = Math.sqrt(dot3(out, out));
  for (let axis = 0; axis < 3; axis++) out[axis] /= length;
}

/** Half the signed solid angle between three unit vectors. */
function halfAngleBetween(u: Float64Array, v: Float64Array, w: Float64Array): number {
  const volume =
    (u[1] * v[2] - u[2] * v[1]) * w[0] + (u[2] * v[0] - u[0] * v[2]) * w[1] + (u[0] * v[1] - u[1] * v[0]) * w[2];
  return Math.atan2(volume, 1 + dot3(u, v) + dot3(v, w) + dot3(u, w));
}
