import code from '../../../shaders/queries/pairs.wesl?IN_MOTION&linked';
import { findPairTimes } from './pair-times.js';
import { definePairQuery, defineStance } from '../pairs/pair-query.js';
import type { PairFilter } from '../pairs/types.js';
import { ImpactSolver } from './solver.js';
import type { Impact } from './types.js';

const times = /* @__PURE__ */ new Float64Array(2);
/** Keys are times within the step. */
const IN_MOTION = defineStance('pairs in motion', code, { mayMeet: (a, b) => findPairTimes(a, b, times), limit: 1 });

export const findImpacts = definePairQuery<PairFilter | undefined, Impact>({
  name: 'impacts',
  stance: IN_MOTION,
  mode: 'closest',
  createSolver: () => new ImpactSolver(),
});
