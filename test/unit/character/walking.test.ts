import { describe, expect, it } from 'vitest';
import { Random } from '../../support/random.js';
import { mergeShapes, transformShape } from '../../support/shapes.js';
import { compose, rotation, scaling, transformPoint, translation } from '../../support/transforms.js';
import {
  block,
  characterAt,
  counting,
  floor,
  HEIGHT,
  profile,
  radians,
  RADIUS,
  REACH,
  run,
  SKIN,
  stairs,
  standing,
  worldOf,
} from './scenes.js';
import { expectNear, highest, spread } from './expectations.js';

/** A slope through the origin that rises along x, in many triangles. */
const slope = (degrees: number) => floor(20, 40, (x) => x * Math.tan(radians(degrees)));
/** The same from x = 0 on, with level ground before it. */
const hillside = (degrees: number) => floor(20, 80, (x) => Math.max(x, 0) * Math.tan(radians(degrees)));

describe('on a flat floor', () => {
  const tiles = Array.from({ length: 100 }, (_, i) => {
    const [x, z] = [(i % 10) - 5, Math.floor(i / 10) - 5];
    return block([x, -1, z], [x + 1, 0, z + 1]);
  });

  it.each([
    ['one sheet', [floor(5, 20)]],
    ['boxes in one mesh', [mergeShapes(tiles)]],
    ['a body for each tile', tiles],
  ])('neither jitters nor sticks at the seams of %s', async (_, shapes) => {
    const world = await worldOf(...shapes);
    for (const [x, z] of [
      [3, 0],
      [0, 3],
      [3, 3],
      [2.9, 1.3],
    ]) {
      for (const { position, travel, isGrounded } of run(standing(world, [-4, 1, -4]), [x, z], 2)) {
        expectNear(travel, [x / 60, 0, z / 60], 1e-8);
        expect([Math.abs(position[1] - SKIN) < 1e-8, isGrounded]).toEqual([true, true]);
      }
    }
  });

  it('is quite still at rest, with or without gravity', async () => {
    const character = standing(await worldOf(floor()), [1, 1, 2]);
    const { position } = character;
    run(character, [0, 0], 1);
    expect(character.move([0, 0, 0])).toEqual({ travel: [0, 0, 0], hits: [] });
    expect(character.position).toEqual(position);
    expect(character.ground.body).toBe(1);
    expectNear(character.ground.normal, [0, 1, 0]);
  });

  it('takes one cast to walk, stand or fly, and two to slide along a wall', async () => {
    const { world, counts } = counting(await worldOf(floor(20, 40), block([-20, 0, 5], [20, 3, 6])));
    const character = standing(world, [0, 1, 0]);
    const total = () => Object.values(counts).reduce((a, b) => a + b);
    const queriesFor = (action: () => unknown) => -total() + (action(), total());
    expect(queriesFor(() => run(character, [3, 1], 1))).toBe(60);
    expect(queriesFor(() => run(character, [0, 0], 1))).toBe(60);
    expect(queriesFor(() => character.move([0, 1, 0]))).toBe(1);
    run(character, [0, 3], 2);
    expect(queriesFor(() => run(character, [3, 1], 1))).toBe(120);
  });
});

it('takes the casts that the manual lists for its first move and for a step', async () => {
  const { world, counts } = counting(await worldOf(stairs(1, 0.3, 1)));
  const character = characterAt(world, [-1, SKIN, 0]);
  for (const [x, expected] of [
    [0, { capsules: 2, spheres: 1, batches: 1 }],
    [2, { capsules: 2, spheres: 2, batches: 0 }],
    [-2, { capsules: 1, spheres: 1, batches: 0 }],
  ] as const) {
    Object.assign(counts, { capsules: 0, spheres: 0, rays: 0, batches: 0 });
    character.move([x, -0.01, 0]);
    expect(counts).toMatchObject(expected);
    expect(counts.rays).toBeLessThanOrEqual(3);
  }
});

