import code from '../../../shaders/queries/pairs.wesl?IN_MOTION&linked';
import { readFlag } from '../../base/checks.js';
import { findPairTimes } from './pair-times.js';
import { definePairQuery, defineStance } from '../pairs/pair-query.js';
import { BlockingImpactSolver } from './blocking-solver.js';
import { ImpactSolver } from './solver.js';
import type { Impact, ImpactOptions } from './types.js';

const times = /* @__PURE__ */ new Float64Array(2);
/** Keys are times within the step. */
const IN_MOTION = defineStance('pairs in motion', code, { mayMeet: (a, b) => findPairTimes(a, b, times), limit: 1 });

export const findImpacts = definePairQuery<ImpactOptions | undefined, Impact>({
  name: 'impacts',
  stance: IN_MOTION,
  mode: 'closest',
  readBlocking: ({ blocking }) => readFlag('blocking', blocking, false),
  createSolver: ({ blocking }) => (blocking ? new BlockingImpactSolver() : new ImpactSolver()),
});
