import * as octohit from 'octohit/geometry';
import { expect, test } from 'vitest';
import { scaling } from '../../support/transforms.js';

const origin = [0, 0, 0];
const one = [1, 1, 1];
const ball = { center: origin, radius: 1 };
const box = { min: origin, max: one };
const triangle = [origin, one, [0, 1, 0]];
const rowMajor = [1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

test.for([
  ['sphereHitsSphere', [ball, { center: [0, NaN, 0], radius: 1 }], 'b.center[1] is NaN'],
  ['sphereHitsSphere', [undefined, ball], 'a is undefined'],
  ['classifySpheres', [{ center: origin, radius: -1 }, ball], 'a.radius is -1'],
  ['segmentHitsSphere', [origin, one, { center: origin }], 'sphere.radius is undefined'],
  ['segmentHitsSphere', [{ x: 0, y: 0, z: 0 }, one, ball], 'start is not an array'],
  ['segmentHitsPlane', [origin, [1, 1], { normal: one, offset: 0 }], 'end has 2 numbers'],
  ['segmentHitsPlane', [origin, one, { normal: origin, offset: 0 }], 'plane.normal must not be zero'],
  ['segmentReachesPlane', [origin, one, { normal: one, offset: '1' }], 'plane.offset is "1"'],
  ['segmentHitsTriangle', [origin, one, [origin, one, [0, 0, Infinity]]], 'triangle[2][2] is Infinity'],
  ['triangleHitsTriangle', [triangle, triangle.flat()], 'b has 9 entries'],
  ['trianglePlanes', [[origin, one]], 'triangle has 2 entries'],
  ['segmentHitsTrianglePlanes', [origin, one, triangle], 'planes must come from trianglePlanes'],
  ['pointHitsBox', [origin, { min: [0, 2, 0], max: one }], 'box.min[1] is 2, above box.max[1]'],
  ['segmentHitsBox', [origin, one, { ...box, transform: scaling(1, 0, 1) }], 'box.transform is singular'],
  ['boxHitsBox', [box, { ...box, transform: rowMajor }], 'b.transform[3] is 5'],
  ['boxHitsBox', [{ ...box, transform: one }, box], 'a.transform has 3 numbers'],
  ['boundingBoxOf', [[]], 'positions holds no vertex'],
  ['boundingBoxOf', [[0, 0, 0, 1]], 'positions has 4 numbers'],
  ['boundingSphereOf', [[0, 0, 0, 1, NaN, 1]], 'positions[4] is NaN'],
  ['boundingSphereOf', [one, { stride: 2 }], 'stride is 2'],
])('%s refuses bad input (%#)', ([name, args, message]) => {
  expect(() => octohit[name](...args)).toThrow(message);
});
