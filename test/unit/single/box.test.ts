import fc from 'fast-check';
import { boxHitsBox, pointHitsBox, segmentHitsBox } from 'octohit/geometry';
import { expect, test } from 'vitest';
import { exactFirstTouch, exactTrianglesMeet, rationalToNumber } from '../../support/oracle.js';
import { box as boxShape, trianglesOf } from '../../support/shapes.js';
import { compose, rotation, scaling, transformPoint, translation } from '../../support/transforms.js';
import { along, anyScale, expectNear, holds, nearLattice, roughPoint, scaled, three, whole } from './arbitraries.js';

const determinant = ([[a, b, c], [d, e, f], [g, h, i]]) =>
  a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g);

/** Sheared, mirrored and flat ones too. Float64 holds their corners exactly. */
const boxes = fc
  .tuple(
    three(whole(1)),
    three(fc.constantFrom(0, 1, 2, 2, 3)),
    fc.option(
      three(three(whole(1))).filter((axes) => determinant(axes) !== 0),
      { freq: 4 },
    ),
    nearLattice(1),
  )
  .map(([center, size, axes, origin]) => ({
    min: center.map((value, i) => value - size[i] / 2),
    max: center.map((value, i) => value + size[i] / 2),
    transform: axes ? [...axes.flatMap((axis) => [...axis, 0]), ...origin, 1] : undefined,
  }));

const scaledBox = ({ min, max, transform }, scale: number) =>
  transform
    ? { min, max, transform: transform.map((value, i) => (i % 4 === 3 ? value : value * scale)) }
    : { min: scaled(min, scale), max: scaled(max, scale) };

/** A box as its twelve triangles, which the oracle can judge. */
function solid({ min, max, transform }) {
  const place = (unit: number[]) => {
    const local = unit.map((value, i) => (min[i] + max[i] + value * (max[i] - min[i])) / 2);
    return transform ? transformPoint(transform, local) : local;
  };
  const faces = trianglesOf(boxShape()).map((triangle) => triangle.map(place));
  const center = place([0, 0, 0]);
  const meets = (start, end) => faces.some((face) => exactFirstTouch(start, end, face));
  return { faces, center, contains: (point) => meets(point, point) || !meets(point, center) };
}

test('points and segments agree with exact arithmetic', () => {
  holds(
    fc.tuple(nearLattice(2), nearLattice(2), boxes, anyScale),
    ['miss', 'enters', 'inside'],
    ([start, end, box, scale]) => {
      const { faces, contains } = solid(box);
      const touches = faces.flatMap((face) => exactFirstTouch(start, end, face) ?? []).map(rationalToNumber);
      const inside = contains(start);
      const fraction = inside ? 0 : Math.min(...touches);

      expect(pointHitsBox(scaled(start, scale), scaledBox(box, scale))).toBe(inside);
      const hit = segmentHitsBox(scaled(start, scale), scaled(end, scale), scaledBox(box, scale));
      expect(hit !== null).toBe(fraction <= 1);
      if (hit)
        expectNear([hit.fraction, ...scaled(hit.point, 1 / scale)], [fraction, ...along(start, end, fraction)], 1e-11);
      return inside ? 'inside' : hit ? 'enters' : 'miss';
    },
  );
});

test('a segment aimed at an edge of an axis-aligned box agrees with exact arithmetic', () => {
  const box = { min: [3, 3, -9], max: [5, 5, 9], transform: undefined };
  const { faces } = solid(box);
  holds(
    roughPoint,
    [true, false],
    (start) => {
      const end = along(start, [5, 3, 0], 1.7);
      const expected = faces.some((face) => exactFirstTouch(start, end, face));
      expect(segmentHitsBox(start, end, box) !== null).toBe(expected);
      return expected;
    },
    300,
  );
});

test('pairs of boxes agree with exact arithmetic, in both orders', () => {
  holds(
    fc.tuple(boxes, boxes, anyScale),
    [true, false],
    ([a, b, scale]) => {
      const [first, second] = [solid(a), solid(b)];
      const expected =
        first.contains(second.center) ||
        second.contains(first.center) ||
        first.faces.some((face) => second.faces.some((other) => exactTrianglesMeet(face, other)));
      expect(boxHitsBox(scaledBox(a, scale), scaledBox(b, scale))).toBe(expected);
      expect(boxHitsBox(scaledBox(b, scale), scaledBox(a, scale))).toBe(expected);
      return expected;
    },
    600,
  );
});

const cube = (...transforms) => ({ min: [-1, -1, -1], max: [1, 1, 1], transform: compose(...transforms) });

test('two beams cross with no corner of either inside the other', () => {
  expect(boxHitsBox(cube(scaling(9, 1, 1)), cube(rotation([0, 0, 1], 1.3), scaling(9, 1, 0.5)))).toBe(true);
});

test('a gap between two edges is found, though no face shows it', () => {
  const lower = cube(rotation([1, 0, 0], Math.PI / 4));
  const upper = (gap: number) => cube(translation(0, 0, 2 * Math.SQRT2 + gap), rotation([0, 1, 0], Math.PI / 4));
  expect([boxHitsBox(lower, upper(1e-12)), boxHitsBox(lower, upper(-1e-12))]).toEqual([false, true]);
});
