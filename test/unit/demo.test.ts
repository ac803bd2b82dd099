import { createWorld } from 'octohit';
import { describe, expect, test } from 'vitest';
import { crossCheck } from '../../demo/measure/cross-check.js';
import { Ramp } from '../../demo/measure/ramp.js';
import { readSettings } from '../../demo/settings.js';
import { Battle } from '../../demo/simulation/battle.js';
import type { BattleEvent, Load } from '../../demo/simulation/battle.js';
import { createRoster } from '../../demo/simulation/designs.js';

const cpuWorld = () => createWorld({ backend: 'cpu' });
const startBattle = async (seed = 1) => new Battle(await cpuWorld(), { ships: 24, projectiles: 600 }, seed);

async function play(battle: Battle, steps: number) {
  const events: BattleEvent[] = [];
  for (let step = 0; step < steps; step++) {
    battle.step(1 / 12);
    await battle.settle();
    events.push(...battle.collect());
  }
  return events;
}

describe('the simulation, without a page', () => {
  test('shields fail, systems break, and ships bounce, explode and return', async () => {
    const battle = await startBattle();
    const events = await play(battle, 300);
    const seen = new Set(events.map((event) => (event.type === 'hit' ? event.hit.kind : event.type)));
    expect(seen).toEqual(
      new Set(['shield', 'hull', 'scenery', 'shield-down', 'broken', 'bounce', 'destroyed', 'arrived']),
    );
    for (const event of events) if (event.type === 'destroyed') expect(event.vessel.fate).toBe('destroyed');
    battle.step(1 / 12);
    expect(battle.combat.projectiles.count).toBe(600);
  });

  test('a ship that drifts out of the battle is replaced', async () => {
    const battle = await startBattle();
    const [stray] = battle.vessels;
    stray.ship.position = [5000, 0, 0];
    const events = await play(battle, 30);
    expect([stray.gone, stray.fate]).toEqual([true, 'adrift']);
    expect(events.some((event) => event.type === 'arrived' && event.vessel.design === stray.design)).toBe(true);
  });

  test('the ships that smaller fleets have no place for are withdrawn, not lost', async () => {
    const battle = await startBattle();
    const ships = [...battle.vessels];
    battle.setLoad({ ships: 2, projectiles: 600 });
    expect(ships.map(({ fate }) => fate)).toEqual([undefined, undefined, ...Array(22).fill('withdrawn')]);
    expect(battle.totals.losses).toEqual([0, 0]);
  });

  test('a seed gives one battle', async () => {
    const hitsOf = async (seed: number) =>
      (await play(await startBattle(seed), 10)).flatMap((event) => (event.type === 'hit' ? [event.hit.point] : []));
    const first = await hitsOf(1);
    expect(await hitsOf(1)).toEqual(first);
    expect(await hitsOf(2)).not.toEqual(first);
  });

  test('it moves to another world with its damage and its projectiles, and takes a new load', async () => {
    const battle = await startBattle();
    await play(battle, 30);
    const state = () => [
      battle.combat.projectiles.count,
      battle.vessels.map(({ ship }) => structuredClone({ ...ship, body: 0 })),
    ];
    const [before, old] = [state(), battle.world];
    battle.moveTo(await cpuWorld());
    old.destroy();
    expect(state()).toEqual(before);
    for (const load of [
      { ships: 60, projectiles: 2000 },
      { ships: 2, projectiles: 0 },
    ]) {
      battle.setLoad(load);
      battle.step(0.001);
      expect(battle.combat.projectiles.count).toBe(load.projectiles);
      expect(battle.vessels.length).toBeLessThanOrEqual(load.ships);
    }
  });

  test('the projectiles follow the load without a step', async () => {
    const battle = await startBattle();
    for (const projectiles of [100, 300, 0, 1000]) {
      battle.setLoad({ ships: 24, projectiles });
      const alive = battle.combat.projectiles.life.filter((life) => life > 0);
      expect([battle.projectileCount, alive.length]).toEqual([projectiles, projectiles]);
    }
  });

  test('there are four kinds of ship, of thousands of triangles', () => {
    const counts = [...new Set(createRoster())].map((design) => design.mesh.triangleCount);
    expect(counts).toHaveLength(4);
    for (const count of counts) expect(count).toBeGreaterThan(1500);
  });

  test('the cross-check notices a lost hit', async () => {
    const battle = await startBattle();
    const checks: ReturnType<typeof crossCheck>[] = [];
    let casts = 0;
    battle.onCast = (query, result) => {
      casts = query.count;
      const blind = battle.world.castSegments({ ...query, mask: 0 });
      checks.push(crossCheck(battle.world, query, result), crossCheck(battle.world, query, blind));
    };
    await play(battle, 1);
    const [honest, blind] = await Promise.all(checks);
    expect(honest.hits).toBeGreaterThan(0);
    // One for each projectile, and a second for each new bolt whose life ends in this step.
    expect(casts).toBeGreaterThanOrEqual(600);
    expect([honest.casts, honest.differences, blind.differences]).toEqual([casts, 0, honest.hits]);
  });
});

test('settings come from the URL, within their limits, and by default suit the adapter', () => {
  expect(readSettings('', 'hardware')).toEqual({ backend: 'gpu', ships: 200, projectiles: 20_000, seed: 1 });
  expect(readSettings('', 'software').projectiles).toBeLessThan(20_000);
  expect(readSettings('?backend=cpu', 'hardware').ships).toBeLessThan(200);
  expect(readSettings('?backend=gpu&ships=1e9&projectiles=0&seed=x', 'none')).toEqual({
    backend: 'cpu',
    ships: 2000,
    projectiles: 0,
    seed: 1,
  });
});

test.each([
  ['the last load above 30 frames a second', (load: Load) => (load.projectiles > 50_000 ? 29 : 60), 45_000, false],
  ['the limit', () => 60, 1_000_000, true],
])('the ramp reports %s', (_, rateAt, projectiles, atLimit) => {
  let load = { ships: 200, projectiles: 20_000 };
  const ramp = new Ramp(load);
  let verdict;
  do {
    verdict = ramp.record(rateAt(load));
    if (verdict && 'next' in verdict) load = verdict.next;
  } while (!(verdict && 'held' in verdict));
  expect(verdict).toMatchObject({ held: { projectiles, stepsPerSecond: 60 }, atLimit });
});
