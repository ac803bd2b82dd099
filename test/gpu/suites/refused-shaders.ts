// A driver's compiler may turn down a kernel that every tested one accepts.
import { buildMesh } from 'octohit';
import { addCrowd, askAll, expectSameResults, randomInputs } from '../../support/every-query.js';
import { Random } from '../../support/random.js';
import { box } from '../../support/shapes.js';
import { warningsOf } from '../../support/warnings.js';
import { expect, expectRejection, test, type TestContext } from '../harness/index.js';

const COMPLAINT = /noSuchName/;

const REFUSALS = {
  'a module that does not compile'(device: GPUDevice) {
    const create = device.createShaderModule.bind(device);
    device.createShaderModule = ({ code }) => create({ code: `${code}\nconst broken = noSuchName;` });
    return () => (device.createShaderModule = create);
  },
  'a pipeline that the driver turns down'(device: GPUDevice) {
    const { createComputePipeline, createComputePipelineAsync } = device;
    const refuse = () => {
      throw new Error('internal compiler error at noSuchName');
    };
    Object.assign(device, { createComputePipeline: refuse, createComputePipelineAsync: async () => refuse() });
    return () => Object.assign(device, { createComputePipeline, createComputePipelineAsync });
  },
};

async function refusedWorld(t: TestContext, backend, refuse) {
  const device = await t.device();
  const uncaught: string[] = [];
  device.addEventListener('uncapturederror', (event) => uncaught.push(event.error.message));
  const relent = refuse(device);
  const world = await t.world(backend, { device, onDeviceLost: () => uncaught.push('onDeviceLost') });
  return { world, relent, uncaught };
}

for (const [name, refuse] of Object.entries(REFUSALS)) {
  test(`${name}: an 'auto' world answers every call on the CPU, and warns once`, async (t) => {
    const { world, uncaught } = await refusedWorld(t, 'auto', refuse);
    const cpu = await t.world('cpu');
    const [body] = addCrowd(world, cpu);
    const inputs = randomInputs(new Random(211), 100);
    expect(world.backend).to.equal('gpu');

    const warnings = await warningsOf(async () => {
      const calls = [askAll(world, inputs), askAll(cpu, inputs)] as const;
      // The calls are answered for the moment at which they were made.
      for (const each of [world, cpu]) each.removeBody(body);
      await expectSameResults(...calls);
      await expectSameResults(askAll(world, inputs), askAll(cpu, inputs));
    });
    expect(world.backend).to.equal('cpu');
    expect(warnings).to.have.length(1);
    expect(warnings[0])
      .to.match(/goes on with the CPU/)
      .and.match(COMPLAINT);
    expect(uncaught).to.eql([]);
  });

  test(`${name}: prepare moves an 'auto' world to the CPU before its first call`, async (t) => {
    const { world } = await refusedWorld(t, 'auto', refuse);
    const warnings = await warningsOf(() => world.prepare());
    expect([world.backend, warnings.length]).to.eql(['cpu', 1]);
  });

  test(`${name}: a 'gpu' world keeps rejecting, until the driver relents`, async (t) => {
    const { world, relent, uncaught } = await refusedWorld(t, 'gpu', refuse);
    world.addBody(buildMesh(box()));
    const cast = () => world.castSegments({ start: [0.1, 0.2, 3], end: [0.1, 0.2, -1] });
    const warnings = await warningsOf(async () => {
      for (const call of [cast, () => world.prepare(['findContacts']), cast]) {
        await expectRejection(call(), /GPU refused/, COMPLAINT);
      }
    });
    relent();
    expect([...(await cast()).fraction]).to.eql([0.5]);
    expect([world.backend, ...warnings, ...uncaught]).to.eql(['gpu']);
  });
}
