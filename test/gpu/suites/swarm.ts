import { buildMesh } from 'octohit';
import { createSwarm } from 'octohit/swarm';
import { expectSameAnswer } from '../../support/agreement.js';
import { FAULTS, spyingWorld } from '../../support/device-spy.js';
import { Random } from '../../support/random.js';
import { expectClose, place } from '../../support/scenes.js';
import { box, plate } from '../../support/shapes.js';
import { flyByHand, flySwarm, type Battle } from '../../support/swarm-battle.js';
import { translation } from '../../support/transforms.js';
import { warningsOf } from '../../support/warnings.js';
import { expect, expectRejection, test, testBackends, type TestContext } from '../harness/index.js';

const GRAVITY = [0, -9.8, 0];
const BATTLES: Record<string, Battle> = {
  'among moving ships': {},
  'among a few ships at rest': { moving: false, bodies: 6 },
  'with gravity, spheres and shields': { acceleration: GRAVITY, spheres: true },
  'after an hour': { acceleration: GRAVITY, begins: 3600.123 },
  'of shots that have flown for an hour': { begins: 3600.123, age: 3600, moving: false },
  'of shots that have fallen for a minute': { acceleration: GRAVITY, begins: 100, age: 60 },
  'a million units away': { acceleration: GRAVITY, offset: [1e6 + 0.1, -1e6, 7e5 + 0.3], spheres: true },
  'at rest a million units away': { offset: [1e6 + 0.1, -1e6, 7e5 + 0.3], moving: false },
};

async function expectAsByHand(t: TestContext, battle: Battle, flown): Promise<void> {
  const expected = flyByHand(await t.world('cpu'), battle);
  expect(expected.flat().length, 'hits').to.be.above(80);
  // The two ways of working out a place round differently, and a moving touch is found to 10⁻⁶.
  expectSameAnswer(await flown, expected, 'steps', 1e-5);
}

for (const [name, battle] of Object.entries(BATTLES)) {
  for (const inFlight of [1, 8]) {
    testBackends(`a battle ${name}, with ${inFlight} in flight, has the hits of castSegments`, async (world, t) => {
      await expectAsByHand(t, battle, flySwarm(world, battle, inFlight));
      t.log(`${world.stats.rechecked} rechecked`);
    });
  }
}

test('the backends give a battle the same hits, to the bit, and the GPU does the work', async (t) => {
  const battle = BATTLES['with gravity, spheres and shields'];
  const [gpu, cpu] = [await t.world('gpu'), await t.world('cpu')];
  const hits = await flySwarm(gpu, battle, 8);
  expect(hits).to.eql(await flySwarm(cpu, battle, 1));
  expect(gpu.stats.rechecked).to.be.below(hits.flat().length / 4);
});

for (const lostAt of [0, 10]) {
  test(`a battle goes on across a device that is lost in step ${lostAt}`, async (t) => {
    const device = await t.device();
    const world = await t.world('gpu', { device });
    const battle = BATTLES['among a few ships at rest'];
    await expectAsByHand(
      t,
      battle,
      flySwarm(world, battle, 8, (step) => step === lostAt && device.destroy()),
    );
    await device.lost;
    expect(world.backend).to.equal('cpu');
  });
}

