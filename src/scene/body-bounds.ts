// What holds a body in the world. A map is twelve numbers in a pose's layout, from `maps[at]`.

import { Motion, MOTION } from '../geometry/motion.js';
import { LOOSENESS, STRETCH, TRANSLATION } from '../geometry/pose.js';
import { FLOAT64_SLACK } from '../geometry/rounding.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { BODY, type Bodies } from './bodies.js';

const motion = /* @__PURE__ */ new Motion();
const firstCentre = /* @__PURE__ */ new Float64Array(3);

/** Raises `out[into]` to how far float64 rounding may misplace the mesh's surface at a pose. A returned number would be boxed. */
function growSlack(poses: Float64Array, at: number, mesh: MeshData, out: Float64Array, into: number): void {
  const place = at + TRANSLATION;
  const distance = Math.abs(poses[place]) + Math.abs(poses[place + 1]) + Math.abs(poses[place + 2]);
  const slack = (poses[at + LOOSENESS] + FLOAT64_SLACK) * (poses[at + STRETCH] * mesh.arm) + FLOAT64_SLACK * distance;
  if (slack > out[into]) out[into] = slack;
}

/** Works out the slack and the sphere of the body whose row is at `row`. `start` is where it sets out from, if it moves. */
export function writeSphere(rows: Float64Array, row: number, mesh: MeshData, start?: Float64Array): void {
  const pose = row + BODY.pose;
  rows[row + BODY.moves] = start ? 1 : 0;
  rows[row + BODY.slack] = 0;
  growSlack(rows, pose, mesh, rows, row + BODY.slack);
  if (start) growSlack(start, 0, mesh, rows, row + BODY.slack);
  writeCentre(rows, pose, mesh, rows, row + BODY.sphere);
  rows[row + BODY.sphere + 3] = mesh.radius * rows[pose + STRETCH] + rows[row + BODY.slack];
}

export function writeCentre(
  maps: Float64Array,
  at: number,
  { centre, offset }: MeshData,
  out: Float64Array,
  into: number,
): void {
  const x = centre[0] + offset[0],
    y = centre[1] + offset[1],
    z = centre[2] + offset[2];
  for (let i = 0, row = at; i < 3; i++, row += 3) {
    out[into + i] = maps[row] * x + maps[row + 1] * y + maps[row + 2] * z + maps[at + TRANSLATION + i];
  }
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
  const radius = mesh.radius * store[row + BODY.pose + STRETCH];
  const pad = store[row + BODY.margin] + store[row + BODY.slack];
  for (let i = 0, at = row + BODY.pose; i < 3; i++, at += 3) {
    const across = Math.abs(store[at]) * x + Math.abs(store[at + 1]) * y + Math.abs(store[at + 2]) * z;
    const half = (across < radius ? across : radius) + pad;
    const centre = store[row + BODY.sphere + i];
    out[into + i] = centre - half;
    out[into + 3 + i] = centre + half;
  }
  if (store[row + BODY.moves] !== 0) addMotion(bodies, index, out, into);
}

function addMotion(bodies: Bodies, index: number, out: Float64Array, into: number): void {
  const { rows, motions } = bodies;
  const mesh = bodies.meshOf(index);
  const pad = rows.store[bodies.rowOf(index) + BODY.margin] + rows.store[bodies.rowOf(index) + BODY.slack];
  motion.load(motions.store, motions.placeOf(index) * MOTION.size);
  writeCentre(motion.numbers, 0, mesh, firstCentre, 0);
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
