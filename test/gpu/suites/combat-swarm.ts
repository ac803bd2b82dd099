// Combat on a swarm is held to combat on its pool, which the other suites hold to known answers.
import { buildMesh, type World } from 'octohit';
import { Combat } from 'octohit/combat';
import { expectSameAnswer } from '../../support/agreement.js';
import { Random } from '../../support/random.js';
import { box } from '../../support/shapes.js';
import { compose, rotation, translation } from '../../support/transforms.js';
import { expect, expectRejection, testBackends } from '../harness/index.js';

const cube = buildMesh(box(1));
const bullet = { shieldDamage: 1, hullDamage: 1, lifetime: 5.3 };
const WEAPONS = [
  bullet,
  { ...bullet, length: 1.5 },
  { shieldDamage: 6, hullDamage: 7, lifetime: 9.5, radius: 0.3, mask: 1 },
];

/** Shields fail and recover, ships are destroyed, and some shots are short-lived, steered or removed. */
async function fight(world: World, swarm: boolean, lag: number) {
  const random = new Random(311);
  const combat = new Combat(world, { weapons: WEAPONS, swarm });
  const ships = Array.from({ length: 14 }, (_, i) => {
    const options = {
      hull: [25, 1e4][i % 2],
      shield: [0, 20, 1e4][i % 3],
      shieldMargin: 0.6,
      layers: 1 + +(i % 4 === 0),
    };
    return combat.addShip(world.addBody(cube), { ...options, position: random.point(5), velocity: random.point(0.2) });
  });
  const poseOf = ({ position, velocity, body }, time: number) =>
    compose(translation(...position.map((x, i) => x + velocity[i] * time)), rotation([1, body, 2], 0.1 * time));
  const hits = [];
  const take = async (late: number) => {
    for (const { ship, weapon, triangle, faceNormal, barycentric, ...hit } of await combat.resolve(late)) {
      // At an edge, rounding picks the triangle, and with it the face and the weights.
      const [normalLength, weight] = [Math.hypot(...faceNormal), barycentric[0] + barycentric[1] + barycentric[2]];
      hits.push({ ...hit, weapon: WEAPONS.indexOf(weapon), hasTriangle: triangle < 12, normalLength, weight });
      if (hit.destroyed) world.removeBody(ship.body);
    }
  };
  for (let step = 0, time = 0; step < 40; step++) {
    const dt = random.between(0.3, 1);
    for (const ship of ships.filter(({ body }) => world.hasBody(body))) {
      world.setTransform(ship.body, poseOf(ship, time + dt), poseOf(ship, time));
      if (step === 20) ship.shield += 15;
    }
    for (let i = 0; i < 60; i++) {
      const [weapon, lifetime] = [random.pick(WEAPONS), random.pick([undefined, undefined, 0.2, 1.4])];
      const shot = { position: random.point(6), velocity: random.point(3), owner: random.pick(ships).body };
      combat.fire({ ...shot, weapon, lifetime, steered: i === 0 });
    }
    combat.removeProjectiles(Array.from({ length: 20 }, () => 60 * step + random.integer(-200, 60)));
    combat.step(dt);
    time += dt;
    await take(lag);
  }
  await take(0);
  return { hits, ships: ships.map(({ hull, shield }) => [hull, shield]) };
}

for (const lag of [0, 1, 3]) {
  testBackends(`a battle on a swarm has the hits of the pool, with results ${lag} steps late`, async (world, t) => {
    const expected = await fight(await t.world('cpu'), false, lag);
    const ofKind = (kind: string) => expected.hits.filter((hit) => hit.kind === kind).length;
    expect(Math.min(ofKind('shield'), ofKind('hull'))).to.be.above(100);
    expect(expected.hits.filter((hit) => hit.destroyed).length).to.be.above(1);
    expectSameAnswer(await fight(world, true, lag), expected, 'battle', 1e-5);
  });
}

testBackends('only steered shots are in the pool, and the swarm shows the others by their tips', async (world) => {
  world.addBody(cube, { transform: translation(0, 6, 0) });
  const combat = new Combat(world, { weapons: WEAPONS, swarm: true });
  const shot = { position: [0, 0, 0], velocity: [2, 0, 0] };
  const [bolt, steered] = [
    combat.fire({ ...shot, weapon: WEAPONS[1] }),
    combat.fire({ ...shot, weapon: bullet, steered: true }),
  ];
  expect([combat.swarm.count, combat.projectiles.count, ...combat.swarm.list().tag]).to.eql([1, 1, 1]);
  combat.projectiles.velocity.set([0, 10, 0]);
  combat.step(1);
  expect((await combat.resolve()).map((hit) => [hit.projectile, hit.fraction])).to.eql([[steered, 0.5]]);
  expect(combat.swarm.positionOf(bolt)).to.eql([3.5, 0, 0]);
  expect(new Combat(world, { weapons: WEAPONS }).swarm).to.equal(undefined);
});

