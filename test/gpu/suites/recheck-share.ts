// On ordinary scenes the GPU decides nearly every cast itself, and decides as the CPU does.
import { buildMesh } from 'octohit';
import { Random } from '../../support/random.js';
import { expectSameLines, listHits, listIntersections, populate, queryOf } from '../../support/scenes.js';
import { mergeShapes, rock, torus } from '../../support/shapes.js';
import { loadDragon, loadSharedMesh } from '../../support/shared-meshes.js';
import { randomRigid } from '../../support/transforms.js';
import { add } from '../../support/vectors.js';
import { expect, test } from '../harness/index.js';

const MOST_RECHECKED = 0.01;
const HEAVY = { heavy: true };

async function expectGpuToDecide(t, addBodies, segments) {
  const [cpu, gpu] = [await t.world('cpu'), await t.world('gpu')];
  const [cpuBodies, gpuBodies] = [addBodies(cpu), addBodies(gpu)];
  const query = queryOf(segments);
  const [expected, hits] = [await cpu.castSegments(query), await gpu.castSegments(query)];
  t.log(`${hits.count} of ${segments.length} casts hit, and ${hits.rechecked} were rechecked`);
  expect(expected.count).to.be.above(segments.length / 100);
  expectSameLines(listHits(hits, gpuBodies), listHits(expected, cpuBodies));
  expect(hits.rechecked).to.be.at.most(MOST_RECHECKED * segments.length);
  expect(gpu.stats.rechecked).to.equal(hits.rechecked);
  expect(expected.rechecked).to.equal(0);
  return { cpu, gpu, cpuBodies, gpuBodies };
}

function castAtMesh(t, shape, count, box) {
  const random = new Random(1);
  const mesh = buildMesh(shape);
  const { min, max } = box ?? mesh.boundingBox;
  const segments = Array.from({ length: count }, () => [random.pointInBox(min, max), random.pointInBox(min, max)]);
  return expectGpuToDecide(t, (world) => [world.addBody(mesh)], segments);
}

async function castAtFleet(t, shapes, { bodyCount, side, castCount }) {
  const random = new Random(2);
  const scene = Array.from({ length: bodyCount }, (_, i) => ({
    shape: shapes[i % shapes.length],
    transform: randomRigid(random, side / 2),
  }));
  const starts = Array.from({ length: castCount }, () => random.point(side / 2));
  const segments = starts.map((start) => [start, add(start, random.point(5))]);
  const { cpu, gpu, cpuBodies, gpuBodies } = await expectGpuToDecide(t, (world) => populate(world, scene), segments);

  const expected = listIntersections(await cpu.findIntersections(), cpuBodies);
  expect(expected).to.have.length.above(1000);
  expectSameLines(listIntersections(await gpu.findIntersections(), gpuBodies), expected);
}

test('a generated mesh', (t) =>
  castAtMesh(t, mergeShapes([rock(new Random(3), 1, 32), torus(1.5, 0.3, 64, 16)]), 8192));

test('a generated fleet', (t) =>
  castAtFleet(t, [rock(new Random(3), 5), torus(5, 1.5)], { bodyCount: 200, side: 100, castCount: 10_000 }));

test('the level workload', async (t) => castAtMesh(t, await loadSharedMesh('level-zdm2.glb'), 65_536), HEAVY);

test(
  'the town workload',
  async (t) =>
    castAtMesh(t, await loadSharedMesh('level-truck-town.glb'), 65_536, { min: [-100, -4, -100], max: [100, 18, 100] }),
  HEAVY,
);

test('the dragon workload', (t) => castAtMesh(t, loadDragon(), 65_536), HEAVY);

test(
  'the fleet workload',
  async (t) => {
    const names = ['dispatcher', 'challenger', 'imperial', 'insurgent'];
    const ships = await Promise.all(names.map((name) => loadSharedMesh(`ship-${name}.glb`)));
    await castAtFleet(t, ships, { bodyCount: 1000, side: 250, castCount: 100_000 });
  },
  HEAVY,
);
