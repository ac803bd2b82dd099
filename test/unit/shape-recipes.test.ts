import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { boxShape, buildMesh, createWorld } from 'octohit';
import { afterAll, expect, test } from 'vitest';
import { writeExamples } from '../support/doc-examples.js';
import { Random } from '../support/random.js';
import { box } from '../support/shapes.js';
import { translation } from '../support/transforms.js';

const folder = writeExamples('docs/shapes.md');
afterAll(() => rmSync(folder, { recursive: true }));
const recipe = (name: string) => import(join(folder, name));
const createCpuWorld = () => createWorld({ backend: 'cpu' });
const [WALLS, TARGETS] = [1, 2];

test('grenades come to rest on the floor of a room', async () => {
  const { fly } = await recipe('grenade.ts');
  const world = await createCpuWorld();
  world.addBody(buildMesh(box(5, 2, 5)));
  const random = new Random(1);
  for (let grenade = 0; grenade < 20; grenade++) {
    const [position, velocity] = [random.point(1), random.point(20)];
    for (let step = 0; step < 900; step++) fly(world, position, velocity, 1 / 60);
    expect(position[1]).toBeCloseTo(-1.9, 9);
    expect(Math.max(...position.map(Math.abs))).toBeLessThanOrEqual(4.9 + 1e-9);
    expect(Math.hypot(...velocity)).toBeLessThan(1e-9);
  }
});

test('a trigger reports a body once as it enters, and once as it leaves or is removed', async () => {
  const { Trigger } = await recipe('trigger.ts');
  const world = await createCpuWorld();
  world.addBody(buildMesh(box(9, 0.1, 9)), { layers: WALLS });
  const player = world.addBody(buildMesh(box(0.5, 0.5, 0.5)), { layers: TARGETS });
  const trigger = new Trigger(boxShape([2, 2, 2]), [0, 0, 0], TARGETS);
  const walkTo = (x: number) => (world.setTransform(player, translation(x, 0, 0)), trigger.update(world));
  const [entered, left, same] = [
    { entered: [player], left: [] },
    { entered: [], left: [player] },
    { entered: [], left: [] },
  ];
  expect([-3, -2.4, 0, 2.4, 2.6, 0].map(walkTo)).toEqual([same, entered, same, same, left, entered]);
  world.removeBody(player);
  expect(trigger.update(world)).toEqual(left);
});

test('an explosion on the floor hurts by distance, but not behind a wall or out of range', async () => {
  const { explode } = await recipe('explosion.ts');
  const world = await createCpuWorld();
  world.addBody(buildMesh(box(20, 1, 20)), { layers: WALLS, transform: translation(0, -1, 0) });
  world.addBody(buildMesh(box(0.1, 3, 3)), { layers: WALLS, transform: translation(-2, 0, 0) });
  const target = buildMesh(box(1, 1, 1));
  const [near] = [4, -4, 12].map((x) => world.addBody(target, { layers: TARGETS, transform: translation(x, 1, 0) }));
  expect([...(await explode(world, [0, 0, 0], 10, TARGETS, WALLS))]).toEqual([[near, expect.closeTo(0.7, 9)]]);
});

test('a late shot hits a player where they were', async () => {
  const { createHistory } = await recipe('history.ts');
  const mesh = buildMesh(box(0.4, 0.4, 0.4));
  const history = await createHistory([mesh, mesh], 8);
  for (let tick = 0; tick < 20; tick++) history.record(tick, [...translation(15, 0, 0), ...translation(tick, 0, 10)]);
  const shootAt = (tick: number) => history.shoot(tick, 0, [15, 0, 0], [15, 0, 20]);
  expect([14, 15, 16].map(shootAt)).toEqual([-1, 1, -1]);
  expect(() => shootAt(11)).toThrow('tick 11 is not in the history');
});
