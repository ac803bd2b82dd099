import type { Vec3 } from '../../geometry/types.js';
import type { BodyId } from '../../scene/types.js';

/** Where several pairs of triangles meet, which one is given may vary between runs. */
export interface Contact {
  bodyA: BodyId;
  bodyB: BodyId;
  triangleA: number;
  triangleB: number;
  /** A point on both triangles, and their unit front normals, in world space. */
  point: Vec3;
  normalA: Vec3;
  normalB: Vec3;
  /** The same point in each mesh's own space. */
  localPointA: Vec3;
  localPointB: Vec3;
}
