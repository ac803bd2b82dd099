// A few segments skin only the part of a body that they come near, and answer as a mesh built from its vertices does.
import { buildMesh, createWorld } from 'octohit';
import { afterEach, expect, test, vi } from 'vitest';
import { engineOf } from '../../src/world/world.js';
import { expectSameAnswer } from '../support/agreement.js';
import { JOINT_COUNT, randomJoints, skinned, skinVertices, unwelded, type Skinned } from '../support/deforming.js';
import { Random } from '../support/random.js';
import { queryOf } from '../support/scenes.js';
import { pointAt, sphere, transformShape } from '../support/shapes.js';
import { compose, randomAffine, randomRigid, scaling, transformPoint, translation } from '../support/transforms.js';
import { mix } from '../support/vectors.js';

afterEach(() => vi.restoreAllMocks());

/** 4,096 triangles, of which those at the poles have no area. */
const BALL = sphere(1, 32);

async function setUp(shape: Skinned, options = {}) {
  const world = await createWorld({ backend: 'cpu' });
  const body = world.addBody(buildMesh(shape, { skin: shape }), options);
  const { bodies } = engineOf(world).bodies.scene;
  return {
    world,
    body,
    mesh: () => bodies.meshOf(0),
    /** Returns a world with the same body, but rigid. */
    async pose(matrices: number[]) {
      world.setJoints(body, matrices);
      const positions = skinVertices(shape, matrices);
      const fresh = await createWorld({ backend: 'cpu' });
      fresh.addBody(buildMesh({ ...shape, positions }), options);
      return { fresh, positions };
    },
  };
}

/** Short segments through points just inside the corners of triangles, where a box that is too small would show. */
function throughCorners({ indices }: Skinned, positions, count: number, size: number, random: Random) {
  return Array.from({ length: count }, () => {
    const first = 3 * random.integer(0, indices.length / 3 - 1);
    const [a, b, c] = [0, 1, 2].map((corner) => pointAt(positions, indices[first + corner]));
    const target = mix(a, mix(b, c, 0.5), 1e-3);
    const way = random.direction();
    return [1, -1].map((sign) => target.map((value, axis) => value + 0.01 * sign * size * way[axis]));
  });
}

const inWorld = (matrices: number[], place) =>
  Array.from({ length: JOINT_COUNT }, (_, i) => [...compose(place, matrices.slice(16 * i, 16 * i + 16))]).flat();

const CASES = {
  'bent joints': {},
  'unwelded triangles': { bare: unwelded(BALL) },
  'joints that are scaled to nothing': { firstHidden: 4 },
  'one joint for each vertex': {
    weigh: (weights) => weights.map((_, i) => +(i === weights.indexOf(Math.max(...weights)))),
  },
  'weights that are rounded down to bytes': {
    weigh: (weights) => weights.map((weight) => Math.floor(255 * weight) / 255),
    place: translation(6, -4, 5),
    bend: 0,
  },
  'joints far from the origin': { place: translation(3000, -2000, 1000), bend: 0.01 },
  'a mesh far from its origin': { rest: translation(500, 300, -800), bend: 0 },
  'mirrored and tiny joints': { place: scaling(-1e-6), size: 1e-6 },
};

test.each(Object.keys(CASES))('a few segments skin only part of a body with %s', async (name) => {
  const { bare = BALL, weigh, firstHidden, place = scaling(1), rest = scaling(1), bend = 0.3, size = 1 } = CASES[name];
  const random = new Random(1);
  const shape = { ...skinned(bare, random), ...transformShape(bare, rest) };
  for (let at = 0; weigh && at < shape.weights.length; at += 4)
    shape.weights.set(weigh([...shape.weights.subarray(at, at + 4)]), at);
  const transform = randomAffine(random, 3);
  const { world, body, mesh, pose } = await setUp(shape, { transform });
  let sketchedHits = 0;
  for (let round = 0; round < 6; round++) {
    const matrices = inWorld(randomJoints(random, bend, firstHidden), compose(place, randomRigid(random, 1)));
    const { fresh, positions } = await pose(matrices);
    for (let shot = 0; shot < 60; shot++) {
      // Twice, so that it forgets having been skinned whole.
      for (let time = 0; time < 2; time++) world.setJoints(body, matrices);
      const segments = throughCorners(shape, positions, 2, size, random);
      const query = queryOf(segments.map((ends) => ends.map((end) => transformPoint(transform, end))));
      const options = random.pick([{}, { side: 'front' }, { side: 'back' }, { exact: false }]);
      const hits = await world.castSegments({ ...query, ...options });
      if (!mesh().isReached) sketchedHits += hits.count;
      world.setJoints(body, randomJoints(random));
      expectSameAnswer(hits, await fresh.castSegments({ ...query, ...options }), `round ${round}, shot ${shot}`, 0);
    }
  }
  expect(sketchedHits).toBeGreaterThan(150);
});