testBackends('a bad shot or step is refused, and changes nothing', async (world) => {
  const combat = new Combat(world, { weapons: WEAPONS, swarm: true });
  const shot = { weapon: bullet, position: [0, 0, 0], velocity: [1, 0, 0] };
  expect(() => combat.fire({ ...shot, velocity: [0, NaN, 0] })).to.throw('velocity[1] is NaN');
  expect(() => combat.fire({ ...shot, position: [2e15, 0, 0] })).to.throw('position[0]');
  expect(() => combat.fire({ ...shot, lifetime: 0 })).to.throw('lifetime is 0');
  expect(combat.fire(shot)).to.equal(1);
  expect(() => combat.step(2e15)).to.throw('dt is');
  expect(() => combat.removeProjectiles([1, NaN])).to.throw('ids[1] is NaN');
  expect([combat.pending, combat.swarm.count, combat.swarm.time]).to.eql([0, 1, 0]);
  const standIn = { castSegments() {}, hasBody() {}, updateBody() {} };
  expect(() => new Combat(standIn, { weapons: WEAPONS, swarm: true })).to.throw('must come from createWorld');
});

testBackends('a removed shot that is swept again goes no further than where it was removed', async (world) => {
  const [near] = [3, 15].map((x) => world.addBody(cube, { transform: translation(x, 0, 0) }));
  const combat = new Combat(world, { weapons: WEAPONS, swarm: true });
  const id = combat.fire({ weapon: bullet, position: [0, 0, 0], velocity: [10, 0, 0] });
  combat.step(1);
  // The step's result arrives, and is not applied.
  await world.castSegments({ start: [0, 0, 0], end: [1, 0, 0], moving: true });
  await new Promise((resolve) => setTimeout(resolve));
  combat.removeProjectiles([id]);
  world.removeBody(near);
  combat.step(1);
  expect(await combat.resolve()).to.eql([]);
  combat.step(1);
  expect(await combat.resolve()).to.eql([]);
});

testBackends('a new bolt that is moved to a lower slot hits once', async (world) => {
  const combat = new Combat(world, { weapons: WEAPONS, swarm: true });
  const ship = combat.addShip(world.addBody(cube, { transform: translation(5, 0, 0) }), { hull: 10 });
  const shot = { weapon: bullet, position: [0, 0, 0], velocity: [0, 10, 0] };
  const peak = Array.from({ length: 5000 }, () => combat.fire(shot));
  const bolt = combat.fire({ ...shot, weapon: WEAPONS[1], velocity: [10, 0, 0] });
  combat.removeProjectiles(peak);
  combat.step(1);
  // It is cast from the muzzle at 0 to its tip at 11.5.
  const hits = (await combat.resolve()).map((hit) => [hit.projectile, hit.fraction]);
  expectSameAnswer(hits, [[bolt, 4 / 11.5]]);
  expect(ship.hull).to.equal(9);
});

testBackends('a shot that is moved to a lower slot and then swept again keeps its life', async (world) => {
  const [near, far] = [3, 35].map((x) => world.addBody(cube, { transform: translation(x, 0, 0) }));
  const combat = new Combat(world, { weapons: WEAPONS, swarm: true });
  const shot = { weapon: bullet, position: [0, 0, 0], velocity: [0, 10, 0] };
  const peak = Array.from({ length: 30_000 }, () => combat.fire(shot));
  const id = combat.fire({ ...shot, velocity: [10, 0, 0] });
  // A step moves only so many, the last first.
  for (let i = 0; i < 4096; i++) combat.fire(shot);
  combat.removeProjectiles(peak);
  combat.step(1);
  combat.step(1);
  world.removeBody(near);
  expect(await combat.resolve()).to.eql([]);
  combat.step(2);
  expect((await combat.resolve()).map((hit) => [hit.projectile, hit.body])).to.eql([[id, far]]);
});

testBackends('a shot that is too fast for a step is ended and named, and stops no other', async (world) => {
  world.addBody(cube, { transform: translation(9, 0, 0) });
  const combat = new Combat(world, { weapons: WEAPONS, swarm: true });
  const [bad, good] = [-1e14, 2].map((x) => combat.fire({ weapon: bullet, position: [0, 0, 0], velocity: [x, 0, 0] }));
  combat.step(16);
  await expectRejection(combat.resolve(), new RegExp(`^projectile ${bad} was ended`));
  expectSameAnswer(
    (await combat.resolve()).map((hit) => [hit.projectile, hit.fraction]),
    [[good, 0.25]],
  );
});
