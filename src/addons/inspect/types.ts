import type { BodyId, PairFilter, Vec3 } from '../../index.js';

/** What `inspectMesh` finds. Vertices at the same place count as one. */
export interface MeshReport {
  isClosed: boolean;
  /** Neighbours agree on their winding. */
  isOriented: boolean;
  /** Edges with one triangle. */
  openEdges: number;
  /** Edges with more than two. */
  crowdedEdges: number;
  area: number;
  /** Undefined unless it is closed and oriented. A mesh that is inside out has the same. */
  volume: number | undefined;
}

/** Pairs farther apart than `tolerance` and than `within` are left out, unless nested. */
export interface ClashOptions extends PairFilter {
  /** Must be positive. */
  tolerance: number;
  within?: number | undefined;
}

/** Two bodies that overlap, touch or come near. */
export interface Clash {
  bodyA: BodyId;
  bodyB: BodyId;
  /**
   * The first that applies. 'duplicate': each surface lies within `tolerance` of the other. 'hard': `depth` exceeds
   * `tolerance`, or the surfaces meet and neither body is closed. 'touching': at most `tolerance` apart.
   */
  kind: 'duplicate' | 'hard' | 'touching' | 'near';
  /**
   * Of the points of either surface that are inside the other body, the greatest distance to that body's surface,
   * to within a tenth of `tolerance` or a hundredth of itself, whichever is more. 0 if there is no such point.
   */
  depth: number;
  /** Between the surfaces. */
  distance: number;
  /** The deepest point, or else the point of A that is nearest to B. */
  point: Vec3;
}
