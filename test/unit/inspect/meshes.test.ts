import { buildMesh } from 'octohit';
import { findSelfIntersections, inspectMesh } from 'octohit/inspect';
import { describe, expect, test } from 'vitest';
import { unwelded } from '../../support/deforming.js';
import { exactTrianglesMeet, hasArea } from '../../support/oracle.js';
import { Random } from '../../support/random.js';
import {
  box,
  mergeShapes,
  plate,
  rock,
  shapeOf,
  shapeOfTriangles,
  torus,
  transformShape,
  trianglesOf,
} from '../../support/shapes.js';
import { hasSharedData, NO_SHARED_DATA } from '../../support/shared-data.js';
import { loadSharedMesh } from '../../support/shared-meshes.js';
import { rotation, translation } from '../../support/transforms.js';
import { mix } from '../../support/vectors.js';

const BRICK = box(1, 2, 3);
const SOUND = {
  isClosed: true,
  isOriented: true,
  openEdges: 0,
  crowdedEdges: 0,
  area: 88,
  volume: expect.closeTo(48, 9),
};

describe('inspectMesh', () => {
  const flipped = BRICK.indices.with(0, BRICK.indices[1]).with(1, BRICK.indices[0]);
  test.each([
    ['a brick', BRICK, {}],
    ['a brick of loose triangles', unwelded(BRICK), {}],
    ['one that is far away', { ...BRICK, positions: Array.from(BRICK.positions, (x) => x + 1e9) }, {}],
    ['one that is inside out', shapeOf(BRICK.positions, BRICK.indices.toReversed()), {}],
    ['one with a face turned', shapeOf(BRICK.positions, flipped), { isOriented: false, volume: undefined }],
    [
      'one with a hole',
      shapeOf(BRICK.positions, BRICK.indices.subarray(3)),
      { isClosed: false, openEdges: 3, area: 76, volume: undefined },
    ],
    [
      'two on one edge',
      mergeShapes([BRICK, transformShape(BRICK, translation(2, 4, 0))]),
      { crowdedEdges: 1, area: 176, volume: expect.closeTo(96, 9) },
    ],
    ['a sheet', plate(1, 4), { isClosed: false, openEdges: 16, area: 4, volume: undefined }],
    ['nothing', { positions: [] }, { isClosed: false, area: 0, volume: undefined }],
  ])('%s', (_, geometry, differences) => {
    expect(inspectMesh(buildMesh(geometry))).toEqual({ ...SOUND, ...differences });
  });

  test('the shared meshes are as their README says', async ({ skip }) => {
    skip(!hasSharedData, NO_SHARED_DATA);
    const inspect = async (file: string) => inspectMesh(buildMesh(await loadSharedMesh(file)));
    expect(await inspect('spot.obj')).toMatchObject({ isClosed: true, volume: expect.closeTo(0.7183, 4) });
    expect(await inspect('cad-featuretype.stl')).toMatchObject({ isClosed: false, openEdges: 576, crowdedEdges: 0 });
  });
});

/**
 * What is left of a triangle once a sliver is cut off along its shared corners. The sliver is far thinner than any
 * feature of these meshes, and what is left has exact corners.
 */
function awayFrom(shared: number[][], triangle: number[][]): number[][][] {
  const own = triangle.filter((corner) => !shared.some((other) => String(other) === String(corner)));
  const [first, second] = own.flatMap((far) => shared.map((near) => mix(near, far, 2 ** -12)));
  return own.length === 1
    ? [[first, second, own[0]]]
    : [
        [first, ...own],
        [first, second, own[1]],
      ];
}

function bruteForce(shape): number[] {
  const triangles = trianglesOf(shape);
  const boxes = triangles.map((corners) =>
    [Math.min, Math.max].map((most) => [0, 1, 2].map((axis) => most(...corners.map((at) => at[axis])))),
  );
  const pairs: number[] = [];
  triangles.forEach((a, i) => {
    for (let j = i + 1; j < triangles.length; j++) {
      const [b, [lowA, highA], [lowB, highB]] = [triangles[j], boxes[i], boxes[j]];
      if (lowA.some((low, axis) => low > highB[axis] || lowB[axis] > highA[axis]) || !hasArea(a) || !hasArea(b))
        continue;
      const shared = a.filter((corner) => b.some((other) => String(other) === String(corner)));
      const parts = shared.length % 3 === 0 ? [a] : awayFrom(shared, a);
      if (parts.some((part) => exactTrianglesMeet(part, b))) pairs.push(i, j);
    }
  });
  return pairs;
}

describe('findSelfIntersections', () => {
  const find = (shape) => [...findSelfIntersections(buildMesh(shape))];

  test('agrees with an exact brute force on a lattice, where corners and planes are shared all the time', () => {
    const random = new Random(1);
    for (let round = 0; round < 25; round++) {
      const corner = () =>
        random.latticePoint(1 + (round % 2)).map((x, axis) => (axis === 2 && round % 3 === 0 ? 0 : x));
      const shape = shapeOfTriangles(Array.from({ length: 20 }, () => [corner(), corner(), corner()]));
      const wanted = bruteForce(shape);
      expect(find(shape), `round ${round}`).toEqual(wanted);
      expect(wanted.length).toBeGreaterThan(20);
    }
  });

  test('reports no mere neighbours, welded or not', () => {
    const tilted = transformShape(plate(1, 9), rotation([1, 2, 3], 1));
    for (const shape of [BRICK, plate(1, 9), tilted, torus(), rock(new Random(2)), shapeOf([])])
      expect([find(shape), find(unwelded(shape))]).toEqual([[], []]);
  });

  test("goes by the caller's numbers, and names what is no mesh", () => {
    const positions = [0, 0, 0, 2, 0, 0, 0, 2, 0, 9, 9, 9, 9, 9, 9, 9, 9, 9, 1, 0, 0, 1, -1, 1, 1, -1, -1];
    expect(find({ positions, firstTriangle: 50 })).toEqual([50, 52]);
    for (const check of [findSelfIntersections, inspectMesh]) expect(() => check(BRICK)).toThrow(/^mesh is/);
  });

  test('agrees with the brute force on an STL file that is pushed through itself', async ({ skip }) => {
    skip(!hasSharedData, NO_SHARED_DATA);
    const { positions } = await loadSharedMesh('cad-plate-holes.stl');
    const folded = shapeOf(
      positions.map((x, i) => Math.round(16 * (i % 3 === 1 ? Math.abs(x - 170) : x)) / 16).subarray(0, 9 * 500),
    );
    const wanted = bruteForce(folded);
    expect([find(shapeOf(positions)), find(folded)]).toEqual([[], wanted]);
    expect(wanted.length).toBeGreaterThan(100);
  });
});
