import { buildMesh, createWorld } from 'octohit';
import { findClashes } from 'octohit/inspect';
import { CylinderGeometry, BoxGeometry } from 'three';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as polygon from '../../../src/addons/inspect/polygon.js';
import { Surface } from '../../../src/addons/inspect/surface.js';
import { pointToSurface, windingNumber } from '../../support/distances.js';
import { Random } from '../../support/random.js';
import {
  box,
  mergeShapes,
  plate,
  rock,
  shapeOf,
  sphere,
  torus,
  transformShape,
  trianglesOf,
} from '../../support/shapes.js';
import { hasSharedData, NO_SHARED_DATA } from '../../support/shared-data.js';
import { loadSharedParts } from '../../support/shared-meshes.js';
import {
  compose,
  identity,
  randomAffine,
  randomRigid,
  rotation,
  scaling,
  translation,
} from '../../support/transforms.js';
import { add, distance, subtract, times } from '../../support/vectors.js';

/** Rounded, since three's seams are a hair open. */
const ofThree = ({ attributes, index }) =>
  shapeOf(
    attributes.position.array.map((x) => Math.round(x * 2 ** 20) / 2 ** 20),
    index.array,
  );
const CUBE = box(0.5);
const FINE_CUBE = ofThree(new BoxGeometry(1, 1, 1, 7, 5, 3));
/** One of the 15 squares of its +x face is missing. */
const HOLED_CUBE = shapeOf(FINE_CUBE.positions, [...FINE_CUBE.indices].toSpliced(42, 6));
const TURN = compose(translation(300, -20, 7), rotation([1, 2, 3], 1));

async function clashesOf(parts, options = { tolerance: 0.001 }, frame = identity()) {
  const world = await createWorld({ backend: 'cpu' });
  for (const [shape, transform = identity()] of parts)
    world.addBody(buildMesh(shape), { transform: compose(frame, transform) });
  return findClashes(world, options);
}

const beside = (x: number, shape = CUBE) => [[CUBE], [shape, translation(x, 0, 0)]];

describe.each([
  ['along the axes', identity()],
  ['turned and far off', TURN],
])('%s', (_, frame) => {
  test.each([
    ['face to face', beside(1), 'touching', 0],
    [
      'face to face, finely cut and turned about it',
      [[FINE_CUBE], [FINE_CUBE, compose(translation(1, 0, 0), rotation([1, 0, 0], 0.4))]],
      'touching',
      0,
    ],
    ['0.0005 apart', beside(1.0005), 'touching', 0],
    ['overlapping by 0.0005', beside(0.9995), 'touching', 0.0005],
    ['overlapping by 0.01', beside(0.99), 'hard', 0.01],
    ['overlapping by half', beside(0.5), 'hard', 0.5],
    ['overlapping by half, finely cut', beside(0.5, FINE_CUBE), 'hard', 0.5],
    ['in one place, cut into other triangles', beside(0, FINE_CUBE), 'duplicate', 0],
    ['0.0005 from one place', beside(0.0005, FINE_CUBE), 'duplicate', 0.0005],
    ['0.002 from one place', beside(0.002, FINE_CUBE), 'hard', 0.002],
    ['face to face, over a hole', [[HOLED_CUBE], [CUBE, translation(1, 0, 0)]], 'touching', 0],
    ['a small cube at the centre', [[box(0.1)], [CUBE]], 'hard', 0.4],
    [
      'a rod through a wall',
      [[box(3, 0.1, 3)], [ofThree(new CylinderGeometry(0.05, 0.05, 4, 24)), translation(0.7, 0.3, 0)]],
      'hard',
      0.1,
    ],
    ['a sheet through a cube', [[plate(4), translation(0.3, 0.2, 0.25)], [CUBE]], 'hard', 0.25],
    ['a sheet on a cube', [[plate(4), translation(0, 0, 0.5)], [CUBE]], 'touching', 0],
    ['sheets that cross', [[plate(1)], [plate(1), rotation([1, 0, 0], 1)]], 'hard', 0],
    ['sheets in one place', [[plate(1)], [plate(1, 5)]], 'duplicate', 0],
    [
      'a cube in a cavity that fits it',
      [[mergeShapes([box(), shapeOf(CUBE.positions, CUBE.indices.toReversed())])], [FINE_CUBE]],
      'touching',
      0,
    ],
    [
      'a slab that lies on a floor and runs into its wall',
      [
        [mergeShapes([box(9, 9, 0.5), transformShape(box(0.25, 9, 3), translation(8, 0, 3.5))])],
        [box(8, 1, 1), translation(-0.125, 0, 1.5)],
      ],
      'hard',
      0.125,
    ],
  ])('%s', async (_, parts, kind, depth) => {
    const clashes = await clashesOf(parts, { tolerance: 0.001 }, frame);
    expect(clashes).toMatchObject([{ bodyA: 1, bodyB: 2, kind }]);
    expect(Math.abs(clashes[0].depth - depth)).toBeLessThanOrEqual(depth && Math.max(0.0001, depth / 100));
  });
});

