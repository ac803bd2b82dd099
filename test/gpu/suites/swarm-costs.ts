// A swarm's costs follow its launches and hits, not what is in flight. Counts only: times are the benchmark's.
import { createSwarm, swarmWgsl, type Swarm } from 'octohit/swarm';
import { spyingWorld } from '../../support/device-spy.js';
import { liveMemory, measureHeap } from '../../support/heap.js';
import { Lattice } from '../../support/lattice.js';
import { expectClose, place } from '../../support/scenes.js';
import { plate } from '../../support/shapes.js';
import { translation } from '../../support/transforms.js';
import { expect, test, testBackends } from '../harness/index.js';

const HEAVY = { heavy: true };
const MEGABYTE = 2 ** 20;

type ByIndex = (i: number) => number;

/** They sink at 1 from a height of `height`, each over a place of its own. */
function rain(swarm: Swarm, count: number, lifetime: ByIndex, height: ByIndex = () => -10): number {
  const position = new Float64Array(3 * count);
  for (let i = 0; i < count; i++) position.set([(i % 2000) + 0.3, Math.floor(i / 2000) + 0.1, height(i)], 3 * i);
  const velocity = position.map((_, i) => (i % 3 === 2 ? -1 : 0));
  return swarm.launch({ position, velocity, lifetime: new Float64Array(count).map((_, i) => lifetime(i)) });
}

test(
  'a step without hits or launches costs a million what it costs ten thousand, but for its submissions',
  async (t) => {
    const costs = [];
    for (const count of [10_000, 1_000_000]) {
      const { world, spy } = await spyingWorld(t);
      new Lattice(world, 27);
      const swarm = createSwarm(world);
      rain(swarm, count, () => Infinity);
      const step = async () => void expect((await swarm.step(0.01)).count).to.equal(0);
      for (let i = 0; i < 3; i++) await step();
      costs.push({ ...(await spy.measure(step)), heap: Math.min(await measureHeap(step), await measureHeap(step)) });
      expect(swarm.count).to.equal(count);
    }
    const [few, many] = costs;
    t.log(`${few.bytesUploaded} and ${many.bytesUploaded} bytes up, ${few.heap} and ${many.heap} allocated`);
    expect([many.bytesReadBack, many.readBacks, many.created]).to.eql([few.bytesReadBack, 1, 0]);
    expect(many.bytesUploaded / many.submitCalls).to.equal(few.bytesUploaded / few.submitCalls);
    expect(many.bytesUploaded).to.be.below(4096);
    expect(many.heap / many.submitCalls).to.be.below(few.heap + 16_384);
  },
  HEAVY,
);

test('a launch goes up once, in few calls however its slots are scattered', async (t) => {
  const { world, spy } = await spyingWorld(t);
  place(world, { shape: plate(4000), transform: translation(0, 0, 100) });
  const swarm = createSwarm(world);
  rain(swarm, 50_000, (i) => (i % 2 ? Infinity : 0.5));
  await swarm.step(1);
  // Every other slot is free, and with so many free none is added.
  const counts = await spy.measure(async () => {
    const first = rain(
      swarm,
      5000,
      () => 9,
      (i) => 100.25 + (i % 2),
    );
    expect([...(await swarm.step(1)).projectile]).to.eql(Array.from({ length: 2500 }, (_, i) => first + 2 * i));
  });
  expect(counts.bytesUploaded / 5000).to.be.within(64, 80);
  expect(counts.writeBufferCalls).to.be.at.most(8);
  expect(
    swarm.buffers().parts.map(({ count }) => count),
    'slots',
  ).to.eql([50_000]);
});

testBackends(
  'memory follows the number in flight, and the last survivors still hit, once',
  async (world, t) => {
    const count = 400_000;
    const isSurvivor = (i: number) => i % 9973 === 9972 || i === count - 1;
    place(world, { shape: plate(4000), transform: translation(0, 0, -100) });
    const swarm = createSwarm(world);
    await swarm.step(1);
    const before = await liveMemory();
    // Each survivor lands in a step of its own, some of them just as it is moved to a lower slot.
    const survivors = Array.from({ length: count }, (_, i) => i).filter(isSurvivor);
    rain(
      swarm,
      count,
      (i) => (isSurvivor(i) ? Infinity : 0.5),
      (i) => -99.5 + (isSurvivor(i) ? survivors.length - survivors.indexOf(i) : 5),
    );
    const steps = [];
    for (let step = 0; step < survivors.length; step++) {
      await steps[step - 3];
      steps.push(swarm.step(1).then((hits) => [...hits.projectile]));
    }
    expect(await Promise.all(steps)).to.eql([
      [],
      ...survivors
        .slice(1)
        .reverse()
        .map((i) => [i + 1]),
    ]);
    expect(swarm.positionOf(survivors[0] + 1)[2]).to.equal(-99.5);
    const grown = ((await liveMemory()).buffers - before.buffers) / MEGABYTE;
    t.log(`${grown.toFixed(2)} MB more in JavaScript`);
    // A full swarm took 60. What stays is a few pages, and the 3 MB in which all worlds gather their uploads.
    expect(grown).to.be.below(6);
    if (world.backend === 'gpu') expect(swarm.buffers().parts[0].buffer.size).to.be.below(MEGABYTE);
    expect([...(await swarm.step(1)).projectile]).to.eql([survivors[0] + 1]);
  },
  HEAVY,
);

