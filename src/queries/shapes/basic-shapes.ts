import { checkArray, checkThat, readLength } from '../../base/checks.js';
import type { Vec3Like } from '../../geometry/types.js';
import type { ConvexShape } from './types.js';

/** Centred on the origin. */
export function sphereShape(radius: number): ConvexShape {
  return { points: [0, 0, 0], radius: readLength('radius', radius) };
}

/** Centred on the origin, and standing along y. `height` includes both caps. */
export function capsuleShape(radius: number, height: number): ConvexShape {
  const half = readLength('height', height) / 2 - readLength('radius', radius);
  checkThat(half >= 0, 'height', height, `at least twice the radius of ${radius}, since it includes both caps`);
  return { points: [0, 0 - half, 0, 0, half, 0], radius };
}

/** Centred on the origin. */
export function boxShape(halfSize: Vec3Like): ConvexShape {
  checkArray('halfSize', halfSize, 3);
  const half = [0, 1, 2].map((axis) => readLength(`halfSize[${axis}]`, halfSize[axis]));
  const corner = (bits: number): number[] => half.map((size, axis) => ((bits >> axis) & 1 ? size : 0 - size));
  return { points: Array.from({ length: 8 }, (_, bits) => corner(bits)).flat(), radius: 0 };
}
