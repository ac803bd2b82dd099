import { buildMesh, deserializeMesh, serializeMesh, type World } from 'octohit';
import { MAX_BODIES, MAX_COORDINATE, MAX_PAIRS, MAX_QUERIES, MAX_TRIANGLES } from '../../../src/base/limits.js';
import { MAX_RESULTS } from '../../../src/base/limits.js';
import { spyingWorld } from '../../support/device-spy.js';
import { Random } from '../../support/random.js';
import { once } from '../../support/reference-body.js';
import { expectClose, pairsOf } from '../../support/scenes.js';
import { box, plate } from '../../support/shapes.js';
import { scaling, translation } from '../../support/transforms.js';
import { expect, expectRejection, test, testBackends, type TestContext } from '../harness/index.js';

const HEAVY = { heavy: true };
const LONG = { long: true };
const naming = (limit: number) => new RegExp(`${limit}|${limit.toLocaleString('en-US')}`);
/** An array that claims a length and takes no memory. */
const claiming = (length: number) => ({ length }) as ArrayLike<number>;

/** A floor of unit squares at z = 0. In square (x, y), triangle 2 * (y * side + x) lies below the diagonal. */
function floor(side: number) {
  const positions = new Float32Array(3 * (side + 1) ** 2);
  const indices = new Uint32Array(6 * side ** 2);
  for (let y = 0, vertex = 0; y <= side; y++) {
    for (let x = 0; x <= side; x++, vertex++) {
      positions.set([x, y, 0], 3 * vertex);
      const above = vertex + side + 1;
      if (x < side && y < side)
        indices.set([vertex, vertex + 1, above + 1, vertex, above + 1, above], 6 * (y * side + x));
    }
  }
  return buildMesh({ positions, indices });
}
const millionTriangles = once(() => floor(708));

/** Casts down on random squares of a `floor` whose corner is at (left, 0, 0). */
async function expectFloor(world: World, body: number, side: number, left = 0): Promise<void> {
  const random = new Random(141);
  const squares = Array.from({ length: 2000 }, () => [random.integer(0, side - 1), random.integer(0, side - 1)]);
  const at = (z: number) => squares.flatMap(([x, y]) => [left + x + 0.7, y + 0.2, z]);
  const expected = squares.map(([x, y]) => 2 * (y * side + x));
  const [hits, nearest] = await Promise.all([
    world.castSegments({ start: at(0.5), end: at(-3) }),
    world.findClosestPoints({ points: at(0.1) }),
  ]);
  for (const found of [hits, nearest]) {
    expectClose(found.triangle, expected, 0, 'triangles');
    expect([...new Set(found.body)]).to.eql([body]);
  }
  expect(hits.rechecked).to.be.at.most(20);
}

/** Runs on a device at the default limits, and checks from outside that they were kept. */
async function withinLimits(t: TestContext, work: (world: World) => Promise<void>) {
  const { world, spy, device } = await spyingWorld(t);
  const counts = await spy.measure(() => work(world));
  expect(world.backend).to.equal('gpu');
  expect(spy.uncaught).to.eql([]);
  expect(counts.largestBinding).to.be.within(1, device.limits.maxStorageBufferBindingSize);
  expect(counts.widestDispatch).to.be.within(1, device.limits.maxComputeWorkgroupsPerDimension);
  return { ...counts, bytesHeld: spy.bytesHeld };
}

/** The same triangles as another mesh, which a world has to store again. */
const copyOf = (mesh) => deserializeMesh(serializeMesh(mesh));

test(
  '2 million triangles in a world',
  async (t) => {
    await withinLimits(t, async (world) => {
      const first = world.addBody(millionTriangles());
      await expectFloor(world, first, 708);
      const second = world.addBody(copyOf(millionTriangles()), { transform: translation(710, 0, 0) });
      await expectFloor(world, second, 708, 710);
      await expectFloor(world, first, 708);
      const bridge = world.addBody(buildMesh(box(5)), { transform: translation(709.3, 600.4, 1) });
      expect(pairsOf(await world.findContacts())).to.eql([
        [first, bridge],
        [second, bridge],
      ]);
    });
  },
  HEAVY,
);

test(
  'meshes past the binding limit: an error that names it under gpu, the CPU under auto',
  async (t) => {
    const meshes = [millionTriangles(), copyOf(millionTriangles()), copyOf(millionTriangles())];
    const fill = (world: World) =>
      meshes.map((mesh, i) => world.addBody(mesh, { transform: translation(710 * i, 0, 0) }));

    const { world: strict, spy } = await spyingWorld(t);
    const small = strict.addBody(floor(10), { transform: translation(-20, 0, 0) });
    expect(() => fill(strict)).to.throw(/maxStorageBufferBindingSize/);
    await expectFloor(strict, small, 10, -20);
    expect([strict.backend, ...spy.uncaught]).to.eql(['gpu']);
    strict.destroy();

    const { world: lenient } = await spyingWorld(t, { backend: 'auto' });
    expect(lenient.backend).to.equal('gpu');
    const pending = expectFloor(lenient, lenient.addBody(floor(10), { transform: translation(-20, 0, 0) }), 10, -20);
    await Promise.all([pending, expectFloor(lenient, fill(lenient)[2], 708, 1420)]);
    expect(lenient.backend).to.equal('cpu');
  },
  HEAVY,
);

