// What the GPU does for deformed meshes, and what that costs.
import { buildMesh } from 'octohit';
import { createSceneShader } from 'octohit/wgsl';
import { crumpled, randomJoints, skinned } from '../../support/deforming.js';
import { spyingWorld } from '../../support/device-spy.js';
import { liveMemory } from '../../support/heap.js';
import { Random } from '../../support/random.js';
import { box, plate, pointsOf, shapeOfTriangles, sphere } from '../../support/shapes.js';
import { translation } from '../../support/transforms.js';
import { GROUP, userShader } from '../../support/user-shaders.js';
import { add, areaNormal, dot, mix, times, unit } from '../../support/vectors.js';
import { expect, expectRejection, test, testBackends } from '../harness/index.js';

const DOWN = { start: [0.1, 0.2, 9], end: [0.1, 0.2, -9] };

async function readFloats(device: GPUDevice, buffer: GPUBuffer, size: number): Promise<Float32Array> {
  const staging = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  const floats = new Float32Array(staging.getMappedRange().slice(0));
  staging.destroy();
  return floats;
}

test('the kernel’s normals are as good as the error bounds assume, down to slivers', async (t) => {
  const { world, spy, device } = await spyingWorld(t);
  const random = new Random(1);
  const count = 4000;
  const shape = shapeOfTriangles(
    Array.from({ length: count }, () => {
      const scale = 2 ** random.integer(-30, 30);
      const [a, b] = [random.point(random.pick([1e-4, 1, 50])), random.point()];
      const c = add(mix(a, b, random.between(-1, 2)), random.point(2 ** -random.between(0, 13)));
      return [a, b, c].map((corner) => times(corner, scale));
    }),
  );
  const body = world.addBody(buildMesh({ positions: new Float32Array(9 * count) }, { deformable: true }));
  world.setVertices(body, shape.positions);
  await world.castSegments(DOWN);
  const buffer = [...spy.buffers].find(({ label }) => label === 'octohit triangles');
  const rows = await readFloats(device, buffer, 48 * count);
  const corners: number[] = [];
  for (let at = 0; at < rows.length; at += 12) {
    const triangle = [0, 4, 8].map((corner) => [...rows.subarray(at + corner, at + corner + 3)]);
    const [stored, wanted] = [[rows[at + 3], rows[at + 7], rows[at + 11]], unit(areaNormal(triangle))];
    const length = dot(stored, wanted);
    expect(length).to.be.closeTo(1, 5 * 2 ** -23);
    // Rounding to nearest leaves half of the one rounding that is allowed, and so may measuring the length.
    wanted.forEach((value, axis) =>
      expect(stored[axis] / length).to.be.closeTo(value, 2 ** -23 * Math.abs(value) + 2 ** -27),
    );
    corners.push(...triangle.flat());
  }
  expect(pointsOf(corners).map(String).sort()).to.eql(pointsOf(shape.positions).map(String).sort());
});

test(
  'a frame uploads at most 16 bytes a vertex, and makes no buffer',
  async (t) => {
    const { world, spy } = await spyingWorld(t);
    const random = new Random(2);
    const shape = skinned(sphere(1, 24), random);
    const mesh = buildMesh(shape, { skin: shape });
    const bodies = Array.from({ length: 20 }, (_, i) => world.addBody(mesh, { transform: translation(3 * i, 0, 0) }));
    async function frame() {
      for (const body of bodies) world.setJoints(body, randomJoints(random, 0.1));
      // The old copies are freed in this gap.
      await new Promise((resume) => setTimeout(resume));
      expect((await world.castSegments(DOWN)).count).to.equal(1);
      expect((await world.findContainers({ points: [0, 0, 0] })).count).to.equal(1);
    }
    await frame();
    const [buffers, { rechecked }] = [[...spy.buffers], world.stats];
    for (let i = 0; i < 4; i++) {
      const { bytesUploaded } = await spy.measure(frame);
      expect(bytesUploaded / ((bodies.length * shape.positions.length) / 3)).to.be.within(12, 16);
    }
    expect([...spy.buffers]).to.have.members(buffers);
    expect(world.stats.rechecked).to.equal(rechecked);
  },
  { runtimes: ['dawn'] },
);

test(
  'a refit that never ran is noticed',
  async (t) => {
    const { world, spy } = await spyingWorld(t);
    const body = world.addBody(buildMesh(box(), { deformable: true }));
    await world.prepare(['castSegments']);
    world.setVertices(body, box(2).positions);
    spy.fault = 'dispatches that silently do nothing';
    const lost = expectRejection(world.castSegments(DOWN), /did not all run/);
    spy.fault = undefined;
    const hits = await world.castSegments(DOWN).catch(() => world.castSegments(DOWN));
    expect(hits.point[2]).to.be.closeTo(2, 1e-9);
    await lost;
  },
  { runtimes: ['dawn'] },
);

test(
  'a user’s shader sees the vertices of the last update',
  async (t) => {
    const device = await t.device();
    const world = await t.world('gpu', { device });
    const body = world.addBody(buildMesh(box(), { deformable: true }));
    const shader = createSceneShader(world, { group: GROUP });
    const ask = await userShader(device, shader);
    for (const size of [2, 3]) {
      world.setVertices(body, box(size).positions);
      const group = shader.update();
      world.setVertices(body, box(5).positions);
      const [{ segment, sphere, nearest }] = await ask(group, [{ ...DOWN, radius: 1, maxDistance: 20 }]);
      for (const { point } of [segment, sphere, nearest]) expect(point[2]).to.be.closeTo(size, 1e-3);
    }
  },
  { runtimes: ['dawn'] },
);

testBackends(
  'memory stays flat while a cloth crumples, queried or not',
  async (world) => {
    const shape = plate(1, 70);
    const body = world.addBody(buildMesh(shape, { deformable: true }));
    const frames = Array.from({ length: 10 }, (_, i) => crumpled(shape, i / 9));
    async function play(count: number) {
      for (let frame = 0; frame < count; frame++) {
        world.setVertices(body, frames[frame % frames.length]);
        await (frame % 50 < 25 ? world.castSegments(DOWN) : undefined);
      }
    }
    await play(50);
    const before = await liveMemory();
    await play(300);
    // One frame's copies take 0.7 MB.
    expect((await liveMemory()).total - before.total).to.be.below(3e6);
  },
  { runtimes: ['dawn'] },
);
