import type { Vec3 } from '../../geometry/types.js';
import type { BodyId } from '../../scene/types.js';

/** How near two bodies are, and where. */
export interface Clearance {
  bodyA: BodyId;
  bodyB: BodyId;
  /** 'a-inside-b': the surfaces don't meet and a connected part of A is inside B. It wins if both apply. */
  kind: 'apart' | 'meeting' | 'a-inside-b' | 'b-inside-a';
  /** Between the two surfaces; 0 where they meet. */
  distance: number;
  pointA: Vec3;
  pointB: Vec3;
  triangleA: number;
  triangleB: number;
}
