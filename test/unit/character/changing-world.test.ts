import { buildMesh, type Vec3 } from 'octohit';
import { describe, expect, it } from 'vitest';
import { mergeShapes, pointsOf, shapeOf, sphere } from '../../support/shapes.js';
import { compose, rotation, scaling, translation } from '../../support/transforms.js';
import { expectNear } from './expectations.js';
import {
  block,
  characterAt,
  floor,
  HEIGHT,
  insideOut,
  radians,
  RADIUS,
  REACH,
  run,
  SKIN,
  standing,
  worldOf,
} from './scenes.js';

const PLATFORM = 1;
const platform = () => block([-4, -0.2, -4], [4, 0, 4]);
const GRAVITY = [0, -0.003, 0];

describe('on a platform', () => {
  it.each([0.001, 0.1, 3, -0.1, -3])('neither sinks into nor leaves a lift that moves by %d a step', async (rise) => {
    const world = await worldOf(platform());
    const character = standing(world, [1, 1, 0]);
    for (let step = 1; step <= 30; step++) {
      world.setTransform(PLATFORM, translation(0, step * rise, 0));
      character.move([0.05, GRAVITY[1], 0]);
      expectNear(character.position, [1 + 0.05 * step, step * rise + SKIN, 0]);
      expect(character.ground.body).toBe(PLATFORM);
    }
  });

  it('goes round with it, and does not drift outward', async () => {
    const world = await worldOf(platform());
    const character = standing(world, [3, 1, 0]);
    for (let step = 1; step <= 200; step++) {
      world.setTransform(PLATFORM, compose(translation(0.1 * step, 0, 0), rotation([0, 1, 0], 0.1 * step)));
      character.move(GRAVITY);
    }
    expectNear(character.position, [20 + 3 * Math.cos(20), SKIN, -3 * Math.sin(20)]);
  });

  it('keeps its place as it tips, and slides off once it is too steep', async () => {
    const world = await worldOf(platform());
    const character = standing(world, [2, 1, 0]);
    for (let degrees = 1; degrees <= 50; degrees++) {
      const [cos, sin] = [Math.cos(radians(degrees)), Math.sin(radians(degrees))];
      world.setTransform(PLATFORM, rotation([0, 0, 1], radians(degrees)));
      character.move(GRAVITY);
      expect(character.ground !== undefined).toBe(degrees <= 45);
      if (degrees <= 45) expectNear(character.position, [2 * cos - REACH * sin, 2 * sin + REACH * cos - RADIUS, 0]);
    }
  });

  it('stays on a piston that rises by being stretched', async () => {
    const world = await worldOf(block([-4, 0, -4], [4, 1, 4]));
    world.setTransform(PLATFORM, scaling(1, 0.01, 1));
    const character = standing(world, [1, 1, 0]);
    for (const [width, top] of [
      [1, 0.1],
      [2, 3],
      [-1, 0.5],
    ]) {
      world.setTransform(PLATFORM, scaling(width, top, 1));
      character.move(GRAVITY);
      expectNear(character.position, [width, top + SKIN, 0]);
      expect(character.ground.body).toBe(PLATFORM);
    }
  });

  it('is not carried through a wall', async () => {
    const world = await worldOf(platform(), block([1, 0.1, -9], [1.01, 3, 9]));
    const character = standing(world, [0, 1, 0]);
    world.setTransform(PLATFORM, translation(3, 0, 2));
    expect(character.move(GRAVITY).hits.map(({ body }) => body)).toEqual([2]);
    expectNear(character.position, [1 - REACH, SKIN, 2]);
  });

  it('is picked up by a lift that comes through the floor', async () => {
    const world = await worldOf(block([-1, -1, -1], [1, -0.5, 1]), floor());
    const character = standing(world, [0, 1, 0]);
    for (let step = 1; step <= 20; step++) {
      world.setTransform(PLATFORM, translation(0, 0.15 * step, 0));
      character.move([0, 0, 0]);
      expectNear(character.position, [0, Math.max(0.15 * step - 0.5, 0) + SKIN, 0]);
    }
  });

  it('leaves it behind by a jump or a teleport', async () => {
    const world = await worldOf(platform());
    const [jumper, moved, nudged] = [0, 1, 2].map(() => standing(world, [0, 1, 0]));
    const spawn: Vec3 = [50, 5, 0];
    jumper.move([0, 1, 0]);
    moved.position = spawn;
    nudged.position[2] = 2;
    world.setTransform(PLATFORM, translation(1, 0, 0));
    for (const character of [jumper, moved, nudged]) expectNear(character.move([0, 0, 0]).travel, [0, 0, 0]);
    expect([jumper.ground, moved.ground, nudged.ground.body]).toEqual([undefined, undefined, PLATFORM]);
    moved.move(GRAVITY);
    expect(spawn).toEqual([50, 5, 0]);
  });

  it.each([
    ['is removed', (world) => world.removeBody(PLATFORM)],
    ['leaves its layers', (world) => world.updateBody(PLATFORM, { layers: 2 })],
    ['gets a mesh that is elsewhere', (world) => world.setMesh(PLATFORM, buildMesh(block([7, 0, 7], [8, 1, 8])))],
  ])('falls when it %s', async (_, change) => {
    const world = await worldOf(platform());
    const character = standing(world, [0, 1, 0], { mask: 1 });
    change(world);
    expectNear(character.move([0, -0.1, 0]).travel, [0, -0.1, 0]);
    expect(character.ground).toBeUndefined();
  });
});

