import { buildMesh, type World } from 'octohit';
import { HEADER } from '../../../src/backends/gpu/layout.js';
import { DeviceSpy, spyingWorld } from '../../support/device-spy.js';
import { addCrowd, QUERIES, randomInputs } from '../../support/every-query.js';
import { Random } from '../../support/random.js';
import { box, rock, sphere, torus } from '../../support/shapes.js';
import { randomRigid, scaling, translation } from '../../support/transforms.js';
import { expect, test, testBackends } from '../harness/index.js';

const WARM_UP_CALLS = 4;

/** What the device does for `frame` once the world has seen it a few times. */
async function steadyCounts(spy, frame: () => Promise<unknown>) {
  for (let call = 0; call < WARM_UP_CALLS; call++) await frame();
  return spy.measure(frame);
}

for (const [name, { ask }] of Object.entries(QUERIES)) {
  test(`${name}: one read-back a call, nothing created, and no mesh uploaded again`, async (t) => {
    const { world, spy } = await spyingWorld(t);
    const [body] = addCrowd(world);
    const big = buildMesh(sphere(1, 40));
    world.addBody(big, { transform: translation(20, 0, 0) });
    const inputs = randomInputs(new Random(131), 200);
    let [step, before] = [0, world.stats];
    const counts = await steadyCounts(spy, () => {
      before = world.stats;
      world.setTransform(body, translation(0.01 * step++, 0, 0));
      return ask(world, inputs);
    });
    expect(counts).to.include({ readBacks: 1, created: 0 });
    expect(counts.bytesUploaded).to.be.below(big.byteLength / 10);
    for (const stat of ['readBacks', 'bytesReadBack', 'bytesUploaded']) {
      expect(world.stats[stat] - before[stat], `stats.${stat}`).to.equal(counts[stat]);
    }
  });
}

test('with three calls always in flight, still nothing is created', async (t) => {
  const { world, spy } = await spyingWorld(t);
  addCrowd(world);
  const query = { ...randomInputs(new Random(132), 500), marginMask: 0 };
  const counts = await steadyCounts(spy, () => Promise.all([1, 2, 3].map(() => world.castSegments(query))));
  expect(counts).to.include({ readBacks: 3, created: 0 });
});

test('a fleet frame moves at most 32 bytes a cast up and 4 down', async (t) => {
  const { world, spy } = await spyingWorld(t);
  const random = new Random(133);
  const meshes = [rock(random, 5, 12), torus(4, 1)].map((shape) => buildMesh(shape));
  const ids = Array.from({ length: 1000 }, () => world.addBody(random.pick(meshes)));
  const count = 100_000;
  const start = Float32Array.from({ length: 3 * count }, () => random.between(-125, 125));
  const end = start.map((coordinate) => coordinate + random.between(-5, 5));
  let hits;
  const counts = await steadyCounts(spy, async () => {
    world.setTransforms(
      ids,
      ids.flatMap(() => [...randomRigid(random, 125)]),
    );
    hits = await world.castSegments({ start, end });
  });
  t.log(`${counts.bytesUploaded / count} bytes up and ${counts.bytesReadBack / count} down for each cast`);
  expect(hits.count).to.be.above(count / 50);
  expect(counts).to.include({ readBacks: 1, created: 0 });
  expect(counts.bytesUploaded / count).to.be.at.most(32);
  expect(counts.bytesReadBack / count).to.be.at.most(4);
});

test(
  'moving 10 of 100,000 bodies uploads about what 10 need, and moving none uploads no body',
  async (t) => {
    const { world, spy } = await spyingWorld(t);
    const random = new Random(134);
    const mesh = buildMesh(box());
    const places = Array.from({ length: 100_000 }, () => random.point(300));
    const ids = places.map((place) => world.addBody(mesh, { transform: translation(...place) }));
    const cast = (x: number, y: number, z: number) =>
      world.castSegments({ start: [x, y, z], end: [x, y + 2, z], mode: 'all' });
    const still = await steadyCounts(spy, () => cast(0, 0, 0));
    const moving = await steadyCounts(spy, async () => {
      const moved = Array.from({ length: 10 }, () => random.integer(0, ids.length - 1));
      for (const i of moved)
        world.setTransform(ids[i], translation(...(places[i] = places[i].with(0, places[i][0] + 3))));
      expect([...(await cast(...places[moved[0]])).body]).to.include(ids[moved[0]]);
    });
    t.log(`${still.bytesUploaded} bytes at rest, ${moving.bytesUploaded} with 10 moved`);
    expect(still.bytesUploaded).to.be.at.most(1024);
    // A body's record, and the nodes above it in the body tree.
    expect(moving.bytesUploaded).to.be.at.most(10 * 2048);
    expect(moving.created).to.equal(0);
  },
  { heavy: true },
);

