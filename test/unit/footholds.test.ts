// A `blocking` shape that starts on many triangles: the work for each, and that what is skipped changes no answer.
import { describe, expect, test, vi } from 'vitest';
import { boxShape, buildMesh, createWorld, sphereShape } from '../../src/index.js';
import { meshData } from '../../src/mesh/public-mesh.js';
import { FootholdBounds } from '../../src/queries/blocking/foothold-bounds.js';
import { Underfoot } from '../../src/queries/blocking/underfoot.js';
import { TriangleRun } from '../../src/queries/impacts/triangle-run.js';
import { Random } from '../support/random.js';
import {
  box,
  mergeShapes,
  plate,
  rock,
  shapeOfTriangles,
  soup,
  sphere,
  transformShape,
  trianglesOf,
} from '../support/shapes.js';
import { compose, identity, rotation, scaling, transformPoint, translation } from '../support/transforms.js';
import { add, dot, times } from '../support/vectors.js';

/** Each is at z = 0 in the middle. */
const GROUNDS = {
  floor: () => 0,
  dome: (x, y) => -0.02 * (x * x + y * y),
  gutter: (_, y) => 2 - Math.sqrt(4 - y * y),
  bowl: (x, y) => 2 - Math.sqrt(4 - x * x - y * y),
  ripples: (x, y) => 0.004 * Math.sin(37 * x + 5 * y) * Math.sin(29 * y),
};

/** Each reaches 2 down from its origin. */
const RIDERS = {
  sphere: sphereShape(2),
  capsule: { points: [-0.4, 0, 0, 0.4, 0, 0], radius: 2 },
  box: boxShape([0.7, 0.7, 2]),
  gem: { points: [0.9, 0, -1.9, -0.9, 0, -1.9, 0, 0.7, -1.9, 0, -0.7, -1.9, 0, 0, -2, 0, 0, 2] },
};

const [SLIDE, PUSH] = [
  [0.4, 0.3, 0],
  [0.1, 0, -0.3],
];

async function worldWith(shape) {
  const world = await createWorld({ backend: 'cpu' });
  return { world, ground: world.addBody(buildMesh(shape)) };
}

describe('the looks at footholds, for each triangle that is touched', () => {
  async function countLooks(ground, cells, rider, sink, way, mode) {
    // Away from the origin, rounding moves a vertex far along a level floor, but not off it.
    const away = ground === 'floor' ? 100 : 0;
    const { world } = await worldWith(transformShape(plate(1, cells, GROUNDS[ground]), translation(away, away, 0)));
    const start = [away + 0.013, away + 0.007, 2 - sink];
    const query = { start, end: add(start, way), shape: RIDERS[rider] };
    using singles = vi.spyOn(Underfoot.prototype, 'heed');
    using groups = vi.spyOn(Underfoot.prototype, 'mayHeed');
    await world.castSegments({ ...query, mode, blocking: true });
    const touched = await world.castSegments({ ...query, mode: 'all' });
    return (singles.mock.calls.length + groups.mock.calls.length) / touched.count;
  }

  // Sixteen times the triangles. A look at every foothold would take sixteen times as many, and hundreds at the least.
  test.each([
    ['floor', 'box', 0, PUSH, 'all', 2],
    ['floor', 'box', 0, [0.2, 0, -2e-4], 'all', 2],
    ['floor', 'sphere', 0.1, SLIDE, 'all', 2],
    ['gutter', 'capsule', 0.1, [0.5, 0, 0], 'closest', 4],
    ['bowl', 'box', 0.1, SLIDE, 'closest', 4],
    ['bowl', 'box', 0.1, PUSH, 'all', 4],
    ['ripples', 'box', 0.1, PUSH, 'closest', 2],
  ])('grow slowly on a %s, for a %s sunk by %d that goes %j for %s hits', async (ground, ...rest) => {
    const [rider, sink, way, mode, growth] = rest;
    const [few, many] = [
      await countLooks(ground, 10, rider, sink, way, mode),
      await countLooks(ground, 40, rider, sink, way, mode),
    ];
    expect(few).toBeGreaterThan(0);
    expect(many).toBeLessThan(growth * few);
  });
});

/**
 * Runs a query with a look at every foothold. One that changes the verdict must be within the tightest bounds of all,
 * its own: among others, a fault in them would mostly be hidden.
 */
async function lookingAtAll(query) {
  const { heed, mayHeed } = Underfoot.prototype;
  // Spies would keep millions of calls.
  Object.assign(Underfoot.prototype, {
    mayHeed: () => true,
    heed(hold) {
      const [isAllowed, { cover, isGlideShallow }] = [mayHeed.call(this, new FootholdBounds([hold])), this];
      const ends = heed.call(this, hold);
      const changes = ends || (!isGlideShallow && (this.isGlideShallow || this.cover !== cover));
      if (changes && !isAllowed) expect.fail('a foothold that counts is ruled out by its own bounds');
      return ends;
    },
  });
  try {
    return await query();
  } finally {
    Object.assign(Underfoot.prototype, { heed, mayHeed });
  }
}