describe('in an overlap', () => {
  it.each([
    ['a sheet', floor(5, 10), [0, 0.01, 0.3, 0.5, 1.2]],
    ['a thin slab', block([-5, -0.1, -5], [5, 0, 5]), [0, 0.3, 0.5, 0.95]],
    ['a thick slab', block([-50, -4, -50], [50, 0, 50]), [0, 0.5, 0.9, 1.2, 2.5, 3.9]],
  ])('comes up out of %s that it starts in', async (_, shape, depths) => {
    const world = await worldOf(shape);
    for (const depth of depths) {
      for (const [x, z] of [
        [1, 1],
        [0.3, 1.9],
      ]) {
        const character = characterAt(world, [x, -depth, z]);
        character.move([0, 0, 0]);
        expectNear(character.position, [x, SKIN, z]);
        expect(character.ground.body).toBe(1);
      }
    }
  });

  const tiles = Array.from({ length: 36 }, (_, i) => {
    const [x, z] = [(i % 6) - 3, Math.floor(i / 6) - 3];
    return block([x, -4, z], [x + 1, 0, z + 1]);
  });

  it.each([
    ['in one mesh', [mergeShapes(tiles)]],
    ['that are a body each', tiles],
  ])('comes up out of a floor of blocks %s, though a seam is nearer', async (_, shapes) => {
    const world = await worldOf(...shapes);
    for (const depth of [1, 1.5, 2.5]) {
      for (const [x, z] of [
        [0.1, 0.3],
        [0.5, 0.5],
        [0, 0],
      ]) {
        const character = characterAt(world, [x, -depth, z]);
        character.move([0, 0, 0]);
        expectNear(character.position, [x, SKIN, z]);
      }
    }
  });

  it('stays in either of two rooms of one mesh that share a wall', async () => {
    const rooms = [block([-6, 0, -3], [0, 4, 3]), block([0, 0, -3], [6, 4, 3])];
    const world = await worldOf(insideOut(mergeShapes(rooms)));
    for (const x of [-0.5, 0.5]) {
      const character = characterAt(world, [x, SKIN, 1]);
      expectNear(character.move([0, 0, 0]).travel, [0, 0, 0]);
    }
  });

  it('is not shut inside a press that comes down on it', async () => {
    const world = await worldOf(floor(), block([-3, 2, -3], [3, 4, 3]));
    const character = standing(world, [0, 0.1, 0]);
    for (let step = 1; step <= 30; step++) {
      world.setTransform(2, translation(0, -0.05 * step, 0));
      character.move(GRAVITY);
    }
    expectNear(character.position, [0, 2.5 + SKIN, 0]);
  });

  it('stays in a closed room whose faces look inward', async () => {
    const world = await worldOf(insideOut(block([-3, 0, -3], [3, 4, 3])));
    const character = characterAt(world, [2.9, -0.6, 2.8]);
    character.move([0, 0, 0]);
    expectNear(character.position, [3 - REACH, SKIN, 3 - REACH]);
    run(character, [-5, 0], 2);
    expectNear(character.position, [REACH - 3, SKIN, 3 - REACH]);
  });

  it('leaves a solid wall that it is teleported into by the nearer side', async () => {
    const character = standing(await worldOf(floor(), block([2, -1, -9], [4, 5, 9])), [0, 1, 0]);
    character.position = [3.4, SKIN, 0];
    character.move([0, 0, 0]);
    expectNear(character.position, [4 + REACH, SKIN, 0]);
  });

  it.each([0.05, 0.6])('is pushed by a wall that moves by %d a step', async (speed) => {
    const world = await worldOf(block([-3, -1, -9], [-REACH, 5, 9]), floor());
    const character = standing(world, [0, 1, 0]);
    for (let step = 1; step <= 20; step++) {
      world.setTransform(1, translation(step * speed, 0, 0));
      character.move([-0.02, -0.003, 0]);
      expectNear(character.position, [step * speed, SKIN, 0]);
    }
  });

  it('keeps to the middle of a gap that is too narrow, and can walk along it', async () => {
    const world = await worldOf(floor(), block([-2, 0, -9], [-0.35, 3, 9]), block([0.35, 0, -9], [2, 3, 9]));
    const character = characterAt(world, [0.1, SKIN, 0]);
    run(character, [1, 3], 1);
    expectNear(character.position, [0, SKIN, 3]);
  });
});

