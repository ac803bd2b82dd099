import fc from 'fast-check';
import { expect } from 'vitest';

export const SCALES = [2 ** -16, 1, 2 ** 16];
/** Products of these overflow and underflow float64. */
export const EXTREME_SCALES = [2 ** -400, 2 ** 400];

export const three = <T>(arbitrary: fc.Arbitrary<T>) => fc.tuple(arbitrary, arbitrary, arbitrary);
export const whole = (reach: number) => fc.noBias(fc.integer({ min: -reach, max: reach }));
/** Small whole coordinates make touching common. */
export const latticePoint = three(whole(2));
/** On the lattice, or off it by less than most formulas can tell. */
export const nearLattice = (reach: number) =>
  three(fc.tuple(whole(reach), fc.constantFrom(0, 0, 0, 1, -1)).map(([value, off]) => value + off * 2 ** -46));
/** Coordinates that use all their bits. */
export const roughPoint = three(whole(2e6).map((value) => value / 999_983));
export const anyScale = fc.constantFrom(...SCALES, ...EXTREME_SCALES);

export const scaled = (point: number[], scale: number) => point.map((value) => value * scale);
export const along = (start: number[], end: number[], fraction: number) =>
  start.map((value, i) => value + fraction * (end[i] - value));

/** Checks a seeded property that returns its outcome, and that each of `outcomes` came up often enough to mean something. */
export function holds<T>(cases: fc.Arbitrary<T>, outcomes: unknown[], check: (value: T) => unknown, numRuns = 1500) {
  const seen: unknown[] = [];
  fc.assert(
    fc.property(cases, (value) => void seen.push(check(value))),
    { seed: 7, numRuns },
  );
  for (const outcome of outcomes) {
    expect(seen.filter((other) => other === outcome).length, `cases that gave ${String(outcome)}`).toBeGreaterThan(9);
  }
}

export function expectNear(actual: ArrayLike<number>, expected: number[], tolerance: number) {
  expect(Math.hypot(...expected.map((value, i) => actual[i] - value))).toBeLessThanOrEqual(tolerance);
}