test('segments through vertices and along edges, which a sketch cannot decide, get the same answers', async () => {
  const random = new Random(2);
  const { world, body, pose } = await setUp(skinned(BALL, random));
  const matrices = randomJoints(random, 0.3);
  const { fresh, positions } = await pose(matrices);
  for (let vertex = 0; vertex < 200; vertex++) {
    for (let time = 0; time < 2; time++) world.setJoints(body, matrices);
    const [start, end] = [vertex % 2 ? [0, 0, 0] : pointAt(positions, vertex + 1), pointAt(positions, vertex)];
    const wanted = fresh.castSegment(start, end);
    expect(wanted).not.toBeNull();
    expectSameAnswer(world.castSegment(start, end), wanted, `vertex ${vertex}`, 0);
  }
});

test('one call may find a body both in its sketch and whole', async () => {
  const random = new Random(3);
  const shape = skinned(BALL, random);
  const { world, pose } = await setUp(shape);
  const { fresh, positions } = await pose(randomJoints(random, 0.3));
  const query = { ...queryOf(throughCorners(shape, positions, 6, 20, random)), radius: [0, 0, 0.01, 0, 0.02, 0] };
  const hits = await world.castSegments(query);
  expect(hits.count).toBe(6);
  expectSameAnswer(hits, await fresh.castSegments(query), 'casts', 0);
});

test.each(['one call', 'single calls'])('many segments in %s have it skinned whole, and lose no hit', async (how) => {
  const random = new Random(4);
  const shape = skinned(BALL, random);
  const { world, mesh, pose } = await setUp(shape);
  const { fresh, positions } = await pose(randomJoints(random, 0.3));
  const segments = throughCorners(shape, positions, 32, 200, random);
  const ask = (of) =>
    how === 'one call' ? of.immediate.castSegments(queryOf(segments)) : segments.map(([a, b]) => of.castSegment(a, b));
  expectSameAnswer(ask(world), ask(fresh), 'casts', 0);
  expect(mesh().isReached).toBe(true);
});

test('a body that many segments reach is seldom sketched in vain, and is sketched again once they are few', async () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const random = new Random(5);
  const shape = skinned(BALL, random);
  const { world, body, mesh } = await setUp(shape);
  const shoot = (count: number) => {
    now += 16;
    world.setJoints(body, randomJoints(random, 0.1));
    world.immediate.castSegments(queryOf(Array.from({ length: count }, () => [random.point(0.1), random.point(9)])));
    return mesh();
  };
  const barrage = Array.from({ length: 40 }, () => shoot(200));
  expect(barrage.filter(({ sketchWork }) => sketchWork > 0).length).toBeLessThanOrEqual(5);
  const lull = Array.from({ length: 50 }, () => shoot(1));
  expect(lull.slice(40).filter(({ isReached }) => isReached)).toEqual([]);
});

test('weights that are far from adding up to 1 have it skinned whole', async () => {
  const random = new Random(6);
  const shape = skinned(BALL, random);
  shape.weights.fill(0, 4 * 100, 4 * 101);
  const { world, mesh, pose } = await setUp(shape);
  const { fresh, positions } = await pose(inWorld(randomJoints(random, 0.1), translation(5, 0, 0)));
  // The vertex without weight stays at the origin, and draws its triangles out toward it.
  const first = shape.indices.indexOf(100) - (shape.indices.indexOf(100) % 3);
  const [a, b, c] = [0, 1, 2].map((corner) => pointAt(positions, shape.indices[first + corner]));
  const middle = mix(a, mix(b, c, 0.5), 0.5);
  const query = { start: mix(middle, [3, 9, 2], 0.01), end: mix(middle, [3, 9, 2], -0.01) };
  const hits = await world.castSegments(query);
  expect([hits.count, mesh().sketchWork]).toEqual([1, 0]);
  expectSameAnswer(hits, await fresh.castSegments(query), 'casts', 0);
});

test('a body that goes over its budget takes no other with it', async () => {
  const random = new Random(7);
  const shape = skinned(BALL, random);
  const mesh = buildMesh(shape, { skin: shape });
  const world = await createWorld({ backend: 'cpu' });
  const segments = Array.from({ length: 100 }, (_, i) => {
    const place = translation(10 * i, 0, 0);
    world.setJoints(world.addBody(mesh, { transform: place }), randomJoints(random, 0.2));
    const outward = () => [random.point(0.1), random.direction().map((x) => 3 * x)];
    return Array.from({ length: i === 0 ? 70 : 1 + (i % 10) }, () =>
      outward().map((end) => transformPoint(place, end)),
    );
  }).flat();
  expect((await world.castSegments(queryOf(segments))).count).toBe(segments.length);
  const { bodies } = engineOf(world).bodies.scene;
  expect(Array.from({ length: 100 }, (_, i) => i).filter((i) => bodies.meshOf(i).isReached)).toEqual([0]);
});
