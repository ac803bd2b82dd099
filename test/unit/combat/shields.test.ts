import { damageHull } from 'octohit/combat';
import { describe, expect, test } from 'vitest';
import { Random } from '../../support/random.js';
import { compose, rotation, scaling, translation } from '../../support/transforms.js';
import { bullet, createArena, cube, LAGS, outcomes } from './arena.js';

test('a shield stops, at its margin, just the weapons whose damage its energy exceeds', async () => {
  const weapons = [10, 30, 50].map((shieldDamage) => ({ ...bullet, shieldDamage }));
  const { addShip, shoot, play } = await createArena({ weapons });
  const ship = addShip(10, { shield: 30, shieldMargin: 2 });
  const direct = weapons.map((weapon) => shoot({ weapon, speed: 20 }));
  for (const weapon of weapons.slice(1)) shoot({ weapon, speed: 20, y: 2 });
  const hits = await play(3);
  expect(hits.map((hit) => [hit.projectile, hit.kind, hit.amount, (20 * hit.fraction).toFixed(2)])).toEqual([
    [direct[0], 'shield', 10, '7.00'],
    [direct[1], 'hull', 4, '9.00'],
    [direct[2], 'hull', 4, '9.00'],
  ]);
  expect([ship.shield, ship.hull]).toEqual([20, 92]);
});

describe.each(LAGS)('with results %i steps late', (lag) => {
  test.each([0, 3, 500])('shots that met a failing shield must hit the hull, of a ship at speed %i', async (speed) => {
    const { world, combat, play } = await createArena();
    const at = (time: number) => translation(10, speed * time, 0);
    const body = world.addBody(cube, { transform: at(0) });
    const ship = combat.addShip(body, { hull: 100, shield: 15, shieldMargin: 2, velocity: [0, speed, 0] });
    const fire = (x: number, y: number, lifetime = 100) =>
      combat.fire({ weapon: bullet, position: [x, y, 0.5], velocity: [12, speed, 0], lifetime });
    const [drains, direct, expiring] = [fire(3, 0.25), fire(2, 0.25), fire(1, 0.25, 1)];
    fire(0, 2);
    const hits = await play(12, lag, (step) => world.setTransform(body, at(step), at(step - 1)));
    expect(outcomes(hits)).toEqual([
      [drains, 'shield', body],
      [direct, 'hull', body],
      [expiring, 'hull', body],
    ]);
    for (const hit of hits) expect(hit.localPoint.map((x) => x.toFixed(2))).toEqual(['-1.00', '0.25', '0.50']);
    expect([ship.shield, ship.hull]).toEqual([5, 92]);
  });

  test('a shield recharged before the result came takes the hit', async () => {
    const { combat, addShip, shoot, play } = await createArena();
    const ship = addShip(3, { shieldMargin: 1 });
    const id = shoot({ speed: 5 });
    combat.step(1);
    ship.shield = 11;
    expect(outcomes(await play(4, lag))).toEqual([[id, 'shield', ship.body]]);
    expect([ship.shield, ship.hull]).toEqual([1, 100]);
  });
});

test("a hull hit damages each system by its distance in the ship's own space", async () => {
  const { world, addShip, shoot, play } = await createArena({ weapons: [{ ...bullet, hullDamage: 60 }] });
  const systems = [0, 0.5, 1.5].map((x, i) => ({ name: `${i}`, position: [1 - x, 0.125, -0.25], health: 70 }));
  const ship = addShip(0, { systems, falloff: 0.5 });
  world.setTransform(ship.body, compose(translation(10, 0, 0), rotation([0, 1, 0], Math.PI), scaling(2)));
  shoot({ speed: 20 });
  await play(1);
  expect(ship.systems.map((system) => system.health.toFixed(3))).toEqual(['10.000', '40.000', '64.000']);
  shoot({ speed: 20 });
  expect(await play(1)).toMatchObject([{ broken: [{ name: '0', health: 0 }], destroyed: true }]);
  expect(damageHull(ship, 1, [0, 0, 0])).toEqual({ amount: 1, broken: [], destroyed: false });
  expect(ship.hull).toBe(0);
});

/** Ships circle and spin under fire. A third have shields that hold, and a third stop lasers only. */
async function fight(lag: number) {
  const weapons = [
    { shieldDamage: 1, hullDamage: 1, lifetime: 6, length: 1.5 },
    { shieldDamage: 5000, hullDamage: 7, lifetime: 9.5, radius: 0.3 },
  ];
  const { world, combat, addShip, play } = await createArena({ weapons });
  const random = new Random(7);
  const systems = [{ name: 'engine', position: [0, 0, -1], health: 1e4 }];
  const ships = Array.from({ length: 9 }, (_, i) =>
    addShip(0, { hull: 1e5, shield: [0, 4000, 1e7][i % 3], shieldMargin: 0.5, systems }),
  );
  const pose = (i: number, time: number) =>
    compose(rotation([0, 1, 0], 0.7 * i + 0.1 * time), translation(4 + i, 0, 0), rotation([1, 1, i], 0.2 * time));
  const hits = await play(40, lag, (step) => {
    ships.forEach(({ body }, i) => {
      const previous = pose(i, step - 1);
      world.setTransform(body, pose(i, step), previous);
      for (let shot = 0; shot < 6; shot++) {
        const velocity = [random.between(-3, 3), random.between(-0.3, 0.3), random.between(-3, 3)];
        combat.fire({ weapon: weapons[shot % 2], position: previous.slice(12, 15), velocity, owner: body });
      }
    });
  });
  return { hits, ships };
}

test('a battle gives the same hits with results 0, 1 and 3 steps late', async () => {
  const [prompt, ...late] = await Promise.all(LAGS.map(fight));
  const ofKind = (kind: string) => prompt.hits.filter((hit) => hit.kind === kind).length;
  expect(Math.min(ofKind('shield'), ofKind('hull'))).toBeGreaterThan(100);
  expect(new Set(prompt.hits.map((hit) => hit.projectile)).size).toBe(prompt.hits.length);
  expect(prompt.hits.filter((hit) => hit.body === hit.owner)).toEqual([]);
  for (const battle of late) expect(battle).toEqual(prompt);
});
