import type { Vec3 } from '../geometry/types.js';

/** A non-zero uint32, rising in order of creation. The id of a removed body never names another. */
export type BodyId = number;

/** The id that names no body. */
export const NO_BODY = 0;

/**
 * A cast is a segment, or a sphere swept along one. Only surfaces are hit, from both sides. A cast of zero
 * length is an overlap test; with `moving`, its fraction is the time of first touch.
 */
export interface CastOptions {
  radius?: number | undefined;
  /** The layers to hit. Default: all. */
  mask?: number | undefined;
  /** A body to pass through: the shooter. */
  ignore?: BodyId | undefined;
  /** The layers whose `castMargin` applies: the shields that stop this weapon. Default: all. */
  marginMask?: number | undefined;
  /** Bodies move while the cast runs, as for a projectile. Default false: they stand at `transform`. */
  moving?: boolean | undefined;
}

/** A batch of casts. */
export interface CastQuery {
  /** Three numbers per segment. */
  start: ArrayLike<number>;
  end: ArrayLike<number>;
  /** How many segments to read. Default: all. */
  count?: number | undefined;
  /** As in `CastOptions`: one value for all, or one per segment. */
  radius?: number | ArrayLike<number> | undefined;
  mask?: number | ArrayLike<number> | undefined;
  ignore?: BodyId | ArrayLike<BodyId> | undefined;
  marginMask?: number | ArrayLike<number> | undefined;
  moving?: boolean | undefined;
  /** Default 'closest'. 'any' stops at whichever hit it finds; 'all' lists each triangle once, at its first touch. */
  mode?: 'closest' | 'any' | 'all' | undefined;
  /**
   * Default true. False skips the CPU recheck: a cast may then hit a triangle that it misses by less
   * than the documented bound, and still never passes through one.
   */
  exact?: boolean | undefined;
}

/** Where a cast touches a triangle. */
export interface CastHit {
  body: BodyId;
  /** In the caller's own numbering. */
  triangle: number;
  /** 0 at `start`, 1 at `end`. A cast that starts touching hits at 0; a sphere then gets the nearest triangle of any body. */
  fraction: number;
  /** On the triangle, in world space at the time of the hit, and in the mesh's own space. */
  point: Vec3;
  localPoint: Vec3;
  /**
   * Unit, in world space, from `point` to the sphere's centre. Where those coincide (a plain segment),
   * the face normal that opposes the travel; for travel within the plane, the front normal.
   */
  normal: Vec3;
  /** The side from which the mesh's own vertices run clockwise was hit. Mirroring doesn't change it. */
  backFace: boolean;
}

/** Hits only, ordered by query and then fraction. Each array holds `count` entries of 1 or 3 numbers. */
export interface CastHits extends Iterable<CastHit & { query: number }> {
  readonly count: number;
  readonly query: Uint32Array;
  readonly body: Uint32Array;
  readonly triangle: Uint32Array;
  readonly fraction: Float64Array;
  readonly point: Float64Array;
  readonly localPoint: Float64Array;
  readonly normal: Float64Array;
  readonly backFace: Uint8Array;
  /** How many of the casts the GPU left to the CPU. */
  readonly rechecked: number;
}

/** STORAGE is the only usage that the two buffers must have. */
export interface GpuCastQuery {
  /** 32 bytes each, all finite: start vec3f, radius f32, end vec3f, ignore u32. */
  segments: GPUBuffer;
  /**
   * 48 bytes each, one per segment: point vec3f, fraction f32, normal vec3f, body u32, localPoint vec3f,
   * triangle u32. A miss has body NO_BODY and fraction 1.
   */
  hits: GPUBuffer;
  count: number;
  mask?: number | undefined;
  marginMask?: number | undefined;
  moving?: boolean | undefined;
}

/** Narrows a body-body query. In every result bodyA < bodyB, and results are ordered by that pair. */
export interface PairFilter {
  /** Only pairs that hold at least one of these bodies. */
  bodies?: Iterable<BodyId> | undefined;
  /** Pairs to leave out, two ids each, in either order. */
  exclude?: Iterable<ArrayLike<BodyId>> | undefined;
}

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

/** Two bodies that meet, with every pair of their triangles that does. */
export interface Intersection extends Contact {
  /** Two numbers per pair (A's triangle, B's triangle), sorted, each pair once. */
  trianglePairs: Uint32Array;
  /** Six numbers per pair: where they meet. For a coplanar pair, a segment inside the shared area. */
  segments: Float64Array;
}

/** The geometry is that at time `fraction`. */
export interface Impact extends Contact {
  /** Never later than the true first touch. 0 for a pair that starts out meeting. */
  fraction: number;
  /** Unit: the way to push B off A. An estimate for a pair that starts out meeting. */
  normal: Vec3;
}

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

/** A batch of points, three numbers each. */
export interface PointQuery {
  points: ArrayLike<number>;
  count?: number | undefined;
  mask?: number | ArrayLike<number> | undefined;
  ignore?: BodyId | ArrayLike<BodyId> | undefined;
}

/** The points that have a surface in range, ordered by query. Each array holds `count` entries of 1 or 3 numbers. */
export interface PointHits {
  readonly count: number;
  readonly query: Uint32Array;
  readonly body: Uint32Array;
  readonly triangle: Uint32Array;
  readonly distance: Float64Array;
  readonly point: Float64Array;
}

/** One entry per point and body that contains it. */
export interface Containers {
  readonly count: number;
  readonly query: Uint32Array;
  readonly body: Uint32Array;
}
