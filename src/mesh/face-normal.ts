import { triangleNormal } from '../geometry/normal.js';
import type { MeshData } from './mesh-data.js';
import { normalToWorld, type Pose } from '../geometry/pose.js';

const corners = /* @__PURE__ */ new Float64Array(9);

/** Writes a triangle's unit front normal in the world. */
export function faceNormal(mesh: MeshData, triangle: number, pose: Pose, out: Float64Array): void {
  mesh.corners(triangle, corners, 0);
  triangleNormal(corners, 0, out);
  normalToWorld(pose, out);
}
