import type { Separation } from '../../geometry/convex/separation.js';
import { turnTriangle, type Pose } from '../../geometry/pose.js';
import { faceNormal } from '../../mesh/face-normal.js';
import type { MeshData } from '../../mesh/mesh-data.js';

/** Measures a triangle against a core whose origin is in place, in world axes from the pose's translation. */
export function placeTriangle(separation: Separation, mesh: MeshData, triangle: number, pose: Pose): void {
  mesh.corners(triangle, separation.p, 0);
  turnTriangle(pose, separation.p);
  faceNormal(mesh, triangle, pose, separation.face);
  separation.measure();
}
