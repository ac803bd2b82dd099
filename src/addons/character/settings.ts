import {
  ALL_LAYERS,
  checkArray,
  checkCoordinates,
  checkObject,
  checkThat,
  readBits,
  readId,
  readLength,
} from '../../base/checks.js';
import { NO_BODY, type BodyId, type Vec3, type Vec3Like } from '../../index.js';
import type { CharacterOptions } from './types.js';
import { lengthOf, unit } from './vectors.js';

/** A character's options, checked and with their defaults. */
export interface Settings {
  readonly radius: number;
  readonly height: number;
  readonly up: Vec3;
  readonly stepHeight: number;
  readonly snapDistance: number;
  /** The least share of `up` in the normal of walkable ground. */
  readonly leastUpright: number;
  readonly skin: number;
  /** The outer part of the skin, which casts leave out so that they touch nothing that the capsule rests against. */
  readonly play: number;
  readonly mask: number;
  readonly ignore: BodyId;
}

const PLAY_IN_SKIN = 1 / 8;
/** Lets a ramp of exactly `maxSlope` pass, though its vertices are rounded. */
const SLOPE_ROUNDING = 1e-4;

export function readPoint(name: string, value: Vec3Like): Vec3 {
  checkArray(name, value, 3);
  checkCoordinates(name, value, 0, 3);
  return [value[0], value[1], value[2]];
}

export function readSettings(options: CharacterOptions): Settings {
  checkObject('options', options);
  const { radius, height } = options;
  checkThat(readLength('radius', radius) > 0, 'radius', radius, 'more than 0');
  const tallEnough = `at least twice the radius of ${radius}, since it includes both caps`;
  checkThat(readLength('height', height) >= 2 * radius, 'height', height, tallEnough);
  const { stepHeight = radius, snapDistance = radius, maxSlope = Math.PI / 4, skin = radius / 20 } = options;
  const { up = [0, 1, 0], mask = ALL_LAYERS, ignore = NO_BODY } = options;
  checkThat(readLength('skin', skin) > 0 && skin <= radius, 'skin', skin, 'more than 0 and at most the radius');
  checkThat(readLength('maxSlope', maxSlope) < Math.PI / 2, 'maxSlope', maxSlope, 'in radians, and less than π/2');
  const upward = readPoint('up', up);
  if (lengthOf(upward) === 0) throw new RangeError('up has length 0, but must be a direction');
  return {
    radius,
    height,
    up: unit(upward),
    stepHeight: readLength('stepHeight', stepHeight),
    snapDistance: readLength('snapDistance', snapDistance),
    leastUpright: Math.max(Math.cos(maxSlope + SLOPE_ROUNDING), SLOPE_ROUNDING),
    skin,
    play: PLAY_IN_SKIN * skin,
    mask: readBits('mask', mask),
    ignore: readId('ignore', ignore),
  };
}
