// How a scene shader follows its world, fails, and frees what it holds.
import { buildMesh, createWorld, NO_BODY } from 'octohit';
import { createSceneShader } from 'octohit/wgsl';
import { DeviceSpy, spyingWorld, type Fault } from '../../support/device-spy.js';
import { liveMemory } from '../../support/heap.js';
import { Random } from '../../support/random.js';
import { BOUND_AT_REST } from '../../support/reference-body.js';
import { expectClose, place, queryOf } from '../../support/scenes.js';
import { box, plate, rock } from '../../support/shapes.js';
import { translation } from '../../support/transforms.js';
import { GROUP, userShader, type Question } from '../../support/user-shaders.js';
import { warningsOf } from '../../support/warnings.js';
import { expect, expectRejection, test, type TestContext } from '../harness/index.js';

const BOUND = 10 * BOUND_AT_REST;
const CUBE = box();

/** Float32 holds its ends, so the shader and the CPU get the same cast. */
const downAt = (x: number): Question => ({ start: [x + 0.125, 0.25, 9], end: [x + 0.125, 0.25, -1] });
const nextTask = () => new Promise((resume) => setTimeout(resume));

async function setUp(t: TestContext) {
  const { world, device, spy } = await spyingWorld(t);
  const shader = createSceneShader(world, { group: GROUP });
  const ask = await userShader(device, shader);
  /** The body that a cast down the z axis hits, and the height at which it does. */
  const look = async (group: GPUBindGroup) => {
    const [{ segment }] = await ask(group, [downAt(0)]);
    return [segment.body, segment.point[2]];
  };
  return { world, device, spy, shader, ask, look };
}

/** A row of cubes, and a function that moves so many scattered ones that they go up as a patch. */
function addRow(world) {
  const ids = Array.from({ length: 80 }, (_, i) => place(world, { shape: CUBE, transform: translation(3 * i, 0, 0) }));
  const lift = (z: number) => ids.forEach((id, i) => i % 2 || world.setTransform(id, translation(3 * i, 0, z)));
  return { ids, lift };
}

test('each frame shows the moves, new meshes, options and removals before it, with no frame awaited', async (t) => {
  const { world, shader, ask } = await setUp(t);
  const random = new Random(93);
  const questions = Array.from({ length: 120 }, (_, i) => ({ ...downAt(3 * i), mask: 1 }));
  const bodies = new Map<number, number>();
  const newMesh = () => buildMesh(rock(random, 1, random.pick([3, 6, 30])));
  let mesh = newMesh();
  const frames = Array.from({ length: 24 }, (_, frame) => {
    // The world fills, all but empties, and fills again.
    const isEmptying = frame >= 10 && frame < 14;
    questions.forEach((_, column) => {
      const body = bodies.get(column);
      const transform = translation(3 * column, 0, random.between(1, 7));
      const luck = random.next();
      if (luck < 0.05) mesh = newMesh();
      if (body === undefined) {
        if (!isEmptying && luck < 0.3) bodies.set(column, world.addBody(mesh, { transform }));
      } else if (luck < (isEmptying ? 0.8 : 0.1)) {
        world.removeBody(body);
        bodies.delete(column);
      } else if (luck < 0.2) world.setMesh(body, mesh);
      else if (luck < 0.3) world.updateBody(body, { layers: random.pick([1, 2]) });
      else if (luck < 0.6) world.setTransform(body, transform);
    });
    const expected = questions.map(({ start, end }) => world.castSegment(start, end, { mask: 1 }));
    return { expected, answers: ask(shader.update(), questions) };
  });
  shader.destroy();
  for (const [frame, { expected, answers }] of frames.entries()) {
    const hits = (await answers).map(({ segment }) => segment);
    expect(
      hits.map(({ body }) => body),
      `frame ${frame}`,
    ).to.eql(expected.map((hit) => hit?.body ?? NO_BODY));
    expectClose(
      hits.map(({ point }) => point[2]),
      expected.map((hit) => hit?.point[2] ?? -1),
      BOUND,
      `frame ${frame}`,
    );
  }
});

