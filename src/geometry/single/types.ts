import type { Vec3, Vec3Like } from '../types.js';

/** The points `p` with `dot(normal, p) = offset`. The normal may have any length but zero. */
export interface Plane {
  normal: Vec3Like;
  offset: number;
}

/** Where a segment first touches a shape. */
export interface SegmentHit {
  /** 0 at `start`, 1 at `end`. */
  fraction: number;
  point: Vec3;
}

/** Where a segment first touches a triangle. */
export interface TriangleHit extends SegmentHit {
  /** The weights of the three corners that give `point`: none negative, and 1 in sum. */
  barycentric: Vec3;
}

/** What `trianglePlanes` precomputes. Normals are unit, or all zero for a triangle without area. */
export interface TrianglePlanes {
  /** Faces the side from which the corners run counter-clockwise. */
  readonly face: Readonly<Plane>;
  /** Through the edges 0-1, 1-2 and 2-0, at right angles to the face, facing outward. */
  readonly edges: readonly [Readonly<Plane>, Readonly<Plane>, Readonly<Plane>];
  /** A copy of the corners, which settle what the rounded planes leave in doubt. */
  readonly triangle: readonly [Readonly<Vec3>, Readonly<Vec3>, Readonly<Vec3>];
}

/** How two spheres lie. `point` is in both: midway through their overlap on the line between the centres. */
export type SphereRelation =
  { kind: 'apart'; point: null } | { kind: 'touching' | 'intersecting' | 'a-inside-b' | 'b-inside-a'; point: Vec3 };

/** Where the vertices are in an interleaved array, in array elements. */
export interface VertexLayout {
  /** Default 3. */
  stride?: number | undefined;
  /** Default 0. */
  offset?: number | undefined;
}