test('on a device of its own a world asks for the adapter’s larger limits, and destroys the device', async (t) => {
  let adapter, device;
  const requestAdapter = async (options) => {
    adapter = await t.gpu.requestAdapter(options);
    const requestDevice = adapter.requestDevice.bind(adapter);
    adapter.requestDevice = async (descriptor) => (device = await requestDevice(descriptor));
    return adapter;
  };
  const losses: unknown[] = [];
  const world = await t.world('gpu', { gpu: { requestAdapter } as GPU, onDeviceLost: (info) => losses.push(info) });
  for (const limit of ['maxStorageBufferBindingSize', 'maxBufferSize']) {
    expect(device.limits[limit], limit).to.be.at.least(Math.min(adapter.limits[limit], 2 ** 30));
  }
  world.destroy();
  expect(await device.lost).to.have.property('reason', 'destroyed');
  expect(losses).to.eql([]);
});

test(
  '100,000 bodies',
  async (t) => {
    await withinLimits(t, async (world) => {
      const mesh = buildMesh(box());
      // On a lattice 4 apart. Every thousandth is pushed into the next.
      const places = Array.from({ length: 100_000 }, (_, i) =>
        [i % 50, Math.floor(i / 50) % 50, Math.floor(i / 2500)].map(
          (step, axis) => 4 * step + (i % 1000 ? 0 : [2.5, 0.3, 0.2][axis]),
        ),
      );
      const ids = places.map(([x, y, z]) => world.addBody(mesh, { transform: translation(x, y, z) }));
      const above = (height: number) => places.flatMap(([x, y, z]) => [x + 0.1, y + 0.4, z + height]);
      expectClose((await world.castSegments({ start: above(1.5), end: above(-9) })).body, ids, 0, 'casts');
      expectClose((await world.findContainers({ points: above(0.5) })).body, ids, 0, 'containers');
      const pushed = ids.filter((_, i) => i % 1000 === 0).map((id) => [id, ids[ids.indexOf(id) + 1]]);
      expect(pairsOf(await world.findContacts())).to.eql(pushed);
      expect(pairsOf(await world.findImpacts())).to.eql(pushed);
      expect(pairsOf(await world.findClearances({ within: 1 }))).to.eql(pushed);
      expect(world.stats.rechecked).to.be.below(2000);
    });
  },
  HEAVY,
);

test(
  '10 million segments in a call, split into submissions of bounded size',
  async (t) => {
    const count = 10_000_000;
    const [start, end] = [new Float32Array(3 * count), new Float32Array(3 * count)];
    // Every seventh comes down on the plate, and the rest stop short of it.
    for (let i = 0; i < count; i++) {
      start[3 * i] = end[3 * i] = 1 + (i % 1009);
      start[3 * i + 2] = 1 + (i % 3);
      end[3 * i + 2] = i % 7 ? 0.5 : -1;
    }
    const counts = await withinLimits(t, async (world) => {
      world.addBody(buildMesh(plate(1024)));
      const { query, fraction, rechecked } = await world.castSegments({ start, end });
      expect(query.length).to.equal(Math.ceil(count / 7));
      const isRight = (cast: number, i: number) =>
        cast === 7 * i && Math.abs(fraction[i] - 1 + 1 / (2 + (cast % 3))) < 1e-5;
      expect(
        query.findIndex((cast, i) => !isRight(cast, i)),
        'the first wrong hit',
      ).to.equal(-1);
      expect(rechecked).to.be.at.most(count / 100);
    });
    t.log(`${counts.submissions} submissions, ${counts.bytesHeld} bytes of buffers`);
    expect(counts.mostWorkgroupsInASubmission).to.be.at.most(counts.workgroups / 8);
    expect(counts.bytesHeld).to.be.at.most(64 * count);
  },
  LONG,
);

