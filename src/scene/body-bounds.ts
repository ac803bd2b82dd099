// What holds a body in the world.

import { Motion, MOTION } from '../geometry/motion.js';
import { loadPose, LOOSENESS, POSE_SIZE, STRETCH, TRANSLATION, type Pose } from '../geometry/pose.js';
import { FLOAT64_SLACK } from '../geometry/rounding.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { BODY, type Bodies } from './bodies.js';

/** An even map scales no direction by less than its stretch, less this share. Rotations in float32 are well within it. */
export const UNEVENNESS = 2 ** -16;
/** More than any even pose's looseness, which is under 170 times 2⁻⁵². */
export const EVEN_LOOSENESS = 2 ** -44;

const motion = /* @__PURE__ */ new Motion();
const firstCentre = /* @__PURE__ */ new Float64Array(3);
const uneven = /* @__PURE__ */ new Float64Array(POSE_SIZE);

/** Raises `out[into]` to how far float64 rounding may misplace the mesh's surface at a pose. A returned number would be boxed. */
export function growSlack(pose: Pose, mesh: MeshData, out: Float64Array, into: number): void {
  const distance = Math.abs(pose[TRANSLATION]) + Math.abs(pose[TRANSLATION + 1]) + Math.abs(pose[TRANSLATION + 2]);
  const slack = (pose[LOOSENESS] + FLOAT64_SLACK) * (pose[STRETCH] * mesh.arm) + FLOAT64_SLACK * distance;
  if (slack > out[into]) out[into] = slack;
}

/** Works out what follows from the map in the row at `row`, for a body at rest. It is flat, since every move runs it. */
export function encloseResting(rows: Float64Array, row: number, mesh: MeshData): void {
  const at = row + BODY.map;
  const a = rows[at],
    b = rows[at + 1],
    c = rows[at + 2],
    d = rows[at + 3],
    e = rows[at + 4],
    f = rows[at + 5],
    g = rows[at + 6],
    h = rows[at + 7],
    i = rows[at + 8];
  const placeX = rows[at + TRANSLATION],
    placeY = rows[at + TRANSLATION + 1],
    placeZ = rows[at + TRANSLATION + 2];
  const { centre, offset } = mesh;
  const x = centre[0] + offset[0],
    y = centre[1] + offset[1],
    z = centre[2] + offset[2];
  rows[row + BODY.sphere] = a * x + b * y + c * z + placeX;
  rows[row + BODY.sphere + 1] = d * x + e * y + f * z + placeY;
  rows[row + BODY.sphere + 2] = g * x + h * y + i * z + placeZ;

  // Gershgorin's circles, as in `derive`.
  const xx = a * a + d * d + g * g,
    yy = b * b + e * e + h * h,
    zz = c * c + f * f + i * i;
  const xy = Math.abs(a * b + d * e + g * h),
    yz = Math.abs(b * c + e * f + h * i),
    zx = Math.abs(c * a + f * d + i * g);
  const stretch = Math.sqrt(greater(greater(xx + xy + zx, yy + xy + yz), zz + yz + zx));
  const isEven = Math.abs(xx - yy) + Math.abs(xx - zz) + 2 * (xy + yz + zx) < UNEVENNESS * xx;
  if (!isEven) loadPose(rows, at, uneven);
  const distance = Math.abs(placeX) + Math.abs(placeY) + Math.abs(placeZ);
  const looseness = isEven ? EVEN_LOOSENESS : uneven[LOOSENESS];
  const slack = (looseness + FLOAT64_SLACK) * (stretch * mesh.arm) + FLOAT64_SLACK * distance;
  rows[row + BODY.moves] = 0;
  rows[row + BODY.slack] = slack;
  rows[row + BODY.sphere + 3] = mesh.radius * stretch + slack;
  rows[row + BODY.stretch] = stretch;
  rows[row + BODY.isEven] = +isEven;
}

