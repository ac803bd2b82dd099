import type { World } from 'octohit';
import { expectSameResult, QUERIES, QUERY_NAMES, randomInputs } from '../../support/every-query.js';
import { Random } from '../../support/random.js';
import { once, randomBodies, FAR_AWAY } from '../../support/reference-body.js';
import { randomShield } from '../../support/reference-casts.js';
import { pointsOf, rock, torus } from '../../support/shapes.js';
import { expect, test, type TestContext } from '../harness/index.js';

const COUNT = 1000;

const scene = once(() => {
  const random = new Random(111);
  const shapes = [rock(random, 1, 8), torus(1, 0.3, 16, 8), rock(random, 0.3, 4)];
  const options = () => randomShield(random);
  return {
    bodies: randomBodies(random, { count: 24, reach: 3.5, moving: true, shapes, options }),
    ...randomInputs(random, COUNT, 4),
  };
});

async function expectAgreement(t: TestContext, name: string, gpu: World): Promise<void> {
  const { ask } = QUERIES[name];
  const { bodies, start, end, ...rest } = scene();
  const inputs = { ...rest, start: FAR_AWAY.pack(pointsOf(start)), end: FAR_AWAY.pack(pointsOf(end)) };
  const cpu = await t.world('cpu');
  for (const world of [gpu, cpu]) FAR_AWAY.populate(world, bodies);
  const expected = await ask(cpu, inputs);
  const found = expected.count ?? expected.length;
  expect(found, 'results').to.be.above(5);
  expectSameResult(name, await ask(gpu, inputs), expected);
  expect(gpu.stats.dispatches, 'dispatches').to.be.above(0);
  const isOfPairs = Array.isArray(expected);
  // Only the CPU can tell which triangle a hull starts deepest in.
  const sunk = name === 'hull casts' ? expected.fraction.filter((fraction) => fraction === 0).length : 0;
  expect(gpu.stats.rechecked, 'rechecked').to.be.at.most(isOfPairs ? 0.2 * found : 0.01 * COUNT + sunk);
}

const FUSED_CROSS = 'fn fusedCross(a: vec3f, b: vec3f) -> vec3f { return fma(a.yzx, b.zxy, -(a.zxy * b.yzx)); }';

/** As NVIDIA's compiler does. The cross product of parallel vectors is then noise, where software adapters give zero. */
function fuse(code: string): string {
  const projected = code.replace(/(\w+) ?- ?(dot\(\w+, ?\w+\)) ?\* ?(\w+)\)/g, 'fma(vec3f(-$2), $3, $1))');
  return projected.replace(/\bcross\(/g, 'fusedCross(') + FUSED_CROSS;
}

function fusing(device: GPUDevice): GPUDevice {
  const create = device.createShaderModule.bind(device);
  device.createShaderModule = ({ code, label }) => create({ label, code: fuse(code) });
  return device;
}

for (const name of QUERY_NAMES) {
  test(`${name}: the GPU does the work and gives the CPU’s answer`, async (t) =>
    expectAgreement(t, name, await t.world('gpu')));

  test(
    `${name}: so it does where products are fused`,
    async (t) => expectAgreement(t, name, await t.world('gpu', { device: fusing(await t.device()) })),
    { heavy: true, long: name !== 'hull casts' },
  );
}
