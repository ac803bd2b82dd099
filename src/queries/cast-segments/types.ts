import type { Vec3 } from '../../geometry/types.js';
import type { BodyId } from '../../scene/types.js';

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
   * than the documented bound, and still never passes through one. A fraction is then the GPU's own, within that bound.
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