testBackends('queries and coordinates past the limits are refused before any work', async (world) => {
  const body = world.addBody(buildMesh(box()));
  const tooMany = claiming(3 * (MAX_QUERIES + 1));
  await expectRejection(world.castSegments({ start: tooMany, end: tooMany }), naming(MAX_QUERIES));
  await expectRejection(world.findClosestPoints({ points: tooMany }), naming(MAX_QUERIES));
  await expectRejection(world.findContainers({ points: tooMany }), naming(MAX_QUERIES));
  expect(() => buildMesh({ positions: [0, 0, 0], indices: claiming(3 * (MAX_TRIANGLES + 1)) })).to.throw(
    naming(MAX_TRIANGLES),
  );

  const far = 4 * MAX_COORDINATE;
  const segment = { start: [0, 0, 0], end: [0, 0, 2] };
  expect(() => buildMesh({ positions: [0, 0, 0, 1, 0, 0, 0, far, 0] })).to.throw(/positions\[7\]/);
  await expectRejection(world.castSegments({ ...segment, end: [0, -far, 0] }), /end\[1\]/);
  await expectRejection(world.castSegments({ ...segment, radius: [far] }), /radius\[0\]/);
  await expectRejection(world.findContainers({ points: [0, 0, far] }), /points\[2\]/);
  expect(() => world.setTransform(body, translation(far, 0, 0))).to.throw(/transform/);
  expect(() => world.setTransform(body, scaling(far))).to.throw(/transform/);
  expect(() => world.updateBody(body, { castMargin: far })).to.throw(/castMargin/);
  expect([...(await world.castSegments(segment)).fraction]).to.eql([0.5]);
});

for (const size of [MAX_COORDINATE / 4, 4 / MAX_COORDINATE]) {
  for (const source of ['vertices', 'transform']) {
    testBackends(
      `every query works on bodies of size ${size}, given by their ${source}`,
      async (world) => {
        const [half, scale] = source === 'vertices' ? [size, 1] : [1, size];
        const at = (x: number) =>
          translation(x * size, 0.25 * x * size, 0.125 * x * size).map((entry, i) => (i < 12 ? entry * scale : entry));
        const mesh = buildMesh(box(half));
        const [a, b] = [0, 2.5].map((x) => world.addBody(mesh, { transform: at(x) }));
        const [start, end] = [-3, 1].map((x) => [x * size, 0.3 * size, 0.1 * size]);
        for (const [options, fraction] of [
          [{}, 0.5],
          [{ radius: size }, 0.25],
          [{ moving: true, exact: false }, 0.5],
        ] as const) {
          expectClose(
            (await world.castSegments({ start, end, ...options })).fraction,
            [fraction],
            1e-4,
            JSON.stringify(options),
          );
        }
        expect((await world.findClosestPoints({ points: start })).distance[0] / size).to.be.closeTo(2, 1e-5);
        expect([...(await world.findContainers({ points: [...start, 0, 0.3 * size, 0] })).query]).to.eql([1]);
        expect((await world.findClearances({ within: size }))[0].distance / size).to.be.closeTo(0.5, 1e-5);
        world.setTransform(b, at(1.5), at(2.5));
        expect(pairsOf(await world.findContacts())).to.eql([[a, b]]);
        expect((await world.findImpacts())[0].fraction).to.be.closeTo(0.5, 1e-3);
      },
      { heavy: source === 'transform' },
    );
  }
}

testBackends(
  'too many pairs of bodies are refused, and the world goes on',
  async (world) => {
    const mesh = buildMesh(box());
    const ids = Array.from({ length: Math.ceil(Math.sqrt(2 * MAX_PAIRS)) + 1 }, () => world.addBody(mesh));
    await expectRejection(world.findContacts(), naming(MAX_PAIRS));
    expect(await world.findContacts({ bodies: [ids[0]] })).to.have.length(ids.length - 1);
  },
  LONG,
);

test(
  'a body past the limit is refused',
  async (t) => {
    const world = await t.world('cpu');
    const mesh = buildMesh(box());
    for (let i = 1; i < MAX_BODIES; i++) world.addBody(mesh);
    const last = world.addBody(mesh);
    expect(() => world.addBody(mesh)).to.throw(naming(MAX_BODIES));
    world.removeBody(last);
    expect(world.addBody(mesh)).to.be.above(last);
  },
  LONG,
);

testBackends(
  'too many results are refused, not cut short',
  async (world) => {
    const layers = 2 ** 13;
    world.addBody(
      buildMesh({ positions: Array.from({ length: layers }, (_, z) => [-9, -9, z, 9, -9, z, 0, 9, z]).flat() }),
    );
    const at = (z: number) => new Float32Array(3 * (MAX_RESULTS / layers + 1)).map((_, i) => (i % 3 === 2 ? z : 0));
    await expectRejection(world.castSegments({ start: at(-1), end: at(layers), mode: 'all' }), naming(MAX_RESULTS));
    expect((await world.castSegments({ start: at(-1), end: at(layers), mode: 'all', count: 2 })).count).to.equal(
      2 * layers,
    );
  },
  LONG,
);
