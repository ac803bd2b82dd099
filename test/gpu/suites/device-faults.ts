import { buildMesh, type World } from 'octohit';
import { DeviceSpy, FAULTS, spyingWorld } from '../../support/device-spy.js';
import { addCrowd, askAll, expectSameResult, expectSameResults } from '../../support/every-query.js';
import { QUERY_NAMES, randomInputs, type Inputs } from '../../support/every-query.js';
import { Random } from '../../support/random.js';
import { rock } from '../../support/shapes.js';
import { randomRigid } from '../../support/transforms.js';
import { expect, expectRejection, test, testBackends, type TestContext } from '../harness/index.js';

/** Every query in Dawn. Elsewhere only the plain casts, since each new device and each fault means compiling again. */
const ask = (t: TestContext, world: World, inputs: Inputs) =>
  askAll(world, inputs, t.runtime === 'dawn' ? undefined : 3);

/** Moves a body and adds one with a new mesh, so that the next query has something to upload. */
function disturb(random: Random, body: number, ...worlds: World[]): void {
  const [mesh, transform, moved] = [buildMesh(rock(random, 2, 6)), randomRigid(random, 2), randomRigid(random, 2)];
  for (const world of worlds) {
    world.addBody(mesh, { transform, mask: 1 });
    world.setTransform(body, moved);
  }
}

for (const moment of ['before the first call', 'with the first calls in flight', 'with later calls in flight']) {
  test(`a device destroyed ${moment}: every call is answered, and the world goes on`, async (t) => {
    const device = await t.device();
    const losses: GPUDeviceLostInfo[] = [];
    const world = await t.world('gpu', { device, onDeviceLost: (info) => losses.push(info) });
    const cpu = await t.world('cpu');
    const [body] = addCrowd(world, cpu);
    const random = new Random(92);
    const inputs = randomInputs(random, 100);
    if (moment === 'before the first call') device.destroy();
    if (moment === 'with later calls in flight') await world.castSegments({ ...inputs, marginMask: 0 });

    const [pending, expected] = [ask(t, world, inputs), ask(t, cpu, inputs)];
    // The CPU must answer for the moment of the call, not for the moment of the loss.
    inputs.start.reverse();
    disturb(random, body, world, cpu);
    device.destroy();
    const [next, expectedNext] = [ask(t, world, inputs), ask(t, cpu, inputs)];
    await Promise.all([expectSameResults(pending, expected), expectSameResults(next, expectedNext)]);

    await device.lost;
    disturb(random, body, world, cpu);
    await expectSameResults(ask(t, world, inputs), ask(t, cpu, inputs));
    expect(world.backend).to.equal('cpu');
    expect(losses.map(({ reason }) => reason)).to.eql(['destroyed']);
  });
}

test('a driver reset with calls in flight: they are answered, and the reason is passed on', async (t) => {
  const device = await t.device();
  let announceLoss;
  Object.defineProperty(device, 'lost', { value: new Promise((resolve) => (announceLoss = resolve)) });
  const spy = new DeviceSpy(device);
  const losses: string[] = [];
  const world = await t.world('gpu', { device, onDeviceLost: ({ reason }) => losses.push(reason) });
  const cpu = await t.world('cpu');
  addCrowd(world, cpu);
  const query = { ...randomInputs(new Random(93), 100), marginMask: 0 };
  await world.castSegments(query);
  // A lost device does no work and reports no errors, and the news of the loss comes later.
  spy.fault = 'a submission that silently does nothing';
  const calls = [world.castSegments(query), world.castSegments(query)];
  queueMicrotask(() => announceLoss({ reason: 'unknown', message: 'The driver was reset' }));
  for (const hits of await Promise.all(calls)) expectSameResult('closest casts', hits, await cpu.castSegments(query));
  expect([world.backend, ...losses]).to.eql(['cpu', 'unknown']);
});

