// A body's row holds cheap bounds in place of its whole pose.

import { buildMesh } from 'octohit';
import { expect, test } from 'vitest';
import { INVERSE, loadPose, LOOSENESS, POSE_SIZE, readMap, readPose } from '../../src/geometry/pose.js';
import { meshData } from '../../src/mesh/public-mesh.js';
import { BODY } from '../../src/scene/bodies.js';
import { EVEN_LOOSENESS, encloseResting, growSlack, UNEVENNESS } from '../../src/scene/body-bounds.js';
import { Random } from '../support/random.js';
import { box } from '../support/shapes.js';
import { compose, randomRigid, rotation, scaling, translation } from '../support/transforms.js';

const mesh = meshData(buildMesh(box()));

function rowAndPose(matrix: ArrayLike<number>) {
  const [row, pose] = [new Float64Array(BODY.size), new Float64Array(POSE_SIZE)];
  readMap(matrix, 0, row, BODY.map);
  encloseResting(row, 0, mesh);
  readPose(matrix, 0, pose);
  return { row, pose };
}

test('a row bounds the scales that its matrix was made from, and the slack of its whole pose', () => {
  const random = new Random(1);
  let evenCount = 0;
  for (let i = 0; i < 20_000; i++) {
    const [size, spread] = [10 ** random.between(-6, 6), 2 ** random.between(-24, -1)];
    const scales = random.point(spread).map((share) => size * (1 + share));
    const matrix = compose(randomRigid(random, 100), scaling(scales[0], scales[1], scales[2]), randomRigid(random, 0));
    const { row, pose } = rowAndPose(matrix);
    const slack = new Float64Array(1);
    growSlack(pose, mesh, slack, 0);
    expect(row[BODY.stretch]).toBeGreaterThanOrEqual((1 - 2 ** -48) * Math.max(...scales));
    expect(row[BODY.slack]).toBeGreaterThanOrEqual((1 - 2 ** -48) * slack[0]);
    if (!row[BODY.isEven]) continue;
    evenCount++;
    expect(Math.min(...scales)).toBeGreaterThanOrEqual((1 - UNEVENNESS) * row[BODY.stretch]);
    expect(pose[LOOSENESS]).toBeLessThan(EVEN_LOOSENESS);
  }
  expect(evenCount).toBeGreaterThan(2000);
});

test('rotations in float32 count as even', () => {
  const random = new Random(2);
  for (let i = 0; i < 1000; i++)
    expect(rowAndPose(Float32Array.from(randomRigid(random, 100))).row[BODY.isEven]).toBe(1);
});

test('a loaded pose does not depend on the one that it replaces', () => {
  const turned = rotation([0, 0, 1], 1);
  const withNegativeZero = translation(1, 2, 3).with(1, -0);
  const reused = new Float64Array(POSE_SIZE);
  for (const matrix of [turned, compose(translation(4, 5, 6), turned), translation(1, 2, 3), withNegativeZero]) {
    const { row, pose } = rowAndPose(matrix);
    loadPose(row, BODY.map, reused);
    expect(reused).toEqual(pose);
  }
  expect([...reused.subarray(INVERSE, INVERSE + 9)].map(Math.abs)).toEqual([1, 0, 0, 0, 1, 0, 0, 0, 1]);
});
