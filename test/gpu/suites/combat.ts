import { buildMesh } from 'octohit';
import { bounce, Combat, damageHull } from 'octohit/combat';
import { BufferAttribute, Matrix4, Vector3 } from 'three';
import { box } from '../../support/shapes.js';
import { translation } from '../../support/transforms.js';
import { expect, expectRejection, testBackends } from '../harness/index.js';

const LAGS = [0, 2];
const bullet = { shieldDamage: 10, hullDamage: 4, lifetime: 100 };
const bolt = { ...bullet, length: 3, radius: 0.125 };
/** From -1 to 1 on each axis. */
const cube = buildMesh(box(1));

const addCube = (world, x: number, y = 0) => world.addBody(cube, { transform: translation(x, y, 0) });
/** Along +x, off the diagonals of the cubes' faces. */
const shoot = (combat, { x = 0, y = 0.25, speed = 1, ...shot } = {}) =>
  combat.fire({ weapon: bullet, position: [x, y, 0.5], velocity: [speed, 0, 0], ...shot });
const shotsOf = (hits) => hits.map((hit) => hit.projectile);

/** Takes a step for each of `dts` with results `lag` steps late, and goes on after errors as a game would. */
async function play(combat, dts: number[], lag = 0, beforeStep = (step: number): unknown => step) {
  const [hits, errors] = [[], []];
  const collect = (late: number) =>
    combat.resolve(late).then(
      (some) => hits.push(...some),
      (error) => errors.push(error.message),
    );
  for (const [i, dt] of dts.entries()) {
    beforeStep(i + 1);
    combat.step(dt);
    await collect(lag);
  }
  for (let i = 0; i < 3; i++) await collect(0);
  return { hits, errors };
}
const steps = (count: number) => Array(count).fill(1);

testBackends('fire and the weapons refuse what a cast would', async (world) => {
  addCube(world, 3);
  for (const precision of ['float32', 'float64']) {
    const combat = new Combat(world, { weapons: [bullet], precision });
    expect(() => shoot(combat, { x: 2e15 })).to.throw('position[0] is 2000000000000000, but must be within ±1e+15');
    expect(() => shoot(combat, { speed: Infinity })).to.throw('velocity[0] is Infinity');
    shoot(combat, { x: 1e15, speed: 0 });
    const good = shoot(combat);
    const { hits, errors } = await play(combat, steps(3));
    expect([shotsOf(hits), errors]).to.deep.equal([[good], []]);
  }
  for (const field of ['radius', 'length']) {
    expect(() => new Combat(world, { weapons: [{ ...bullet, [field]: 2e15 }] })).to.throw(`weapons[0].${field}`);
  }
});

const SPOILERS = [
  [/velocity \[NaN, 0, 0\]/, ({ velocity }, slot) => (velocity[3 * slot] = NaN)],
  [/velocity \[1, -Infinity, 0\]/, ({ velocity }, slot) => (velocity[3 * slot + 1] = -Infinity)],
  [/within ±1e\+15/, ({ velocity }, slot) => (velocity[3 * slot + 2] = 3e15)],
  [/position is \[.*NaN\]/, ({ position }, slot) => (position[3 * slot + 2] = NaN)],
  [/life is NaN/, ({ life }, slot) => (life[slot] = NaN)],
  [/weapon is 7/, ({ weapon }, slot) => (weapon[slot] = 7)],
];

testBackends('a projectile that goes bad ends, is named once, and spoils no other hit', async (world) => {
  addCube(world, 4.5);
  for (const [message, spoil] of SPOILERS) {
    for (const [i, lag] of LAGS.entries()) {
      const combat = new Combat(world, { weapons: [bullet, bolt], precision: i ? 'float32' : 'float64' });
      const [first, bad, last] = [2, 0, 0].map((x) => shoot(combat, { x }));
      const { hits, errors } = await play(combat, steps(5), lag, (step) => step === 2 && spoil(combat.projectiles, 1));
      expect(errors).to.have.length(1);
      expect(errors[0]).to.match(message).and.to.contain(`projectile ${bad} `);
      expect(hits.map((hit) => [hit.projectile, hit.step, hit.fraction])).to.deep.equal([
        [first, 2, 0.5],
        [last, 4, 0.5],
      ]);
      expect(combat.projectiles.count).to.equal(0);
    }
  }
});

testBackends('what a projectile touched before it went bad still counts', async (world) => {
  const behind = addCube(world, 6);
  for (const [, spoil] of SPOILERS) {
    const combat = new Combat(world, { weapons: [bullet, bolt] });
    const removed = addCube(world, 3);
    const [direct, passedOver] = [4.5, 0].map((x) => shoot(combat, { x, speed: 10 }));
    combat.step(1);
    world.removeBody(removed);
    for (const slot of [0, 1]) spoil(combat.projectiles, slot);
    const { hits, errors } = await play(combat, steps(4), 2);
    expect(hits.map((hit) => [hit.projectile, hit.body, hit.weapon])).to.deep.equal(
      [direct, passedOver].map((id) => [id, behind, bullet]),
    );
    expect(errors).to.have.length(1);
  }
});