test('a mesh that stands on many bodies is gone through once', async () => {
  const world = await createWorld({ backend: 'cpu' });
  const plank = buildMesh(box(0.05, 4, 0.5));
  for (let i = -4; i <= 4; i++) world.addBody(plank, { transform: translation(i / 10, 0, -0.5), layers: 2, mask: 1 });
  world.setTransform(world.addBody(buildMesh(box(0.5))), translation(0, 1, 0.5), translation(0, 0, 0.5));
  using looks = vi.spyOn(TriangleRun.prototype, 'topAlong');
  expect(await world.findImpacts({ blocking: true })).toEqual([]);
  expect(new Set(looks.mock.contexts).size).toBe(1);
});

test('looking at every foothold gives the same hits and normals', async () => {
  const random = new Random(1);
  const grounds = [
    ...Object.values(GROUNDS).map((height) => plate(1, 7, height)),
    mergeShapes([-0.5, 0.5].map((x) => transformShape(box(0.5, 1, 0.5), translation(x, 0, -0.5)))),
    // Slivers, which rounding tilts far more than their neighbours.
    shapeOfTriangles(trianglesOf(plate(1, 7)).map((corners) => corners.map(([x, y]) => [x ** 3, y ** 3, 0]))),
    transformShape(soup(random, 100, 1, 0.2), scaling(1, 1, 0.05)),
  ];
  const motions = [identity(), translation(-0.1, 0.05, 0), rotation([0, 0, 1], 0.3), rotation([1, 0, 2], 0.2)];
  let [hits, misses] = [0, 0];
  for (const shape of grounds) {
    for (const motion of motions) {
      // Baked into the vertices, so that rounding tilts each triangle.
      const [axis, angle] = [random.direction(), random.pick([0, 1])];
      const frame = compose(translation(...random.point(random.pick([20, 200]) * angle)), rotation(axis, angle));
      const unframe = compose(rotation(axis, -angle), translation(...times(transformPoint(frame, [0, 0, 0]), -1)));
      const { world, ground } = await worldWith(transformShape(shape, frame));
      world.setTransform(ground, compose(frame, compose(motion, unframe)), identity());
      for (const rider of Object.values(RIDERS)) {
        const starts = [0, 0.001, 0.02, 0.1].map((sink) => random.point(random.pick([0, 0.2])).with(2, 2 - sink));
        const ways = starts.map(() => random.point().with(2, random.pick([0, 0, 0.02, -1e-5, -1e-4, -0.3])));
        const query = {
          start: starts.flatMap((start) => transformPoint(frame, start)),
          end: starts.flatMap((start, i) => transformPoint(frame, add(start, ways[i]))),
          shape: rider,
          rotation: [...times(axis, Math.sin(angle / 2)), Math.cos(angle / 2)],
          moving: true,
          blocking: true,
        };
        const all = [...(await world.castSegments({ ...query, mode: 'all' }))];
        const closest = [...(await world.castSegments(query))];
        const expected = [...(await lookingAtAll(() => world.castSegments({ ...query, mode: 'all' })))];
        expect(all).toEqual(expected);
        const firsts = expected.filter(({ query }, i) => query !== expected[i - 1]?.query);
        expect(closest.map(({ query, fraction }) => [query, fraction])).toEqual(
          firsts.map(({ query, fraction }) => [query, fraction]),
        );
        expect(expected).toEqual(expect.arrayContaining(closest));
        hits += closest.length;
        misses += starts.length - closest.length;
      }
    }
  }
  expect(Math.min(hits, misses)).toBeGreaterThan(50);
});

describe('a run of triangles', () => {
  /** Holds its highest corners to brute force, and counts the runs that it looks at. */
  function countLooks(shape) {
    const random = new Random(2);
    const { triangles, solidCount, offset } = meshData(buildMesh(shape));
    const corners = trianglesOf(shape).flat();
    const run = new TriangleRun(triangles, 0, solidCount);
    using looks = vi.spyOn(TriangleRun.prototype, 'topAlong');
    for (const up of [[0, 0, 1], [1e-6, -1e-6, -1], ...Array.from({ length: 20 }, () => random.direction())]) {
      const top = corners.reduce((most, corner) => Math.max(most, dot(up, corner)), -Infinity);
      expect(run.topAlong(Float64Array.from(up)) + dot(up, [...offset])).toBeCloseTo(top, 12);
    }
    return looks.mock.calls.length;
  }

  test.each([
    ['ball', (cuts) => sphere(1, cuts)],
    ['rock', (cuts) => rock(new Random(3), 1, cuts)],
    ['plate', (cuts) => plate(1, cuts)],
  ])(
    "finds a %s's highest corner, and sixteen times the triangles take under half as many times the looks",
    (_, make) => {
      expect(countLooks(make(96))).toBeLessThan(8 * countLooks(make(24)));
    },
  );
});
