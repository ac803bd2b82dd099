// The other tests trust the oracle and the shapes, so these hold them to answers known from elsewhere.
import { describe, expect, it } from 'vitest';
import { vec3d } from 'wgpu-matrix';
import { exactFirstTouch, exactTrianglesMeet, hasArea, rationalToNumber } from '../support/oracle.js';
import { Random } from '../support/random.js';
import { box, pointsOf, rock, sphere, torus, trianglesOf } from '../support/shapes.js';
import { hasSharedData, NO_SHARED_DATA, readSharedJson } from '../support/shared-data.js';
import { loadSharedMesh } from '../support/shared-meshes.js';

describe('the oracle', () => {
  const triangle = pointsOf([0, 0, 0, 4, 0, 0, 0, 4, 0]);

  it.each([
    ['through the face', [1, 1, 1], [1, 1, -3], 0.25],
    ['through a vertex', [4, 0, 1], [4, 0, -1], 0.5],
    ['one float64 step past a vertex', [4 + 2 ** -50, 0, 1], [4 + 2 ** -50, 0, -1], null],
    ['within the plane', [-6, 1, 0], [2, 1, 0], 0.75],
    ['of zero length, on the face', [1, 1, 0], [1, 1, 0], 0],
    ['stopping short', [1, 1, 1], [1, 1, 2 ** -300], null],
  ])('follows a segment %s', (_, start, end, fraction) => {
    const touch = exactFirstTouch(start, end, triangle);
    expect(touch && rationalToNumber(touch)).toBe(fraction);
  });

  it('tells a sliver from a line', () => {
    expect(hasArea(pointsOf([0, 0, 0, 1, 1, 1, 3, 3, 3]))).toBe(false);
    expect(hasArea(pointsOf([0, 0, 0, 1, 1, 1, 3, 3, 3 + 2 ** -51]))).toBe(true);
  });

  it('agrees with every shared case', async ({ skip }) => {
    skip(!hasSharedData, NO_SHARED_DATA);
    const cases = [...(await readSharedJson('cases/reported.json')), ...(await readSharedJson('cases/lattice.json'))];
    for (const { a, b, segment, hit } of cases) {
      const found = segment
        ? exactFirstTouch(...pointsOf(segment), pointsOf(b)) !== null
        : exactTrianglesMeet(pointsOf(a), pointsOf(b));
      expect(found).toBe(hit);
    }
  });
});

describe('shapes', () => {
  const volumeOf = (shape) =>
    trianglesOf(shape).reduce((sum, [a, b, c]) => sum + vec3d.dot(a, vec3d.cross(b, c)) / 6, 0);

  it.each([
    ['box', box(1, 2, 3), 48, 48],
    ['sphere', sphere(1, 32), 4.1, (4 / 3) * Math.PI],
    ['torus', torus(1, 0.5, 64, 32), 4.8, Math.PI ** 2 / 2],
    ['rock', rock(new Random(1)), 0.8, 4.2],
  ])('the %s is closed and wound outward', (_, shape, least, most) => {
    const edges = pointsOf(shape.indices).flatMap((corners) => corners.map((from, i) => [from, corners[(i + 1) % 3]]));
    expect(edges.map(String).sort()).toEqual(edges.map(([from, to]) => `${to},${from}`).sort());
    expect(volumeOf(shape)).toBeGreaterThanOrEqual(least);
    expect(volumeOf(shape)).toBeLessThanOrEqual(most);
  });

  it.for([
    ['spot.obj', 5856],
    ['cad-plate-holes.stl', 1252],
    ['level-truck-town.glb', 30477],
  ])('%s loads with %i triangles', async ([file, count], { skip }) => {
    skip(!hasSharedData, NO_SHARED_DATA);
    expect((await loadSharedMesh(file)).indices.length).toBe(3 * count);
  });
});