test('a large upload goes in pieces, so that Dawn’s ring of 4 MB never fills', async (t) => {
  const { world, spy } = await spyingWorld(t);
  world.addBody(buildMesh(box()));
  const count = 300_000;
  const start = new Float32Array(3 * count).fill(9);
  const hitting = [0, 174_762, count - 1];
  const end = start.slice();
  for (const cast of hitting) end.set([0.1, 0.2, 0.3], 3 * cast);
  const counts = await spy.measure(async () => {
    expect([...(await world.castSegments({ start, end })).query]).to.eql(hitting);
  });
  expect(counts.bytesUploaded).to.be.above(24 * count);
  expect(counts.mostBytesBetweenSubmits).to.be.below(1.1 * 2 ** 20);
});

test(
  'on hardware, two big meshes are spread over many threads, with no repeat to find room for those',
  async (t) => {
    const spy = new DeviceSpy(await t.device());
    Object.defineProperty(spy.device, 'adapterInfo', { value: { architecture: '', device: '', description: 'a GPU' } });
    const [world, cpu] = [await t.world('gpu', { device: spy.device }), await t.world('cpu')];
    const mesh = buildMesh(sphere(1, 100));
    for (const each of [world, cpu]) {
      // One lies just inside the other, so that the search is long and finds nothing.
      for (const scale of [1, 0.999]) each.addBody(mesh, { transform: scaling(scale) });
    }
    const expected = await cpu.findContacts();
    const counts = await spy.measure(async () => expect(await world.findContacts()).to.eql(expected));
    expect(counts.readBacks).to.equal(1);
    expect(spy.lastHeader[HEADER.queued], 'nodes that got eight threads each').to.be.above(512);
  },
  { heavy: true },
);

async function churn(world: World, random: Random, rounds: number): Promise<void> {
  for (let round = 0; round < rounds; round++) {
    const id = world.addBody(buildMesh(rock(random, 1, random.integer(2, 3))), { transform: translation(round, 0, 0) });
    const pending = world.castSegments({ start: [round, 0, 0], end: [round + 1, 2, 3] });
    world.removeBody(id);
    expect((await pending).body[0]).to.equal(id);
  }
}

async function heapBytes(): Promise<number> {
  // Array buffers are released after the collection that finds them.
  for (let pass = 0; pass < 3; pass++) await new Promise((resolve) => setTimeout(resolve, globalThis.gc()));
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

for (const backend of ['cpu', 'gpu']) {
  test(
    `memory is flat over 10,000 rounds of adding, casting and removing [${backend}]`,
    async (t) => {
      const { world, spy } = backend === 'gpu' ? await spyingWorld(t) : { world: await t.world('cpu') };
      const random = new Random(135);
      world.addBody(buildMesh(box()), { transform: translation(0, -9, 0) });
      // Until V8 has optimised this, its code adds half a megabyte.
      await churn(world, random, 5000);
      const [heap, held] = [await heapBytes(), spy?.bytesHeld];
      await churn(world, random, 10_000);
      const growth = (await heapBytes()) - heap;
      t.log(`the heap grew by ${growth} bytes`);
      expect(growth, 'heap growth').to.be.below(50 * 10_000);
      expect(spy?.bytesHeld, 'GPU bytes').to.equal(held);
      expect(world.backend).to.equal(backend);
    },
    { long: true },
  );
}

testBackends(
  'a world lets go of a removed body’s mesh',
  async (world) => {
    addCrowd(world);
    const cast = () => world.castSegments({ start: [0, 0, 0], end: [9, 8, 7] }).then(() => undefined);
    await cast();
    const before = await heapBytes();
    const { id, byteLength } = ((mesh) => ({ id: world.addBody(mesh), byteLength: mesh.byteLength }))(
      buildMesh(sphere(9, 150)),
    );
    await cast();
    world.removeBody(id);
    await cast();
    expect((await heapBytes()) - before).to.be.below(byteLength / 4);
  },
  { heavy: true },
);

test('the GPU memory of removed meshes is used again', async (t) => {
  const { world, spy } = await spyingWorld(t);
  const shape = sphere(1, 30);
  const held: number[] = [];
  for (let round = 0; round < 24; round++) {
    const id = world.addBody(buildMesh(shape));
    expect((await world.castSegments({ start: [0, 0, 0], end: [3, 2, 1] })).count).to.equal(1);
    world.removeBody(id);
    held.push(spy.bytesHeld);
  }
  expect(held.at(-1)).to.be.at.most(Math.max(...held.slice(0, 4)));
});
