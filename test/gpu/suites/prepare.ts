// Compiling never stalls the caller, and after `prepare` there is none left to do.
import { buildMesh, type World } from 'octohit';
import { DeviceSpy } from '../../support/device-spy.js';
import { addCrowd, askAll, expectSameResults, randomInputs } from '../../support/every-query.js';
import { Lattice } from '../../support/lattice.js';
import { Random } from '../../support/random.js';
import { expectClose, pairsOf } from '../../support/scenes.js';
import { box, plate, rock } from '../../support/shapes.js';
import { identity, randomAffine, translation } from '../../support/transforms.js';
import { expect, expectRejection, test, testBackends, type TestContext } from '../harness/index.js';

const HEAVY = { heavy: true };
const NOTHING_COMPILED = { shaderModules: 0, pipelines: 0 };
const CUBE = buildMesh(box());
const DOWN = { start: [0.3, 0.1, 32], end: [0.3, 0.1, 0] };

/** On a new device, since worlds on one device may share their pipelines. */
async function coldWorld(t: TestContext) {
  const spy = new DeviceSpy(await t.device());
  const world = await t.world('gpu', { device: spy.device });
  expect(spy.counts.blockingPipelines, 'blocking pipelines in createWorld').to.equal(0);
  return { spy, world };
}

/** Every combination of one value for each option. */
const combinations = (choices: Record<string, unknown[]>) =>
  Object.entries(choices).reduce(
    (sofar, [name, values]) => sofar.flatMap((options) => values.map((value) => ({ ...options, [name]: value }))),
    [{}],
  );

/** Calls every method with every kind of option, and holds the exact answers to those of `twin`. */
async function askEverything(world: World, twin: World, device: GPUDevice): Promise<void> {
  const inputs = randomInputs(new Random(221), 40, 2);
  await expectSameResults(askAll(world, inputs), askAll(twin, inputs));
  const castOptions = combinations({
    start: [inputs.start, Float32Array.from(inputs.start)],
    mode: ['closest', 'any', 'all'],
    radius: [0, 0.1, inputs.radii],
    marginMask: [0, undefined],
    moving: [false, true],
    exact: [true, false],
  });
  for (const options of castOptions) {
    const query = { end: Float32Array.from(inputs.end), ...options };
    const hits = await world.castSegments(query);
    if (query.exact) expect(hits.query, 'casts that hit').to.eql((await twin.castSegments(query)).query);
  }
  for (const method of ['findContacts', 'findIntersections', 'findImpacts', 'findClearances']) {
    const filter = { bodies: [1, 2], exclude: [[1, 3]], within: 0 };
    expect(pairsOf(await world[method](filter)), method).to.eql(pairsOf(await twin[method](filter)));
  }
  await world.findClosestPoints({ points: Float32Array.from(inputs.start), maxDistance: 1, ignore: 1 });
  const [segments, hits] = [32, 48].map((size) => device.createBuffer({ size, usage: GPUBufferUsage.STORAGE }));
  for (const options of combinations({ moving: [false, true], marginMask: [0, undefined] })) {
    await world.castBuffers({ segments, hits, count: 1, ...options });
  }
}

/** What is done to a world, in turn. Each step may call for kernels that those before it didn't. */
const GROWTH: Record<string, (world: World) => unknown> = {
  'no body': () => {},
  'one body': (world) => world.addBody(CUBE),
  'nine bodies': (world) => {
    const random = new Random(222);
    for (let i = 1; i < 9; i++) world.addBody(CUBE, { transform: randomAffine(random, 3) });
  },
  'a moving body': (world) => world.setTransform(1, translation(0.3, 0.2, 0.1), identity()),
  'a margin as well': (world) => world.updateBody(2, { castMargin: 0.2 }),
  'a margin alone': (world) => world.setTransform(1, identity()),
  'thousands of bodies, some moved since the last call': async (world) => {
    for (let id = 1; id <= 9; id++) world.removeBody(id);
    const lattice = new Lattice(world, 3000);
    await lattice.expectInPlace([0]);
    lattice.mover(lattice.every(10), 0.25)();
  },
};

test(
  'prepare compiles without blocking: for one method less than for all, and then nothing is left to compile',
  async (t) => {
    const { world, spy } = await coldWorld(t);
    const one = await spy.measure(() => world.prepare(new Set(['findContacts']).values()));
    const rest = await spy.measure(() => world.prepare());
    t.log(`${one.pipelines} pipelines for findContacts, and ${rest.pipelines} for the rest`);
    expect(one.pipelines, 'pipelines for findContacts').to.be.within(1, rest.pipelines - 1);
    expect(one.blockingPipelines + rest.blockingPipelines, 'blocking pipelines').to.equal(0);

    const twin = await t.world('cpu');
    for (const [step, change] of Object.entries(GROWTH)) {
      const counts = await spy.measure(async () => {
        for (const each of [world, twin]) await change(each);
        await askEverything(world, twin, spy.device);
      });
      expect(counts, step).to.include(NOTHING_COMPILED);
    }
    expect(await spy.measure(() => world.prepare()), 'preparing again').to.include(NOTHING_COMPILED);
    expect([world.backend, ...spy.uncaught]).to.eql(['gpu']);
  },
  HEAVY,
);