describe('two characters', () => {
  const ball = sphere(RADIUS, 12);
  const capsule = shapeOf(
    pointsOf(ball.positions).flatMap(([x, y, z]) => [x, z + (z > 1e-6 ? HEIGHT - RADIUS : RADIUS), -y]),
    ball.indices,
  );

  async function meet(offset: number) {
    const world = await worldOf(capsule, capsule, floor());
    const pair = [-2, 2].map((x, i) => characterAt(world, [x, 0, i * offset], { ignore: i + 1 }));
    pair.forEach(({ position }, i) => world.setTransform(i + 1, translation(...position)));
    let nearest = Infinity;
    for (let step = 0; step < 150; step++) {
      pair.forEach((character, i) => {
        character.move([i ? -0.05 : 0.05, -0.003, 0]);
        world.setTransform(i + 1, translation(...character.position));
        expect(character.position[1]).toBeCloseTo(SKIN, 5);
      });
      const [a, b] = pair.map(({ position }) => position);
      nearest = Math.min(nearest, Math.hypot(a[0] - b[0], a[2] - b[2]));
    }
    expect(nearest).toBeGreaterThan(2 * RADIUS);
    return pair.map(({ position }) => position);
  }

  it('stop each other head on', async () => {
    const [left, right] = await meet(0);
    expectNear([left[0], right[0]], [-RADIUS, RADIUS], 0.06);
  });

  it('slide past each other when they are not in line', async () => {
    const [left, right] = await meet(0.3);
    expect(Math.min(left[0], -right[0])).toBeGreaterThan(3);
  });
});

it('walks through other layers and through shields', async () => {
  const world = await worldOf(floor());
  world.addBody(buildMesh(block([1, 0, -9], [2, 3, 9])), { layers: 2 });
  world.addBody(buildMesh(block([5, 0, -9], [6, 3, 9])), { castMargin: 1 });
  const character = standing(world, [0, 1, 0], { mask: 1 });
  run(character, [6, 0], 1);
  expectNear(character.position, [5 - REACH, SKIN, 0]);
});
