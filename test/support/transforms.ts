// Column-major float64 matrices.
import { mat4d, vec3d } from 'wgpu-matrix';
import type { Point, Random } from './random.js';

type Numbers = ArrayLike<number>;

export const identity = () => mat4d.identity();
export const translation = (x: number, y: number, z: number) => mat4d.translation([x, y, z]);
export const scaling = (x: number, y = x, z = x) => mat4d.scaling([x, y, z]);
export const rotation = (axis: Numbers, radians: number) => mat4d.axisRotation(axis, radians);
export const inverse = (matrix: Numbers) => mat4d.inverse(matrix);

/** Adds `xy` times y and `xz` times z to x, and `yz` times z to y. */
export const shear = (xy: number, xz: number, yz: number) =>
  Float64Array.of(1, 0, 0, 0, xy, 1, 0, 0, xz, yz, 1, 0, 0, 0, 0, 1);

/** The product: the last matrix applies first. */
export const compose = (...matrices: Numbers[]) => matrices.reduce((a, b) => mat4d.multiply(a, b), identity());

export const transformPoint = (matrix: Numbers, point: Numbers) => [...vec3d.transformMat4(point, matrix)] as Point;

/** Turned at random, and placed within the cube from -reach to reach. */
export function randomRigid(random: Random, reach: number) {
  return compose(translation(...random.point(reach)), rotation(random.direction(), random.between(0, 2 * Math.PI)));
}

/** The same, with uneven scale from 0.5 to 2, shear, and half of the time a mirror. */
export function randomAffine(random: Random, reach: number) {
  const [x, y, z] = random.point().map((exponent) => 2 ** exponent);
  return compose(randomRigid(random, reach), shear(...random.point(0.5)), scaling(random.pick([x, -x]), y, z));
}

/**
 * Swaps and mirrors axes, shears and moves by whole numbers, and scales by powers of two. It and its
 * inverse carry points with short mantissas without rounding, so touching stays touching.
 */
export function randomLossless(random: Random, reach: number) {
  const axes = [0, 1, 2];
  const swap = new Float64Array(16);
  swap[15] = 1;
  for (let column = 0; column < 3; column++) {
    const [row] = axes.splice(random.integer(0, axes.length - 1), 1);
    swap[4 * column + row] = random.pick([-2, -1, -0.5, 0.5, 1, 2]);
  }
  return compose(translation(...random.latticePoint(reach)), shear(random.integer(-1, 1), 0, 0), swap);
}