describe('at a wall', () => {
  it('slides with the part of its travel that runs along it, and reports it', async () => {
    const character = standing(await worldOf(floor(), block([2, 0, -20], [3, 3, 20])), [0, 1, 0]);
    const { hits } = character.move([4, -0.1, 3]);
    expectNear(character.position, [2 - REACH, SKIN, 3]);
    expect(hits.map(({ body }) => body)).toEqual([2]);
    expectNear(hits[0].normal, [-1, 0, 0]);
  });

  it('is not caught by the seams of a slanting wall', async () => {
    const turn = rotation([0, 1, 0], 0.3);
    const panels = Array.from({ length: 20 }, (_, z) => block([1, 0, z - 5], [2, 3, z - 4]));
    const character = standing(await worldOf(floor(), transformShape(mergeShapes(panels), turn)), [0, 1, 0]);
    const [x, , z] = transformPoint(turn, [3, 0, 3]);
    run(character, [x, z], 3);
    expectNear(character.position, transformPoint(turn, [1 - REACH, SKIN, 9]), SKIN / 4);
  });

  it.each([20, 60, 90, 140])('comes to rest in a corner of %i degrees, and walks out again', async (degrees) => {
    const half = radians(degrees / 2);
    const walls = [1, -1].map((side) =>
      transformShape(block([-15, 0, Math.min(0, side)], [0, 3, Math.max(0, side)]), rotation([0, 1, 0], side * half)),
    );
    const character = standing(await worldOf(floor(), ...walls), [-5, 1, 0.2]);
    run(character, [4, 0], 3);
    expectNear(character.position, [-REACH / Math.sin(half), SKIN, 0], SKIN);
    expect(spread(run(character, [4, 0], 1))).toBeLessThan(1e-9);
    expectNear(character.move([-1, -0.1, 0]).travel, [-1, 0, 0]);
  });
});

describe('on a slope', () => {
  it.each([10, 30, 45])('goes as far up, down and across %i degrees as on the level', async (degrees) => {
    const world = await worldOf(slope(degrees));
    for (const [x, z] of [
      [6, 0],
      [-6, 0],
      [0, 6],
      [-3.6, 4.8],
    ]) {
      for (const { travel, isGrounded } of run(standing(world, [0, 2, 0]), [x, z], 1)) {
        expect(Math.hypot(...travel)).toBeCloseTo(0.1, 5);
        expect(travel[0] * z - travel[2] * x).toBeCloseTo(0, 9);
        expect(isGrounded).toBe(true);
      }
    }
  });

  it.each([5, 30, 44])('does not creep down %i degrees', async (degrees) => {
    const character = standing(await worldOf(slope(degrees)), [0.3, 2, 0.1]);
    run(character, [0, 0], 5);
    const angle = radians(degrees);
    expectNear(character.position, [0.3, 0.3 * Math.tan(angle) + REACH / Math.cos(angle) - RADIUS, 0.1]);
  });

  it.each([
    [44, 45, true],
    [46, 45, false],
    [60, 45, false],
    [80, 45, false],
    [60, 65, true],
    [25, 20, false],
  ])('at %i degrees with a limit of %i, climbs: %s', async (degrees, limit, climbs) => {
    const world = await worldOf(hillside(degrees));
    for (const velocity of [
      [3, 0],
      [3, 2],
      [30, 0],
    ]) {
      const character = standing(world, [-1, 1, 0], { maxSlope: radians(limit) });
      const frames = run(character, velocity, 6 / velocity[0]);
      if (climbs) expect(character.position[1]).toBeGreaterThan(3);
      else expect(highest(frames)).toBeLessThan(1.01 * SKIN);
      expect(frames.every(({ isGrounded }) => isGrounded)).toBe(true);
    }
  });

  it('slides down what is too steep, however hard it pushes uphill', async () => {
    const character = characterAt(await worldOf(hillside(60)), [2, 4.5, 0]);
    const frames = run(character, [8, 0], 3);
    expect(frames.filter(({ position, isGrounded }) => isGrounded && position[1] > 2 * SKIN)).toEqual([]);
    expect(Math.max(...frames.map(({ travel }) => travel[1]))).toBeLessThan(SKIN / 4);
    expect(character.position[1]).toBeCloseTo(SKIN, 6);
  });

  it('cannot hop up what is too steep', async () => {
    const character = standing(await worldOf(hillside(47)), [-1, 1, 0]);
    let [rise, top] = [0, 0];
    for (let i = 0; i < 150; i++) {
      rise = character.ground ? 0.1 : rise - 0.005;
      character.move([0.08, rise, 0]);
      top = Math.max(top, character.position[1]);
    }
    // One jump: 0.1 + 0.095 + ... + 0.005.
    expect(top).toBeCloseTo(SKIN + 1.05, 2);
  });

  it('stands between two steep slopes, walks along the trough and jumps out', async () => {
    const character = characterAt(
      await worldOf(
        profile([
          [-2, 2 * Math.sqrt(3)],
          [0, 0],
          [2, 2 * Math.sqrt(3)],
        ]),
      ),
      [0.5, 3, 0],
    );
    run(character, [0, 0], 2);
    const bottom = REACH / Math.cos(radians(60)) - RADIUS;
    expectNear(character.position, [0, bottom, 0], SKIN / 2);
    expect(spread(run(character, [0, 0], 1))).toBeLessThan(1e-9);
    expect(run(character, [1, 3], 1).every(({ isGrounded }) => isGrounded)).toBe(true);
    expectNear(character.position, [0, bottom, 3], SKIN / 2);
    expectNear(character.move([0, 1, 0]).travel, [0, 1, 0]);
  });

  it('walks from a downhill path into a level trough, and on along it', async () => {
    const path = profile([
      [-9, 3],
      [9, -3],
    ]);
    const trough = transformShape(
      profile([
        [-2, 3],
        [0, -1],
        [2, 3],
      ]),
      rotation([0, 1, 0], Math.PI / 2),
    );
    const character = standing(await worldOf(path, trough), [-3, 2, 0]);
    expect(run(character, [3, 0], 3).every(({ isGrounded }) => isGrounded)).toBe(true);
    expectNear(character.position.slice(1), [-1 + REACH * Math.sqrt(5) - RADIUS, 0], SKIN / 2);
    expect(character.position[0]).toBeGreaterThan(5.5);
  });

  it('keeps to rolling ground, even with no step height', async () => {
    const hills = floor(20, 160, (x, z) => 0.3 * Math.sin(1.5 * x) * Math.cos(z));
    const character = standing(await worldOf(hills), [-8, 1, -3], { stepHeight: 0 });
    expect(run(character, [4, 1], 4).every(({ isGrounded }) => isGrounded)).toBe(true);
    // No slope is above 0.45.
    expect(character.position[0]).toBeGreaterThan(-8 + 16 / Math.hypot(1, 0.45));
  });
});