testBackends('a thousand bad projectiles make one error, and one each step holds back no hits', async (world) => {
  addCube(world, 1.5);
  const combat = new Combat(world, { weapons: [bullet] });
  for (let i = 0; i < 1000; i++) shoot(combat);
  combat.projectiles.velocity.fill(NaN);
  combat.step(1);
  await expectRejection(combat.resolve(), /^projectile 1 .*projectile 8 .*and 992 more$/);
  expect(combat.poll()).to.deep.equal([]);

  const [fired, delivered] = [[], []];
  for (let step = 0; step < 6; step++) {
    fired.push(shoot(combat));
    shoot(combat, { speed: 2e15 });
    combat.step(1);
    delivered.push(...shotsOf(await combat.resolve().catch(() => [])));
  }
  expect(delivered).to.deep.equal(fired);
});

testBackends('a ship whose velocity goes bad is named, and is still hit', async (world) => {
  for (const velocity of [[NaN, 0, 0], new Vector3()]) {
    const combat = new Combat(world, { weapons: [bullet] });
    const ship = combat.addShip(addCube(world, 5), { hull: 100, shield: 15, shieldMargin: 1 });
    ship.velocity = velocity;
    for (const x of [1, 0]) shoot(combat, { x, speed: 10 });
    const { hits, errors } = await play(combat, steps(3));
    expect(hits.map((hit) => hit.kind)).to.deep.equal(['shield', 'hull']);
    expect(errors).to.have.length(1);
    expect(errors[0]).to.contain(`body ${ship.body} `).and.to.contain('velocity');
    world.removeBody(ship.body);
  }
});

testBackends('a ship with a bad field is named once, stops no step, and can be mended', async (world) => {
  addCube(world, 5, 10);
  for (const [field, value, kind, x] of [
    ['shield', NaN, 'hull', 4],
    ['shield', -1, 'hull', 4],
    ['shieldMargin', NaN, 'shield', 4],
    ['shieldMargin', 2e15, 'shield', 4],
    ['layers', -1, 'shield', 3],
  ]) {
    const combat = new Combat(world, { weapons: [bullet] });
    const ship = combat.addShip(addCube(world, 5), { hull: 100, shield: 500, shieldMargin: 1 });
    const outcome = async () => {
      for (const y of [0.25, 10.25]) shoot(combat, { y, speed: 10 });
      const { hits, errors } = await play(combat, steps(4), 2);
      return [
        hits.map((hit) => [hit.kind, Math.round(10 * hit.fraction)]),
        errors.map((error) => error.split(' is ')[0]),
      ];
    };
    for (let round = 0; round < 2; round++) {
      const good = ship[field];
      ship[field] = value;
      expect(await outcome()).to.deep.equal([
        [
          [kind, x],
          ['scenery', 4],
        ],
        [`${field} of body ${ship.body}`],
      ]);
      ship[field] = good;
      expect(await outcome()).to.deep.equal([
        [
          ['shield', 3],
          ['scenery', 4],
        ],
        [],
      ]);
    }
    world.removeBody(ship.body);
  }
});

testBackends("a shot's last step runs on the step's clock", async (world) => {
  // The cube covers x = 0 from time 0.2 to 0.3.
  world.setTransform(addCube(world, 0), translation(15, 0, 0), translation(-5, 0, 0));
  const cases = [
    { position: [0, 0, -25], velocity: [0, 0, 100], time: 0.24 },
    { position: [0, 0, 0], velocity: [0, 0, 0], time: 0.2 },
    { position: [0, 0, -25], velocity: [0, 0, 100], weapon: bolt, time: 23.875 / 103, tooShort: 0.2 },
  ];
  for (const { time, tooShort = time - 0.001, ...shot } of cases) {
    const combat = new Combat(world, { weapons: [bullet, bolt] });
    const ids = [5, 1, 0.5, time + 0.001, tooShort, 1e-17].map((lifetime) => shoot(combat, { ...shot, lifetime }));
    const { hits } = await play(combat, [1]);
    expect(shotsOf(hits)).to.have.members(ids.slice(0, 4));
    for (const hit of hits) expect(hit.fraction).to.be.closeTo(time, 1e-4);
  }
});

testBackends('hits come in order of time, and a shot stops where its life ends', async (world) => {
  addCube(world, 15);
  const combat = new Combat(world, { weapons: [bullet] });
  const late = shoot(combat, { x: -2, speed: 10 });
  const atTheLastMoment = shoot(combat, { speed: 10, lifetime: 1.4 });
  shoot(combat, { speed: 10, lifetime: 1.25 });
  const { hits } = await play(combat, steps(3), 2);
  expect(hits.map((hit) => [hit.projectile, hit.step, hit.fraction.toFixed(6)])).to.deep.equal([
    [atTheLastMoment, 2, '0.400000'],
    [late, 2, '0.600000'],
  ]);
  expect(combat.projectiles.position[6]).to.equal(12.5);
});

