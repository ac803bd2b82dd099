// A turn about an axis keeps each point on a circle, its orbit. A shaft in its bore or a ball on a floor moves far and
// fast, so advancement takes many steps, yet no orbit ever comes near the other's faces. docs/error-bounds.md has the bound.

import { AXIS, CHANGE, START, type Motion } from './motion.js';
import { TRANSLATION } from './pose.js';

/** Clear of the subnormals, whose rounding is coarser. */
const LEAST_SQUARE = 2 ** -1000;

/** Proves that one body's triangles stay clear of the planes of another's faces, however far either of them turns. */
export class Orbits {
  private faceMotion!: Motion;
  private cornerMotion!: Motion;
  private margin = 0.5;
  /** The corners' origin from the face's at the start of the step, and its travel. */
  private readonly start = new Float64Array(3);
  private readonly travel = new Float64Array(3);

  /** The face at hand, or -1. A walk puts many triangles to one face in a row. */
  private face = -1;
  private readonly placed = new Float64Array(9);
  /** The part of the face's normal that its turn leaves alone, and the length of the rest. */
  private readonly steady = new Float64Array(3);
  private swing = 0.5;
  /** The most that the normal can measure of a unit radius of an orbit. */
  private tilt = 0.5;
  /** The heights that a triangle must stay below or above. */
  private below = 0.5;
  private above = 0.5;

  /** `margin` is the distance to be kept, with rounding allowed for. */
  prepare(faceMotion: Motion, cornerMotion: Motion, margin: number): void {
    this.faceMotion = faceMotion;
    this.cornerMotion = cornerMotion;
    // The orbits are those of the shapes as they start, and stretching moves no point farther than this.
    this.margin = margin + faceMotion.growth + cornerMotion.growth;
    this.face = -1;
    for (let axis = 0, at = TRANSLATION; axis < 3; axis++, at++) {
      this.start[axis] = cornerMotion.numbers[START + at] - faceMotion.numbers[START + at];
      this.travel[axis] = cornerMotion.numbers[CHANGE + at] - faceMotion.numbers[CHANGE + at];
    }
  }

  /** `own` has both triangles, each in its own space. `face` tells the faces of one body apart. */
  keepClear(own: Float64Array, face: number, faceAt: number, cornersAt: number): boolean {
    if (face !== this.face) this.takeFace(own, faceAt);
    this.face = face;
    const { steady, swing, start, travel } = this;
    const { numbers: m, angle } = this.cornerMotion;
    const drift = steady[0] * travel[0] + steady[1] * travel[1] + steady[2] * travel[2];
    let isAbove = true;
    let isBelow = true;
    for (let at = cornersAt; at < cornersAt + 9; at += 3) {
      // The orbit's centre. Without a turn that is the corner itself.
      let x = m[START] * own[at] + m[START + 1] * own[at + 1] + m[START + 2] * own[at + 2],
        y = m[START + 3] * own[at] + m[START + 4] * own[at + 1] + m[START + 5] * own[at + 2],
        z = m[START + 6] * own[at] + m[START + 7] * own[at + 1] + m[START + 8] * own[at + 2];
      let spread = 0;
      if (angle !== 0) {
        const along = x * m[AXIS] + y * m[AXIS + 1] + z * m[AXIS + 2];
        spread = this.tilt * Math.sqrt(squaredAcross(m, x, y, z));
        x = along * m[AXIS];
        y = along * m[AXIS + 1];
        z = along * m[AXIS + 2];
      }
      x += start[0];
      y += start[1];
      z += start[2];
      if (swing !== 0) {
        const first = squaredAcross(this.faceMotion.numbers, x, y, z);
        const last = squaredAcross(this.faceMotion.numbers, x + travel[0], y + travel[1], z + travel[2]);
        spread += swing * Math.sqrt(Math.max(first, last));
      }
      const height = steady[0] * x + steady[1] * y + steady[2] * z;
      isAbove &&= height + Math.min(drift, 0) - spread > this.above;
      isBelow &&= height + Math.max(drift, 0) + spread < this.below;
      if (!isAbove && !isBelow) return false;
    }
    return true;
  }

  /** The bound holds along any direction, so the normal's own error needs no allowance. */
  private takeFace(own: Float64Array, from: number): void {
    const { placed: p, steady } = this;
    const { numbers: m, angle } = this.faceMotion;
    for (let at = 0; at < 9; at += 3) {
      const x = own[from + at],
        y = own[from + at + 1],
        z = own[from + at + 2];
      for (let row = 0; row < 3; row++)
        p[at + row] = m[START + 3 * row] * x + m[START + 3 * row + 1] * y + m[START + 3 * row + 2] * z;
    }
    const ux = p[3] - p[0],
      uy = p[4] - p[1],
      uz = p[5] - p[2];
    const vx = p[6] - p[0],
      vy = p[7] - p[1],
      vz = p[8] - p[2];
    let nx = uy * vz - uz * vy,
      ny = uz * vx - ux * vz,
      nz = ux * vy - uy * vx;
    // A normal that underflows comes out short or as zero, which proves less and nothing wrong.
    const scale = 1 / Math.sqrt(Math.max(nx * nx + ny * ny + nz * nz, LEAST_SQUARE));
    nx *= scale;
    ny *= scale;
    nz *= scale;
    const a = nx * p[0] + ny * p[1] + nz * p[2],
      b = nx * p[3] + ny * p[4] + nz * p[5],
      c = nx * p[6] + ny * p[7] + nz * p[8];
    this.below = Math.min(a, b, c) - this.margin;
    this.above = Math.max(a, b, c) + this.margin;
    const along = nx * m[AXIS] + ny * m[AXIS + 1] + nz * m[AXIS + 2];
    steady[0] = angle === 0 ? nx : along * m[AXIS];
    steady[1] = angle === 0 ? ny : along * m[AXIS + 1];
    steady[2] = angle === 0 ? nz : along * m[AXIS + 2];
    this.swing = angle === 0 ? 0 : Math.sqrt(squaredAcross(m, nx, ny, nz));
    this.tilt = this.swing + Math.sqrt(squaredAcross(this.cornerMotion.numbers, steady[0], steady[1], steady[2]));
  }
}

/** The square of a point's distance from a motion's axis. */
function squaredAcross(m: Float64Array, x: number, y: number, z: number): number {
  const u = y * m[AXIS + 2] - z * m[AXIS + 1],
    v = z * m[AXIS] - x * m[AXIS + 2],
    w = x * m[AXIS + 1] - y * m[AXIS];
  return u * u + v * v + w * w;
}
