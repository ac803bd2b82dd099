import { buildMesh, castStructsWgsl, NO_BODY, type CastQuery } from 'octohit';
import { expectClose } from '../../support/scenes.js';
import { Random } from '../../support/random.js';
import { BOUND_AT_REST, BOUND_IN_MOTION, ORIGIN, randomBodies } from '../../support/reference-body.js';
import { CastReference, randomShield } from '../../support/reference-casts.js';
import { box, pointAt, rock, trianglesOf } from '../../support/shapes.js';
import { randomAffine, transformPoint, translation } from '../../support/transforms.js';
import { distance, mix } from '../../support/vectors.js';
import { spyingWorld } from '../../support/device-spy.js';
import { expect, expectRejection, test } from '../harness/index.js';

const [SEGMENT_WORDS, HIT_WORDS] = [8, 12];
const [SEGMENT, HIT] = Array.from(castStructsWgsl.matchAll(/struct (\w+)/g), (match) => match[1]);

/** What a particle system would run: one kernel aims, and the other reads the hits by their fields' names. */
const PARTICLES = `${castStructsWgsl}
@group(0) @binding(0) var<storage, read_write> segments: array<${SEGMENT}>;
@group(0) @binding(1) var<storage, read_write> hits: array<${HIT}>;
@group(0) @binding(2) var<storage, read_write> report: array<vec4f>;

fn random(seed: u32) -> f32 {
  var bits = (seed + 1u) * 0x9e3779b9u;
  bits = (bits ^ (bits >> 16u)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
  return f32(bits >> 8u) / 16777216.0;
}

fn point(seed: u32) -> vec3f {
  return 5.0 * vec3f(random(seed), random(seed + 1u), random(seed + 2u)) - 2.5;
}

@compute @workgroup_size(1) fn aim(@builtin(global_invocation_id) id: vec3u) {
  segments[id.x].start = point(8u * id.x);
  segments[id.x].end = point(8u * id.x + 3u);
  segments[id.x].radius = f32(id.x % 2u) * 0.3 * random(8u * id.x + 6u);
  segments[id.x].ignore = id.x % 11u;
}

@compute @workgroup_size(1) fn describe(@builtin(global_invocation_id) id: vec3u) {
  let segment = segments[id.x];
  let hit = hits[id.x];
  report[5u * id.x] = vec4f(segment.start, segment.radius);
  report[5u * id.x + 1u] = vec4f(segment.end, f32(segment.ignore));
  report[5u * id.x + 2u] = vec4f(hit.point, hit.fraction);
  report[5u * id.x + 3u] = vec4f(hit.normal, f32(hit.body));
  report[5u * id.x + 4u] = vec4f(hit.localPoint, f32(hit.triangle));
}`;

const storage = (device: GPUDevice, words: number, usage = 0) =>
  device.createBuffer({ size: 4 * words, usage: GPUBufferUsage.STORAGE | usage });

function runKernel(device: GPUDevice, entryPoint: string, buffers: GPUBuffer[], count: number): void {
  const module = device.createShaderModule({ code: PARTICLES });
  const pipeline = device.createComputePipeline({ layout: 'auto', compute: { module, entryPoint } });
  const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.dispatchWorkgroups(count);
  pass.end();
  device.queue.submit([encoder.finish()]);
}