for (const fault of FAULTS) {
  test(`${fault}: a right answer or a clear rejection, and right answers afterwards`, async (t) => {
    const random = new Random(94);
    for (const warm of [false, true]) {
      const { world, spy } = await spyingWorld(t);
      const cpu = await t.world('cpu');
      const [body] = addCrowd(world, cpu);
      // Earlier answers are left in the buffers, and must not be taken for new ones.
      if (warm) await Promise.all(ask(t, world, randomInputs(random, 100)));
      disturb(random, body, world, cpu);
      const inputs = randomInputs(random, warm && fault === 'out of memory' ? 1500 : 100);
      const expected = ask(t, cpu, inputs);

      spy.fault = fault;
      const outcomes = await Promise.allSettled(ask(t, world, inputs));
      spy.fault = undefined;
      expect(spy.strikes, 'operations that failed').to.be.above(0);
      for (const [i, outcome] of outcomes.entries()) {
        if (outcome.status === 'fulfilled') expectSameResult(QUERY_NAMES[i], outcome.value, await expected[i]);
        else expect(outcome.reason.message, QUERY_NAMES[i]).to.match(/GPU/);
      }
      await expectSameResults(ask(t, world, inputs), expected);
      expect(spy.uncaught, 'errors left to the owner of the device').to.eql([]);
      world.destroy();
    }
  });
}

for (const fault of ['out of memory', 'a validation error in an upload'] as const) {
  test(`${fault} in one call does not spoil the calls already queued behind it`, async (t) => {
    const { world, spy } = await spyingWorld(t);
    const cpu = await t.world('cpu');
    const [body] = addCrowd(world, cpu);
    const random = new Random(95);
    const inputs = randomInputs(random, 100);
    await Promise.all(ask(t, world, inputs));
    disturb(random, body, world, cpu);
    const big = buildMesh(rock(random, 3, 100));
    for (const each of [world, cpu]) each.addBody(big, { mask: 0 });

    // Only the call that uploads the changes sees an error, but the others depend on that upload.
    spy.fault = fault;
    const struck = world.castSegments(inputs).catch(() => undefined);
    spy.fault = undefined;
    const [outcomes, expected] = await Promise.all([
      Promise.allSettled(ask(t, world, inputs)),
      Promise.all(ask(t, cpu, inputs)),
      struck,
    ]);
    expect(spy.strikes, 'operations that failed').to.be.above(0);
    outcomes.forEach((outcome, i) => {
      if (outcome.status === 'fulfilled') expectSameResult(QUERY_NAMES[i], outcome.value, expected[i]);
      else expect(outcome.reason.message, QUERY_NAMES[i]).to.match(/GPU/);
    });
  });
}

testBackends('after destroy(), pending calls finish and new calls fail', async (world, t) => {
  const cpu = await t.world('cpu');
  const [body] = addCrowd(world, cpu);
  const inputs = randomInputs(new Random(96), 100);
  const pending = ask(t, world, inputs);
  world.destroy();
  world.destroy();
  await Promise.all(ask(t, world, inputs).map((call) => expectRejection(call, /destroyed/)));
  expect(() => world.castSegment([0, 0, 0], [1, 1, 1])).to.throw(/destroyed/);
  expect(() => world.addBody(buildMesh({ positions: [] }))).to.throw(/destroyed/);
  expect(() => world.removeBody(body)).to.throw(/destroyed/);
  await expectSameResults(pending, ask(t, cpu, inputs));
});

test('destroy() frees every buffer, leaves the caller’s device alive, and is no loss', async (t) => {
  for (const inFlight of [false, true]) {
    const { world, spy, device } = await spyingWorld(t, { onDeviceLost: () => spy.uncaught.push('onDeviceLost') });
    addCrowd(world);
    const calls = Promise.all(ask(t, world, randomInputs(new Random(97), 100)));
    if (!inFlight) await calls;
    expect(spy.bytesHeld).to.be.above(0);
    world.destroy();
    await calls;
    expect(await Promise.race([device.lost, device.queue.onSubmittedWorkDone()]), 'a loss').to.not.exist;
    expect(spy.bytesHeld).to.equal(0);
    expect(spy.uncaught).to.eql([]);
  }
});