/** After `encloseResting`, for a body that moves. Its slack is then the exact one. */
export function encloseMoving(rows: Float64Array, row: number, mesh: MeshData, start: Pose, end: Pose): void {
  rows[row + BODY.moves] = 1;
  rows[row + BODY.slack] = 0;
  growSlack(end, mesh, rows, row + BODY.slack);
  growSlack(start, mesh, rows, row + BODY.slack);
  rows[row + BODY.sphere + 3] = mesh.radius * end[STRETCH] + rows[row + BODY.slack];
}

export function writeCentre(map: Float64Array, { centre, offset }: MeshData, out: Float64Array): void {
  const x = centre[0] + offset[0],
    y = centre[1] + offset[1],
    z = centre[2] + offset[2];
  for (let i = 0; i < 3; i++) out[i] = map[3 * i] * x + map[3 * i + 1] * y + map[3 * i + 2] * z + map[TRANSLATION + i];
}

/** Writes the world box round everything that a query could find of a body: its motion and margin too. */
export function writeBounds(bodies: Bodies, index: number, out: Float64Array, into: number): void {
  const { store } = bodies.rows;
  const row = bodies.rowOf(index);
  const mesh = bodies.meshAt(row);
  const { box } = mesh;
  const x = (box[3] - box[0]) / 2,
    y = (box[4] - box[1]) / 2,
    z = (box[5] - box[2]) / 2;
  const radius = mesh.radius * store[row + BODY.stretch];
  const pad = store[row + BODY.margin] + store[row + BODY.slack];
  const at = row + BODY.map;
  const acrossX = Math.abs(store[at]) * x + Math.abs(store[at + 1]) * y + Math.abs(store[at + 2]) * z,
    acrossY = Math.abs(store[at + 3]) * x + Math.abs(store[at + 4]) * y + Math.abs(store[at + 5]) * z,
    acrossZ = Math.abs(store[at + 6]) * x + Math.abs(store[at + 7]) * y + Math.abs(store[at + 8]) * z;
  const halfX = lesser(acrossX, radius) + pad,
    halfY = lesser(acrossY, radius) + pad,
    halfZ = lesser(acrossZ, radius) + pad;
  const centreX = store[row + BODY.sphere],
    centreY = store[row + BODY.sphere + 1],
    centreZ = store[row + BODY.sphere + 2];
  out[into] = centreX - halfX;
  out[into + 1] = centreY - halfY;
  out[into + 2] = centreZ - halfZ;
  out[into + 3] = centreX + halfX;
  out[into + 4] = centreY + halfY;
  out[into + 5] = centreZ + halfZ;
  if (store[row + BODY.moves] !== 0) addMotion(bodies, index, out, into);
}

function addMotion(bodies: Bodies, index: number, out: Float64Array, into: number): void {
  const { rows, motions } = bodies;
  const mesh = bodies.meshOf(index);
  const pad = rows.store[bodies.rowOf(index) + BODY.margin] + rows.store[bodies.rowOf(index) + BODY.slack];
  motion.load(motions.store, motions.placeOf(index) * MOTION.size);
  writeCentre(motion.numbers, mesh, firstCentre);
  // A path strays from its chord by at most an eighth of its acceleration.
  const stray = motion.acceleration / 8;
  for (let i = 0; i < 3; i++) {
    let across = 0;
    for (let axis = 0; axis < 3; axis++) {
      across += Math.abs(motion.numbers[3 * i + axis]) * (mesh.box[3 + axis] - mesh.box[axis]);
    }
    const half = Math.min(across / 2, motion.radius) + pad;
    out[into + i] = Math.min(out[into + i], firstCentre[i] - half) - stray;
    out[into + 3 + i] = Math.max(out[into + 3 + i], firstCentre[i] + half) + stray;
  }
}

/** These two have no branch to guess. They may be off by a rounding of the larger, which the slack covers. */
function greater(a: number, b: number): number {
  return (a + b + Math.abs(a - b)) / 2;
}

function lesser(a: number, b: number): number {
  return (a + b - Math.abs(a - b)) / 2;
}
