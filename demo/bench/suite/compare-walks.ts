// No two controllers take the same path, so walks are compared by what they come to.
import type { Comparison, WalkSummary } from './results.js';
import type { WalkAnswer } from './types.js';

/** A character whose share of the distance or of the steps on the ground is off by this much went another way. */
const OTHER_WAY = 0.25;
/** Past this difference in the mean of either share, two controllers did not do the same work. */
const MEAN_TOLERANCE = 0.1;
const ALLOWED_ESCAPES = 0.01;

const sum = (values: Iterable<number>): number => [...values].reduce((total, value) => total + value, 0);

export function summarizeWalk({ covered, grounded, escaped }: WalkAnswer): WalkSummary {
  const count = covered.length;
  return { covered: sum(covered) / count, grounded: sum(grounded) / count, escaped: sum(escaped) };
}

/** A character that passed through a surface in either walk is `missing`. */
export function compareWalks(expected: WalkAnswer, actual: WalkAnswer): Comparison {
  const shares = ['covered', 'grounded'] as const;
  const tally = { compared: expected.covered.length, missing: 0, extra: 0, different: 0 };
  for (let i = 0; i < tally.compared; i++) {
    if (expected.escaped[i] || actual.escaped[i]) tally.missing++;
    else if (shares.some((share) => Math.abs(expected[share][i] - actual[share][i]) > OTHER_WAY)) tally.different++;
  }
  const [ours, theirs] = [expected, actual].map(summarizeWalk);
  const isAlike = shares.every((share) => Math.abs(ours[share] - theirs[share]) <= MEAN_TOLERANCE);
  return { ...tally, counts: isAlike && tally.missing <= ALLOWED_ESCAPES * tally.compared };
}
