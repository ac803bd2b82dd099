import type { Vec3 } from '../geometry/types.js';

/** Triangles as they come from a loader or a renderer. */
export interface Geometry {
  /** Any typed array or plain array. Never changed, never kept. */
  positions: ArrayLike<number>;
  /** Three per triangle. Without it, every three vertices are a triangle. */
  indices?: ArrayLike<number> | undefined;
  /** For interleaved vertices, in array elements. Defaults: 3 and 0. */
  stride?: number | undefined;
  offset?: number | undefined;
  /** Integer positions stand for -1..1 or 0..1, as in glTF. */
  normalized?: boolean | undefined;
  /** The number that results give to the first triangle, for geometry that is a range of a larger one. Default 0. */
  firstTriangle?: number | undefined;
  /** The front of a triangle `a b c` is the side that `(c - a) × (b - a)` points to, as in Babylon.js. Default false. */
  clockwise?: boolean | undefined;
}

declare const meshBrand: unique symbol;

/**
 * Immutable, built without a device, and shared by any number of bodies and worlds.
 * Only `buildMesh` and `deserializeMesh` make one.
 */
export interface Mesh {
  readonly [meshBrand]: true;
  /** Zero-area triangles included. */
  readonly triangleCount: number;
  /** Tight around the triangles' vertices. */
  readonly boundingBox: { readonly min: Readonly<Vec3>; readonly max: Readonly<Vec3> };
  readonly boundingSphere: { readonly center: Readonly<Vec3>; readonly radius: number };
  readonly byteLength: number;
  /**
   * With vertices at the same place taken as one, every edge has an even number of triangles. False if it has no area.
   * Worked out at the first read.
   */
  readonly isClosed: boolean;
}

/** Whether a mesh can change shape, and hints for its octree, which change speed and never answers. */
export interface MeshOptions {
  /** Keeps the vertex numbering, for `setVertices`. Implied by `skin`. */
  deformable?: boolean | undefined;
  /** Four joint numbers and four weights for each vertex, for `setJoints`. The weights are rounded to float32. */
  skin?: { joints: ArrayLike<number>; weights: ArrayLike<number> } | undefined;
  /** Levels of nodes. Raised where the triangles need more, and lowered to what the kernels' stacks hold. */
  maxDepth?: number | undefined;
  /** The most triangles in a leaf, from 1 to 3. Larger values count as 3. */
  leafSize?: number | undefined;
}
