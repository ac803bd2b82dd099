import { Combat } from 'octohit/combat';
import { describe, expect, test, vi } from 'vitest';
import { translation } from '../../support/transforms.js';
import { bullet, createArena, LAGS, outcomes } from './arena.js';

describe.each(LAGS)('with results %i steps late', (lag) => {
  test('a projectile passes through its owner and dies at its first hit', async () => {
    const { combat, addShip, shoot, play } = await createArena();
    const [owner, near, far] = [0, 5, 8].map((x) => addShip(x));
    const id = shoot({ speed: 1.5, owner: owner.body });
    const hits = await play(10, lag);
    expect(outcomes(hits)).toEqual([[id, 'hull', near.body]]);
    expect(hits[0]).toMatchObject({ step: 3, owner: owner.body, weapon: bullet, ship: near });
    expect(hits[0].fraction).toBeCloseTo(2 / 3);
    expect([owner.hull, near.hull, far.hull, combat.projectiles.count]).toEqual([100, 96, 100, 0]);
  });

  test('a hit counts though the projectile expired before the result came', async () => {
    const { addCube, shoot, play } = await createArena();
    const body = addCube(5);
    const reaches = shoot({ speed: 10, lifetime: 0.41 });
    shoot({ speed: 10, lifetime: 0.39 });
    expect(outcomes(await play(5, lag))).toEqual([[reaches, 'scenery', body]]);
  });

  test('slots are reused, and their new projectiles inherit no hit', async () => {
    const { combat, addCube, shoot, play } = await createArena();
    addCube(2);
    const aimed: number[] = [];
    const hits = await play(60, lag, (step) => {
      if (step % 7 === 1) aimed.push(shoot({ speed: 0.6, lifetime: step % 2 ? 2 : 50 }));
      else shoot({ y: 9, lifetime: 1 });
    });
    expect(hits.map((hit) => hit.projectile)).toEqual(aimed);
    expect(combat.projectiles.slotCount).toBeLessThanOrEqual(2 * (lag + 2));
  });

  test('a ship removed meanwhile is passed over, and hides nothing behind it', async () => {
    const { world, combat, addShip, shoot, play } = await createArena();
    const [removed, behind, farther] = [3, 6, 15].map((x) => addShip(x));
    const ids = [shoot({ speed: 10 }), shoot({ speed: 10, lifetime: 1 })];
    combat.step(1);
    world.removeBody(removed.body);
    expect(outcomes(await play(8, lag))).toEqual(ids.map((id) => [id, 'hull', behind.body]));
    expect([removed.hull, farther.hull, combat.shipOf(removed.body)]).toEqual([100, 100, undefined]);
  });

  test('a shot that passed over a removed ship still hits one that crossed its path for a moment', async () => {
    const { world, combat, addCube, shoot, play } = await createArena();
    const [removed, crossing] = [addCube(3), addCube(25, 50)];
    const id = shoot({ speed: 10 });
    combat.step(1);
    world.removeBody(removed);
    const hits = await play(9, lag, (step) => world.setTransform(crossing, translation(25, step === 2 ? 0 : 50, 0)));
    expect(outcomes(hits)).toEqual([[id, 'scenery', crossing]]);
  });
});

test('a bolt reaches ahead by its length, from the muzzle on', async () => {
  const bolt = { ...bullet, length: 3 };
  const { combat, addCube, shoot, play } = await createArena({ weapons: [bullet, bolt] });
  addCube(8.5);
  const [plain, long, pointBlank] = [shoot(), shoot({ weapon: bolt }), shoot({ weapon: bolt, x: 7.4 })];
  const hits = await play(9, 0, (step) => step === 3 && expect(combat.projectiles.position[3]).toBe(2));
  expect(hits.map((hit) => [hit.projectile, hit.step, Math.round(hit.point[0] * 10)])).toEqual([
    [pointBlank, 1, 75],
    [long, 5, 75],
    [plain, 8, 75],
  ]);
});

test('a ship that sweeps across a projectile within one step hits it', async () => {
  const { world, addCube, shoot, play } = await createArena();
  const body = addCube(0);
  world.setTransform(body, translation(0, 100, 0), translation(0, -100, 0));
  const id = shoot({ speed: 0 });
  expect(outcomes(await play(1))).toEqual([[id, 'scenery', body]]);
});

test("each weapon's radius and mask apply", async () => {
  const weapons = [bullet, { ...bullet, radius: 0.5 }, { ...bullet, radius: 0.5, mask: ~1 }];
  const { addShip, shoot, play } = await createArena({ weapons });
  const [friend, foe] = [addShip(3, { shield: 50, shieldMargin: 0.1 }), addShip(7, { layers: 2 })];
  const ids = weapons.map((weapon) => shoot({ weapon, y: 1.4 }));
  expect(outcomes(await play(10))).toEqual([
    [ids[1], 'shield', friend.body],
    [ids[2], 'hull', foe.body],
  ]);
});

