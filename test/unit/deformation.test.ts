// What deformation costs on the CPU, seen from inside: which bodies are skinned, and when trees are built again.
import { buildMesh, createWorld } from 'octohit';
import { afterEach, expect, test, vi } from 'vitest';
import { octreeBoxes } from '../../src/addons/visibility/octree-boxes.js';
import { publishMesh } from '../../src/mesh/public-mesh.js';
import { engineOf } from '../../src/world/world.js';
import { expectSameAnswer } from '../support/agreement.js';
import { crumpled, randomJoints, skinned } from '../support/deforming.js';
import { randomInputs } from '../support/every-query.js';
import { Random } from '../support/random.js';
import { plate, sphere } from '../support/shapes.js';
import { translation } from '../support/transforms.js';

afterEach(() => vi.restoreAllMocks());

const meshOf = (world, body: number) => {
  const { scene } = engineOf(world).bodies;
  return scene.bodies.meshOf(scene.indexOf(body));
};

/** Each reading of the clock is a frame later. */
function useFastClock() {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 16));
}

function areaOfBoxes(mesh): number {
  let area = 0;
  for (const { min, max } of octreeBoxes(mesh)) {
    const [x, y, z] = max.map((high, axis) => high - min[axis]);
    area += x * y + y * z + z * x;
  }
  return area;
}

test('only the bodies that a cast reaches are skinned', async () => {
  useFastClock();
  const random = new Random(1);
  const world = await createWorld({ backend: 'cpu' });
  const shape = skinned(sphere(1, 8), random);
  const mesh = buildMesh(shape, { skin: shape });
  const bodies = [0, 1, 2, 3, 4].map((i) =>
    world.addBody(mesh, { transform: translation(5 * i, 0, 0), layers: i === 1 ? 2 : 1 }),
  );
  for (const body of bodies) world.setJoints(body, randomJoints(random, 0.1));
  for (let frame = 0; frame < 20; frame++) {
    const hits = await world.castSegments({ start: [0, 0, 0], end: [11, 0, 0], ignore: bodies[0], mask: 1 });
    expect([...hits.body]).toEqual([bodies[2]]);
    expect(await world.findContacts()).toEqual([]);
  }
  expect(bodies.map((body) => meshOf(world, body).isReached)).toEqual([false, false, true, false, false]);
});

test('a decayed tree is built again over many calls, with the same answers throughout', async () => {
  useFastClock();
  const world = await createWorld({ backend: 'cpu' });
  const shape = plate(1, 100);
  const body = world.addBody(buildMesh(shape, { deformable: true }));
  const positions = crumpled(shape, 1).fill(0, 0, 3000);
  world.setVertices(body, positions);
  const fresh = buildMesh({ ...shape, positions });
  const reference = await createWorld({ backend: 'cpu' });
  reference.addBody(fresh);
  const { start, end } = randomInputs(new Random(2), 20, 0.5);
  const wanted = await reference.castSegments({ start, end });

  const decayed = meshOf(world, body);
  let calls = 0;
  for (; meshOf(world, body) === decayed && calls < 200; calls++)
    expectSameAnswer(await world.castSegments({ start, end }), wanted, 'casts', 0);
  expect(calls).toBeGreaterThan(5);
  expect(areaOfBoxes(publishMesh(decayed.rigid))).toBeGreaterThan(1.5 * areaOfBoxes(fresh));
  const rebuilt = meshOf(world, body);
  expect(areaOfBoxes(publishMesh(rebuilt.rigid))).toBeLessThan(1.1 * areaOfBoxes(fresh));

  for (let call = 0; call < 50; call++) expectSameAnswer(await world.castSegments({ start, end }), wanted, 'casts', 0);
  expect(meshOf(world, body)).toBe(rebuilt);
});

test('a call takes as many steps as fit its turn, but first waits to see whether the body is still', async () => {
  const shape = plate(1, 100);
  const mesh = buildMesh(shape, { deformable: true });
  async function countCalls(stepTime: number) {
    let now = 0;
    vi.spyOn(performance, 'now').mockImplementation(() => (now += stepTime));
    const world = await createWorld({ backend: 'cpu' });
    const body = world.addBody(mesh);
    world.setVertices(body, crumpled(shape, 1));
    const decayed = meshOf(world, body);
    let calls = 0;
    for (; meshOf(world, body) === decayed && calls < 200; calls++, now += 16) world.castSegment([0, 0, 1], [0, 0, -1]);
    return calls;
  }
  const [quick, slow] = [await countCalls(0.001), await countCalls(3)];
  expect(quick).toBeGreaterThan(8);
  expect(quick).toBeLessThan(12);
  expect(slow).toBeGreaterThan(quick + 10);
});

test('a query that takes long goes on with a new tree, and a short one does not', async () => {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 1));
  const world = await createWorld({ backend: 'cpu' });
  const shape = plate(1, 100);
  const body = world.addBody(buildMesh(shape, { deformable: true }));
  world.setVertices(body, crumpled(shape, 1));
  const decayed = meshOf(world, body);
  for (let frame = 0; frame < 2; frame++, now += 16) world.castSegment([0, 0, 1], [0, 0, -1]);

  const { upkeep } = engineOf(world).bodies.scene;
  for (let call = 0; call < 200; call++) upkeep.after(() => (now += 5));
  expect(meshOf(world, body)).toBe(decayed);
  upkeep.after(() => (now += 1000));
  expect(meshOf(world, body)).not.toBe(decayed);
});

test('the tree of a body that never rests is built again too', async () => {
  useFastClock();
  const world = await createWorld({ backend: 'cpu' });
  const shape = plate(1, 100);
  const body = world.addBody(buildMesh(shape, { deformable: true }));
  const positions = crumpled(shape, 1);
  const reference = await createWorld({ backend: 'cpu' });
  reference.addBody(buildMesh({ ...shape, positions }));
  const { start, end } = randomInputs(new Random(2), 20, 0.5);
  const areas = [];
  for (let frame = 0; frame < 40; frame++) {
    world.setVertices(body, positions);
    expectSameAnswer(
      await world.castSegments({ start, end }),
      await reference.castSegments({ start, end }),
      'casts',
      0,
    );
    if (frame % 39 === 0) areas.push(areaOfBoxes(publishMesh(meshOf(world, body).rigid)));
  }
  expect(areas[1]).toBeLessThan(0.9 * areas[0]);
});

test('bodies that only bend go on sharing one tree, and one that goes during its review is let go', async () => {
  useFastClock();
  const random = new Random(3);
  const world = await createWorld({ backend: 'cpu' });
  const shape = skinned(sphere(1, 16), random);
  const mesh = buildMesh(shape, { skin: shape });
  const bodies = [0, 1, 2].map(() => world.addBody(mesh));
  for (let frame = 0; frame < 60; frame++) {
    const passing = world.addBody(mesh);
    world.setVertices(passing, crumpled(shape, 1));
    for (const body of bodies) world.setJoints(body, randomJoints(random, 0.2));
    for (let call = 0; call < 2; call++) await world.castSegments({ start: [0, 0, 9], end: [0, 0, -9], mode: 'all' });
    world.removeBody(passing);
  }
  expect(new Set(bodies.map((body) => meshOf(world, body).form.scaffold)).size).toBe(1);
});