test(
  'more projectiles than one binding holds all hit, and destroy() frees their buffers',
  async (t) => {
    const { world, spy } = await spyingWorld(t);
    place(world, { shape: plate(4000), transform: translation(0, 0, -100) });
    const swarm = createSwarm(world);
    const count = 2_200_000;
    rain(
      swarm,
      count,
      () => 9,
      (i) => (i % 1000 === 999 ? -99.5 : 0),
    );
    const hits = await swarm.step(1);
    expect([...hits.projectile]).to.eql(Array.from({ length: count / 1000 }, (_, i) => 1000 * (i + 1)));
    expect([hits.rechecked < hits.count / 10, world.backend]).to.eql([true, 'gpu']);
    const { parts } = swarm.buffers();
    expect(parts.reduce((sum, part) => sum + part.count, 0)).to.equal(count - 1);
    swarm.destroy();
    await new Promise((resume) => setTimeout(resume));
    expect(parts.filter(({ buffer }) => spy.buffers.has(buffer))).to.eql([]);
  },
  HEAVY,
);

const READER = `${swarmWgsl}
@group(0) @binding(0) var<uniform> clock: SwarmClock;
@group(0) @binding(1) var<storage, read> projectiles: array<Projectile>;
@group(0) @binding(2) var<storage, read_write> report: array<vec4f>;
@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {
  let state = projectileState(projectiles[id.x], clock);
  report[2u * id.x] = vec4f(state.position, f32(state.inFlight));
  report[2u * id.x + 1u] = vec4f(state.velocity, f32(projectiles[id.x].tag));
}`;

/** What a shader of the caller's finds in flight, ordered by tag. */
async function readInShader(device: GPUDevice, swarm: Swarm): Promise<number[]> {
  const { parts, clock } = swarm.buffers();
  const [{ buffer, count }] = parts;
  const { UNIFORM, STORAGE, COPY_SRC, COPY_DST, MAP_READ, VERTEX } = GPUBufferUsage;
  expect(buffer.usage & VERTEX).to.equal(VERTEX);
  const uniforms = device.createBuffer({ size: clock.byteLength, usage: UNIFORM | COPY_DST });
  const [report, staging] = [STORAGE | COPY_SRC, MAP_READ | COPY_DST].map((usage) =>
    device.createBuffer({ size: 32 * count, usage }),
  );
  device.queue.writeBuffer(uniforms, 0, clock);
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code: READER }) },
  });
  const entries = [uniforms, buffer, report].map((buffer, binding) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(count);
  pass.end();
  encoder.copyBufferToBuffer(report, 0, staging, 0, report.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const floats = new Float32Array(staging.getMappedRange());
  const rows = Array.from({ length: count }, (_, i) => [...floats.subarray(8 * i, 8 * i + 8)]);
  return rows
    .filter((row) => row[3])
    .sort((a, b) => a[7] - b[7])
    .flat();
}

test("a renderer finds just those in flight in the swarm's own buffer, after an hour", async (t) => {
  const { world, device } = await spyingWorld(t);
  place(world, { shape: plate(10) });
  const swarm = createSwarm(world, { acceleration: [0, 0, -2] });
  await swarm.step(3600.1);
  // The first flies on, and the others hit, expire and are removed.
  const tag = [1, 2, 3, 4];
  swarm.launch({
    position: [9, 0.1, 9, 9].flatMap((z) => [1, 2, z]),
    velocity: tag.flatMap(() => [3, 0, 1]),
    lifetime: [Infinity, 9, 1, 9],
    tag,
  });
  await swarm.step(2);
  swarm.remove([4]);
  swarm.launch({ position: [5, 6, 7], velocity: [0, 1, 0], lifetime: 0.001, tag: 5 });
  expectClose(await readInShader(device, swarm), [7, 2, 7, 1, 3, 0, -3, 1, 5, 6, 7, 1, 0, 1, 0, 5], 1e-5);
  expect(createSwarm(await t.world('cpu')).buffers()).to.equal(undefined);
});
