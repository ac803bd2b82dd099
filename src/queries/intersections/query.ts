import { AT_REST } from '../pairs/at-rest.js';
import { definePairQuery } from '../pairs/pair-query.js';
import type { PairFilter } from '../pairs/types.js';
import { IntersectionSolver } from './solver.js';
import type { Intersection } from './types.js';

export const findIntersections = definePairQuery<PairFilter | undefined, Intersection>({
  name: 'intersections',
  stance: AT_REST,
  mode: 'all',
  createSolver: () => new IntersectionSolver(),
});