test('projectiles can be steered and ended through their arrays', async () => {
  const { combat, addCube, shoot, play } = await createArena();
  const [above] = [addCube(2, 5), addCube(6)];
  const [steered] = [shoot(), shoot()];
  await play(2);
  combat.projectiles.velocity.set([0, 1, 0], 0);
  combat.projectiles.life[1] = 0;
  expect(outcomes(await play(8))).toEqual([[steered, 'scenery', above]]);
  expect(combat.projectiles.count).toBe(0);
});

test('the default precision holds a billion units from the origin', async () => {
  const { addCube, shoot, play } = await createArena();
  addCube(1e9 + 3.5);
  shoot({ x: 1e9 });
  const [hit] = await play(4);
  expect([hit.step, hit.fraction.toFixed(4)]).toEqual([3, '0.5000']);
});

test('a million projectiles go in one call a step, from the same arrays', async () => {
  const { world, combat, addCube, shoot, play } = await createArena({ precision: 'float32' });
  addCube(2.5);
  const cast = vi.spyOn(world, 'castSegments');
  for (let i = 0; i < 1e6; i++) shoot({ y: i % 1000 === 999 ? 0.25 : 5 });
  expect(await play(3)).toHaveLength(1000);
  const queries = cast.mock.calls.map(([query]) => query);
  expect(queries.map((query) => query.count)).toEqual([1e6, 1e6, 999_000]);
  expect(queries[2].start === queries[0].start && queries[2].end === queries[0].end).toBe(true);
  expect(combat.projectiles.position).toBeInstanceOf(Float32Array);
});

test('poll applies only what has arrived', async () => {
  const { combat, addShip, shoot } = await createArena();
  const ship = addShip(1.5);
  shoot();
  combat.step(1);
  expect([combat.poll(), combat.pending]).toEqual([[], 1]);
  await new Promise((resolve) => setTimeout(resolve));
  expect(ship.hull).toBe(100);
  expect([combat.poll().length, combat.pending, ship.hull]).toEqual([1, 0, 96]);
});

test('a failed cast is reported once, and neither its hits nor earlier ones are lost', async () => {
  const { world, combat, addCube, shoot, play } = await createArena();
  addCube(5);
  const ids = [shoot({ speed: 5 }), shoot({ speed: 3.5 })];
  combat.step(1);
  vi.spyOn(world, 'castSegments').mockRejectedValueOnce(new Error('out of memory'));
  combat.step(1);
  await expect(combat.resolve()).rejects.toThrow('out of memory');
  const hits = await play(1);
  expect(hits.map((hit) => [hit.projectile, Math.round(hit.point[0])])).toEqual(ids.map((id) => [id, 4]));
});

test('bad input is named and changes nothing', async () => {
  const { world, combat, addCube, addShip, shoot } = await createArena();
  const weapons = (...changes: object[]) => ({ weapons: changes.map((change) => ({ ...bullet, ...change })) });
  const tooMany = Array.from({ length: 25 }, (_, shieldDamage) => ({ shieldDamage }));
  const systems = [{ name: 'engine', position: [0, 0] }];
  expect(() => new Combat(world, weapons())).toThrow('weapons.length is 0');
  expect(() => new Combat(world, weapons({}, { lifetime: 0 }))).toThrow('weapons[1].lifetime is 0');
  expect(() => new Combat(world, weapons(...tooMany))).toThrow('distinct shieldDamage is 25');
  expect(() => shoot({ y: NaN })).toThrow('position[1] is NaN');
  expect(() => shoot({ owner: -1 })).toThrow('owner is -1');
  expect(() => shoot({ weapon: { ...bullet } })).toThrow('weapon is not one of');
  expect(() => combat.step(-1)).toThrow('dt is -1');
  await expect(combat.resolve(0.5)).rejects.toThrow('lag is 0.5');
  expect(() => combat.addShip(999, { hull: 1 })).toThrow('body is 999');
  expect(() => combat.addShip(addShip(0).body, { hull: 1 })).toThrow('not a ship yet');
  const body = addCube(5);
  expect(() => combat.addShip(body, { hull: 1, systems })).toThrow('systems[0].position[2] is undefined');
  expect(() => combat.addShip(body, { hull: 1, layers: 2 ** 31 })).toThrow('clear of shieldLayers, 0x80000000');
  expect([combat.projectiles.count, combat.pending, combat.shipOf(body)]).toEqual([0, 0, undefined]);
});
