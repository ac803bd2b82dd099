import { buildMesh } from 'octohit';
import { askAll, randomInputs } from '../../support/every-query.js';
import { Random } from '../../support/random.js';
import { once } from '../../support/reference-body.js';
import { expectClose, pairsOf } from '../../support/scenes.js';
import { box, plate, shapeOf } from '../../support/shapes.js';
import { identity, translation } from '../../support/transforms.js';
import { expect, testBackends } from '../harness/index.js';

testBackends('empty meshes, and meshes with no area, are found by no query', async (world) => {
  world.addBody(buildMesh(box(50)), { layers: 4 });
  for (const positions of [[], [], [0, 0, 0, 0, 0, 0, 0, 0, 0], [-60, 0, 0, 60, 0, 0, 1, 0, 0]]) {
    world.setTransform(world.addBody(buildMesh({ positions }), { castMargin: 9 }), translation(1, 0, 0), identity());
  }
  const results = await Promise.all(askAll(world, { ...randomInputs(new Random(151), 10), mask: 1 }));
  expect(results.map((result) => result.count ?? result.length)).to.eql(results.map(() => 0));
});

const COPIES = 100_000;
const pile = once(() =>
  buildMesh(
    shapeOf(
      [0, 0, 0, 4, 0, 0, 0, 4, 0],
      new Uint32Array(3 * COPIES).map((_, i) => i % 3),
    ),
  ),
);

testBackends(
  '100,000 identical triangles',
  async (world) => {
    expect(pile().byteLength / COPIES, 'bytes a triangle').to.be.at.most(80);
    const body = world.addBody(pile());
    const query = { start: [1, 1, 3, 3, 3, 3], end: [1, 1, -1, 3, 3, -1] };
    expect([...(await world.castSegments(query))].map(({ triangle, fraction }) => [triangle, fraction])).to.eql([
      [0, 0.75],
    ]);
    expectClose((await world.castSegments({ ...query, radius: 1 })).fraction, [0.5], 1e-5, 'a sphere');
    const all = await world.castSegments({ ...query, mode: 'all' });
    expectClose(
      all.triangle,
      all.triangle.map((_, i) => i),
      0,
      'triangles',
    );
    expect(all.count).to.equal(COPIES);
    expectClose((await world.findClosestPoints({ points: [1, 1, 3] })).distance, [3], 1e-5, 'distance');

    const pin = world.addBody(buildMesh(shapeOf([1, 1, -1, 1, 1.5, 1, 1.5, 1, 1])));
    expect((await world.findIntersections())[0].trianglePairs).to.have.length(2 * COPIES);
    world.setTransform(pin, translation(0, 0, -3), translation(0, 0, 5));
    expect((await world.findImpacts())[0].fraction).to.be.closeTo(0.5, 1e-4);
    expect((await world.findClearances({ within: 3 }))[0].distance).to.be.closeTo(2, 1e-5);
    world.removeBody(pin);
    // Ten billion pairs of triangles meet here, and one is enough.
    const twin = world.addBody(pile(), { transform: translation(1, 1, 0) });
    expect(pairsOf(await world.findContacts())).to.eql([[body, twin]]);
  },
  { heavy: true },
);

