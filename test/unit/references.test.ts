// The float64 references judge the engine, so they are held to answers known by construction.
import { expect, test } from 'vitest';
import { pointToTriangle, surfaceToSurface, triangleToTriangle, windingNumber } from '../support/distances.js';
import { firstTouch, Motion } from '../support/motion.js';
import { exactTrianglesMeet } from '../support/oracle.js';
import { Random } from '../support/random.js';
import { box, pointsOf, soup, trianglesOf } from '../support/shapes.js';
import {
  compose,
  inverse,
  randomRigid,
  rotation,
  scaling,
  transformPoint,
  translation,
} from '../support/transforms.js';
import { distance, mix } from '../support/vectors.js';

test('distances to a face, an edge and a corner, and between skew edges', () => {
  const triangle = pointsOf([0, 0, 0, 9, 0, 0, 0, 9, 0]);
  const distances = pointsOf([1, 1, -2, 4, -3, 4, -2, -3, 6]).map((point) => pointToTriangle(point, triangle));
  expect(distances).toEqual([2, 5, 7]);
  expect(triangleToTriangle(triangle, pointsOf([4, -2, -5, 4, -2, 5, 4, -9, 0]))).toBeCloseTo(2, 12);
});

test('two triangles are at distance 0 just where exact arithmetic says that they meet', () => {
  const [first, second] = [1, 2].map((seed) => trianglesOf(soup(new Random(seed), 30, 0.5, 0.5)));
  for (const a of first) for (const b of second) expect(triangleToTriangle(a, b) === 0).toBe(exactTrianglesMeet(a, b));
});

test('culling by boxes leaves the least distance as it is', () => {
  for (let seed = 0; seed < 20; seed++) {
    const random = new Random(seed);
    const [first, second] = [0, 1].map(() => trianglesOf(soup(random, 40, 1, 0.15), randomRigid(random, 1)));
    const least = Math.min(...first.flatMap((a) => second.map((b) => triangleToTriangle(a, b))));
    expect(surfaceToSurface(first, second)).toBeCloseTo(least, 12);
  }
});

test('winding numbers count the shells around a point, with their signs', () => {
  const shells = [...trianglesOf(box(2)), ...trianglesOf(box(1))];
  expect(pointsOf([0, 0, 0, 1.5, 0, 0]).map((point) => windingNumber(point, shells))).toEqual([2, 1]);
  expect(windingNumber([0, 0, 0], trianglesOf(box(), scaling(-1)))).toBe(-1);
  expect(Math.abs(windingNumber([3, 0, 0], shells))).toBe(0);
});

test.each([1, -1])('a motion of handedness %i passes through the poses that it was made from', (handedness) => {
  const random = new Random(3);
  const [axis, base, ...frames] = [random.direction(), ...[0, 1, 2].map(() => randomRigid(random, 0))];
  const [first, last] = frames.map((frame) => compose(frame, scaling(0.3, 1, random.between(2, 4)), inverse(frame)));
  const poseAt = (time: number) => {
    const stretch = first.map((entry, i) => entry + time * (last[i] - entry));
    const place = translation(...mix([1, 2, 3], [-4, 0, 9], time));
    return compose(place, rotation(axis, 3 * time), base, scaling(handedness, 1, 1), stretch);
  };
  const point = random.point();
  const path = new Motion(poseAt(0), poseAt(1)).pathOf(point);
  for (const time of [0, 0.3, 0.9, 1])
    expect(distance(path.at(time), transformPoint(poseAt(time), point))).toBeLessThan(1e-12);
});

test('the first touch is found however brief it is, and a near miss is none', () => {
  expect(firstTouch((time) => 1000 * Math.abs(time - 0.37), 3000)).toBeCloseTo(0.37, 10);
  expect(firstTouch((time) => 1000 * Math.abs(time - 0.37) + 1e-6, 3000)).toBe(Infinity);
});
