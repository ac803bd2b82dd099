import fc from 'fast-check';
import { boundingBoxOf, boundingSphereOf, sphereHitsSphere } from 'octohit/geometry';
import { expect, test } from 'vitest';
import { box, plate, sphere, torus } from '../../support/shapes.js';
import { anyScale, expectNear, holds, latticePoint, roughPoint, scaled } from './arbitraries.js';

test('the box is tight, for interleaved vertices too', () => {
  expect(boundingBoxOf([1, 5, -3, -2, 6, 0])).toEqual({ min: [-2, 5, -3], max: [1, 6, 0] });
  const interleaved = Float32Array.of(NaN, 1, 5, -3, 99, NaN, -2, 6, 0, 99);
  expect(boundingBoxOf(interleaved, { stride: 5, offset: 1 })).toEqual({ min: [-2, 5, -3], max: [1, 6, 0] });
  expectNear(boundingSphereOf(interleaved, { stride: 5, offset: 1 }).center, [-0.5, 5.5, -1.5], 1e-12);
});

test.for([
  ['one point', [1, 2, 3], [1, 2, 3], 0],
  ['an obtuse triangle', [0, 0, 0, 1, 1, 0, 6, 0, 0], [3, 0, 0], 3],
  ['an acute triangle', [5, 0, 0, -3, 4, 0, -3, -4, 0], [0, 0, 0], 5],
  ['a tetrahedron', [1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1], [0, 0, 0], Math.sqrt(3)],
  ['a box', box(2, 3, 6).positions, [0, 0, 0], 7],
  ['a plate', plate(1, 8).positions, [0, 0, 0], Math.SQRT2],
  ['a ball', sphere(2, 30).positions, [0, 0, 0], 2],
  ['a torus', torus(1, 0.25).positions, [0, 0, 0], 1.25],
])('the smallest sphere around %s', ([, positions, center, radius]) => {
  const found = boundingSphereOf(positions);
  expectNear([...found.center, found.radius], [...center, radius], 1e-6);
});

/** Steps ever less far toward the farthest point, which comes within 1 / sqrt(steps) of the best radius. */
function searchedRadius(points: number[][]) {
  let center = points[0];
  let best = Infinity;
  for (let step = 1; step < 2000; step++) {
    const distances = points.map(([x, y, z]) =>
      Math.sqrt((x - center[0]) ** 2 + (y - center[1]) ** 2 + (z - center[2]) ** 2),
    );
    const radius = Math.max(...distances);
    best = Math.min(best, radius);
    center = center.map((value, i) => value + (points[distances.indexOf(radius)][i] - value) / (step + 1));
  }
  return best;
}

test('the sphere holds every vertex exactly, and a search finds no smaller one', () => {
  const clouds = fc.oneof(
    ...[latticePoint, roughPoint].map((point) => fc.array(point, { minLength: 2, maxLength: 12 })),
  );
  holds(
    fc.tuple(clouds, anyScale),
    [],
    ([points, scale]) => {
      const found = boundingSphereOf(scaled(points.flat(), scale));
      expect(points.filter((point) => !sphereHitsSphere({ center: scaled(point, scale), radius: 0 }, found))).toEqual(
        [],
      );
      expect(found.radius / scale).toBeLessThanOrEqual(searchedRadius(points) * (1 + 1e-6));
    },
    200,
  );
});