describe('on stairs', () => {
  it.each([
    ['a walk', 3, 60],
    ['a crawl', 0.05, 60],
    ['240 steps a second', 1, 240],
    ['a sprint', 20, 30],
  ])('goes up and down at %s, and never leaves the ground', async (_, speed, rate) => {
    for (const [rise, tread, stepHeight] of [
      [0.18, 0.28, RADIUS],
      [0.4, 0.4, RADIUS],
      [0.6, 0.7, 0.6],
    ]) {
      const character = standing(await worldOf(stairs(3, rise, tread)), [-0.5, 1, 0], {
        stepHeight,
        snapDistance: 2.5 * rise,
      });
      const seconds = (3 * tread + 1.5) / speed;
      const ascent = run(character, [speed, 0], seconds, rate);
      expect(character.position[1]).toBeCloseTo(3 * rise + SKIN, 6);
      expect(Math.min(...ascent.map(({ travel }) => travel[1]))).toBeGreaterThan(-SKIN / 4);
      const descent = run(character, [-speed, 0], 1.2 * seconds, rate);
      expect(character.position[1]).toBeCloseTo(SKIN, 6);
      const frames = [...ascent, ...descent];
      expect(frames.filter(({ travel }) => Math.abs(travel[0]) > (1.001 * speed) / rate)).toEqual([]);
      expect(frames.filter(({ isGrounded }) => !isGrounded)).toEqual([]);
    }
  });

  it('stays where it stops, half way up a step', async () => {
    const character = standing(await worldOf(stairs(3, 0.3, 0.5)), [-1, 1, 0]);
    character.move([0.65, 0, 0]);
    expectNear(character.position, [-0.35, 0.3 + Math.sqrt(REACH ** 2 - 0.35 ** 2) - RADIUS, 0], SKIN / 4);
    expect(spread(run(character, [0, 0], 1))).toBeLessThan(SKIN / 100);
    expectNear(character.ground.normal, [0, 1, 0]);
  });

  it.each([0.2, 3])('climbs at a speed of %d while it pushes into a wall beside them', async (speed) => {
    const character = standing(await worldOf(stairs(5, 0.25, 0.3), block([-9, 0, 1], [9, 9, 2])), [-1, 1, 0.5]);
    run(character, [speed, speed], 4 / speed);
    expectNear(character.position.slice(1), [1.25 + SKIN, 1 - REACH], SKIN / 4);
    expect(character.position[0]).toBeGreaterThan(2.5);
  });

  it.each([0.1, 3])('climbs a step whose riser leans, at a speed of %d', async (speed) => {
    const character = standing(
      await worldOf(
        profile([
          [-9, 0],
          [0, 0],
          [0.2, 0.35],
          [9, 0.35],
        ]),
      ),
      [-0.5, 1, 0],
    );
    run(character, [speed, 0], 1.5 / speed);
    expect(character.position[1]).toBeCloseTo(0.35 + SKIN, 6);
  });

  it.each([0.03, 0.1, 0.25, 0.4, 0.7])('gets over a step height of %d, and over nothing higher', async (stepHeight) => {
    for (const velocity of [
      [0.3, 0],
      [4, 0],
      [4, 3],
      [40, 0],
    ]) {
      const framesOver = async (height: number) => {
        const world = await worldOf(floor(), block([0, 0, -20], [9, height, 20]));
        return run(standing(world, [-1, 1, 0], { stepHeight }), velocity, 2 / velocity[0]);
      };
      expect((await framesOver(stepHeight)).at(-1).position[1]).toBeCloseTo(stepHeight + SKIN, 6);
      expect(highest(await framesOver(1.05 * stepHeight))).toBeLessThan(1.2 * SKIN);
    }
  });

  it('follows the ground down by snapDistance, and falls from a higher ledge', async () => {
    const stepDown = async (depth: number) => {
      const character = standing(await worldOf(stairs(1, depth, 1)), [0.5, depth + 1, 0], { snapDistance: 0.3 });
      character.move([-2, -0.01, 0]);
      return character;
    };
    expectNear((await stepDown(0.29)).position, [-1.5, SKIN, 0]);
    const falling = await stepDown(0.33);
    expectNear(falling.position, [-1.5, 0.32 + SKIN, 0]);
    expect(falling.ground).toBeUndefined();
  });

  it('does not hang on the edge of a cliff', async () => {
    const character = standing(await worldOf(stairs(1, 5, 1)), [0.1, 6, 0]);
    run(character, [-0.45, 0], 1);
    run(character, [0, 0], 2);
    expect(character.position[1]).toBeCloseTo(SKIN, 6);
  });
});