/** The deepest of a grid of points on each triangle of `from`, and the most that the grid can miss. */
function sampledDepth(from, into): [number, number] {
  const steps = 12;
  let [deepest, gap] = [0, 0];
  for (const [a, b, c] of from) {
    gap = Math.max(gap, Math.max(distance(a, b), distance(b, c), distance(c, a)) / steps / Math.sqrt(3));
    for (let i = 0; i <= steps; i++) {
      for (let j = 0; i + j <= steps; j++) {
        const point = add(a, add(times(subtract(b, a), i / steps), times(subtract(c, a), j / steps)));
        if (Math.abs(windingNumber(point, into)) > 0.5) deepest = Math.max(deepest, pointToSurface(point, into));
      }
    }
  }
  return [deepest, gap];
}

test('seeded shapes agree with dense sampling, and the point is as deep as is said', async () => {
  const random = new Random(1);
  let deep = 0;
  for (let round = 0; round < 12; round++) {
    const parts = [0, 1].map(() => [
      random.pick([rock(random, 1, 3), torus(0.8, 0.35, 6, 3), box(0.9, 0.3, 0.6)]),
      random.pick([randomRigid, randomAffine])(random, 0.5),
    ]);
    const [clash] = await clashesOf(parts);
    const [a, b] = parts.map(([shape, transform]) => trianglesOf(shape, transform));
    const samples = [sampledDepth(a, b), sampledDepth(b, a)];
    const depth = clash?.depth ?? 0;
    expect(depth + Math.max(0.0001, depth / 100), `round ${round}`).toBeGreaterThanOrEqual(
      Math.max(samples[0][0], samples[1][0]),
    );
    expect(depth, `round ${round}`).toBeLessThanOrEqual(Math.max(...samples.map(([found, gap]) => found + gap)));
    if (depth === 0) continue;
    const [on, inside] = [a, b].sort((p, q) => pointToSurface(clash.point, p) - pointToSurface(clash.point, q));
    expect([on, inside].map((surface) => pointToSurface(clash.point, surface))).toEqual([
      expect.closeTo(0, 9),
      expect.closeTo(depth, 9),
    ]);
    expect(Math.abs(windingNumber(clash.point, inside))).toBeGreaterThan(0.5);
    deep++;
  }
  expect(deep).toBeGreaterThan(8);
});

test('a rod that goes in through a hole is as deep as its inner end', async () => {
  const ball = sphere(1, 12);
  const rod = [box(0.02, 0.02, 5), translation(0, 0, -5.5)];
  const [{ kind, depth, point }] = await clashesOf([[shapeOf(ball.positions, ball.indices.subarray(72))], rod], {
    tolerance: 0.001,
    within: 1,
  });
  expect([kind, point[2]]).toEqual(['hard', expect.closeTo(-0.5, 1)]);
  expect(depth).toBeCloseTo(0.53, 1);
});

test('a face that sinks into a hole by less than the tolerance only touches', async () => {
  expect(await clashesOf([[HOLED_CUBE], [CUBE, translation(0.9995, 0, 0)]])).toMatchObject([{ kind: 'touching' }]);
});

