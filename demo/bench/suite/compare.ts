import { compareWalks } from './compare-walks.js';
import { disagreements, type Comparison } from './results.js';
import { castsSegments } from './shapes.js';
import { MISS, type Answer, type CastAnswer, type Job, type PairAnswer } from './types.js';

/** Of a segment's length, a motion, a clearance's `within` or one unit along a ray. Wide enough for float32 peers, far too narrow for a wrong hit. */
const TOLERANCE = 1e-3;
/** Peers work in plain floating point and get a few close cases wrong. Past this share, their time doesn't count. */
const ALLOWED_SHARE = 0.01;

function compareCasts(expected: CastAnswer, actual: CastAnswer, sameTriangles: boolean, tally: Comparison): void {
  tally.compared = expected.body.length;
  expected.body.forEach((body, cast) => {
    if (body === MISS || actual.body[cast] === MISS) {
      if (body !== MISS) tally.missing++;
      else if (actual.body[cast] !== MISS) tally.extra++;
      return;
    }
    const sameTime = Math.abs(expected.fraction[cast] - actual.fraction[cast]) <= TOLERANCE;
    // A shape that starts out touching two bodies hits either.
    const sameBody = body === actual.body[cast] || expected.fraction[cast] === 0;
    const sameTriangle = !sameTriangles || expected.triangle?.[cast] === actual.triangle?.[cast];
    if (!(sameTime && sameBody && sameTriangle)) tally.different++;
  });
}

function comparePairs(expected: PairAnswer, actual: PairAnswer, tolerance: number, tally: Comparison): void {
  for (const [key, distance] of expected.pairs) {
    const other = actual.pairs.get(key);
    if (other === undefined) tally.missing++;
    else if (!(Math.abs(other - distance) <= tolerance)) tally.different++;
  }
  for (const key of actual.pairs.keys()) if (!expected.pairs.has(key)) tally.extra++;
  tally.compared = expected.pairs.size + tally.extra;
}

/** Hits, or pairs. */
export function countFound(answer: Answer): number {
  if (answer.kind === 'cast') return answer.body.filter((body) => body !== MISS).length;
  return answer.kind === 'pairs' ? answer.pairs.size : 0;
}

/** `bothOurs` holds octohit's backends and versions to its promise: the same bodies and triangles wherever it is exact. */
export function compareAnswers(job: Job, expected: Answer, actual: Answer, bothOurs: boolean): Comparison {
  if (expected.kind === 'walk' && actual.kind === 'walk') return compareWalks(expected, actual);
  const isBounded =
    job.kind === 'cast'
      ? !castsSegments(job) || job.exact === false
      : ['clearance', 'impact', 'swarm'].includes(job.kind);
  const exact = bothOurs && !isBounded;
  const tally: Comparison = { compared: 0, missing: 0, extra: 0, different: 0, counts: false };
  if (expected.kind === 'cast' && actual.kind === 'cast') compareCasts(expected, actual, exact, tally);
  if (expected.kind === 'pairs' && actual.kind === 'pairs') {
    const scale = job.kind === 'clearance' ? job.within : Number(job.kind === 'impact' || job.kind === 'pick');
    comparePairs(expected, actual, TOLERANCE * scale, tally);
  }
  // The share is of what was found, not of all casts: most of a fleet's casts miss, and so does a broken kernel.
  const allowed = exact ? 0 : ALLOWED_SHARE * countFound(expected);
  return { ...tally, counts: disagreements(tally) <= allowed };
}