it.each([
  [
    'steep slopes',
    (side: number) =>
      transformShape(
        profile([
          [0, 0],
          [4, 6],
        ]),
        rotation([0, 1, 0], (-side * Math.PI) / 2),
      ),
  ],
  ['ledges', (side: number) => block([-15, 0, Math.min(0, 9 * side)], [9, 0.11, Math.max(0, 9 * side)])],
])('does not work its way up a corner between %s', async (_, sideOf) => {
  const random = new Random(3);
  for (let half = 0.2; half < 1.4; half += 0.1) {
    const sides = [1, -1].map((side) => transformShape(sideOf(side), rotation([0, 1, 0], side * half)));
    const character = standing(await worldOf(floor(), ...sides), [-4, 1, 0], { stepHeight: 0.1 });
    const frames = run(character, [6, 0], 0.8);
    for (let i = 0; i < 6; i++) frames.push(...run(character, [random.pick([0.3, 2, 6]), random.between(-1, 1)], 0.4));
    expect(highest(frames)).toBeLessThan(1.2 * SKIN);
  }
});

describe('under a low ceiling', () => {
  const under = (height: number, ...others) => worldOf(floor(), block([0, height, -9], [9, 5, 9]), ...others);

  it('walks where it fits, and stops where it does not', async () => {
    const fits = standing(await under(HEIGHT + 2.1 * SKIN), [-1, 1, 0]);
    run(fits, [3, 0], 1);
    expectNear(fits.position, [2, SKIN, 0]);
    const tall = standing(await under(HEIGHT - 0.1), [-1, 1, 0]);
    run(tall, [3, 0], 1);
    expectNear(tall.position, [-Math.sqrt(REACH ** 2 - (RADIUS - 0.1 - SKIN) ** 2), SKIN, 0], SKIN / 4);
  });

  it('walks on where there is no room for its skin', async () => {
    const character = characterAt(await under(HEIGHT + SKIN / 2), [1, 0, 0]);
    expect(run(character, [3, 0], 1).every(({ isGrounded }) => isGrounded)).toBe(true);
    expectNear(character.position, [4, SKIN / 4, 0]);
  });

  it('bumps its head, and keeps its way', async () => {
    const character = standing(await under(2), [1, 0.1, 0]);
    const { hits } = character.move([1, 1, 0]);
    expectNear(character.position, [2, 2 - HEIGHT - SKIN, 0]);
    expectNear(hits[0].normal, [0, -1, 0]);
  });

  it('climbs a step only if there is room on it', async () => {
    for (const [step, climbs] of [
      [0.15, true],
      [0.25, false],
    ] as const) {
      const character = standing(await under(HEIGHT + 0.2, block([2, 0, -9], [9, step, 9])), [-1, 1, 0]);
      expect(highest(run(character, [3, 0], 2))).toBeLessThan(0.2);
      expect(character.position[0] > 2).toBe(climbs);
    }
  });

  it('is not pressed into the floor by a ceiling that slopes down', async () => {
    const character = standing(
      await worldOf(
        floor(),
        profile([
          [0, 3],
          [10, 1],
        ]),
      ),
      [0, 0.5, 0],
    );
    run(character, [5, 0], 3);
    const x = (3 - (SKIN + HEIGHT - RADIUS) - REACH * Math.hypot(1, 0.2)) / 0.2;
    expectNear(character.position, [x, SKIN, 0], SKIN);
    expect(spread(run(character, [5, 0], 1))).toBeLessThan(1e-9);
  });
});

