import fc from 'fast-check';
import { segmentHitsTriangle, segmentHitsTrianglePlanes, triangleHitsTriangle, trianglePlanes } from 'octohit/geometry';
import { describe, expect, test } from 'vitest';
import { exactFirstTouch, exactTrianglesMeet, rationalToNumber } from '../../support/oracle.js';
import { pointsOf } from '../../support/shapes.js';
import { hasSharedData, NO_SHARED_DATA, readSharedJson } from '../../support/shared-data.js';
import {
  along,
  anyScale,
  expectNear,
  holds,
  latticePoint,
  nearLattice,
  roughPoint,
  scaled,
  SCALES,
  three,
} from './arbitraries.js';

const corner = [
  [0, 0, 0],
  [4, 0, 0],
  [0, 4, 0],
];
const flatPoint = latticePoint.map(([x, y]) => [x, y, x - y]);
const families = { lattice: latticePoint, coplanar: flatPoint, 'nearly lattice': nearLattice(1), rough: roughPoint };

const weighted = (triangle: number[][], weights: number[]) =>
  [0, 1, 2].map((axis) => triangle.reduce((sum, point, i) => sum + weights[i] * point[axis], 0));

function checkSegment(start: number[], end: number[], triangle: number[][], scale: number) {
  const expected = exactFirstTouch(start, end, triangle);
  const [from, to, ...corners] = [start, end, ...triangle].map((point) => scaled(point, scale));
  const hit = segmentHitsTriangle(from, to, corners);
  const byPlanes = segmentHitsTrianglePlanes(from, to, trianglePlanes(corners));
  expect([hit !== null, byPlanes !== null]).toEqual([expected !== null, expected !== null]);
  if (!expected) return false;

  const fraction = rationalToNumber(expected);
  expectNear([hit.fraction, byPlanes.fraction], [fraction, fraction], 1e-9);
  for (const point of [hit.point, byPlanes.point, weighted(corners, hit.barycentric)]) {
    expectNear(scaled(point, 1 / scale), along(start, end, fraction), 1e-8);
  }
  expect(Math.min(...hit.barycentric)).toBeGreaterThanOrEqual(0);
  expect(hit.barycentric[0] + hit.barycentric[1] + hit.barycentric[2]).toBeCloseTo(1, 11);
  return true;
}

describe('segment against triangle', () => {
  test.for(Object.entries(families))('agrees with exact arithmetic: %s', ([, point]) => {
    holds(fc.tuple(point, point, three(point), anyScale), [true, false], (args) => checkSegment(...args), 1000);
  });

  test('agrees with exact arithmetic when aimed at an edge, as nearly as rounding allows', () => {
    const cases = fc.tuple(roughPoint, three(roughPoint), fc.constantFrom(0, 0.3, 0.5), anyScale);
    holds(
      cases,
      [true, false],
      ([start, triangle, share, scale]) =>
        checkSegment(start, along(start, along(triangle[0], triangle[1], share), 3), triangle, scale),
      500,
    );
  });

  test('gives the fraction, the point and the weights', () => {
    expect(segmentHitsTriangle([1, 2, 3], [1, 2, -1], corner)).toEqual({
      fraction: 0.75,
      point: [1, 2, 0],
      barycentric: [0.25, 0.25, 0.5],
    });
    expect(segmentHitsTriangle([-1, 1, 0], [3, 1, 0], corner)).toEqual({
      fraction: 0.25,
      point: [0, 1, 0],
      barycentric: [0.75, 0, 0.25],
    });
  });

  test('the planes face outward, and keep their own copy of the corners', () => {
    const triangle = corner.map(([x, y]) => Float32Array.of(x, y, 1));
    const planes = trianglePlanes(triangle);
    triangle[0].fill(9);
    expect(planes.face).toEqual({ normal: [0, 0, 1], offset: 1 });
    expect(planes.edges[0]).toEqual({ normal: [0, -1, 0], offset: 0 });
    expectNear(
      [...planes.edges[1].normal, planes.edges[1].offset],
      [Math.SQRT1_2, Math.SQRT1_2, 0, 2 * Math.SQRT2],
      1e-15,
    );
    expect(planes.edges[2]).toEqual({ normal: [-1, 0, 0], offset: 0 });
    expect(segmentHitsTrianglePlanes([0, 0, 0], [0, 0, 2], planes)).toEqual({ fraction: 0.5, point: [0, 0, 1] });
  });
});

describe('triangle against triangle', () => {
  test.for(Object.entries(families))('agrees with exact arithmetic in both orders: %s', ([, point]) => {
    holds(
      fc.tuple(three(point), three(point), anyScale),
      [true, false],
      ([a, b, scale]) => {
        const expected = exactTrianglesMeet(a, b);
        const [first, second] = [a, b].map((triangle) => triangle.map((each) => scaled(each, scale)));
        expect(triangleHitsTriangle(first, second) !== null).toBe(expected);
        expect(triangleHitsTriangle(second, first) !== null).toBe(expected);
        return expected;
      },
      1000,
    );
  });

  test('gives the segment where they meet', () => {
    const { start, end, coplanar } = triangleHitsTriangle(corner, [
      [1, 1, -1],
      [1, 1, 1],
      [9, 1, 1],
    ]);
    expect([start, end].sort()).toEqual([
      [1, 1, 0],
      [3, 1, 0],
    ]);
    expect(coplanar).toBe(false);
    expect(
      triangleHitsTriangle(corner, [
        [1, 1, 0],
        [1, 2, 1],
        [2, 1, 1],
      ]),
    ).toEqual({ start: [1, 1, 0], end: [1, 1, 0], coplanar: false });
  });

  test('a coplanar pair gets a segment inside the shared area', () => {
    const inner = [
      [1, 1, 0],
      [2, 1, 0],
      [1, 2, 0],
    ];
    const { start, end, coplanar } = triangleHitsTriangle(corner, inner);
    expect(coplanar).toBe(true);
    expect([start, end].sort()).toEqual([inner[2], inner[1]]);
  });
});

test.for(['reported', 'lattice'])('the %s cases, at every scale and in both orders', async (name, { skip }) => {
  skip(!hasSharedData, NO_SHARED_DATA);
  const cases = await readSharedJson(`cases/${name}.json`);
  const wrong = cases.filter(({ a, b, segment, hit }) =>
    SCALES.some((scale) => {
      const [triangle, other] = [b, segment ?? a].map((numbers) => pointsOf(scaled(numbers, scale)));
      const answers = segment
        ? [other, other.toReversed()].flatMap(([start, end]) => [
            segmentHitsTriangle(start, end, triangle),
            segmentHitsTrianglePlanes(start, end, trianglePlanes(triangle)),
          ])
        : [triangleHitsTriangle(triangle, other), triangleHitsTriangle(other, triangle)];
      return answers.some((answer) => (answer !== null) !== hit);
    }),
  );
  expect(cases.length).toBeGreaterThan(10);
  expect(wrong).toEqual([]);
});