test('a bind group shows the world of its update, while older calls are repeated and newer ones run', async (t) => {
  const { world, shader, look } = await setUp(t);
  const sheet = plate();
  const ids = Array.from({ length: 40 }, (_, i) =>
    place(world, { shape: sheet, transform: translation(0, 0, i / 10) }),
  );
  const { start, end } = downAt(0);
  // Far more hits than a first call has room for.
  const older = world.castSegments(queryOf(new Array(2000).fill([start, end]), { mode: 'all' }));
  world.setTransform(ids[0], translation(0, 0, 6));
  const group = shader.update();
  expect((await older).count).to.equal(40 * 2000);
  expect(world.stats.readBacks, 'read-backs, with the repeat').to.be.above(1);
  expectClose(await look(group), [ids[0], 6], BOUND);

  world.setTransform(ids[1], translation(0, 0, 8));
  expect([...(await world.castSegments({ start, end })).body]).to.eql([ids[1]]);
  expectClose(await look(group), [ids[0], 6], BOUND);
  expectClose(await look(shader.update()), [ids[1], 8], BOUND);
  shader.destroy();
});

test('a bind group outlasts the removal of a large mesh, whose memory the next update gives back', async (t) => {
  const { world, spy, shader, look } = await setUp(t);
  const cube = place(world, { shape: CUBE });
  const large = place(world, { shape: plate(1, 120), transform: translation(0, 0, 4) });
  await world.castSegments(downAt(0));
  const group = shader.update();
  const full = spy.bytesHeld;
  world.removeBody(large);
  await nextTask();
  expectClose(await look(group), [large, 4], BOUND);
  expectClose(await look(shader.update()), [cube, 1], BOUND);
  expect(spy.bytesHeld).to.be.below(full / 8);
  shader.destroy();
});

test('two scene shaders of one world each keep their own frame', async (t) => {
  const { world, shader, look } = await setUp(t);
  const other = createSceneShader(world, { group: GROUP });
  const cube = place(world, { shape: CUBE });
  const before = shader.update();
  world.setTransform(cube, translation(0, 0, 3));
  const after = other.update();
  expectClose([...(await look(before)), ...(await look(after))], [cube, 1, cube, 4], BOUND);
  for (const each of [shader, other]) each.destroy();
});

test('an update uploads only what changed, and counts it in the stats', async (t) => {
  const { world, spy, shader } = await setUp(t);
  const { ids } = addRow(world);
  const first = await spy.measure(() => shader.update());
  expect(await spy.measure(() => shader.update())).to.include({ bytesUploaded: 0, created: 0, submitCalls: 0 });
  world.setTransform(ids[5], translation(15, 0, 0.1));
  const moved = await spy.measure(() => shader.update());
  expect(moved.created).to.equal(0);
  expect(moved.bytesUploaded).to.be.within(1, first.bytesUploaded / 8);
  expect(world.stats.bytesUploaded).to.equal(first.bytesUploaded + moved.bytesUploaded);
  shader.destroy();
});

test('the kernels for scattered changes and for refitting are compiled ahead, without blocking', async (t) => {
  const device = await t.device();
  const spy = new DeviceSpy(device);
  // Firefox is asked by the plain call, and answers through an error scope.
  const method = t.runtime === 'firefox' ? 'createComputePipeline' : 'createComputePipelineAsync';
  const compile = device[method].bind(device);
  const compiled = new Promise((resolve) => {
    device[method] = (descriptor) => {
      const pipeline = compile(descriptor);
      resolve(pipeline);
      return pipeline;
    };
  });
  const world = await t.world('gpu', { device });
  const { lift } = addRow(world);
  const shader = createSceneShader(world, { group: 0 });
  shader.update();
  await compiled;
  await device.queue.onSubmittedWorkDone();
  await nextTask();
  lift(2);
  shader.update();
  expect(spy.counts).to.include({ submissions: 1, pipelines: 2, blockingPipelines: 0 });
});

for (const fault of [
  'out of memory',
  'a validation error in an upload',
  'a validation error in the commands',
] as Fault[]) {
  test(`${fault} is told of, spoils the bind group, and is then overcome`, async (t) => {
    const { world, device, spy, shader, look } = await setUp(t);
    const { ids, lift } = addRow(world);
    shader.update();
    lift(2);
    let group: GPUBindGroup;
    const warnings = await warningsOf(async () => {
      spy.fault = fault;
      group = shader.update();
      spy.fault = undefined;
      await device.queue.onSubmittedWorkDone();
      await nextTask();
    });
    expect(spy.strikes).to.be.above(0);
    expect(warnings.join()).to.match(/the GPU failed/);
    expect(spy.uncaught).to.eql([]);

    device.pushErrorScope('validation');
    await expectRejection(look(group), /did not run/);
    expect(await device.popErrorScope()).not.to.equal(null);
    expect(() => shader.update()).to.throw(/the GPU failed/);
    expectClose(await look(shader.update()), [ids[0], 3], BOUND);
    shader.destroy();
  });
}

