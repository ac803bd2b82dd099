import type { PointQuery } from '../items/types.js';
import type { ConvexShape } from '../shapes/types.js';

/** One shape, placed at each point. */
export interface OverlapQuery extends PointQuery {
  shape: ConvexShape;
  /** A unit quaternion (x, y, z, w) for all, or one for each point. */
  rotation?: ArrayLike<number> | undefined;
  /** Grows the shape: one value, or one for each point. */
  radius?: number | ArrayLike<number> | undefined;
}

/**
 * One entry for each placement and each body that it touches, or lies inside if the body is closed. Ordered by
 * query, then body. The last four are computed at the first read, and describe the triangle that is in deepest.
 */
export interface Overlaps {
  readonly count: number;
  readonly query: Uint32Array;
  readonly body: Uint32Array;
  readonly triangle: Uint32Array;
  /** On that triangle. */
  readonly point: Float64Array;
  /**
   * Moving the shape by `depth` along `normal` frees it of that triangle; if it is wholly inside, of the nearest.
   * It is the least such move that, for a closed body, leads outward.
   */
  readonly normal: Float64Array;
  readonly depth: Float64Array;
}
