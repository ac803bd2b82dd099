// Random launches, removals and steps in flight, held to a plain list of projectiles and `castSegments`.
import { buildMesh, type World } from 'octohit';
import { createSwarm } from 'octohit/swarm';
import { expectSameAnswer } from '../../support/agreement.js';
import { Random, type Point } from '../../support/random.js';
import { box, rock } from '../../support/shapes.js';
import { compose, randomRigid, rotation, translation } from '../../support/transforms.js';
import { expect, expectRejection, testBackends, type TestContext } from '../harness/index.js';

interface Shot {
  position: Point;
  velocity: Point;
  launched: number;
  lifetime: number;
  radius: number;
  mask: number;
  ignore: number;
}

/** Every step is over before the next begins. */
class PlainSwarm {
  readonly shots = new Map<number, Shot>();
  time = 0;

  constructor(
    private readonly world: World,
    private readonly acceleration: Point,
  ) {}

  positionOf({ position, velocity, launched }: Shot, time = this.time): number[] {
    const age = time - launched;
    return position.map((x, i) => x + (velocity[i] + (this.acceleration[i] * age) / 2) * age);
  }

  step(dt: number): number[][] {
    const [from, to] = [this.time, (this.time += dt)];
    const [ids, shots] = [[...this.shots.keys()], [...this.shots.values()]];
    const [start, end] = [from, to].map((time) => shots.flatMap((shot) => this.positionOf(shot, time)));
    const [radius, mask, ignore] = ['radius', 'mask', 'ignore'].map((field) => shots.map((shot) => shot[field]));
    const hits = [...this.world.immediate.castSegments({ start, end, radius, mask, ignore, moving: true })]
      .filter(({ query, fraction }) => from + fraction * dt <= shots[query].launched + shots[query].lifetime)
      .map(({ query, body, fraction }) => [ids[query], body, fraction]);
    for (const [id] of hits) this.shots.delete(id);
    for (const [id, shot] of this.shots) if (shot.launched + shot.lifetime <= to) this.shots.delete(id);
    return hits;
  }
}

interface Setting {
  /** Of the battle from the origin, and of its start in time. */
  distance: number;
  start: number;
  acceleration: Point;
}