testBackends('a shot that lives for a part of one step keeps its range, and gains none', async (world) => {
  addCube(world, 11);
  const beam = { ...bullet, length: 9.5 };
  for (const [weapon, speed, dt] of [
    [beam, 10, 1],
    [bullet, 200, 1],
    [bullet, 200, 1e14],
  ]) {
    const combat = new Combat(world, { weapons: [weapon] });
    const [reaching] = [0.051, 0.049].map((lifetime) => shoot(combat, { weapon, speed, lifetime }));
    const { hits, errors } = await play(combat, [dt]);
    expect([shotsOf(hits), errors]).to.deep.equal([[reaching], []]);
    expect(hits[0].fraction).to.be.at.most(0.051 / dt);
  }
});

testBackends('a bolt that expires in its first step meets bodies where they were while it lived', async (world) => {
  // Each beam reaches x = 51 by its end at time 0.1. At x = 40, one cube is in its way until 0.16, and one from 0.4.
  const beam = { ...bullet, length: 50, lifetime: 0.1 };
  const [leaving, arriving] = [addCube(world, 0), addCube(world, 0)];
  world.setTransform(leaving, translation(41, 8, 0), translation(41, 0, 0));
  world.setTransform(arriving, translation(41, 101, 0), translation(41, 98.5, 0));
  for (const lag of LAGS) {
    const combat = new Combat(world, { weapons: [bullet, beam, bolt] });
    // Enough to fill the pool, so that second casts need more room.
    const ids = Array.from({ length: 256 }, (_, i) =>
      shoot(combat, { weapon: beam, speed: 10, y: i % 2 ? 100.5 : 0.25 }),
    );
    const { hits, errors } = await play(combat, steps(3), lag);
    expect([shotsOf(hits), errors]).to.deep.equal([ids.filter((_, i) => i % 2 === 0), []]);
    for (const hit of hits) {
      expect(hit.body).to.equal(leaving);
      expect(hit.fraction).to.be.at.most(0.1);
    }
  }
});

testBackends('a bolt hits once, and keeps its range however brief its life', async (world) => {
  addCube(world, 11);
  const beam = { ...bullet, length: 10.001 };
  const combat = new Combat(world, { weapons: [beam] });
  const ids = [0.9, 1e-3, 1e-17].map((lifetime) => shoot(combat, { weapon: beam, speed: 100, lifetime }));
  shoot(combat, { weapon: beam, x: -0.002, lifetime: 1e-17 });
  expect(shotsOf((await play(combat, steps(2))).hits)).to.have.members(ids);
});

testBackends('a path that is swept again ends where the life did', async (world) => {
  const dts = [1, 0.5, 2, 0.25, 1, 1, 1];
  const timeAfter = (count: number) => dts.slice(0, count).reduce((sum, dt) => sum + dt, 0);
  const at = (time: number) => translation(10 + 3 * time, 50 * time, 0);
  // Each shot closes on the hull at 4 a unit of time, from a gap of `4 * arrival`, and meets the shield in step 1.
  for (const arrival of [0.75, 1.25, 2.5]) {
    for (const lag of LAGS) {
      const combat = new Combat(world, { weapons: [bullet] });
      const body = addCube(world, 10);
      const ship = combat.addShip(body, { hull: 100, shield: 15, shieldMargin: 9, velocity: [3, 50, 0] });
      const [reaching] = [arrival + 0.01, arrival - 0.01].map((lifetime) =>
        shoot(combat, { x: 9 - 4 * arrival, velocity: [7, 50, 0], lifetime }),
      );
      const move = (step: number) => world.setTransform(body, at(timeAfter(step)), at(timeAfter(step - 1)));
      move(1);
      combat.step(dts[0]);
      ship.shield = 0;
      if (lag === 0) await combat.resolve();
      const { hits } = await play(combat, dts.slice(1), lag, (step) => move(step + 1));
      expect(shotsOf(hits), `arrival ${arrival}, lag ${lag}`).to.deep.equal([reaching]);
      expect(hits[0].localPoint.map((x) => x.toFixed(3))).to.deep.equal(['-1.000', '0.250', '0.500']);
      world.removeBody(body);
    }
  }
});

testBackends("a world that wasn't awaited and three's objects are refused with the cure", (world) => {
  expect(() => new Combat(Promise.resolve(world), { weapons: [bullet] })).to.throw('await createWorld()');
  const combat = new Combat(world, { weapons: [bullet] });
  const ship = combat.addShip(addCube(world, 0), { hull: 1 });
  const takers = [
    (position) => shoot(combat, { position }),
    (velocity) => shoot(combat, { velocity }),
    (velocity) => combat.addShip(addCube(world, 0), { hull: 1, velocity }),
    (position) => combat.addShip(addCube(world, 0), { hull: 1, systems: [{ name: 'engine', position }] }),
    (point) => damageHull(ship, 1, point),
    (normal) => bounce(ship, ship, { normal }),
    (velocity) => bounce(ship, { ...ship, velocity }),
  ];
  for (const take of takers) {
    expect(() => take(new Vector3())).to.throw(RangeError, '.toArray()');
    expect(() => take(new Matrix4())).to.throw(RangeError, '.elements');
    expect(() => take(new BufferAttribute(new Float32Array(3), 3))).to.throw(RangeError, '.array');
  }
});
