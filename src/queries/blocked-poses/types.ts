import type { BodyId } from '../../scene/types.js';

/** Many trial placements of the same few bodies, as a motion planner makes them. The world is not changed. */
export interface PoseQuery {
  bodies: ArrayLike<BodyId>;
  /** For each pose, 16 numbers for each of `bodies`. */
  transforms: ArrayLike<number>;
  /** Surfaces this near count as meeting. Default 0, which is exact. */
  margin?: number | undefined;
  /** Pairs to leave out, two ids each, in either order. */
  exclude?: Iterable<ArrayLike<BodyId>> | undefined;
}

/**
 * The poses in which the surface of one of `bodies` meets that of another, or of any other body; layers and masks
 * apply. Ordered by pose, with bodyA < bodyB. Which of several meeting pairs is named may vary.
 */
export interface BlockedPoses {
  readonly count: number;
  readonly pose: Uint32Array;
  readonly bodyA: Uint32Array;
  readonly bodyB: Uint32Array;
}