for (const fault of FAULTS) {
  test(
    `${fault} in the middle of a battle loses no hit`,
    async (t) => {
      const { world, spy } = await spyingWorld(t);
      const battle = BATTLES['among moving ships'];
      const strike = (step: number) => (spy.fault = step < 4 || step === 12 ? fault : undefined);
      const warnings = await warningsOf(() => expectAsByHand(t, battle, flySwarm(world, battle, 3, strike)));
      expect(spy.strikes).to.be.above(0);
      for (const warning of warnings) expect(warning).to.match(/swarm's step ran on the CPU, because the GPU failed/);
      expect([world.backend, ...spy.uncaught]).to.eql(['gpu']);
    },
    { heavy: true },
  );
}

for (const age of [0.01, 100, 1e5]) {
  testBackends(`no shot that has flown for ${age} slips through a seam or stops at a near miss`, async (world) => {
    const random = new Random(302);
    const swarm = createSwarm(world);
    const at = 1e4 + 0.1;
    // Each is aimed at an edge or a vertex of the floor's cells, or just past its rim.
    const aims = Array.from({ length: 4000 }, (_, i) => [
      i % 4 ? random.integer(-7, 7) : 8 + 1e-6,
      i % 3 ? random.integer(-7, 7) : random.between(-7, 7),
      0,
    ]);
    const velocity = aims.flatMap(() => [random.between(-9, 9), random.between(-9, 9), -random.between(5, 50)]);
    swarm.launch({
      position: aims.flat().map((x, i) => at + x - velocity[i] * (age + 0.005)),
      velocity,
      lifetime: Infinity,
    });
    await swarm.step(age);
    place(world, { shape: plate(8, 16), transform: translation(at, at, at) });
    const hits = await swarm.step(0.01);
    expect([...hits.projectile]).to.eql(aims.map((_, i) => i + 1).filter((id) => id % 4 !== 1));
    expectClose(
      hits.fraction,
      hits.fraction.map(() => 0.5),
      1e-6,
    );
  });
}

const along = (xs: number[], speed = 1) => ({
  position: xs.flatMap((x) => [x, 0.25, 0.5]),
  velocity: xs.flatMap(() => [speed, 0, 0]),
});

testBackends('a hit counts up to the last moment of a life, on the clock of the whole step', async (world) => {
  // The cube covers the shots' line from time 0.2 to 0.3.
  world.setTransform(place(world, { shape: box() }), translation(0, 15, 0), translation(0, -5, 0));
  const swarm = createSwarm(world);
  const lifetime = [5, 0.5, 0.2401, 0.2399, 1e-30];
  expect(
    swarm.launch({
      ...along(
        lifetime.map(() => -25),
        100,
      ),
      lifetime,
    }),
  ).to.equal(1);
  const hits = await swarm.step(1);
  expect([...hits.projectile]).to.eql([1, 2, 3]);
  expectClose(hits.fraction, [0.24, 0.24, 0.24], 1e-6);
  expectClose(hits.normal, [-1, 0, 0, -1, 0, 0, -1, 0, 0], 1e-9);
  expect([swarm.count, swarm.time, (await swarm.step(1)).count]).to.eql([0, 1, 0]);
});

testBackends('a removed projectile hits in the steps begun before, and in none after', async (world) => {
  place(world, { shape: box(), transform: translation(10, 0, 0) });
  const swarm = createSwarm(world);
  swarm.launch({ ...along([8.5, 7.5, 7.5]), lifetime: 10 });
  const first = swarm.step(1);
  swarm.remove([1, 2, 2, 99, 0]);
  // These may take the slots of the removed ones.
  expect(swarm.launch({ ...along([-50, 8.75]), lifetime: 10 })).to.equal(4);
  const second = swarm.step(1);
  expect([[...(await first).projectile], [...(await second).projectile]]).to.eql([[1], [3, 5]]);
  expect([1, 2, 3, 4, 5].map((id) => swarm.positionOf(id)?.[0])).to.eql([
    undefined,
    undefined,
    undefined,
    -49,
    undefined,
  ]);
});

testBackends('positionOf and list follow the formula, and a list can be launched again', async (world) => {
  const swarm = createSwarm(world, { acceleration: [0, -10, 0] });
  await swarm.step(3);
  swarm.launch({
    position: [1, 2, 3, 0, 0, 0],
    velocity: [4, 5, 6, 0, 0, 0],
    lifetime: [7, 2],
    radius: 0.5,
    tag: [9, 8],
  });
  await swarm.step(2);
  expect([swarm.positionOf(1), swarm.positionOf(2), swarm.count]).to.eql([[9, -8, 15], undefined, 1]);
  const copy = createSwarm(world, { acceleration: [0, -10, 0] });
  copy.launch(swarm.list());
  await Promise.all([swarm.step(1), copy.step(1)]);
  for (const { position, velocity, lifetime, radius, tag } of [swarm.list(), copy.list()]) {
    expect([...position, ...velocity, ...lifetime, ...radius, ...tag]).to.eql([13, -28, 21, 4, -25, 6, 4, 0.5, 9]);
  }
  expect(swarm.list(0).count).to.equal(0);
});

testBackends('bad input names the index, and changes nothing', async (world) => {
  const swarm = createSwarm(world);
  const good = { ...along([0, 1]), lifetime: 1 };
  for (const [fault, message] of [
    [{ position: [0, 0, 0, 0, NaN, 0] }, 'position[4] is NaN'],
    [{ position: [0, 0, 0, 2e15, 0, 0] }, 'position[3]'],
    [{ position: [0, 0] }, 'position has 2 numbers'],
    [{ velocity: [0, 0, 0, 0, 0, Infinity] }, 'velocity[5] is Infinity'],
    [{ velocity: [0, 0, 0] }, 'velocity has 3 numbers'],
    [{ lifetime: [1, 0] }, 'lifetime[1] is 0'],
    [{ lifetime: Uint32Array.of(1, 0) }, 'lifetime[1] is 0'],
    [{ lifetime: NaN }, 'lifetime is NaN'],
    [{ lifetime: undefined }, 'lifetime is undefined'],
    [{ radius: [0, -1] }, 'radius[1] is -1'],
    [{ mask: [1, 0.5] }, 'mask[1] is 0.5'],
    [{ ignore: [1] }, 'ignore has 1 numbers'],
    [{ tag: [1, 2 ** 32] }, 'tag[1]'],
  ]) {
    expect(() => swarm.launch({ ...good, ...fault })).to.throw(message);
  }
  expect(swarm.launch(good)).to.equal(1);
  expect(() => swarm.remove([1, 'two'])).to.throw('ids[1] is "two"');
  for (const dt of [-1, NaN, Infinity, 2e15]) await expectRejection(swarm.step(dt), /^dt is/);
  expect([swarm.count, swarm.time]).to.eql([2, 0]);
  expect(() => createSwarm(world, { acceleration: [0, NaN, 0] })).to.throw('acceleration[1]');
  expect(() => createSwarm(Promise.resolve(world))).to.throw('await createWorld()');
});

testBackends('a projectile ends before it can leave the range of coordinates, and spoils no other', async (world) => {
  place(world, { shape: box(), transform: translation(5.5, 0, 0) });
  const swarm = createSwarm(world);
  swarm.launch({ position: [0, 9, 0, 0, 0.25, 0.5], velocity: [4e14, 0, 0, 1, 0, 0], lifetime: Infinity });
  const steps = await Promise.all([1, 1, 1, 1, 1].map((dt) => swarm.step(dt)));
  expect(steps.map((hits) => [...hits.projectile])).to.eql([[], [], [], [], [2]]);
  expect(swarm.count).to.equal(0);
});

testBackends('after destroy(), pending steps finish and new calls fail', async (world) => {
  place(world, { shape: box() });
  const [swarm, other] = [createSwarm(world), createSwarm(world)];
  for (const each of [swarm, other]) each.launch({ ...along([-1.5]), lifetime: 1 });
  const pending = [swarm.step(1), other.step(1)];
  swarm.destroy();
  expect(() => swarm.launch({ ...along([0]), lifetime: 1 })).to.throw('the swarm has been destroyed');
  await expectRejection(swarm.step(1), /swarm has been destroyed/);
  world.destroy();
  await expectRejection(other.step(1), /world has been destroyed/);
  other.destroy();
  expect((await Promise.all(pending)).map((hits) => [...hits.fraction])).to.eql([[0.5], [0.5]]);
});

test(
  'after prepare() no step compiles anything',
  async (t) => {
    const { world, spy } = await spyingWorld(t);
    const swarm = createSwarm(world);
    await swarm.prepare();
    const { pipelines } = await spy.measure(async () => {
      for (let step = 0; step < 12; step++) {
        const body = world.addBody(buildMesh(box()), { castMargin: +(step === 10) });
        if (step === 4) world.setTransform(body, translation(0, 1, 0), translation(0, 0, 0));
        swarm.launch({ ...along(Array.from({ length: 100 }, (_, i) => (i % 2 ? -1.5 : 5))), lifetime: 9 });
        expect((await swarm.step(1)).count).to.equal(50);
      }
    });
    expect(pipelines).to.equal(0);
  },
  { heavy: true },
);
