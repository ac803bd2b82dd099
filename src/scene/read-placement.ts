// Checks the caller's matrices and turns them into poses.

import { checkCoordinates, isCoordinate } from '../base/checks.js';
import { MAX_COORDINATE } from '../base/limits.js';
import { derive, determinant, LOOSENESS, POSE_SIZE, SPAN, STRETCH, TRANSLATION, type Pose } from '../geometry/pose.js';
import type { MeshData } from '../mesh/mesh-data.js';
import type { Placement } from './scene.js';

const LOOSEST = 2 ** -8;
/** Matrices that have been through a general inverse or product carry rounding in their last row. */
const LAST_ROW_SLACK = 1e-5;
/** For a matrix that is given alone, not in a list. */
export const ALONE = -1;

/** Matrices in an array, 16 numbers each and column-major. */
export interface Matrices {
  /** Of the argument, for errors. */
  readonly name: string;
  readonly values: ArrayLike<number>;
}

/** One placement at a time, from the matrices at the same position of one or two lists. */
export class PlacementReader implements Placement {
  readonly pose = new Float64Array(POSE_SIZE);
  readonly previous = new Float64Array(POSE_SIZE);
  moves = false;

  /** For matrices that have passed `check`. */
  read(transforms: ArrayLike<number>, previous: ArrayLike<number> | undefined, position: number): this {
    const at = 16 * Math.max(position, 0);
    readPose(transforms, at, this.pose);
    this.moves = false;
    if (previous === undefined) return this;
    readPose(previous, at, this.previous);
    for (let i = 0; i < TRANSLATION + 3; i++) this.moves ||= this.previous[i] !== this.pose[i];
    return this;
  }

  check(mesh: MeshData, transforms: Matrices, previous: Matrices | undefined, position: number): void {
    const at = 16 * Math.max(position, 0);
    const hand = plainHandedness(transforms.values, at, mesh);
    if (hand !== 0 && (!previous || hand === plainHandedness(previous.values, at, mesh))) return;

    checkMatrix(transforms, position, this.pose);
    if (previous) checkMatrix(previous, position, this.previous);
    this.moves = previous !== undefined;
    if (previous && determinant(this.previous) > 0 !== determinant(this.pose) > 0) {
      const fault = 'and previous have determinants of opposite sign: no motion leads from a shape to its mirror image';
      throw new RangeError(`${labelOf(transforms, position)} ${fault}`);
    }
    this.checkSize(mesh, labelOf(transforms, position));
  }

  checkSize(mesh: MeshData, label: string): void {
    if (mesh.arm * Math.max(this.pose[STRETCH], this.moves ? this.previous[STRETCH] : 0) <= 4 * MAX_COORDINATE) return;
    throw new RangeError(`${label} scales the mesh past the limit of ±${MAX_COORDINATE.toExponential()}`);
  }
}

function readPose(values: ArrayLike<number>, at: number, pose: Pose): void {
  for (let row = 0; row < 3; row++) {
    pose[3 * row] = values[at + row];
    pose[3 * row + 1] = values[at + 4 + row];
    pose[3 * row + 2] = values[at + 8 + row];
    pose[TRANSLATION + row] = values[at + 12 + row];
  }
  derive(pose);
}

function labelOf({ name }: Matrices, position: number): string {
  return position === ALONE ? name : `${name}[${16 * position}..${16 * position + 15}] (matrix ${position})`;
}

function isAffine(m: ArrayLike<number>, at: number): boolean {
  return Math.abs(m[at + 3]) + Math.abs(m[at + 7]) + Math.abs(m[at + 11]) + Math.abs(m[at + 15] - 1) <= LAST_ROW_SLACK;
}

function checkMatrix(matrices: Matrices, position: number, pose: Pose): void {
  const { name, values } = matrices;
  const at = 16 * Math.max(position, 0);
  const refuse = (fault: string): never => {
    throw new RangeError(`${labelOf(matrices, position)} ${fault}`);
  };
  checkCoordinates(name, values, at, at + 16);
  if (!isAffine(values, at)) refuse('is not affine: it must be column-major, with a last row of 0, 0, 0, 1');
  readPose(values, at, pose);
  if (!(pose[LOOSENESS] < LOOSEST)) refuse('is singular, or too nearly so to invert');
  if (Math.max(pose[SPAN], pose[SPAN + 1], pose[SPAN + 2]) > MAX_COORDINATE) {
    refuse(`is nearly singular: it shrinks past the limit of ${1 / MAX_COORDINATE}`);
  }
}

/** The determinant's sign for a matrix that is far from every limit, found without inverting it. Else 0. */
function plainHandedness(m: ArrayLike<number>, at: number, mesh: MeshData): number {
  for (let i = at; i < at + 16; i++) if (!isCoordinate(m[i])) return 0;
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
  const fits = squared * mesh.arm * mesh.arm < MAX_COORDINATE * MAX_COORDINATE;
  return isWellShaped && fits && isAffine(m, at) ? (volume > 0 ? 1 : -1) : 0;
}
