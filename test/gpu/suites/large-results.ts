import { buildMesh } from 'octohit';
import { expectClose } from '../../support/scenes.js';
import { Random } from '../../support/random.js';
import { box, mergeShapes, plate, pointsOf, rock, shapeOf, transformShape } from '../../support/shapes.js';
import { translation } from '../../support/transforms.js';
import { expect, testBackends } from '../harness/index.js';

const upTo = (count: number) => Array.from({ length: count }, (_, i) => i);
const repeated = (numbers: number[], count: number) => upTo(count).flatMap(() => numbers);

for (const layout of ['one mesh', 'a body each']) {
  testBackends(`mode 'all' through a thousand layers, ${layout}`, async (world) => {
    const heights = upTo(1000).map((z) => translation(0, 0, z));
    const [layer, casts] = [buildMesh(plate(100)), 40];
    const ids =
      layout === 'one mesh'
        ? [world.addBody(buildMesh(mergeShapes(heights.map((height) => transformShape(plate(100), height)))))]
        : heights.map((transform) => world.addBody(layer, { transform }));
    // Every cast stays well within the first triangle of each layer.
    const query = {
      start: repeated([50, -30, -24], casts),
      end: repeated([60, -40, 1000], casts),
      mode: 'all' as const,
    };
    for (const { radius = 0, ...options } of [{}, { exact: false }, { radius: 0.25 }, { moving: true }]) {
      const hits = await world.castSegments({ ...query, ...options, radius });
      const label = JSON.stringify({ ...options, radius });
      const forEachHit = (valueOf: (layer: number, cast: number) => number) =>
        upTo(1000 * casts).map((i) => valueOf(i % 1000, Math.floor(i / 1000)));
      expect(hits.count, label).to.equal(1000 * casts);
      expectClose(
        hits.query,
        forEachHit((_, cast) => cast),
        0,
        label,
      );
      expectClose(
        hits.body,
        forEachHit((z) => ids[z % ids.length]),
        0,
        label,
      );
      expectClose(
        hits.triangle,
        forEachHit((z) => (ids.length > 1 ? 0 : 2 * z)),
        0,
        label,
      );
      expectClose(
        hits.fraction,
        forEachHit((z) => (z + 24 - radius) / 1024),
        1e-4,
        label,
      );
      expect(hits.rechecked, `${label}: rechecked`).to.be.at.most(casts / 10);
    }
  });
}

testBackends('a thousand bodies in one spot all hold a point and all meet a cast', async (world) => {
  const mesh = buildMesh(box());
  const ids = upTo(1000).map(() => world.addBody(mesh));
  const points = repeated([0.31, 0.17, 0.53], 40);
  const containers = await world.findContainers({ points });
  expectClose(containers.body, repeated(ids, 40), 0, 'containers');
  const query = { start: points, end: repeated([0.4, 0.1, 3], 40) };
  expectClose((await world.castSegments({ ...query, mode: 'all' })).body, repeated(ids, 40), 0, 'all');
  expect(world.stats.rechecked, 'rechecked').to.be.at.most(8);
  expect([...(await world.castSegments(query)).body], 'the lowest id wins a tie').to.eql(repeated([ids[0]], 40));
  expect((await world.findClosestPoints({ points })).distance[39]).to.be.closeTo(0.47, 1e-5);
});

/** Upright triangles through the z axis, each turned its own way, so that every two cross cleanly. */
function addFan(world, count: number): number[] {
  const mesh = buildMesh(shapeOf([-1, 0, -1, 1, 0, -1, 0.25, 0, 1]));
  const random = new Random(121);
  return upTo(count).map((i) => {
    const [cosine, sine] = [Math.cos, Math.sin].map((of) => of((Math.PI * i) / count));
    return world.addBody(mesh, {
      transform: [cosine, sine, 0, 0, -sine, cosine, 0, 0, 0, 0, 1, 0, 0, 0, random.next(), 1],
    });
  });
}

for (const [count, methods, long] of [
  [100, ['findContacts', 'findIntersections', 'findImpacts', 'findClearances'], false],
  [1000, ['findContacts'], true],
] as const) {
  testBackends(
    `${count} bodies in one spot give every pair`,
    async (world) => {
      const ids = addFan(world, count);
      const expected = ids.flatMap((a, i) => ids.slice(i + 1).flatMap((b) => [a, b]));
      for (const method of methods) {
        const { rechecked } = world.stats;
        const pairs = await world[method]({ within: 0 });
        expectClose(
          pairs.flatMap(({ bodyA, bodyB }) => [bodyA, bodyB]),
          expected,
          0,
          method,
        );
        expect(world.stats.rechecked - rechecked, `${method}: rechecked`).to.be.at.most(pairs.length / 10);
      }
    },
    { long },
  );
}

testBackends(
  'in two coincident meshes each triangle meets itself and all that share a vertex with it',
  async (world) => {
    const shape = rock(new Random(122), 1, 14);
    const triangles = pointsOf(shape.indices);
    const expected = triangles.flatMap((corners, a) =>
      triangles.flatMap((others, b) => (others.some((vertex) => corners.includes(vertex)) ? [a, b] : [])),
    );
    const mesh = buildMesh(shape);
    for (const each of [mesh, mesh]) world.addBody(each);
    const [{ trianglePairs, segments }] = await world.findIntersections();
    expectClose(trianglePairs, expected, 0, 'trianglePairs');
    expect(segments.length).to.equal(3 * expected.length);
    expect(await world.findClearances({ within: 0 })).to.have.nested.property('[0].kind', 'meeting');
    expect(await world.findImpacts()).to.have.nested.property('[0].fraction', 0);
  },
);

testBackends(
  'a million points that each tie among many triangles are a million results',
  async (world) => {
    const [sides, count] = [96, 1_100_000];
    const foot = (i: number) => [Math.cos((2 * Math.PI * i) / sides), Math.sin((2 * Math.PI * i) / sides), -2];
    world.addBody(buildMesh({ positions: upTo(sides).flatMap((i) => [0, 0, 0, ...foot(i), ...foot(i + 1)]) }));
    const points = new Float32Array(3 * count).map((_, i) => (i % 3 === 2 ? 1 + (i % 7) : 0));
    const { distance, triangle } = await world.findClosestPoints({ points });
    expect(distance.length).to.equal(count);
    expect(distance.findIndex((value, i) => value !== points[3 * i + 2] || triangle[i] !== 0)).to.equal(-1);
  },
  { long: true },
);