test('createSceneShader refuses a bad group, and a world that is not on the caller’s device', async (t) => {
  const { world, device } = await spyingWorld(t);
  for (const group of [-1, 0.5, NaN, '1', undefined, device.limits.maxBindGroups]) {
    expect(() => createSceneShader(world, { group } as never), `${group}`).to.throw(RangeError, /^group is/);
  }
  expect(() => createSceneShader(world, 1 as never)).to.throw(TypeError, /options.*group/);
  expect(() => createSceneShader(Promise.resolve(world) as never, { group: 0 })).to.throw(TypeError, /await/);
  const [onCpu, onItsOwn] = [await t.world('cpu'), await t.world('gpu', { gpu: t.gpu })];
  expect(() => createSceneShader(onCpu, { group: 0 })).to.throw(/caller's device.*CPU/);
  expect(() => createSceneShader(onItsOwn, { group: 0 })).to.throw(/caller's device.*its own/);
});

test('update throws once the shader or the world is destroyed, and no buffer is left', async (t) => {
  const { world, spy } = await spyingWorld(t);
  const [first, second] = [0, 1].map((group) => createSceneShader(world, { group }));
  const { lift } = addRow(world);
  first.update();
  lift(1);
  first.update();
  first.destroy();
  first.destroy();
  expect(spy.bytesHeld).to.equal(0);
  expect(() => first.update()).to.throw(/scene shader has been destroyed/);
  second.update();
  world.destroy();
  expect(() => second.update()).to.throw(/world has been destroyed/);
  expect(spy.bytesHeld).to.equal(0);
  expect(() => createSceneShader(world, { group: 0 })).to.throw(/world has been destroyed/);
  second.destroy();
});

test(
  'a destroyed scene shader keeps no world alive',
  async (t) => {
    const device = await t.device();
    const { shader, world } = await (async () => {
      const world = await createWorld({ device });
      place(world, { shape: CUBE });
      const shader = createSceneShader(world, { group: 0 });
      shader.update();
      shader.destroy();
      world.destroy();
      return { shader, world: new WeakRef(world) };
    })();
    await device.queue.onSubmittedWorkDone();
    await liveMemory();
    expect(world.deref()).to.equal(undefined);
    expect(shader.code).to.be.a('string');
  },
  { heavy: true },
);

test('update throws once the device is lost', async (t) => {
  const device = await t.device();
  const world = await t.world('gpu', { device });
  place(world, { shape: CUBE });
  const shader = createSceneShader(world, { group: 0 });
  shader.update();
  device.destroy();
  await device.lost;
  await nextTask();
  expect(() => shader.update()).to.throw(/device was lost/);
  expect(() => createSceneShader(world, { group: 0 })).to.throw(/runs on the CPU/);
  shader.destroy();
});

/** A device that reports some limits as lower than they are, since none can be requested below the defaults. */
async function deviceClaiming(t: TestContext, lowered: Record<string, number>): Promise<GPUDevice> {
  const device = await t.device();
  const { maxBindGroups, maxBufferSize, maxStorageBufferBindingSize } = device.limits;
  const value = { maxBindGroups, maxBufferSize, maxStorageBufferBindingSize, ...lowered };
  return Object.defineProperty(device, 'limits', { value });
}

test('update throws once the world has outgrown the device', async (t) => {
  const device = await deviceClaiming(t, { maxStorageBufferBindingSize: 2 ** 16 });
  const world = await t.world('auto' as never, { device });
  const shader = createSceneShader(world, { group: 0 });
  shader.update();
  place(world, { shape: plate(1, 40) });
  expect(() => shader.update()).to.throw(/moved to the CPU/);
  shader.destroy();
});

test('the layout is for compute alone where fragment shaders have too few storage buffers', async (t) => {
  const device = await deviceClaiming(t, { maxStorageBuffersInFragmentStage: 0 });
  const create = device.createBindGroupLayout.bind(device);
  const stages = new Set<number>();
  device.createBindGroupLayout = (descriptor) => {
    for (const { visibility } of descriptor.entries) stages.add(visibility);
    return create(descriptor);
  };
  createSceneShader(await t.world('gpu', { device }), { group: 0 }).destroy();
  expect([...stages]).to.eql([GPUShaderStage.COMPUTE]);
});
