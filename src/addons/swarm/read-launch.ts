import { checkObject, readPositive } from '../../base/checks.js';
import { RADIUS } from '../../queries/shapes/read.js';
import { checkLength, copyCoordinates, IGNORE, MASK, readOption, readSize } from '../../queries/items/read.js';
import type { PerQuery } from '../../queries/items/read.js';
import type { Launch } from './types.js';

/** A launch once it is checked. */
export interface Volley {
  readonly count: number;
  readonly position: Float64Array;
  readonly velocity: Float64Array;
  readonly lifetime: PerQuery<Float64Array>;
  readonly radius: PerQuery<Float64Array>;
  readonly mask: PerQuery<Uint32Array>;
  readonly ignore: PerQuery<Uint32Array>;
  readonly marginMask: PerQuery<Uint32Array>;
  readonly tag: PerQuery<Uint32Array>;
}

const LIFETIME = {
  create: (length: number) => new Float64Array(length),
  isValid: (value: unknown) => typeof value === 'number' && value > 0,
  read: (name: string, value: unknown) => readPositive(name, value as number),
  usual: Infinity,
};

export function readLaunch(shots: Launch): Volley {
  checkObject('shots', shots);
  const size = readSize('position', shots.position, shots.count);
  const vectors = (name: 'position' | 'velocity'): Float64Array => {
    checkLength(name, shots[name], size, 3);
    return copyCoordinates(name, shots[name], 3 * size.count, false) as Float64Array;
  };
  // It has no default.
  if (shots.lifetime === undefined) LIFETIME.read('lifetime', undefined);
  return {
    count: size.count,
    position: vectors('position'),
    velocity: vectors('velocity'),
    lifetime: readOption('lifetime', shots.lifetime, LIFETIME, size),
    radius: readOption('radius', shots.radius, RADIUS, size),
    mask: readOption('mask', shots.mask, MASK, size),
    ignore: readOption('ignore', shots.ignore, IGNORE, size),
    marginMask: readOption('marginMask', shots.marginMask, MASK, size),
    tag: readOption('tag', shots.tag, { ...MASK, usual: 0 }, size),
  };
}
