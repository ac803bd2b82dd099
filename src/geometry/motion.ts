import { copyDoubles } from '../base/arrays.js';
import { defineRecord } from '../base/record.js';
import {
  hasSameLinearPart,
  INVERSE,
  derive,
  LINEAR,
  multiply,
  POSE_SIZE,
  STRETCH,
  TRANSLATION,
  type Pose,
} from './pose.js';

/** Offsets into a motion's numbers. */
export const START = 0;
export const CHANGE = 12;
export const AXIS = 24;
const NUMBERS = 27;

/** A motion as the scene stores it. */
export const MOTION = defineRecord({ numbers: NUMBERS, angle: 1, arm: 1, growth: 1, radius: 1, grain: 1 });

/** What a motion needs to know of the mesh that it carries. Its bounding sphere is at `centre` plus `offset`. */
export interface Cargo {
  readonly centre: Float64Array;
  readonly offset: Float64Array;
  readonly radius: number;
  readonly solidCount: number;
}

const scratch = /* @__PURE__ */ new Float64Array(12);
const firstTurn = /* @__PURE__ */ new Float64Array(POSE_SIZE);
const lastTurn = /* @__PURE__ */ new Float64Array(POSE_SIZE);
const turn = /* @__PURE__ */ new Float64Array(9);

/**
 * A body's way through one step. At time t an own point x is at
 *
 *     turn(axis, angle * t) * (linear + t * linearChange) * x + translation + t * travel
 *
 * which is the slerp of the two poses' rotations times the linear blend of their stretches.
 */
export class Motion {
  /** From START: linear and translation. From CHANGE: linearChange and travel. From AXIS: the unit axis. */
  readonly numbers = new Float64Array(NUMBERS);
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

  /** Whether all its points go straight and alike. */
  get isStraight(): boolean {
    return this.angle === 0 && this.growth === 0;
  }

  load(rows: Float64Array, at: number): void {
    copyDoubles(rows, at + MOTION.numbers, this.numbers, 0, NUMBERS);
    this.angle = rows[at + MOTION.angle];
    this.arm = rows[at + MOTION.arm];
    this.growth = rows[at + MOTION.growth];
    this.radius = rows[at + MOTION.radius];
    this.grain = rows[at + MOTION.grain];
  }

  store(rows: Float64Array, at: number): void {
    copyDoubles(this.numbers, 0, rows, at + MOTION.numbers, NUMBERS);
    rows[at + MOTION.angle] = this.angle;
    rows[at + MOTION.arm] = this.arm;
    rows[at + MOTION.growth] = this.growth;
    rows[at + MOTION.radius] = this.radius;
    rows[at + MOTION.grain] = this.grain;
  }