test(
  'a method that was prepared by name compiles nothing, whatever the world comes to hold',
  async (t) => {
    const { world, spy } = await coldWorld(t);
    await world.prepare(['findContacts']);
    const twin = await t.world('cpu');
    for (const [step, change] of Object.entries(GROWTH).slice(0, -1)) {
      for (const each of [world, twin]) change(each);
      const expected = pairsOf(await twin.findContacts());
      const counts = await spy.measure(async () => expect(pairsOf(await world.findContacts())).to.eql(expected));
      expect(counts, step).to.include(NOTHING_COMPILED);
    }
  },
  HEAVY,
);

test(
  'unprepared, no query makes a pipeline that blocks, and each sees the world of its own moment',
  async (t) => {
    const { world, spy } = await coldWorld(t);
    const twin = await t.world('cpu');
    const counts = await spy.measure(async () => {
      const ids = addCrowd(world, twin);
      const random = new Random(223);
      const moments = [0, 1].map(() => {
        const inputs = randomInputs(random, 100);
        const calls = [askAll(world, inputs), askAll(twin, inputs)];
        for (const input of Object.values(inputs)) input.fill(0);
        const [gone, mesh, transform] = [ids.pop(), buildMesh(rock(random, 1, 4)), randomAffine(random, 2)];
        for (const each of [world, twin]) {
          each.removeBody(gone);
          each.addBody(mesh);
          each.setTransform(ids[0], transform);
        }
        return calls;
      });
      for (const [actual, expected] of moments) await expectSameResults(actual, expected);
    });
    expect(counts.readBacks, 'read-backs').to.be.above(0);
    expect(counts.blockingPipelines, 'blocking pipelines').to.equal(0);
    expect([world.backend, ...spy.uncaught]).to.eql(['gpu']);
  },
  HEAVY,
);

test('casts made while their kernels compile see their own moments, settle in order, and outlast destroy()', async (t) => {
  const { world, spy } = await coldWorld(t);
  const settled: number[] = [];
  const counts = await spy.measure(async () => {
    const calls = [];
    // Each floor stays in the world, out of the way: the ninth body and later ones may need another kernel.
    for (let height = 0; height < 12; height++) {
      const floor = world.addBody(buildMesh(plate(2, 1 + height)), { transform: translation(0, 0, height + 1) });
      calls.push(
        world.castSegments(DOWN).then((hits) => {
          settled.push(height);
          expectClose([...hits.body, ...hits.fraction], [floor, (31 - height) / 32], 1e-6, `call ${height}`);
        }),
      );
      world.setTransform(floor, translation(0, 0, -5));
      if (height % 4 === 3) await new Promise((resume) => setTimeout(resume));
    }
    world.destroy();
    await Promise.all(calls);
  });
  expect(settled).to.eql([...Array(12).keys()]);
  expect(spy.uncaught).to.eql([]);
  expect(counts.blockingPipelines, 'blocking pipelines').to.equal(0);
});

test(
  'a device that is lost while compiling leaves no call hanging',
  async (t) => {
    const { world, spy } = await coldWorld(t);
    const body = world.addBody(CUBE);
    const [prepared, pending] = [world.prepare(['findContainers']), world.findContainers({ points: [0.3, 0.1, 0] })];
    world.removeBody(body);
    spy.device.destroy();
    // The world goes on on the CPU, where there is nothing to prepare.
    await prepared;
    expect([...(await pending).body]).to.eql([body]);
  },
  HEAVY,
);

testBackends('prepare rejects what is not a list of its methods, and never throws', async (world) => {
  await expectRejection(world.prepare(['findContacts', 'findContact']), /queries\[1\]/, /findContact\b/);
  for (const name of ['addBody', 'castSegment', 'toString', 7]) await expectRejection(world.prepare([name]), /queries/);
  for (const queries of [7, 'findContacts']) await expectRejection(world.prepare(queries), /queries/);
  await world.prepare([]);
  world.destroy();
  await expectRejection(world.prepare([]), /destroyed/);
});

test(
  'on a CPU world prepare resolves, for any method',
  async (t) => {
    const world = await t.world('cpu');
    const names = ['castSegments', 'castBuffers', 'findClosestPoints', 'findContainers'];
    const pairNames = ['findContacts', 'findIntersections', 'findImpacts', 'findClearances'];
    for (const queries of [undefined, names, new Set(pairNames)]) {
      expect(await world.prepare(queries)).to.equal(undefined);
    }
  },
  { runtimes: ['cpu', 'dawn'] },
);
