import { createWorld } from 'octohit';
import { Character } from 'octohit/character';
import { expect, it } from 'vitest';
import { translation } from '../../support/transforms.js';
import { expectNear } from './expectations.js';
import { characterAt, floor, SKIN, standing, worldOf } from './scenes.js';

it.each([
  [{ radius: 0 }, 'radius is 0, but must be more than 0'],
  [{ radius: undefined }, 'radius is undefined, but must be a number'],
  [{ height: 0.7 }, 'height is 0.7, but must be at least twice the radius of 0.4'],
  [{ position: [0, 0] }, 'position has 2 numbers, but must have 3'],
  [{ position: { x: 0, y: 0, z: 0 } }, 'must be an array of numbers'],
  [{ up: [0, 0, 0] }, 'up has length 0'],
  [{ up: [0, NaN, 0] }, 'up[1] is NaN'],
  [{ stepHeight: -1 }, 'stepHeight is -1, but must not be negative'],
  [{ snapDistance: Infinity }, 'snapDistance is Infinity'],
  [{ maxSlope: 45 }, 'maxSlope is 45, but must be in radians'],
  [{ skin: 0 }, 'skin is 0, but must be more than 0'],
  [{ skin: 1 }, 'skin is 1'],
  [{ mask: 0.5 }, 'mask is 0.5'],
  [{ ignore: -1 }, "ignore is -1, but must be a body's id"],
])('refuses the options %j', async (options, message) => {
  const world = await worldOf();
  expect(() => characterAt(world, [0, 0, 0], options as object)).toThrow(message);
});

it('names a missing await, and missing options', async () => {
  const pending = createWorld({ backend: 'cpu' });
  expect(() => characterAt(pending as never, [0, 0, 0])).toThrow('write `await createWorld()`');
  const world = await pending;
  expect(() => new Character(world, undefined)).toThrow('options is undefined');
});

it('is not changed by a move that it refuses', async () => {
  const world = await worldOf(floor());
  const character = standing(world, [0, 1, 0]);
  const { position, ground } = structuredClone({ position: character.position, ground: character.ground });
  world.setTransform(1, translation(2, 0, 0));
  expect(() => character.move([0, NaN, 0])).toThrow('travel[1] is NaN');
  expect(() => character.move([1, 2])).toThrow('travel has 2 numbers');
  expect(() => character.move(undefined)).toThrow('travel is undefined');
  expect([character.position, character.ground]).toEqual([position, ground]);
  character.position[0] = Infinity;
  expect(() => character.move([0, 0, 0])).toThrow('position[0] is Infinity');
  character.position[0] = position[0];
  character.move(new Float32Array(3));
  expectNear(character.position, [2, SKIN, 0]);
});

it('throws once its world is destroyed', async () => {
  const world = await worldOf(floor());
  const character = standing(world, [0, 1, 0]);
  world.destroy();
  expect(() => character.move([1, 0, 0])).toThrow('the world has been destroyed');
  expectNear(character.position, [0, SKIN, 0]);
});
