import type { BodyId } from '../../scene/types.js';

/** Narrows a body-body query. In every result bodyA < bodyB, and results are ordered by that pair. */
export interface PairFilter {
  /** Only pairs that hold at least one of these bodies. */
  bodies?: Iterable<BodyId> | undefined;
  /** Pairs to leave out, two ids each, in either order. */
  exclude?: Iterable<ArrayLike<BodyId>> | undefined;
}
