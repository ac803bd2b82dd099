import { createWorld } from 'octohit';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { Game } from '../../demo/game.js';
import { Battle } from '../../demo/simulation/battle.js';
import { Overlays } from '../../demo/view/overlays.js';

/** A paused game whose view draws the overlays alone. Its first and last ships overlap. */
async function pausedGame() {
  const battle = new Battle(await createWorld({ backend: 'cpu' }), { ships: 4, projectiles: 600 }, 1);
  const overlays = new Overlays();
  const draw = (events, dt: number) => {
    overlays.show(events);
    overlays.update(dt, battle.vessels, undefined, new Vector3());
  };
  const game = new Game(battle, { overlays, draw, canDraw: true, camera: { update() {} } }, undefined, 'cpu');
  game.paused = true;
  battle.vessels.forEach((vessel, index) => {
    const position = new Vector3(index === 3 ? 0.5 : 200 * index, 1000, 0);
    vessel.place(position, new Vector3(0, 1000, 100));
    battle.world.setTransform(vessel.ship.body, vessel.pose.elements);
  });
  const linesDrawn = async () => {
    game.frame(1 / 60);
    await overlays.settle();
    game.frame(1 / 60);
    // A line is drawn as two triangles.
    return overlays.children.reduce((sum, { geometry }) => sum + geometry.drawRange.count / 6, 0);
  };
  return { battle, game, overlays, linesDrawn };
}

test('while paused, the curves follow their button, the world and the fleets', async () => {
  const { battle, overlays, linesDrawn } = await pausedGame();
  const [{ segments }] = await battle.world.findIntersections();
  expect(await linesDrawn()).toBe(0);
  for (let round = 0; round < 2; round++) {
    overlays.shown.add('curves');
    expect(await linesDrawn()).toBe(segments.length / 6);
    overlays.shown.delete('curves');
    expect(await linesDrawn()).toBe(0);
  }

  overlays.shown.add('curves');
  await linesDrawn();
  battle.moveTo(await createWorld({ backend: 'cpu' }));
  expect(await linesDrawn()).toBe(segments.length / 6);
  battle.setLoad({ ships: 2, projectiles: 600 });
  expect(await linesDrawn()).toBe(0);
  expect(battle.totals.steps).toBe(0);
});

test('while paused, the normals of the last hits can be shown', async () => {
  const { battle, game, overlays, linesDrawn } = await pausedGame();
  while (battle.totals.hits === 0) {
    game.stepOnce();
    game.frame(1 / 60);
    await battle.settle();
  }
  expect(await linesDrawn()).toBe(0);
  overlays.shown.add('normals');
  expect(await linesDrawn()).toBe(battle.totals.hits);
});
