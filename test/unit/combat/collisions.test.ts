import fc from 'fast-check';
import { bounce } from 'octohit/combat';
import type { ShipOptions } from 'octohit/combat';
import { expect, test } from 'vitest';
import { translation } from '../../support/transforms.js';
import { createArena } from './arena.js';

const mover = (x: number, velocity: number[], mass = 1) => ({ position: [x, 0, 0], velocity, mass });

test('equal masses swap their velocity components along the line between the centres', () => {
  const [a, b] = [mover(0, [3, 1, 2]), mover(5, [-4, 7, 0])];
  expect(bounce(a, b)).toBe(true);
  expect([...a.velocity, ...b.velocity]).toEqual([-4, 1, 2, 3, 7, 0]);
});

test('a given normal, restitution and an infinite mass', () => {
  const [floor, ball] = [mover(0, [0, 0, 0], Infinity), mover(5, [1, -8, 0])];
  expect(bounce(floor, ball, { normal: [0, 9, 0], restitution: 0.25 })).toBe(true);
  expect([...floor.velocity, ...ball.velocity]).toEqual([0, 0, 0, 1, 2, 0]);
});

test.each([
  ['separating', mover(0, [1, 0, 0]), mover(5, [2, 9, 0])],
  ['sliding past', mover(0, [1, 0, 0]), mover(5, [1, 9, 0])],
  ['on one centre', mover(0, [1, 0, 0]), mover(0, [0, 0, 0])],
  ['both immovable', mover(0, [1, 0, 0], Infinity), mover(5, [0, 0, 0], Infinity)],
])('a pair that is %s is left alone', (_, a, b) => {
  const before = structuredClone([a, b]);
  expect(bounce(a, b)).toBe(false);
  expect([a, b]).toEqual(before);
});

test('an elastic bounce of unequal masses keeps momentum and energy', () => {
  const vector = fc.array(fc.integer({ min: -50, max: 50 }), { minLength: 3, maxLength: 3 });
  const body = fc.record({ position: vector, velocity: vector, mass: fc.integer({ min: 1, max: 1000 }) });
  const property = fc.property(body, body, (a, b) => {
    const totals = () => [
      ...[0, 1, 2].map((axis) => a.mass * a.velocity[axis] + b.mass * b.velocity[axis]),
      a.mass * Math.hypot(...a.velocity) ** 2 + b.mass * Math.hypot(...b.velocity) ** 2,
    ];
    const before = totals();
    fc.pre(bounce(a, b));
    totals().forEach((total, i) => expect(total).toBeCloseTo(before[i], 6));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('bad input to a bounce is named', () => {
  const [a, b] = [mover(0, [1, 0, 0]), mover(5, [0, 0, 0])];
  expect(() => bounce(a, b, { restitution: 2 })).toThrow('restitution is 2');
  expect(() => bounce(a, b, { normal: [0, 0, 0] })).toThrow('the length of normal is 0');
  expect(() => bounce(a, { ...b, mass: 0 })).toThrow('b.mass is 0');
  expect(() => bounce(a, mover(5, [0, NaN, 0]))).toThrow('b.velocity[1] is NaN');
  expect(a.velocity).toEqual([1, 0, 0]);
});

/** A ship flies from the origin into a cube at x = 3, which is a ship if it has options. */
async function ram(speed: number, other?: Partial<ShipOptions>) {
  const { world, combat, addShip, addCube } = await createArena();
  const systems = [1, -1].map((x) => ({ name: `${x}`, position: [x, 0, 0] }));
  const a = addShip(0, { velocity: [speed, 0, 0], systems });
  const b = other && addShip(3, { ...other, systems });
  if (!other) addCube(3);
  world.setTransform(a.body, translation(speed, 0.5, 0.25), translation(0, 0.5, 0.25));
  const [impact] = await world.findImpacts();
  return { world, combat, a, b, impact };
}

test.each([
  [4, 1, 4, 4],
  [8, 1, 8, 8],
  [8, 3, 12, 4],
])('a ram at speed %i into %i times the mass deals %i and %i', async (speed, mass, toA, toB) => {
  const { combat, a, b, impact } = await ram(speed, { mass, shield: 1000 });
  expect(combat.collide(impact)).toMatchObject({ speed, damageA: { amount: toA }, damageB: { amount: toB } });
  expect([a.hull, b.hull]).toEqual([100 - toA, 100 - toB]);
  expect(a.systems[0].health).toBeLessThan(a.systems[1].health);
  expect(b.systems[1].health).toBeLessThan(b.systems[0].health);
  // A late result repeats the contact.
  expect([combat.collide(impact), a.hull]).toEqual([null, 100 - toA]);
});

test('scenery is immovable and unhurt', async () => {
  const { combat, a, impact } = await ram(4);
  const collision = combat.collide(impact, { normal: impact.normal, restitution: 0.5, damagePerSpeed: 2 });
  expect(collision).toMatchObject({ damageA: { amount: 16 }, damageB: undefined });
  expect(a.velocity[0]).toBeCloseTo(-2);
});

test('a contact with a removed ship is passed over', async () => {
  const { world, combat, a, b, impact } = await ram(4, {});
  world.removeBody(b.body);
  expect([combat.collide(impact), a.hull, a.velocity]).toEqual([null, 100, [4, 0, 0]]);
});
