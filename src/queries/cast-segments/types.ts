import type { Vec3 } from '../../geometry/types.js';
import type { BodyId } from '../../scene/types.js';
import type { ConvexShape } from '../shapes/types.js';

/**
 * A cast is a segment, or a sphere or a convex shape swept along one. Only surfaces are hit. A cast of zero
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
  /** What is swept, its origin going from `start` to `end`. `radius` and margins grow it further. */
  shape?: ConvexShape | undefined;
  /** A unit quaternion (x, y, z, w) that turns the shape. It stays the same along the way. */
  rotation?: ArrayLike<number> | undefined;
  /** 'front' keeps the hits whose `backFace` would be false, 'back' the others. Default 'both'. */
  side?: 'both' | 'front' | 'back' | undefined;
  /**
   * Only hits that stand in the travel's way. A triangle that the cast leaves or glides along is passed over, even if
   * it starts touching it or sunk into it; one that it starts on and pushes into is hit at 0. Seams block nothing.
   * A plain segment passes over the triangles at its start, so a shadow ray can start on a surface.
   */
  blocking?: boolean | undefined;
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
  shape?: ConvexShape | undefined;
  /** Four numbers for all, or four per segment. */
  rotation?: ArrayLike<number> | undefined;
  side?: 'both' | 'front' | 'back' | undefined;
  blocking?: boolean | undefined;
  /** Default 'closest'. 'any' stops at whichever hit it finds; 'all' lists each triangle once, at its first touch. */
  mode?: 'closest' | 'any' | 'all' | undefined;
  /**
   * Default true. False skips the CPU recheck: a cast may then hit a triangle that it misses by less
   * than the documented bound, and still never passes through one. A fraction is then the GPU's own, within that bound.
   * Casts with a hull, a `side` or `blocking` are always exact.
   */
  exact?: boolean | undefined;
}

/** Where a cast touches a triangle. */
export interface CastHit {
  body: BodyId;
  /** In the caller's own numbering. */
  triangle: number;
  /** 0 at `start`, 1 at `end`. A cast that starts touching hits at 0; a shape then gets the triangle of any body that is nearest its core, or deepest in it. */
  fraction: number;
  /** On the triangle, in world space at the time of the hit, and in the mesh's own space. */
  point: Vec3;
  localPoint: Vec3;
  /**
   * Unit, in world space, from the triangle to the shape: for a sphere, toward its centre. For a plain segment,
   * the face normal that opposes the travel; for travel within the plane, the front normal.
   */
  normal: Vec3;
  /** The side from which the mesh's own vertices run clockwise was hit. Mirroring doesn't change it. */
  backFace: boolean;
  /** The triangle's unit front normal, in world space. */
  faceNormal: Vec3;
  /** The weights of the triangle's three vertices at `point`, in the caller's order. */
  barycentric: Vec3;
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
  readonly faceNormal: Float64Array;
  readonly barycentric: Float64Array;
  /** How many of the casts the GPU left to the CPU. */
  readonly rechecked: number;
}
