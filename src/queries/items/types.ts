import type { BodyId } from '../../scene/types.js';

/** A batch of points, three numbers each. */
export interface PointQuery {
  points: ArrayLike<number>;
  count?: number | undefined;
  mask?: number | ArrayLike<number> | undefined;
  ignore?: BodyId | ArrayLike<BodyId> | undefined;
}