describe('at speed', () => {
  it('lands on a sheet from a fall at 1,000 units a second', async () => {
    const character = characterAt(await worldOf(floor()), [1, 507, 1]);
    const hits = Array.from({ length: 60 }, () => character.move([0, -1000 / 60, 0]).hits).flat();
    expectNear(character.position, [1, SKIN, 1]);
    expect([hits.length, character.ground.body]).toEqual([1, 1]);
  });

  it('is stopped by a wall with no thickness', async () => {
    const character = standing(
      await worldOf(
        floor(),
        profile([
          [5, 0],
          [5, 9],
        ]),
      ),
      [0, 1, 0],
    );
    run(character, [1000, 0], 0.1);
    expectNear(character.position, [5 - REACH, SKIN, 0]);
  });
});

it.each([
  ['z', rotation([1, 0, 0], Math.PI / 2)],
  ['down', rotation([1, 0, 0], Math.PI)],
  ['slanting, far from the origin', compose(translation(1e5, -2e5, 3e4), rotation([1, 2, 3], 1))],
])('climbs stairs along a wall when up is %s', async (_, transform) => {
  const world = await worldOf(stairs(4, 0.25, 0.3), block([-9, 0, 1], [9, 9, 2]), block([4, 0, -9], [5, 9, 9]));
  for (const body of [1, 2, 3]) world.setTransform(body, transform);
  const origin = transformPoint(transform, [0, 0, 0]);
  const turned = (vector: number[]) => transformPoint(transform, vector).map((value, i) => value - origin[i]);
  const character = characterAt(world, transformPoint(transform, [-1, 0.1, 0]), { up: turned([0, 7, 0]) });
  for (let i = 0; i < 200; i++) character.move(turned([0.05, i < 10 ? -0.05 : 0, 0.02]));
  expectNear(character.position, transformPoint(transform, [4 - REACH, 1 + SKIN, 1 - REACH]), SKIN / 4);
  expectNear(character.ground.normal, turned([0, 1, 0]));
});

it.each([1e-3, 40])('does the same from inside a floor, in a mirrored world scaled by %d', async (scale) => {
  const world = await worldOf(stairs(4, 0.25, 0.3), block([-9, 0, 1], [9, 9, 2]), block([4, 0, -9], [5, 9, 9]));
  const transform = scaling(-scale, scale, scale);
  for (const body of [1, 2, 3]) world.setTransform(body, transform);
  const size = { radius: RADIUS * scale, height: HEIGHT * scale };
  const character = characterAt(world, transformPoint(transform, [-1, -0.5, 0]), size);
  for (let i = 0; i < 120; i++) character.move(transformPoint(transform, [0.05, -0.003, 0.02]));
  expectNear(character.position, transformPoint(transform, [4 - REACH, 1 + SKIN, 1 - REACH]), (scale * SKIN) / 4);
});
