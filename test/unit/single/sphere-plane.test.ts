import fc from 'fast-check';
import {
  classifySpheres,
  segmentHitsPlane,
  segmentHitsSphere,
  segmentReachesPlane,
  sphereHitsSphere,
} from 'octohit/geometry';
import { describe, expect, test } from 'vitest';
import { exactFirstTouch, rationalToNumber } from '../../support/oracle.js';
import {
  along,
  anyScale,
  expectNear,
  holds,
  latticePoint,
  nearLattice,
  roughPoint,
  scaled,
  whole,
} from './arbitraries.js';

const ball = (center: number[], radius: number, scale = 1) => ({
  center: scaled(center, scale),
  radius: radius * scale,
});
const distance = (a: number[], b: number[]) => Math.hypot(...a.map((value, i) => value - b[i]));
/** Whole numbers whose squares float64 can't hold. */
const large = whole(1e9).map((value) => 2 ** 47 + value);

describe('sphere against sphere', () => {
  test.for([
    [ball([5, 0, 0], 2), 'apart', null],
    [ball([0, 3, 0], 1), 'touching', [0, 2, 0]],
    [ball([0, 0, 2], 1), 'intersecting', [0, 0, 1.5]],
    [ball([1, 0, 0], 1), 'b-inside-a', [1, 0, 0]],
    [ball([2, 0, 0], 0), 'b-inside-a', [2, 0, 0]],
    [ball([1, 0, 0], 9), 'a-inside-b', [0, 0, 0]],
    [ball([0, 0, 0], 2), 'a-inside-b', [0, 0, 0]],
  ])('%j is %s', ([b, kind, point]) => {
    expect(classifySpheres(ball([0, 0, 0], 2), b)).toEqual({ kind, point });
    expect(sphereHitsSphere(ball([0, 0, 0], 2), b)).toBe(kind !== 'apart');
  });

  test('touching is told from the least gap and the least overlap, from outside and from within', () => {
    holds(
      fc.tuple(large, whole(1), anyScale),
      [-1, 0, 1],
      ([unit, extra, scale]) => {
        // (2, 3, 6) is 7 long.
        const a = ball([0, 0, 0], 3 * unit, scale);
        const center = [2 * unit, 3 * unit, 6 * unit];
        const outer = ball(center, 4 * unit + extra, scale);
        const around = ball(center, 10 * unit + extra, scale);
        expect([sphereHitsSphere(a, outer), sphereHitsSphere(outer, a)]).toEqual([extra >= 0, extra >= 0]);
        expect(classifySpheres(a, outer).kind).toBe(['apart', 'touching', 'intersecting'][extra + 1]);
        expect(classifySpheres(a, around).kind).toBe(extra < 0 ? 'intersecting' : 'a-inside-b');
        expect(classifySpheres(around, a).kind).toBe(extra < 0 ? 'intersecting' : 'b-inside-a');
        return extra;
      },
      300,
    );
  });
});

describe('segment against sphere', () => {
  test.for([
    ['the nearer root', [-4, 0, 0], [4, 0, 0], { fraction: 0.25, point: [-2, 0, 0] }],
    ['a start inside', [1, 0, 0], [9, 0, 0], { fraction: 0, point: [1, 0, 0] }],
    ['leaving from the surface', [2, 0, 0], [9, 0, 0], { fraction: 0, point: [2, 0, 0] }],
    ['an end on the surface', [5, 0, 0], [2, 0, 0], { fraction: 1, point: [2, 0, 0] }],
    ['stopping short', [5, 0, 0], [3, 0, 0], null],
    ['heading away', [3, 0, 0], [5, 0, 0], null],
    ['no length', [3, 0, 0], [3, 0, 0], null],
  ])('%s', ([, start, end, expected]) => {
    expect(segmentHitsSphere(start, end, ball([0, 0, 0], 2))).toEqual(expected);
  });

  test('a tangent hits, and misses a sphere that is the least bit smaller', () => {
    holds(
      fc.tuple(large, whole(1), anyScale),
      [true, false],
      ([unit, extra, scale]) => {
        // (2, 3, 6) plus -1 and 3 times (3, -6, 2), which is at right angles to it.
        const [start, end] = [
          [-1, 9, 4],
          [11, -15, 12],
        ].map((point) => scaled(point, unit * scale));
        const hit = segmentHitsSphere(start, end, ball([0, 0, 0], 7 * unit + extra, scale));
        expect(hit !== null).toBe(extra >= 0);
        if (extra === 0) expect(hit.fraction).toBeCloseTo(0.25, 11);
        return hit !== null;
      },
      300,
    );
  });

  test('a small sphere far away keeps its precision', () => {
    expect(segmentHitsSphere([-1e9, 3e-3, 0], [1e9, 3e-3, 0], ball([0, 0, 0], 5e-3)).point[0]).toBeCloseTo(-4e-3, 6);
  });

  test('agrees with a search along the segment', () => {
    holds(fc.tuple(roughPoint, roughPoint, roughPoint), [true, false], ([start, end, center]) => {
      const inside = Array.from({ length: 201 }, (_, i) => i / 200).find(
        (t) => distance(along(start, end, t), center) < 1.1,
      );
      const hit = segmentHitsSphere(start, end, ball(center, 1.1));
      if (inside !== undefined) expect(hit.fraction).toBeLessThanOrEqual(inside);
      if (hit?.fraction > 0) expect(distance(hit.point, center)).toBeCloseTo(1.1, 10);
      if (hit?.fraction === 0) expect(inside).toBe(0);
      return hit !== null;
    });
  });
});

describe('segment against plane', () => {
  const floor = { normal: [0, 2, 0], offset: 2 };

  test.for([
    ['crossing', [0, 4, 0], [8, 0, 0], { fraction: 0.75, point: [6, 1, 0], inPlane: false }],
    ['ending on it', [0, -4, 0], [8, 1, 0], { fraction: 1, point: [8, 1, 0], inPlane: false }],
    ['lying in it', [3, 1, 0], [8, 1, 0], { fraction: 0, point: [3, 1, 0], inPlane: true }],
    ['parallel', [3, 2, 0], [8, 2, 0], null],
    ['stopping short', [0, 4, 0], [0, 2, 0], null],
  ])('%s', ([, start, end, expected]) => {
    expect(segmentHitsPlane(start, end, floor)).toEqual(expected);
    expect(segmentReachesPlane(start, end, floor)).toBe(expected !== null);
  });

  test('agrees with exact arithmetic on a vast triangle in the plane', () => {
    const cases = fc.tuple(nearLattice(2), nearLattice(2), latticePoint, large, anyScale);
    holds(cases, [true, false], ([start, end, [a, b, c], length, scale]) => {
      const triangle = [
        [-99, -99],
        [999, -99],
        [-99, 999],
      ].map(([x, y]) => [x, y, c - a * x - b * y]);
      const plane = { normal: scaled([a, b, 1], length), offset: c * length * scale };
      const expected = exactFirstTouch(start, end, triangle);
      const hit = segmentHitsPlane(scaled(start, scale), scaled(end, scale), plane);
      expect(segmentReachesPlane(scaled(end, scale), scaled(start, scale), plane)).toBe(expected !== null);
      expect(hit !== null).toBe(expected !== null);
      if (hit) expectNear(scaled(hit.point, 1 / scale), along(start, end, rationalToNumber(expected)), 1e-11);
      return hit !== null;
    });
  });
});