  setBetween(previous: Pose, pose: Pose, cargo: Cargo): void {
    const { numbers } = this;
    const end = scratch;
    copyDoubles(pose, 0, end, 0, 12);
    this.angle = numbers[AXIS] = numbers[AXIS + 1] = numbers[AXIS + 2] = 0;
    if (!hasSameLinearPart(previous, pose)) findTurn(previous, pose, this);
    this.turnColumns(-1, end, 3);
    let change = 0;
    for (let i = 0; i < 12; i++) {
      numbers[START + i] = previous[i];
      numbers[CHANGE + i] = end[i] - previous[i];
      if (i < TRANSLATION) change += numbers[CHANGE + i] ** 2;
    }
    for (let axis = 0; axis < 3; axis++) scratch[axis] = cargo.centre[axis] + cargo.offset[axis];
    multiply(previous, LINEAR, scratch, 0, 3);
    multiply(pose, LINEAR, scratch, 0, 6);
    this.radius = cargo.radius * Math.max(previous[STRETCH], pose[STRETCH]);
    this.arm = Math.max(lengthAt(scratch, 3), lengthAt(scratch, 6)) + this.radius;
    this.growth = Math.sqrt(change) * (lengthAt(scratch, 0) + cargo.radius);
    this.grain = this.radius / Math.sqrt(cargo.solidCount + 1);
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

  /** A vector, turned as far as the body has turned by `time`: the very one if that is not at all, or else a copy. */
  turned(vector: Float64Array, time: number): Float64Array {
    if (this.angle === 0 || time === 0) return vector;
    scratch.set(vector, TRANSLATION);
    this.turnColumns(time, scratch, 4);
    return scratch.slice(TRANSLATION);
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

/** Bounds the acceleration of the mover's points between two times, as seen from a frame that turns with `onto`. */
export function bend(mover: Motion, onto: Motion, from: number, to: number): number {
  let first = 0,
    last = 0,
    speed = 0,
    spin = 0;
  for (let i = 0; i < 3; i++) {
    const start = mover.numbers[START + TRANSLATION + i] - onto.numbers[START + TRANSLATION + i];
    const travel = mover.numbers[CHANGE + TRANSLATION + i] - onto.numbers[CHANGE + TRANSLATION + i];
    first += (start + from * travel) ** 2;
    last += (start + to * travel) ** 2;
    speed += travel * travel;
    spin += (mover.angle * mover.numbers[AXIS + i] - onto.angle * onto.numbers[AXIS + i]) ** 2;
  }
  // What the difference of the two turns does to its points, and the frame's own turn to its origin.
  const turning = Math.sqrt(spin) * ((mover.angle + onto.angle) * mover.arm + 2 * mover.growth);
  return turning + onto.angle * (onto.angle * Math.sqrt(Math.max(first, last)) + 2 * Math.sqrt(speed));
}

function lengthAt(p: Float64Array, at: number): number {
  return Math.sqrt(p[at] ** 2 + p[at + 1] ** 2 + p[at + 2] ** 2);
}

/** A turn this small is rounding in the decomposition. The linear change takes it up. */
const NO_TURN = 1e-12;

function findTurn(previous: Pose, pose: Pose, motion: Motion): void {
  const from = orthogonalFactor(previous, firstTurn);
  const to = orthogonalFactor(pose, lastTurn);
  for (let i = 0; i < 9; i += 3) {
    for (let j = 0; j < 3; j++)
      turn[i + j] = to[i] * from[3 * j] + to[i + 1] * from[3 * j + 1] + to[i + 2] * from[3 * j + 2];
  }
  // Any row of the quaternion's outer product is a multiple of it. The one with the largest diagonal is the most exact.
  const trace = turn[0] + turn[4] + turn[8];
  let row = 0;
  for (let i = 1; i < 3; i++) if (turn[4 * i] > turn[4 * row]) row = i;
  const isSmall = trace >= turn[4 * row];
  const { numbers } = motion;
  let cosine = 1 + trace;
  for (let i = 0; i < 3; i++) {
    const skew = turn[3 * ((i + 2) % 3) + ((i + 1) % 3)] - turn[3 * ((i + 1) % 3) + ((i + 2) % 3)];
    numbers[AXIS + i] = isSmall ? skew : turn[3 * i + row] + turn[3 * row + i] + (i === row ? 1 - trace : 0);
    if (!isSmall && i === row) cosine = skew;
  }
  const sine = lengthAt(numbers, AXIS);
  const scale = sine < NO_TURN ? 0 : (cosine < 0 ? -1 : 1) / sine;
  if (scale !== 0) motion.angle = 2 * Math.atan2(sine, Math.abs(cosine));
  for (let i = 0; i < 3; i++) numbers[AXIS + i] *= scale;
}

/** The orthogonal factor of the polar decomposition, by Newton's iteration with Higham's scaling. */
function orthogonalFactor(pose: Pose, m: Pose): Pose {
  copyDoubles(pose, 0, m, 0, STRETCH);
  for (let round = 0; round < 32; round++) {
    let size = 0,
      inverseSize = 0,
      change = 0;
    for (let i = 0; i < 9; i++) {
      size += m[i] * m[i];
      inverseSize += m[INVERSE + i] * m[INVERSE + i];
    }
    const scale = Math.sqrt(Math.sqrt(inverseSize / size));
    const shrink = 1 / scale;
    for (let row = 0, at = 0; row < 3; row++) {
      for (let column = 0; column < 3; column++, at++) {
        const own = scale * m[at];
        const transposed = m[INVERSE + 3 * column + row] * shrink;
        change += Math.abs(own - transposed);
        m[at] = (own + transposed) / 2;
      }
    }
    // The error is now an eighth of the square of the change at most, so a float32 rotation takes one round.
    if (change < 1e-6) break;
    derive(m);
  }
  return m;
}