test('a small part costs only the triangles of a large one that are near it', async () => {
  const searches = vi.spyOn(Surface.prototype, 'distanceTo');
  onTestFinished(() => searches.mockRestore());
  // Its seam is a hair open, so no test of a point does for another.
  const { attributes, index } = new CylinderGeometry(0.05, 0.05, 2, 12);
  const slab = ofThree(new BoxGeometry(20, 0.2, 20, 50, 1, 50));
  const clashes = await clashesOf([[slab], [shapeOf(attributes.position.array, index.array)]]);
  expect(clashes).toMatchObject([{ kind: 'hard', depth: expect.closeTo(0.1, 3) }]);
  expect(searches.mock.calls.length).toBeGreaterThan(0);
  expect(searches.mock.calls.length).toBeLessThan(1000);
});

test('a round outline on one triangle takes less than quadratic work', async () => {
  const cuts = vi.spyOn(polygon, 'cutSegments');
  onTestFinished(() => cuts.mockRestore());
  const post = [ofThree(new CylinderGeometry(0.2, 0.2, 3, 500)), translation(3, 0, -5)];
  expect(await clashesOf([[box(20, 0.1, 20)], post])).toMatchObject([{ depth: expect.closeTo(0.2, 2) }]);
  // Each face of the slab has 1,000 segments.
  const sorted = cuts.mock.calls.reduce((sum, [segments]) => sum + segments.length, 0);
  expect(sorted).toBeGreaterThan(2000);
  expect(sorted).toBeLessThan(2000 * 30);
});

test('within, filters and nesting decide which pairs are listed', async () => {
  const parts = [[CUBE], [CUBE, translation(1.05, 0, 0)], [CUBE, translation(-1.2, 0, 0)], [CUBE, scaling(0.1)]];
  const list = async (options) =>
    (await clashesOf(parts, { tolerance: 0.001, ...options })).map(
      ({ bodyA, bodyB, kind }) => `${bodyA} ${kind} ${bodyB}`,
    );
  expect(await list({})).toEqual(['1 hard 4']);
  expect(await list({ within: 0.1 })).toEqual(['1 near 2', '1 hard 4']);
  expect(await list({ within: 0.3, exclude: [[2, 1]], bodies: [2, 3] })).toEqual(['1 near 3']);
  const [near] = await clashesOf(parts, { tolerance: 0.001, within: 0.1 });
  expect([near.depth, near.distance, near.point[0]]).toEqual([0, expect.closeTo(0.05, 9), 0.5]);
});

test('it sees the world as it was at the call, and names bad input', async () => {
  const world = await createWorld({ backend: 'cpu' });
  const bodies = [0, 0.75].map((x) => world.addBody(buildMesh(CUBE), { transform: translation(x, 0, 0) }));
  for (const tolerance of [0, -1, NaN, Infinity, undefined, '1'])
    await expect(findClashes(world, { tolerance })).rejects.toThrow(/^tolerance is/);
  await expect(findClashes(world, { tolerance: 1, within: -1 })).rejects.toThrow(/^within is -1/);
  await expect(findClashes(world, { tolerance: 1, exclude: [[1]] })).rejects.toThrow(/^exclude/);
  await expect(findClashes(world)).rejects.toThrow(/^options is undefined/);
  await expect(findClashes({}, { tolerance: 1 })).rejects.toThrow(/^world /);
  const pending = findClashes(world, { tolerance: 0.001 });
  world.removeBody(bodies[0]);
  world.destroy();
  expect(await pending).toMatchObject([{ kind: 'hard', depth: expect.closeTo(0.25, 2) }]);
});

test('the arm has the 19 pairs of its README, each with a point as deep as is said', async ({ skip }) => {
  skip(!hasSharedData, NO_SHARED_DATA);
  const parts = await loadSharedParts('assembly-so101-arm.glb');
  const clashes = await clashesOf(
    parts.map(({ shape, transform }) => [shape, transform]),
    { tolerance: 1e-4 },
  );
  expect(clashes).toHaveLength(19);
  for (const { bodyA, bodyB, depth, point } of clashes.filter(({ kind }) => kind === 'hard')) {
    const distances = [bodyA, bodyB].map((body) =>
      pointToSurface(point, trianglesOf(parts[body - 1].shape, parts[body - 1].transform)),
    );
    expect(distances.sort((a, b) => a - b)).toEqual([expect.closeTo(0, 10), expect.closeTo(depth, 10)]);
  }
});
