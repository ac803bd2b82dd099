import { defineKernel, type Kernel } from '../filters.js';
import { asLimit, MODES, type Mode } from '../kernel-layout.js';
import type { Query } from '../query.js';
import { findBodyPairs, type MayMeet } from './body-pairs.js';
import { pairInput, readFilter, type PairBatch } from './read.js';
import { searchPairs, settlePairs } from './settle.js';
import type { PairSolver } from './solver.js';
import type { PairFilter } from './types.js';

/** How the bodies of a pair are taken: at rest, or in motion. */
export interface Stance {
  readonly queue: Kernel;
  readonly search: Kernel;
  /** The CPU's second test of the broad phase. */
  readonly mayMeet: MayMeet;
  /** The greatest key of interest, if that is not the distance `within`. */
  readonly limit?: number;
}

/* @__NO_SIDE_EFFECTS__ */
export function defineStance(program: string, code: string, rest: Pick<Stance, 'mayMeet' | 'limit'>): Stance {
  return {
    queue: defineKernel(program, code, 'queuePairs'),
    search: defineKernel(program, code, 'searchPairs'),
    ...rest,
  };
}

/** All that sets one query of pairs apart from the others. */
interface PairRecipe<Options, Result> {
  name: string;
  stance: Stance;
  /** Which of a pair's triangles count. */
  mode: Mode;
  /** Default false. A blocking pair's triangles all count, since the kernels can't tell which of them block. */
  readBlocking?: (options: Options) => boolean;
  /** Default 0. */
  readWithin?: (options: Options) => number;
  createSolver: (batch: PairBatch) => PairSolver<Result>;
}

/* @__NO_SIDE_EFFECTS__ */
export function definePairQuery<Options extends PairFilter | undefined, Result>({
  name,
  stance,
  mode,
  readWithin,
  readBlocking,
  createSolver,
}: PairRecipe<NonNullable<Options>, Result>): Query<Options, PairBatch, Result[]> {
  const { queue, search } = stance;
  const modeOf = ({ blocking }: PairBatch): Mode => (blocking ? 'all' : mode);
  return {
    read(given, caller) {
      const options = (given === undefined ? {} : given) as NonNullable<Options>;
      const filter = readFilter(options, caller);
      return { ...filter, within: readWithin?.(options) ?? 0, blocking: readBlocking?.(options) ?? false };
    },
    kernels: [queue, search],
    filter(batch, { bodies }, filters) {
      const input = pairInput(batch);
      Object.assign(input.params, { mode: MODES[modeOf(batch)], within: stance.limit ?? asLimit(batch.within) });
      return filters.eachPair({ name, seedCount: batch.seeds?.length ?? bodies.count, queue, search, input });
    },
    solve(batch, scene, findings) {
      const solver = createSolver(batch);
      const records = findings?.[0].records;
      if (records) return settlePairs(solver, scene.bodies, modeOf(batch), records);
      const pairs = findBodyPairs(scene, batch, stance.mayMeet);
      return { result: searchPairs(solver, scene.bodies, pairs), rechecked: findings ? pairs.length : 0 };
    },
  };
}
