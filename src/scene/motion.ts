import { mat3d, quatd } from 'wgpu-matrix';
import type { MeshData } from '../mesh/mesh-data.js';
import { hasSameLinearPart, LINEAR, multiply, STRETCH, TRANSLATION, type Pose } from './pose.js';

/** A motion's numbers: a plain array for the same reason as a pose. */
export const START = 0;
export const CHANGE = 12;
export const AXIS = 24;

const scratch = /* @__PURE__ */ new Float64Array(9);

/**
 * A body's way through one step. At time t an own point x is at
 *
 *     turn(axis, angle * t) * (linear + t * linearChange) * x + translation + t * travel
 *
 * which is the slerp of the two poses' rotations times the linear blend of their stretches.
 */
export class Motion {
  /** From START: linear and translation. From CHANGE: linearChange and travel. From AXIS: the unit axis. */
  readonly numbers: number[] = Array.from({ length: 27 }, () => 0.5).fill(0);
  angle = 0;
  /** How far a point of the mesh can be from the translation, and how fast stretching can move it. */
  arm = 0;
  growth = 0;
  /** The size of the mesh in the world, and about that of one of its triangles. */
  radius = 0;
  grain = 0;

  /** How fast turning and stretching can change the velocity of a point of the mesh. */
  get acceleration(): number {
    return this.angle * (this.angle * this.arm + 2 * this.growth);
  }

  /** Writes the map at `time`, as twelve numbers in a pose's layout. */
  mapAt(time: number, out: Float64Array): void {
    const { numbers } = this;
    for (let i = 0; i < 12; i++) out[i] = numbers[START + i] + time * numbers[CHANGE + i];
    this.turnColumns(time, out, 3);
  }

  /** Writes the map's rate of change at `time`. `map` is what `mapAt` gave. */
  rateAt(time: number, map: Float64Array, out: Float64Array): void {
    const { numbers, angle } = this;
    for (let i = 0; i < 12; i++) out[i] = numbers[CHANGE + i];
    if (angle === 0) return;
    this.turnColumns(time, out, 3);
    const x = angle * numbers[AXIS],
      y = angle * numbers[AXIS + 1],
      z = angle * numbers[AXIS + 2];
    for (let i = 0; i < 3; i++) {
      out[i] += y * map[6 + i] - z * map[3 + i];
      out[3 + i] += z * map[i] - x * map[6 + i];
      out[6 + i] += x * map[3 + i] - y * map[i];
    }
  }

  /** Turns a map's columns as far as the body has turned by `time`: three of them, or its translation too. */
  turnColumns(time: number, map: Float64Array, columns: 3 | 4): void {
    if (this.angle === 0 || time === 0) return;
    const { numbers } = this;
    const sine = Math.sin((this.angle * time) / 2);
    const w = Math.cos((this.angle * time) / 2);
    const x = sine * numbers[AXIS],
      y = sine * numbers[AXIS + 1],
      z = sine * numbers[AXIS + 2];
    for (let column = 0; column < columns; column++) {
      const i = column < 3 ? column : TRANSLATION;
      const step = column < 3 ? 3 : 1;
      const vx = map[i],
        vy = map[i + step],
        vz = map[i + 2 * step];
      const tx = 2 * (y * vz - z * vy),
        ty = 2 * (z * vx - x * vz),
        tz = 2 * (x * vy - y * vx);
      map[i] = vx + w * tx + (y * tz - z * ty);
      map[i + step] = vy + w * ty + (z * tx - x * tz);
      map[i + 2 * step] = vz + w * tz + (x * ty - y * tx);
    }
  }
}

export function motionBetween(previous: Pose, pose: Pose, mesh: MeshData): Motion {
  const motion = new Motion();
  const { numbers } = motion;
  const end = new Float64Array(12);
  for (let i = 0; i < 12; i++) end[i] = pose[i];
  if (!hasSameLinearPart(previous, pose)) findTurn(previous, pose, motion);
  motion.turnColumns(-1, end, 3);
  let change = 0;
  for (let i = 0; i < 12; i++) {
    numbers[START + i] = previous[i];
    numbers[CHANGE + i] = end[i] - previous[i];
    if (i < TRANSLATION) change += numbers[CHANGE + i] ** 2;
  }
  for (let axis = 0; axis < 3; axis++) scratch[axis] = mesh.centre[axis] + mesh.offset[axis];
  multiply(previous, LINEAR, scratch, 0, 3);
  multiply(pose, LINEAR, scratch, 0, 6);
  const lengthAt = (at: number): number => Math.sqrt(scratch[at] ** 2 + scratch[at + 1] ** 2 + scratch[at + 2] ** 2);
  motion.radius = mesh.radius * Math.max(previous[STRETCH], pose[STRETCH]);
  motion.arm = Math.max(lengthAt(3), lengthAt(6)) + motion.radius;
  motion.growth = Math.sqrt(change) * (lengthAt(0) + mesh.radius);
  motion.grain = motion.radius / Math.sqrt(mesh.solidCount + 1);
  return motion;
}

/** A turn this small is rounding in the decomposition. The linear change takes it up. */
const NO_TURN = 1e-12;

const matrices = /* @__PURE__ */ Array.from({ length: 3 }, () => new Float64Array(12));
const turn = /* @__PURE__ */ new Float64Array(4);

function findTurn(previous: Pose, pose: Pose, motion: Motion): void {
  const [from, to] = matrices;
  orthogonalFactor(previous, from);
  orthogonalFactor(pose, to);
  quatd.fromMat(mat3d.multiply(to, mat3d.transpose(from, from), to), turn);
  const sine = Math.sqrt(turn[0] ** 2 + turn[1] ** 2 + turn[2] ** 2);
  if (sine < NO_TURN) return;
  motion.angle = 2 * Math.atan2(sine, Math.abs(turn[3]));
  for (let axis = 0; axis < 3; axis++) motion.numbers[AXIS + axis] = turn[axis] / (turn[3] < 0 ? -sine : sine);
}

/** The orthogonal factor of the polar decomposition, by Newton's iteration with Higham's scaling. */
function orthogonalFactor(pose: Pose, out: Float64Array): void {
  const inverse = matrices[2];
  mat3d.set(pose[0], pose[3], pose[6], pose[1], pose[4], pose[7], pose[2], pose[5], pose[8], out);
  for (let round = 0, change = Infinity; round < 32 && change > 1e-9; round++) {
    mat3d.transpose(mat3d.inverse(out, inverse), inverse);
    let size = 0,
      inverseSize = 0;
    for (let i = 0; i < 12; i++) {
      size += out[i] * out[i];
      inverseSize += inverse[i] * inverse[i];
    }
    const scale = Math.sqrt(Math.sqrt(inverseSize / size));
    change = 0;
    for (let i = 0; i < 12; i++) {
      change += Math.abs(scale * out[i] - inverse[i] / scale);
      out[i] = (scale * out[i] + inverse[i] / scale) / 2;
    }
  }
}
