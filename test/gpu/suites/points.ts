import { buildMesh } from 'octohit';
import { plain } from '../../support/agreement.js';
import { pointToSurface, pointToTriangle, windingNumber } from '../../support/distances.js';
import { expectClose } from '../../support/scenes.js';
import { Random, type Point } from '../../support/random.js';
import { BOUND_AT_REST, once, randomBodies, STAGES } from '../../support/reference-body.js';
import { box, mergeShapes, plate, pointAt, pointsOf, rock, shapeOf, torus } from '../../support/shapes.js';
import { transformShape, trianglesOf, type Shape } from '../../support/shapes.js';
import { loadSharedMesh } from '../../support/shared-meshes.js';
import { identity, randomLossless, scaling, transformPoint, translation } from '../../support/transforms.js';
import { distance } from '../../support/vectors.js';
import { expect, expectRejection, testBackends } from '../harness/index.js';

const BOUND = 8 * BOUND_AT_REST;
const insideOut = ({ positions, indices }: Shape) => shapeOf(positions, indices.slice().reverse());
const listed = ({ query, body }) => Array.from(query, (point, i) => `point ${point} in body ${body[i]}`);

/** Points among bodies, each with the bodies that its mask and `ignore` let it see. Margins and motion must not count. */
function randomScene(seed: number, shapesOf?: (random: Random) => Shape[]) {
  const random = new Random(seed);
  const options = () => ({ layers: random.pick([1, 2, 0x80000001]), castMargin: 0.5 });
  const bodies = randomBodies(random, { count: 9, reach: 2, moving: true, options, shapes: shapesOf?.(random) });
  const surfaces = bodies.map((body) => body.surface);
  const probes = Array.from({ length: 400 }, (_, i) => {
    const point = i % 2 ? random.point(4) : transformPoint(random.pick(bodies).transform, random.point(0.9));
    const [mask, ignore] = [random.pick([-1, -1, 1, 0x80000002, 4]), random.integer(-1, 8)];
    const seen = [...bodies.keys()].filter((body) => body !== ignore && bodies[body].options.layers & mask);
    return { point, mask, ignore, seen };
  });
  const place = (world, stage) => {
    const ids = stage.populate(world, bodies);
    const points = stage.pack(probes.map(({ point }) => point));
    return {
      ids,
      query: { points, mask: probes.map(({ mask }) => mask), ignore: probes.map(({ ignore }) => ids[ignore] ?? 0) },
    };
  };
  return { surfaces, probes, place };
}

const openScene = once(() => {
  const scene = randomScene(61);
  const nearest = ({ point, seen }) => Math.min(...seen.map((body) => pointToSurface(point, scene.surfaces[body])));
  return { ...scene, distances: scene.probes.map(nearest) };
});

const closedScene = once(() => {
  const scene = randomScene(62, (random) => [rock(random, 1, 5), torus(0.8, 0.4, 8, 5), insideOut(box(0.8))]);
  const holders = ({ point, seen }) => seen.filter((body) => windingNumber(point, scene.surfaces[body]) !== 0);
  return { ...scene, containers: scene.probes.map(holders) };
});

for (const stage of STAGES) {
  testBackends(`closest points agree with brute force, ${stage.name}`, async (world) => {
    const { surfaces, probes, distances, place } = openScene();
    const { ids, query } = place(world, stage);
    for (const limit of [undefined, Infinity, 0.3]) {
      const hits = await world.findClosestPoints({ ...query, maxDistance: limit && limit * stage.scale });
      expect([...hits.query]).to.eql([...probes.keys()].filter((i) => distances[i] < (limit ?? Infinity)));
      hits.query.forEach((probe, i) => {
        const [body, point, label] = [
          ids.indexOf(hits.body[i]),
          stage.fromWorld(pointAt(hits.point, i)),
          `point ${probe}`,
        ];
        expect(probes[probe].seen, label).to.include(body);
        expect(hits.distance[i] / stage.scale, label).to.be.closeTo(distances[probe], BOUND);
        expect(distance(point, probes[probe].point), label).to.be.closeTo(distances[probe], BOUND);
        expect(pointToTriangle(point, surfaces[body][hits.triangle[i]]), label).to.be.at.most(BOUND);
      });
    }
  });

  testBackends(`containers agree with the sum of solid angles, ${stage.name}`, async (world) => {
    const { containers, place } = closedScene();
    const { ids, query } = place(world, stage);
    const expected = containers.flatMap((bodies, probe) => bodies.map((body) => `point ${probe} in body ${ids[body]}`));
    expect(expected.length).to.be.above(50);
    const found = await world.findContainers(query);
    expect(listed(found)).to.eql(expected);
    expect(found.count).to.equal(expected.length);
  });
}

