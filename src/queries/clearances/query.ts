import { readDistance } from '../../base/checks.js';
import { AT_REST } from '../pairs/at-rest.js';
import { definePairQuery } from '../pairs/pair-query.js';
import type { PairFilter } from '../pairs/types.js';
import { ClearanceSolver } from './solver.js';
import type { Clearance } from './types.js';

export const findClearances = definePairQuery<PairFilter & { within: number }, Clearance>({
  name: 'clearances',
  stance: AT_REST,
  mode: 'closest',
  readWithin: ({ within }) => readDistance('within', within),
  createSolver: ({ within }) => new ClearanceSolver(within),
});
