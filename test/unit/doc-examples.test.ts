import { Document, NodeIO } from '@gltf-transform/core';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildMesh, createWorld } from 'octohit';
import { afterAll, expect, test, vi } from 'vitest';
import { writeExamples } from '../support/doc-examples.js';
import { box, mergeShapes, shapeOf, transformShape } from '../support/shapes.js';
import { hasSharedData, NO_SHARED_DATA } from '../support/shared-data.js';
import { compose, rotation, translation } from '../support/transforms.js';

const folder = writeExamples('docs/sensors.md', 'docs/engineering.md');
afterAll(() => rmSync(folder, { recursive: true }));
const sharedMesh = (name: string) => `${process.env.OCTOHIT_DATA}/meshes/${name}`;

/** Runs an example with these arguments, and gives the lines that it prints. */
async function run(name: string, ...args: string[]) {
  const { argv } = process;
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  process.argv = ['node', name, ...args];
  vi.resetModules();
  try {
    await import(join(folder, name));
    return log.mock.calls.map(([line]) => line);
  } finally {
    process.argv = argv;
    log.mockRestore();
  }
}

/** Writes a file of cubes, each given as its half extent and its place along x. */
async function writeCubes(name: string, cubes: Record<string, [half: number, x: number]>) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor('', buffer).setType(type).setArray(array);
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', Float32Array.from(box().positions)))
    .setIndices(accessor('SCALAR', Uint16Array.from(box().indices)));
  const mesh = document.createMesh().addPrimitive(primitive);
  const scene = document.createScene();
  for (const [part, [half, x]] of Object.entries(cubes)) {
    scene.addChild(document.createNode(part).setMesh(mesh).setScale([half, half, half]).setTranslation([x, 0, 0]));
  }
  await new NodeIO().write(join(folder, name), document);
  return join(folder, name);
}

test('in a closed room every lidar ray returns, the lowest beam first from the floor', async () => {
  const room = await writeCubes('room.glb', { room: [10, 0] });
  const nearest = (1.5 / Math.sin((25 * Math.PI) / 180)).toFixed(3);
  expect(await run('lidar.mjs', room, '1', '-8.5', '2')).toEqual([
    `65536 returns from 65536 rays, the nearest at ${nearest} m`,
  ]);
});

test('the lidar scans a real level', async ({ skip }) => {
  skip(!hasSharedData, NO_SHARED_DATA);
  const [line] = await run('lidar.mjs', sharedMesh('level-zdm2.glb'), '-8.7', '2.7', '-5.7');
  const [returns, rays, nearest] = line.match(/[\d.]+/g).map(Number);
  // 40 of the 64 beams point down, and the floor is 1.5 below.
  expect(returns).toBeGreaterThan(rays / 2);
  expect(nearest).toBeGreaterThan(0);
  expect(nearest).toBeLessThan(4);
});

test('the clearance report tells near, meeting and inside apart', async () => {
  const parts = { case: [0.1, 0], bolt: [0.01, 0], lid: [0.1, 0.203], hinge: [0.01, -0.1], far: [0.1, 1] };
  expect(await run('clearance.mjs', await writeCubes('parts.glb', parts), '5')).toEqual([
    '0.000 mm: case meets hinge',
    '3.000 mm: case is near lid',
    '90.000 mm: bolt is inside case',
    '3 pairs among 5 parts',
  ]);
});

test('the clearance report of the robot arm has the pairs that three-mesh-bvh finds', async ({ skip }) => {
  skip(!hasSharedData, NO_SHARED_DATA);
  expect((await run('clearance.mjs', sharedMesh('assembly-so101-arm.glb'), '5')).at(-1)).toBe(
    '28 pairs among 17 parts',
  );
});

test('the clash report keeps every name as text', async () => {
  const parts = { '=1+1': [0.1, 0], '007': [0.02, 0.11], 'Düse, "3"': [0.1, -0.2], far: [0.1, 1] };
  const report = join(folder, 'report.csv');
  await run('clashes.mjs', await writeCubes('named.glb', parts), '0.1', report);
  const lines = readFileSync(report, 'utf8').split('\n');
  expect(lines.map((line) => line.replace(/(,-?[\d.]+){3}$/, ''))).toEqual([
    '\uFEFFpart A,part B,kind,depth mm,x mm,y mm,z mm',
    `"'=1+1","'007",hard,10.000`,
    `"'=1+1","'Düse, ""3""",touching,0.000`,
    '',
  ]);
});

test('the planner refuses an edge through a thin post that both ends and findImpacts miss', async () => {
  const { isEdgeFree } = await import(join(folder, 'edge.ts'));
  const world = await createWorld({ backend: 'cpu' });
  const hand = world.addBody(buildMesh(box(0.01)));
  world.addBody(buildMesh(box(0.0005, 0.0005, 1)), { transform: translation(1, 0, 0) });
  const transformsAt = ([angle]) => [...compose(rotation([0, 0, 1], angle), translation(1, 0, 0))];
  const robot = { links: [hand], joined: [], reaches: [1.02], transformsAt };
  for (let i = 0; i < 20; i++) expect(await isEdgeFree(world, robot, [-1 - i / 37], [0.9], 0.05)).toBe(false);
  expect(await isEdgeFree(world, robot, [0.1], [3], 0.05)).toBe(true);
  world.setTransform(hand, transformsAt([0.9]), transformsAt([-1]));
  expect(await world.findImpacts()).toEqual([]);
});

test('wall thickness and deviation, on a hollow box whose cavity is off its centre', async () => {
  const { wallThickness } = await import(join(folder, 'thickness.ts'));
  const { deviations } = await import(join(folder, 'deviation.ts'));
  const world = await createWorld({ backend: 'cpu' });
  const cavity = transformShape(box(0.5), translation(0.25, 0, 0));
  world.addBody(buildMesh(mergeShapes([box(), shapeOf(cavity.positions, cavity.indices.toReversed())])));
  const points = [1.125, 0, 0, -0.875, 0.1, 0, 0.5, 0, 0.375, 1.125, 0.75, 0, 9, 0, 0];
  expect([...(await wallThickness(world, Float64Array.from(points), 1))]).toEqual([0.25, 0.75, 0.5, Infinity, 0.25]);
  expect([...(await deviations(world, Float32Array.from(points), 1))]).toEqual([0.125, -0.125, 0.125, 0.125, NaN]);
});
