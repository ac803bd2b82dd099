import { createWorld } from 'octohit';
import { describe, expect, test, vi } from 'vitest';
import { crossCheck, sampleOf, stepSample } from '../../demo/measure/cross-check.js';
import { Meter } from '../../demo/measure/meter.js';
import { Ramp } from '../../demo/measure/ramp.js';
import { readSettings } from '../../demo/settings.js';
import { Battle, LOAD_BATCH } from '../../demo/simulation/battle.js';
import type { BattleEvent, Load } from '../../demo/simulation/battle.js';
import { createRoster } from '../../demo/simulation/designs.js';
import { GUNS } from '../../demo/simulation/gunnery.js';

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
    expect(battle.swarm.count).toBe(600);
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
    const projectiles = () => {
      const { count, position, velocity, lifetime, tag, ignore } = battle.swarm.list();
      const owners = Array.from(ignore, (body) => battle.vessels.findIndex(({ ship }) => ship.body === body));
      const guns = Array.from(tag, (gun) => [GUNS[gun].kind, GUNS[gun].team]);
      return { count, position, velocity, lifetime, guns, owners };
    };
    const state = () => [projectiles(), battle.vessels.map(({ ship }) => structuredClone({ ...ship, body: 0 }))];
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
      expect(battle.swarm.count).toBe(load.projectiles);
      expect(battle.vessels.length).toBeLessThanOrEqual(load.ships);
    }
  });

  test('the projectiles follow the load without a step', async () => {
    const battle = await startBattle();
    for (const projectiles of [100, 300, 0, 1000]) {
      battle.setLoad({ ships: 24, projectiles });
      expect([battle.projectileCount, battle.swarm.list().count]).toEqual([projectiles, projectiles]);
    }
  });

  test('a large change of load comes a batch at a time, and steps do not hurry it', async () => {
    const battle = await startBattle();
    const countsOnTheWayTo = (projectiles: number) => {
      battle.setLoad({ ships: 24, projectiles });
      battle.step(1e-9);
      const counts = [battle.projectileCount];
      while (battle.isChangingLoad) {
        battle.approachLoad();
        counts.push(battle.projectileCount);
      }
      return counts;
    };
    const most = 2 * LOAD_BATCH + 700;
    expect(countsOnTheWayTo(most)).toEqual([LOAD_BATCH + 600, 2 * LOAD_BATCH + 600, most]);
    expect(countsOnTheWayTo(100)).toEqual([LOAD_BATCH + 700, 700, 100]);
  });

  test('a change of load can be turned back halfway', async () => {
    const battle = await startBattle();
    for (const projectiles of [4_000_000, 4_000_000, 0, 60_000, 10]) battle.setLoad({ ships: 24, projectiles });
    battle.approachLoad();
    expect([battle.projectileCount, battle.isChangingLoad]).toEqual([10, false]);
  });

  test('a sample, and what thinning out leaves, are spread over all the ships that fire', async () => {
    const battle = new Battle(await cpuWorld(), { ships: 24, projectiles: 40_000 }, 1);
    const sample = sampleOf(battle.swarm.list(), 2000);
    expect([...sample.position.subarray(-3)]).toEqual(battle.swarm.positionOf(sample.id.at(-1)));
    battle.setLoad({ ships: 24, projectiles: 2000 });
    for (const { count, ignore } of [sample, battle.swarm.list()]) {
      expect([count, new Set(ignore).size]).toEqual([2000, 24]);
    }
  });

  test('it runs after its kernels were prepared', async () => {
    const battle = await startBattle();
    await battle.prepare();
    expect(await play(battle, 2)).not.toEqual([]);
  });

  test('there are four kinds of ship, of thousands of triangles', () => {
    const counts = [...new Set(createRoster())].map((design) => design.mesh.triangleCount);
    expect(counts).toHaveLength(4);
    for (const count of counts) expect(count).toBeGreaterThan(1500);
  });

  test('the cross-check notices a lost hit', async () => {
    const battle = await startBattle();
    const checks: ReturnType<typeof crossCheck>[] = [];
    battle.aroundCasts = (cast, dt) => {
      const { world } = battle;
      const sample = battle.swarm.list();
      cast();
      const blind = stepSample(world, { ...sample, mask: sample.mask.map(() => 0) }, dt);
      checks.push(crossCheck(world, sample, dt), crossCheck(world, sample, dt, blind));
    };
    await play(battle, 1);
    const [honest, blind] = await Promise.all(checks);
    expect(honest.hits).toBeGreaterThan(0);
    expect([honest.casts, honest.differences, blind.differences]).toEqual([600, 0, honest.hits]);
  });

  test("a step's arrival is known before its hits are applied", async () => {
    const battle = await startBattle();
    battle.step(1 / 12);
    await battle.combat.arrival;
    expect(battle.combat.pending).toBe(1);
    battle.collect();
    expect(battle.combat.pending).toBe(0);
  });
});

test("the meter counts casts once they are answered, and the engine's time once", async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  try {
    const world = { backend: 'gpu', stats: { mainThreadTime: 70, rechecked: 9 } };
    const meter = new Meter(undefined);
    meter.restart(world);
    meter.watchCasts(1000, Promise.resolve());
    meter.watchCasts(1000, new Promise(() => undefined));
    meter.timeDrawing(world, () => {
      vi.advanceTimersByTime(500);
      world.stats = { mainThreadTime: 270, rechecked: 19 };
    });
    await Promise.resolve();
    expect(meter.read(world)).toMatchObject({
      castsPerSecond: 2000,
      mainThread: 100,
      drawing: 300,
      readBack: 500,
      recheckedShare: 0.01,
    });
  } finally {
    vi.useRealTimers();
  }
});

test('settings come from the URL, within their limits, and by default suit the adapter', () => {
  expect(readSettings('', 'hardware')).toEqual({ backend: 'gpu', ships: 200, projectiles: 20_000, seed: 1 });
  expect(readSettings('', 'software').projectiles).toBeLessThan(20_000);
  expect(readSettings('?projectiles=1e9', 'hardware').projectiles).toBe(4_000_000);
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
  ['the limit', () => 60, 4_000_000, true],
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