testBackends(
  'a mesh so large that it is cut along a curve: flat, hilly and piled parts, out of order, under one huge triangle',
  async (world) => {
    const [side, copies] = [370, 5000];
    // The factor is prime to the number of cells, so each cell gets one triangle.
    const cells = Array.from({ length: side * side }, (_, i) => (i * 7919) % (side * side));
    const places = cells.map((cell) => [cell % side, Math.floor(cell / side)]);
    const heightAt = (x: number, y: number) => (x < side / 2 ? 0 : (x * y) % 8);
    const triangleAt = ([x, y]: number[], z = heightAt(x, y)) => [x, y, z, x + 1, y, z, x, y + 1, z];
    const huge = [0, 0, 99, 1e4, 0, 99, 0, 1e4, 99];
    const piled = Array.from({ length: copies }, () => triangleAt([9, 9], -20));
    world.addBody(buildMesh({ positions: [...places.map((place) => triangleAt(place)), huge, ...piled].flat() }));

    const above = (z: number) => places.flatMap(([x, y]) => [x + 0.25, y + 0.25, z]);
    const hits = await world.castSegments({ start: above(8), end: above(-8) });
    expectClose(hits.triangle, [...places.keys()], 0, 'triangles');
    expectClose(
      hits.fraction,
      places.map(([x, y]) => (8 - heightAt(x, y)) / 16),
      1e-10,
      'fractions',
    );
    const through = await world.castSegments({ start: [9.25, 9.25, 100], end: [9.25, 9.25, -100], mode: 'all' });
    expect(through.count).to.equal(2 + copies);
  },
  { heavy: true },
);

testBackends('all triangles in one plane, with casts across it and within it', async (world) => {
  const mesh = buildMesh(plate(32, 64));
  const body = world.addBody(mesh);
  const start = [0.7, 0.2, 1, -64, 0.25, 0, -64, 0.25, 2 ** -20];
  const end = [0.7, 0.2, -3, 64, 0.25, 0, 64, 0.25, 2 ** -20];
  const hits = await world.castSegments({ start, end });
  expect([...hits.triangle]).to.eql([2 * (32 * 64 + 32), 2 * 32 * 64 + 1]);
  expectClose(hits.fraction, [0.25, 0.25], 1e-6, 'fractions');
  expect((await world.castSegments({ start, end, mode: 'all' })).count).to.equal(1 + 2 * 64);
  expectClose(
    (await world.castSegments({ start, end, radius: 0.5 })).fraction,
    [1 / 8, 31.5 / 128, 31.5 / 128],
    1e-5,
    'spheres',
  );
  expect([...(await world.findContainers({ points: [0.7, 0.2, 0, 0.7, 0.2, 1, 0.7, 0.2, -1] })).query]).to.eql([0]);

  const twin = world.addBody(mesh, { transform: translation(64, 0.5, 0) });
  expect(pairsOf(await world.findContacts())).to.eql([[body, twin]]);
  world.setTransform(twin, translation(60, 0.5, 0), translation(76, 0.5, 0));
  expect((await world.findImpacts())[0].fraction).to.be.within(0.75 - 1e-3, 0.75);
  world.setTransform(twin, translation(0.3, 0.1, 0.5));
  expect((await world.findClearances({ within: 1 }))[0].distance).to.be.closeTo(0.5, 64e-5);
});

testBackends('triangles whose sizes spread over twelve orders of magnitude', async (world) => {
  // Each lies as far from the origin as it is large, which makes an octree as deep as it can be.
  const sizes = Array.from({ length: 1201 }, (_, i) => Math.fround(10 ** (i / 100 - 6)));
  world.addBody(buildMesh({ positions: sizes.flatMap((s) => [s, s, s, 2 * s, s, s, s, 2 * s, s]) }));
  const at = (height: number) => sizes.flatMap((s) => [1.3 * s, 1.2 * s, height * s]);
  const numbers = [...sizes.keys()];
  const query = { start: at(1.01), end: at(0.99) };
  for (const mode of ['closest', 'any', 'all'] as const) {
    expectClose((await world.castSegments({ ...query, mode })).triangle, numbers, 0, mode);
  }
  expect((await world.castSegments({ ...query, exact: false })).count).to.equal(sizes.length);
  const { distance } = await world.findClosestPoints({ points: at(1.005) });
  expectClose(
    distance,
    sizes.map((s) => 0.005 * s),
    2e6 * 1e-5,
    'distances',
  );
  const ray = await world.castSegments({ start: [0, 0, 0], end: [2.6e6, 2.4e6, 2e6], mode: 'all' });
  expectClose(ray.triangle, numbers, 0, 'a ray through them all');
});
