// In a batch the module lists the triangles that a sphere or a capsule may touch first, by guesses in float32.
// A search in JavaScript makes no guess, and must find the very same hits.
import { afterEach, describe, expect, it, vi } from 'vitest';
import { plain } from '../support/agreement.js';
import { loadEngine } from '../support/cpu-filters.js';
import { Random } from '../support/random.js';
import { box, plate, rock, shapeOfTriangles, soup, sphere, torus, trianglesOf } from '../support/shapes.js';
import { compose, identity, randomRigid, scaling, translation } from '../support/transforms.js';
import { mix } from '../support/vectors.js';

const js = await loadEngine(false);
const wasm = await loadEngine(true);
const { CastSolver } = await import('../../src/queries/cast-segments/solver.js');
const SEEDS = Number(process.env.OCTOHIT_SEEDS ?? 1);
const CASTS = 1500;

afterEach(() => vi.restoreAllMocks());

const body = (shape, transform, castMargin = 0) => ({ shape, transform, castMargin });

const SCENES = {
  rocks: (random) => [1, 2, 3].map(() => body(rock(random, 1, 16), randomRigid(random, 1))),
  'thin triangles': (random) => [body(soup(random, 300), randomRigid(random, 1))],
  'faces that all but tie': (random) =>
    [0, 1e-9, 1e-6, 3e-5, 1e-4].map((lift) => body(plate(1, 5), translation(0, 0, lift * random.between(-1, 1)))),
  'more ties than a list holds': (random) => [body(sphere(1, 40), randomRigid(random, 0))],
  'sizes far apart': (random) => [
    body(plate(3000, 2), translation(0, 0, 0)),
    body(rock(random, 1, 10), compose(randomRigid(random, 0.02), scaling(0.01))),
    body(torus(), compose(randomRigid(random, 0.5), scaling(2))),
  ],
  'margins and a squeezed body': (random) => [
    body(box(), randomRigid(random, 1), 0.2),
    body(rock(random, 1, 10), randomRigid(random, 1), 0.01),
    body(torus(), compose(randomRigid(random, 1), scaling(1, 0.3, 2))),
    body(torus(), randomRigid(random, 1)),
  ],
};

const SHAPES = {
  spheres: () => ({}),
  'upright capsules': () => ({ shape: wasm.capsuleShape(0, 1) }),
  'turned capsules, off their origin': (random) => ({
    shape: { points: [0.1, 0.2, 0, 0.5, -0.3, 0.1], radius: 0 },
    rotation: Array.from({ length: CASTS }, () => [...random.direction().map((x) => 0.8 * x), 0.6]).flat(),
  }),
};

/** Towards a corner, an edge or a face: from on it, from about a radius away and from afar, head on and grazing. */
function castsAt(bodies, random: Random) {
  const triangles = bodies.map(({ shape, transform }) => trianglesOf(shape, transform));
  const casts = Array.from({ length: CASTS }, () => {
    const [a, b, c] = random.pick(random.pick(triangles));
    const target = mix(mix(a, b, random.pick([0, random.next()])), c, random.pick([0, random.next()]));
    const radius = random.pick([0, 1e-4, 0.05, 0.3, 0.3]);
    const length = random.pick([1, 1, 1, 1e7]);
    const distance = random.pick([0, radius * random.next(), radius * random.between(0.9999, 1.0001), 1, 3, 3]);
    const [away, past] = [random.direction(), random.point(random.pick([0, 0.3]))];
    const start = target.map((x, axis) => x + distance * away[axis]);
    return { start, end: target.map((x, axis) => x + past[axis] - random.pick([0, length]) * away[axis]), radius };
  });
  return Object.fromEntries(['start', 'end', 'radius'].map((name) => [name, casts.flatMap((cast) => cast[name])]));
}

async function hitsOf(engine, bodies, query) {
  const world = await engine.createWorld({ backend: 'cpu' });
  for (const { shape, ...options } of bodies) world.addBody(engine.buildMesh(shape), options);
  const hits = plain(world.immediate.castSegments(query));
  world.destroy();
  return hits;
}

describe.each(Object.entries(SHAPES))('%s', (_, shapeOptions) => {
  it.each(Object.entries(SCENES))('hit what a full search hits: %s', async (_, makeScene) => {
    for (let seed = 1; seed <= SEEDS; seed++) {
      const random = new Random(seed);
      const bodies = makeScene(random);
      const query = { ...castsAt(bodies, random), ...shapeOptions(random) };
      const expected = await hitsOf(js, bodies, query);
      expect(await hitsOf(wasm, bodies, query), `seed ${seed}`).toEqual(expected);
      const atStart = expected.filter(({ fraction }) => fraction === 0).length;
      expect(Math.min(atStart, expected.length - atStart)).toBeGreaterThan(CASTS / 20);
    }
  });

  it('seldom need that search', async () => {
    const random = new Random(1);
    const bodies = SCENES.rocks(random);
    const points = () => Array.from({ length: CASTS }, () => random.point(2)).flat();
    const search = vi.spyOn(CastSolver.prototype, 'search');
    const { length: count } = await hitsOf(wasm, bodies, {
      start: points(),
      end: points(),
      radius: 0.3,
      ...shapeOptions(random),
    });
    expect(count).toBeGreaterThan(CASTS / 2);
    expect(search.mock.calls.length).toBeLessThan(count / 50);
  });
});

// The edge's distance is guessed too low, and the wall ahead is met within a billionth of the way.
it.each([1, 1e5, 1e6, 1e7, 1e10])(
  'a cast of length %d that starts among three triangles hits the nearest',
  async (length) => {
    const wall = (x: number) => [
      [x, -1, -1],
      [x, 1, -1],
      [x, 0, 1],
    ];
    const random = new Random(2);
    for (let trial = 0; trial < 100; trial++) {
      const [gap, angle] = [random.pick([1e-4, 2e-4, 4e-4, 1e-3]), random.between(0, 2 * Math.PI)];
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const edge = [
        [gap, -1],
        [gap, 0.8],
        [1, 0],
      ].map(([y, z]) => [0, cos * y - sin * z, sin * y + cos * z]);
      const nearest = wall(-0.9 * gap);
      const triangles = [edge, wall(gap * random.between(1, 2))];
      triangles.splice(trial % 3, 0, nearest);
      if (trial % 2) triangles.reverse();
      const query = { start: [0, 0, 0, 0, 0, 0], end: [length, 0, 0, length, 0, 0], radius: 0.1 };
      const [hit] = await hitsOf(wasm, [body(shapeOfTriangles(triangles), identity())], query);
      expect(hit).toMatchObject({ fraction: 0, triangle: triangles.indexOf(nearest) });
    }
  },
);
