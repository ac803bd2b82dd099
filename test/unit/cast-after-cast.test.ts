// `castSegment` keeps the numbers of the body that it hit last. No later call may see them out of date.

import { buildMesh, createWorld } from 'octohit';
import { expect, test } from 'vitest';
import { meshData } from '../../src/mesh/public-mesh.js';
import { liveMemory } from '../support/heap.js';
import { box } from '../support/shapes.js';
import { translation } from '../support/transforms.js';

const CUBE = buildMesh(box());

async function worldWithCubeAt(x: number) {
  const world = await createWorld({ backend: 'cpu' });
  return { world, body: world.addBody(CUBE, { transform: translation(x, 0, 0) }) };
}

/** Straight down, at x = 0.25 unless told. */
const drop = (world, options = {}, x = 0.25) => world.castSegment([x, 0.5, 4], [x, 0.5, -4], options);

test('a hit follows its body through a move, a new mesh and a replacement', async () => {
  const { world, body } = await worldWithCubeAt(0);
  expect(drop(world)).toMatchObject({ body, localPoint: [0.25, 0.5, 1] });
  expect(drop(world)).toMatchObject({ body, localPoint: [0.25, 0.5, 1] });
  world.setTransform(body, translation(0.5, 0, 0));
  expect(drop(world)).toMatchObject({ body, localPoint: [-0.25, 0.5, 1] });
  world.setMesh(body, buildMesh(box(2)));
  expect(drop(world)).toMatchObject({ body, localPoint: [-0.25, 0.5, 2] });
  world.removeBody(body);
  const next = world.addBody(CUBE, { transform: translation(1, 0, 0) });
  expect(drop(world)).toMatchObject({ body: next, localPoint: [-0.75, 0.5, 1] });
});

test('a hit follows its body into a new motion', async () => {
  const { world, body } = await worldWithCubeAt(0);
  // The top is met three eighths of the way along.
  for (const from of [1, -1]) {
    world.setTransform(body, translation(0, 0, 0), translation(from, 0, 0));
    expect(drop(world, { moving: true }).localPoint[0]).toBeCloseTo(0.25 - (5 / 8) * from, 6);
  }
});

test('bodies and worlds may take turns, with a batch between', async () => {
  const [first, second] = [await worldWithCubeAt(0), await worldWithCubeAt(1)];
  first.world.addBody(CUBE, { transform: translation(10.5, 0, 0) });
  for (let turn = 0; turn < 2; turn++) {
    expect(drop(first.world).localPoint).toEqual([0.25, 0.5, 1]);
    expect(drop(second.world).localPoint).toEqual([-0.75, 0.5, 1]);
    const batch = first.world.immediate.castSegments({ start: [10, 0.25, 4], end: [10, 0.25, -4] });
    expect([...batch.localPoint]).toEqual([-0.5, 0.25, 1]);
    expect(drop(second.world).localPoint).toEqual([-0.75, 0.5, 1]);
    expect(drop(first.world).localPoint).toEqual([0.25, 0.5, 1]);
    expect(drop(first.world, {}, 10.25).localPoint).toEqual([-0.25, 0.5, 1]);
  }
});

test('the mesh that was hit last is freed with its body', async () => {
  const world = await createWorld({ backend: 'cpu' });
  const held = (() => {
    const mesh = buildMesh(box());
    const body = world.addBody(mesh);
    expect([drop(world).body, drop(world).body]).toEqual([body, body]);
    world.removeBody(body);
    return new WeakRef(meshData(mesh));
  })();
  await liveMemory();
  expect(held.deref()).toBeUndefined();
  world.destroy();
});
