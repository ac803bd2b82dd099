import { checkArray, checkCoordinates, isAffine } from '../base/checks.js';
import { MAX_COORDINATE } from '../base/limits.js';
import { determinant, LOOSENESS, POSE_SIZE, readPose, SPAN, STRETCH, type Pose } from '../geometry/pose.js';
import type { MeshData } from '../mesh/mesh-data.js';

const LOOSEST = 2 ** -8;
/** For a matrix that is given alone, not in a list. */
export const ALONE = -1;

/** Matrices in an array, 16 numbers each and column-major. */
export interface Matrices {
  /** Of the argument, for errors. */
  readonly name: string;
  readonly values: ArrayLike<number>;
  /** The same, with NaN for what is no number. Code that has read many kinds of array boxes all that it reads. */
  readonly floats: Float32Array | Float64Array;
}

/** `spare` has room for one matrix, and is used if that needs converting. */
export function readMatrices(name: string, values: unknown, count: number, spare: Float64Array): Matrices {
  checkArray(name, values, 16 * count);
  if (values instanceof Float32Array || values instanceof Float64Array) return { name, values, floats: values };
  const floats = count === 1 ? spare : new Float64Array(values.length);
  for (let i = 0; i < floats.length; i++) {
    const value: unknown = values[i];
    floats[i] = typeof value === 'number' ? value : NaN;
  }
  return { name, values, floats };
}

/** Checks the matrices at one position of one or two lists, for a body of this mesh. */
export function checkPlacement(
  mesh: MeshData,
  transforms: Matrices,
  previous: Matrices | undefined,
  position: number,
): void {
  const at = 16 * Math.max(position, 0);
  const hand = plainHandedness(transforms.floats, at, mesh);
  if (hand !== 0 && (!previous || hand === plainHandedness(previous.floats, at, mesh))) return;

  const end = checkMatrix(transforms, position);
  const start = previous ? checkMatrix(previous, position) : end;
  if (determinant(start) > 0 !== determinant(end) > 0) {
    const fault = 'and previous have determinants of opposite sign: no motion leads from a shape to its mirror image';
    throw new RangeError(`${labelOf(transforms, position)} ${fault}`);
  }
  checkSize(mesh, Math.max(start[STRETCH], end[STRETCH]), labelOf(transforms, position));
}

export function checkSize(mesh: MeshData, stretch: number, label: string): void {
  if (mesh.arm * stretch <= 4 * MAX_COORDINATE) return;
  throw new RangeError(`${label} scales the mesh past the limit of ±${MAX_COORDINATE.toExponential()}`);
}

function labelOf({ name }: Matrices, position: number): string {
  return position === ALONE ? name : `${name}[${16 * position}..${16 * position + 15}] (matrix ${position})`;
}

function checkMatrix(matrices: Matrices, position: number): Pose {
  const { name, values, floats } = matrices;
  const at = 16 * Math.max(position, 0);
  const refuse = (fault: string): never => {
    throw new RangeError(`${labelOf(matrices, position)} ${fault}`);
  };
  checkCoordinates(name, values, at, at + 16);
  if (!isAffine(floats, at)) refuse('is not affine: it must be column-major, with a last row of 0, 0, 0, 1');
  const pose = new Float64Array(POSE_SIZE);
  readPose(floats, at, pose);
  if (!(pose[LOOSENESS] < LOOSEST)) refuse('is singular, or too nearly so to invert');
  if (Math.max(pose[SPAN], pose[SPAN + 1], pose[SPAN + 2]) > MAX_COORDINATE) {
    refuse(`is nearly singular: it shrinks past the limit of ${1 / MAX_COORDINATE}`);
  }
  return pose;
}

/** The determinant's sign for a matrix that is far from every limit, found without inverting it. Else 0. */
function plainHandedness(m: Matrices['floats'], at: number, mesh: MeshData): number {
  // NaN, or a number that is out of range, fails one of the tests below.
  const a = m[at],
    b = m[at + 1],
    c = m[at + 2],
    d = m[at + 4],
    e = m[at + 5],
    f = m[at + 6],
    g = m[at + 8],
    h = m[at + 9],
    i = m[at + 10];
  const volume = a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g);
  const squared = a * a + b * b + c * c + d * d + e * e + f * f + g * g + h * h + i * i;
  // Then no direction is scaled by less than 2⁻¹⁶ of the most, nor by less than 2⁻⁴⁶.
  const isWellShaped = volume * volume > 2 ** -32 * squared * squared * squared && squared > 2 ** -60;
  const distance = Math.abs(m[at + 12]) + Math.abs(m[at + 13]) + Math.abs(m[at + 14]);
  const fits = squared * (1 + mesh.arm * mesh.arm) < MAX_COORDINATE * MAX_COORDINATE && distance <= MAX_COORDINATE;
  return isWellShaped && fits && isAffine(m, at) ? (volume > 0 ? 1 : -1) : 0;
}