async function fly(world: World, t: TestContext, seed: number, rounds: number, setting: Setting): Promise<void> {
  const { distance, start, acceleration } = setting;
  const random = new Random(seed);
  const worlds = [world, await t.world('cpu')];
  const [swarm, model] = [createSwarm(world, { acceleration }), new PlainSwarm(worlds[1], acceleration)];
  const meshes = [buildMesh(box(0.7)), buildMesh(rock(random, 1, 3))];
  const poses = new Map<number, Float64Array>();
  const checks: (() => Promise<void>)[] = [];
  let [lastId, hitCount] = [0, 0];

  function editWorlds(): void {
    for (const [id, pose] of poses) {
      const fate = random.next();
      if (fate > 0.3) continue;
      const next = compose(translation(...random.point(0.3)), pose, rotation([1, 2, 3], 0.2));
      for (const edited of worlds) {
        if (fate < 0.03) edited.removeBody(id);
        else edited.setTransform(id, next, fate < 0.1 ? pose : undefined);
      }
      if (fate < 0.03) poses.delete(id);
      else poses.set(id, next);
    }
    for (const count = random.pick([4, 4, 12]); poses.size < count;) {
      const [mesh, transform] = [random.pick(meshes), compose(translation(distance, 0, 0), randomRigid(random, 3))];
      const options = { transform, layers: random.pick([1, 2]), castMargin: random.pick([0, 0, 0, 0, 0.2]) };
      poses.set(worlds.map((edited) => edited.addBody(mesh, options))[0], transform);
    }
  }

  function launch(count: number): void {
    const [radius, lifetimes] = [random.pick([0, 0, 0.1]), random.pick([[0.05, 0.7, 3], [Infinity, 1], [0.3]])];
    const shots = Array.from({ length: count }, (): Shot => {
      const [position, velocity] = [random.point(4), random.point(4)];
      position[0] += distance;
      const lifetime = random.pick(lifetimes) * random.between(0.5, 1);
      const [mask, ignore] = [random.pick([1, 3, 3]), random.pick([0, ...poses.keys()])];
      return { position, velocity, launched: model.time, lifetime, radius, mask, ignore };
    });
    const [position, velocity, lifetime, mask, ignore] = ['position', 'velocity', 'lifetime', 'mask', 'ignore'].map(
      (field) => shots.flatMap((shot) => shot[field]),
    );
    expect(swarm.launch({ position, velocity, lifetime, radius, mask, ignore })).to.equal(lastId + 1);
    for (const shot of shots) model.shots.set(++lastId, shot);
  }

  function remove(share: number): void {
    const ids = [random.integer(1, lastId), ...[...model.shots.keys()].filter(() => random.next() < share)];
    swarm.remove(ids);
    for (const id of ids) model.shots.delete(id);
  }

  function step(dt: number, label: string): void {
    const [pending, expected] = [swarm.step(dt), model.step(dt)];
    hitCount += expected.length;
    checks.push(async () => {
      const { projectile, body, fraction } = await pending;
      const actual = Array.from(projectile, (id, i) => [id, body[i], fraction[i]]);
      expectSameAnswer(actual, expected, label, 1e-4);
    });
  }

  async function settle(): Promise<void> {
    for (const check of checks.splice(0)) await check();
    expect([swarm.time, swarm.count]).to.eql([model.time, model.shots.size]);
    expectSameAnswer(swarm.list().id.sort(), [...model.shots.keys()], 'ids', 0);
    for (let i = 0; i < 20; i++) {
      const id = random.integer(Math.max(lastId - 300, 0), lastId + 1);
      const shot = model.shots.get(id);
      expectSameAnswer(swarm.positionOf(id), shot && model.positionOf(shot), `position of ${id}`);
    }
  }

  step(start, 'the first step');
  for (let round = 0; round < rounds; round++) {
    editWorlds();
    // A peak, whose few survivors have to be closed up.
    launch(round % 30 === 5 ? 6000 : random.pick([0, 1, 40, 150]));
    if (random.next() < 0.3) remove(random.pick([0, 0.05, 0.5]));
    if (round % 30 === 6) remove(0.98);
    step(random.pick([0, 0.02, 0.2, 0.2]), `seed ${seed}, round ${round}`);
    if (random.next() < 0.3) await checks.shift()();
    if (random.next() < 0.2) await settle();
  }
  await settle();
  expect(hitCount).to.be.above(200);
}

const SETTINGS: Record<string, Setting> = {
  'near the origin': { distance: 0, start: 0, acceleration: [0, 0, 0] },
  'far away, late and falling': { distance: 1e7, start: 1e6 + 0.1, acceleration: [0.3, -2, 0] },
};

for (const [name, setting] of Object.entries(SETTINGS)) {
  testBackends(`a swarm that is used at random has the hits of a plain list, ${name}`, (world, t) =>
    fly(world, t, 1, 70, setting),
  );
}

testBackends('projectiles expire in slots that a swarm has given up and taken again', async (world) => {
  const swarm = createSwarm(world);
  const launch = (count: number, lifetime: number) =>
    swarm.launch({ position: new Float64Array(3 * count), velocity: new Float64Array(3 * count), lifetime });
  const range = (from: number, to: number) => Array.from({ length: to - from }, (_, i) => from + i + 1);
  launch(100_000, 50);
  // The tables shrink at different counts.
  for (const [left, before] of [
    [18_000, 100_000],
    [3000, 18_000],
  ]) {
    swarm.remove(range(left, before));
    await swarm.step(0);
  }
  launch(30_000, 60);
  await swarm.step(61);
  expect(swarm.count).to.equal(0);
});

testBackends('a step names a projectile that is too fast for it, and runs once that is gone', async (world) => {
  const swarm = createSwarm(world, { acceleration: [0, -10, 0] });
  await swarm.step(1e9);
  const slow = swarm.launch({ position: [0, 0, 0, 0, 0, 0], velocity: [1, 0, 0, 1e14, 0, 0], lifetime: 100 });
  await expectRejection(swarm.step(16), new RegExp(`^dt is 16, but the step of projectile ${slow + 1} `));
  swarm.remove([slow + 1]);
  await swarm.step(16);
  expect(swarm.positionOf(slow)).to.eql([16, -1280, 0]);
});
