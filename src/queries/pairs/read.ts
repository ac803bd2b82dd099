import { checkArray, checkObject, readId, readList } from '../../base/checks.js';
import type { BodyId } from '../../scene/types.js';
import type { JobInput } from '../filters.js';
import { NONE } from '../kernel-layout.js';
import type { Caller } from '../query.js';
import type { PairFilter } from './types.js';

export interface PairBatch {
  /** The indices, in rising order, of the bodies of which a pair must hold one. Undefined for all. */
  readonly seeds: Uint32Array | undefined;
  /** For a body's id, the higher ids with which it makes no pair. */
  readonly excluded: ReadonlyMap<BodyId, ReadonlySet<BodyId>>;
  /** How far apart two bodies may be. */
  readonly within: number;
  readonly blocking: boolean;
}

export function readFilter(
  filter: PairFilter,
  { name, scene, warnings }: Caller,
): Omit<PairBatch, 'within' | 'blocking'> {
  checkObject('options', filter);
  warnings.expectOptions(name, filter, 'bodies');
  const excluded = new Map<BodyId, Set<BodyId>>();
  readList('exclude', filter.exclude ?? []).forEach((pair, i) => {
    checkArray(`exclude[${i}]`, pair, 2);
    const ids = [0, 1].map((side) => readId(`exclude[${i}][${side}]`, pair[side]));
    const lower = Math.min(...ids);
    excluded.set(lower, (excluded.get(lower) ?? new Set<BodyId>()).add(Math.max(...ids)));
  });
  if (filter.bodies === undefined) return { seeds: undefined, excluded };
  const indices = readList('bodies', filter.bodies).flatMap((id, i) => scene.indexOf(readId(`bodies[${i}]`, id)) ?? []);
  return { seeds: Uint32Array.from(new Set(indices)).sort(), excluded };
}

/** The excluded pairs of ids, sorted, then the seeds, each with a zero so that one search serves both. */
export function pairInput({ seeds, excluded }: PairBatch): JobInput {
  const byId = (a: number, b: number): number => a - b;
  const words = [...excluded.keys()]
    .sort(byId)
    .flatMap((a) => [...(excluded.get(a) ?? [])].sort(byId).flatMap((b) => [a, b]));
  const params = {
    excludedCount: words.length / 2,
    seedsAt: seeds ? words.length : NONE,
    seedCount: seeds?.length ?? 0,
  };
  for (const seed of seeds ?? []) words.push(seed, 0);
  return { columns: [new Uint32Array(words)], params };
}