async function read(device: GPUDevice, source: GPUBuffer): Promise<ArrayBuffer> {
  const staging = device.createBuffer({ size: source.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(source, 0, staging, 0, source.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const bytes = staging.getMappedRange().slice(0);
  staging.destroy();
  return bytes;
}

/** Buffers for segments written from JavaScript, by the documented layout. Each is two ends, and perhaps a radius. */
function buffersFor(device: GPUDevice, segments: number[][], spareHits = 0) {
  const buffers = {
    segments: storage(device, SEGMENT_WORDS * segments.length, GPUBufferUsage.COPY_DST),
    hits: storage(device, HIT_WORDS * (segments.length + spareHits), GPUBufferUsage.COPY_SRC),
  };
  const words = segments.flatMap((ends) => [...pointAt(ends, 0), ends[6] ?? 0, ...pointAt(ends, 1), 0]);
  device.queue.writeBuffer(buffers.segments, 0, Float32Array.from(words));
  return { ...buffers, count: segments.length };
}

for (const options of [{}, { mask: 0x80000001, marginMask: 1 }, { moving: true }] as Partial<CastQuery>[]) {
  test(`casts written by a compute shader agree with castSegments, given ${JSON.stringify(options)}`, async (t) => {
    const { world, device } = await spyingWorld(t);
    const random = new Random(81);
    const cpu = await t.world('cpu');
    const bodies = randomBodies(random, { count: 10, reach: 1.5, moving: true, options: () => randomShield(random) });
    expect(ORIGIN.populate(world, bodies)).to.eql(ORIGIN.populate(cpu, bodies));

    const count = 601;
    const [segments, hits] = [SEGMENT_WORDS, HIT_WORDS].map((words) => storage(device, words * count));
    const report = storage(device, 20 * count, GPUBufferUsage.COPY_SRC);
    runKernel(device, 'aim', [segments], count);
    const submitted = world.castBuffers({ ...options, segments, hits, count });
    // Nothing is awaited in between: the cast must already be in the queue.
    runKernel(device, 'describe', [segments, hits, report], count);
    await submitted;
    expect(world.stats.bytesReadBack, 'bytes read back').to.be.below(count);

    const words = new Float32Array(await read(device, report));
    const bound = 8 * (options.moving ? BOUND_IN_MOTION : BOUND_AT_REST);
    const reference = new CastReference(bodies, [], options.moving, bound);
    let hitCount = 0;
    for (let i = 0; i < count; i++) {
      const [start, end, point, normal, local] = [0, 4, 8, 12, 16].map((at) =>
        words.subarray(20 * i + at, 20 * i + at + 4),
      );
      const [fraction, body, label] = [point[3], normal[3], `cast ${i}`];
      const query = { ...options, start: start.slice(0, 3), end: end.slice(0, 3), ignore: end[3] };
      const [[expected], nearly] = await Promise.all([
        cpu.castSegments({ ...query, radius: start[3] }),
        cpu.castSegments({ ...query, radius: start[3] + bound, mode: 'all' }),
      ]);
      // The hit comes no earlier than that of a cast that is thicker by the bound, and no later than the true touch.
      const cast = { mask: -1, marginMask: -1, ...query, radius: start[3], ignore: end[3] - 1 };
      const [touch] = reference.touchesOf(cast);
      const slack = bound / distance(start, end);
      expect(fraction, label).to.be.within((nearly.fraction[0] ?? 1) - slack, (touch?.time ?? 1) + slack);
      if (body === NO_BODY) {
        expect([expected, fraction], label).to.eql([undefined, 1]);
        continue;
      }
      expect(
        [...nearly].some((hit) => hit.body === body && hit.triangle === local[3]),
        `${label}: triangle`,
      ).to.equal(true);
      const { motion } = bodies[body - 1];
      expectClose(
        pointAt(point, 0),
        motion.pathOf(local).at(options.moving ? fraction : 1),
        bound,
        `${label}: localPoint`,
      );
      if (expected?.body !== body || expected.triangle !== local[3]) continue;
      // Along a glancing sphere's path, an error in distance moves the point of touch by its square root.
      expectClose(pointAt(point, 0), expected.point, Math.sqrt(bound), `${label}: point`);
      const reach = distance(mix(start, end, expected.fraction), expected.point);
      expectClose(
        pointAt(normal, 0),
        expected.normal,
        reach > bound ? 2 * Math.sqrt(bound / reach) : 1e-3,
        `${label}: normal`,
      );
      hitCount++;
    }
    expect(hitCount).to.be.above(count / 5);
  });
}

test('no buffer cast leaks from a closed body, at rest or moving', async (t) => {
  const { world, device } = await spyingWorld(t);
  const random = new Random(82);
  const shape = rock(random, 1, 8);
  const transform = randomAffine(random, 5);
  const body = world.addBody(buildMesh(shape), { transform });
  const inside = transformPoint(transform, [0, 0, 0]);
  const seams = trianglesOf(shape, transform).flatMap(([a, b]) => [a, mix(a, b, 0.5)]);
  const query = buffersFor(
    device,
    seams.map((seam) => [...inside, ...mix(inside, seam, 8)]),
  );
  for (const moving of [false, true]) {
    if (moving)
      world.setTransform(
        body,
        transform.map((entry, i) => (i === 12 ? entry + 0.5 : entry)),
        transform,
      );
    await world.castBuffers({ ...query, moving });
    const words = new Uint32Array(await read(device, query.hits));
    expect(
      seams.filter((_, i) => words[HIT_WORDS * i + 7] !== body),
      `leaks, moving ${moving}`,
    ).to.eql([]);
  }
});

test('a buffer cast finds the same touch however far it goes on', async (t) => {
  const { world, device } = await spyingWorld(t);
  const body = world.addBody(buildMesh(box()));
  // Along x from -5: into the cube's face, past its edge with a gap of 0.01, and for a sphere onto that edge.
  const casts = [
    { y: 0.2, radius: 0, touch: { way: 4, point: [-1, 0.2, 0.1], normal: [-1, 0, 0] } },
    { y: 1.01, radius: 0 },
    { y: 0.2, radius: 0.5, touch: { way: 3.5, point: [-1, 0.2, 0.1], normal: [-1, 0, 0] } },
    { y: 1.51, radius: 0.5 },
    { y: 1.3, radius: 0.5, touch: { way: 3.6, point: [-1, 1, 0.1], normal: [-0.8, 0.6, 0] } },
  ];
  for (const moving of [false, true]) {
    // Sliding along its own face and edge leaves the touches where they are.
    if (moving) world.setTransform(body, translation(0, 0, 0), translation(0, 0, 0.25));
    // The extent is the cube, the radius and the way up to the cube, not the length.
    const bound = 8 * (moving ? BOUND_IN_MOTION : BOUND_AT_REST);
    for (const length of [1e3, 1e6, 1e9, 1e12, 1e15].map(Math.fround)) {
      const query = buffersFor(
        device,
        casts.map(({ y, radius }) => [-5, y, 0.1, length, y, 0.1, radius]),
      );
      await world.castBuffers({ ...query, moving });
      const bytes = await read(device, query.hits);
      casts.forEach(({ touch }, i) => {
        const label = `cast ${i} to ${length}, moving ${moving}`;
        const hit = new Float32Array(bytes, 4 * HIT_WORDS * i, HIT_WORDS);
        expect(new Uint32Array(bytes)[HIT_WORDS * i + 7], label).to.equal(touch ? body : NO_BODY);
        if (!touch) return;
        expect(hit[3] * (length + 5), label).to.be.closeTo(touch.way, bound);
        expectClose(hit.subarray(0, 3), touch.point, bound, `${label}: point`);
        expectClose(hit.subarray(4, 7), touch.normal, bound / 0.5, `${label}: normal`);
      });
    }
  }
});

test('each buffer cast sees the world of its own call, and writes `count` records and no more', async (t) => {
  const { world, device } = await spyingWorld(t);
  const queries = [0, 1, 2, 3].map(() => buffersFor(device, [[0.1, 0.2, 9, 0.1, 0.2, 1]], 1));
  const calls = [world.castBuffers(queries[0])];
  const body = world.addBody(buildMesh(box()), { transform: translation(0, 0, 2) });
  calls.push(world.castBuffers(queries[1]));
  world.setTransform(body, translation(0, 0, 6));
  calls.push(world.castBuffers(queries[2]), world.castBuffers({ ...queries[3], count: 0 }));
  world.removeBody(body);
  await Promise.all(calls);
  const records = await Promise.all(queries.map(({ hits }) => read(device, hits)));
  expect(records.map((bytes) => new Uint32Array(bytes)[7])).to.eql([NO_BODY, body, body, 0]);
  [1, 0.75, 0.25, 0].forEach((fraction, i) => {
    expect(new Float32Array(records[i])[3]).to.be.closeTo(fraction, BOUND_AT_REST);
    expect([...new Uint32Array(records[i], 4 * HIT_WORDS)]).to.eql(new Array(HIT_WORDS).fill(0));
  });
});

test('castBuffers rejects buffers that cannot serve, and worlds that are not on the caller’s device', async (t) => {
  const { world, device } = await spyingWorld(t);
  world.addBody(buildMesh(box()));
  const query = buffersFor(device, [[0, 0, 0, 0, 0, 5]]);
  const roomy = storage(device, 100);
  const uniform = device.createBuffer({ size: 256, usage: GPUBufferUsage.UNIFORM });
  await expectRejection(world.castBuffers({ ...query, hits: roomy, count: 2 }), /segments/);
  await expectRejection(world.castBuffers({ ...query, segments: roomy, count: 2 }), /hits/);
  await expectRejection(world.castBuffers({ ...query, hits: uniform }), /hits/, /STORAGE/);
  await expectRejection(world.castBuffers({ ...query, count: -1 }), /count/);
  await expectRejection(world.castBuffers({ ...query, segments: roomy, hits: roomy }));
  roomy.destroy();
  await expectRejection(world.castBuffers({ ...query, hits: roomy }));
  await expectRejection((await t.world('cpu')).castBuffers(query), /device/);
  await expectRejection((await t.world('gpu', { gpu: t.gpu })).castBuffers(query), /device/);
  await world.castBuffers(query);
  expect(new Float32Array(await read(device, query.hits))[3]).to.be.closeTo(0.2, BOUND_AT_REST);
});

test('a cast with no CPU behind it goes on past the steps at which others give up', async (t) => {
  const { world, device } = await spyingWorld(t);
  // The segment is in the box of each of the 40,000 sheets and misses them all. Then it meets the floor.
  const sheets = Array(40_000).fill([0, 0, 0, 10, 0, 0, 0, 10, 0]).flat();
  world.addBody(buildMesh({ positions: sheets }));
  const floor = world.addBody(buildMesh({ positions: [0, 0, -2, 30, 0, -2, 0, 30, -2] }));
  const buffers = buffersFor(device, [[9, 9, 2, 9, 9, -6]]);
  await world.castBuffers(buffers);
  const hit = await read(device, buffers.hits);
  expect(new Float32Array(hit)[3], 'fraction').to.be.closeTo(0.5, 1e-6);
  expect(new Uint32Array(hit)[7], 'body').to.equal(floor);
});