testBackends('the closest point of a stretched body is the closest in world units', async (world) => {
  // In the mesh's own space the end face is the nearest by far.
  world.addBody(buildMesh(box()), { transform: scaling(-100, 1, 1) });
  const hits = await world.findClosestPoints({ points: [98, 0.25, 0, 1e5, 0, 0, NaN, 0, 0], count: 2 });
  expect(hits.count).to.equal(2);
  expectClose(pointAt(hits.point, 0), [98, 1, 0], 200 * BOUND_AT_REST);
  expect(hits.distance[1]).to.be.closeTo(1e5 - 100, 1e5 * BOUND_AT_REST);
});

testBackends('a point at exactly maxDistance is found', async (world) => {
  world.addBody(buildMesh(plate(1, 2)));
  const points = [0.25, 0.5, 0, 4, 0, 4, 4, 0, 4.01];
  expect([...(await world.findClosestPoints({ points, maxDistance: 5 })).query]).to.eql([0, 1]);
  expect([...(await world.findClosestPoints({ points, maxDistance: 0 })).query]).to.eql([0]);
});

const OCTAHEDRON = shapeOf(
  [2, 0, 0, 0, 2, 0, -2, 0, 0, 0, -2, 0, 0, 0, 2, 0, 0, -2],
  [0, 1, 2, 3].flatMap((i) => [i, (i + 1) % 4, 4, (i + 1) % 4, i, 5]),
);
const shifted = (shape: Shape, by: number) => transformShape(shape, translation(by, by, by));
const inCube = (point: Point, half: number, center = 0) => point.every((x) => Math.abs(x - center) <= half);

/** Shapes with whole coordinates, each with the plain rule for what it holds. */
const LATTICE_SOLIDS: Record<string, [Shape, (point: Point) => boolean]> = {
  'an octahedron': [OCTAHEDRON, ([x, y, z]) => Math.abs(x) + Math.abs(y) + Math.abs(z) <= 2],
  'an inside-out box': [insideOut(box(2)), (point) => inCube(point, 2)],
  'a hollow box': [mergeShapes([box(2), insideOut(box(1))]), (point) => inCube(point, 2) && !inCube(point, 0.99)],
  'overlapping boxes': [mergeShapes([box(), shifted(box(), 1)]), (point) => inCube(point, 1) || inCube(point, 1, 1)],
};

for (const [name, [shape, holds]] of Object.entries(LATTICE_SOLIDS)) {
  testBackends(`points on, and level with, the vertices and edges of ${name}`, async (world) => {
    const steps = Array.from({ length: 13 }, (_, i) => i / 2 - 3);
    const lattice = steps.flatMap((x) => steps.flatMap((y) => steps.map((z): Point => [x, y, z])));
    const expected = [...lattice.keys()].filter((i) => holds(lattice[i]));
    const body = world.addBody(buildMesh(shape));
    const random = new Random(63);
    for (const transform of [
      identity(),
      scaling(2 ** -16),
      ...[4, 4, 1e6].map((reach) => randomLossless(random, reach)),
    ]) {
      world.setTransform(body, transform);
      const points = lattice.flatMap((point) => transformPoint(transform, point));
      expect([...(await world.findContainers({ points })).query]).to.eql(expected);
    }
  });
}

for (const [name, load] of [
  ['a rock', () => Promise.resolve(rock(new Random(64), 1, 24))],
  ['spot.obj', () => loadSharedMesh('spot.obj')],
] as const) {
  testBackends(`points that share two coordinates with a vertex of ${name}`, async (world) => {
    const shape = await load();
    const random = new Random(65);
    const [vertices, triangles] = [pointsOf(shape.positions), trianglesOf(shape)];
    const points = Array.from(
      { length: 90 },
      (_, i) => random.pick(vertices).with(i % 3, random.between(-1, 1)) as Point,
    );
    world.addBody(buildMesh(shape));
    const inside = [...points.keys()].filter((i) => windingNumber(points[i], triangles) !== 0);
    expect(inside.length).to.be.within(10, 80);
    expect([...(await world.findContainers({ points: points.flat() })).query]).to.eql(inside);
    expect((await world.findContainers({ points: shape.positions })).count, 'vertices').to.equal(vertices.length);
  });
}

testBackends('point queries on nothing are empty, and bad ones name the argument', async (world) => {
  const none = { count: 0, query: [], body: [] };
  expect(plain(await world.findContainers({ points: [0, 0, 0] }))).to.eql(none);
  expect(plain(await world.findClosestPoints({ points: [0, 0, 0] }))).to.deep.include(none);
  world.addBody(buildMesh(box()));
  for (const method of ['findClosestPoints', 'findContainers']) {
    expect(plain(await world[method]({ points: [] }))).to.deep.include(none);
    await expectRejection(world[method]({ points: [0, 0, 0, 0, NaN, 0] }), /points\[4\]/);
    await expectRejection(world[method]({ points: [0, 0, 0, 0] }), /points/);
    await expectRejection(world[method]({ points: [0, 0, 0], count: 2 }), /count|points/);
    await expectRejection(world[method]({ points: [0, 0, 0, 0, 0, 0], mask: [1] }), /mask/);
  }
  for (const maxDistance of [-1, NaN]) {
    await expectRejection(world.findClosestPoints({ points: [0, 0, 0], maxDistance }), /maxDistance/);
  }
});
