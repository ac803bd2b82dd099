// Writes a body as shaders/scene.wgsl and shaders/motion.wgsl read it.

import type { Body } from '../scene/body.js';
import { AXIS, CHANGE, START } from '../scene/motion.js';
import { GAP_WEIGHT, INVERSE, LINEAR, STRETCH, toWorld, TRANSLATION, type Pose } from '../scene/pose.js';
import { BODY, MOTION, POSITION_ERROR } from './layout.js';
import type { MeshPlace } from './mesh-store.js';

/** One array of rows, seen both ways. */
export interface Rows {
  words: Uint32Array<ArrayBuffer>;
  floats: Float32Array;
}

/** Keeps a bound a bound when it is rounded to float32. */
const ROUND_UP = 1 + 2 ** -22;
/** Covers the CPU's tolerance for a touch at rest, as a share of the body's radius. */
const TOUCH_SLACK = 2 ** -38;

/** The world position of the mesh's stored origin. */
const origin = /* @__PURE__ */ new Float64Array(3);
const sphere = /* @__PURE__ */ new Float64Array(7);

function findOrigin({ mesh, pose }: Body): void {
  for (let axis = 0; axis < 3; axis++) origin[axis] = mesh.offset[axis];
  toWorld(pose, origin, 0, 0);
}

export function writeBodyRows(body: Body, place: MeshPlace, { words, floats }: Rows, at: number): void {
  const { pose, mesh } = body;
  findOrigin(body);
  for (let i = 0; i < 3; i++) {
    floats[at + 4 * BODY.ROW_ORIGIN + i] = origin[i];
    floats[at + 4 * BODY.ROW_ORIGIN_LOW + i] = origin[i] - Math.fround(origin[i]);
    floats[at + 4 * BODY.ROW_SPHERE + i] = body.sphere[i] - origin[i];
    floats[at + 4 * BODY.ROW_GAP_WEIGHT + i] = pose[GAP_WEIGHT + i] / ROUND_UP;
    for (let row = 0; row < 3; row++) {
      floats[at + 4 * (BODY.ROW_TO_STORED + i) + row] = pose[INVERSE + 3 * row + i];
      floats[at + 4 * (BODY.ROW_TO_WORLD + i) + row] = pose[LINEAR + 3 * row + i];
    }
  }
  const distance = Math.abs(origin[0]) + Math.abs(origin[1]) + Math.abs(origin[2]);
  words[at + 4 * BODY.ROW_ORIGIN + 3] = body.id;
  words[at + 4 * BODY.ROW_ORIGIN_LOW + 3] = body.layers;
  floats[at + 4 * BODY.ROW_SPHERE + 3] = body.sphere[3] * ROUND_UP;
  floats[at + 4 * BODY.ROW_TRAITS] = body.margin * ROUND_UP;
  floats[at + 4 * BODY.ROW_TRAITS + 1] =
    2 * body.slack + POSITION_ERROR * distance + TOUCH_SLACK * body.sphere[3] + 2 ** -100;
  words[at + 4 * BODY.ROW_TRAITS + 2] = body.mask;
  words[at + 4 * BODY.ROW_TRAITS + 3] = body.previous ? 1 : 0;
  words[at + 4 * BODY.ROW_TO_STORED + 3] = place.firstNode;
  words[at + 4 * BODY.ROW_TO_STORED + 7] = place.firstTriangle;
  floats[at + 4 * BODY.ROW_TO_STORED + 11] = mesh.reach * ROUND_UP;
  floats[at + 4 * BODY.ROW_TO_WORLD + 3] = countRoundings(pose);
  floats[at + 4 * BODY.ROW_TO_WORLD + 7] = (mesh.radius * pose[STRETCH]) / Math.sqrt(mesh.solidCount) + 2 ** -100;
  words[at + 4 * BODY.ROW_TO_WORLD + 11] = place.notes;
}

/** Half a rounding for storing the inverse, one for each product and two for the sum; none if it only swaps axes. */
function countRoundings(pose: Pose): number {
  let zeros = 0,
    ones = 0;
  for (let i = INVERSE; i < INVERSE + 9; i++) {
    zeros += +(pose[i] === 0);
    ones += +(Math.abs(pose[i]) === 1);
  }
  return zeros < 6 ? 3.5 : ones < 3 ? 1.5 : 0;
}

export function writeMotionRows(body: Body, { floats }: Rows, at: number): void {
  const { mesh, motion } = body;
  const { numbers } = motion;
  // A body that doesn't turn can take the mesh's offset into its translation, where float64 does the sum.
  const folds = motion.angle === 0;
  findOrigin(body);
  body.writeSweptSphere(sphere);
  for (let row = 0; row < 3; row++) {
    let start = numbers[START + TRANSLATION + row] - origin[row];
    let travel = numbers[CHANGE + TRANSLATION + row];
    for (let i = 0; i < 3; i++) {
      floats[at + 4 * (MOTION.ROW_START + i) + row] = numbers[START + 3 * row + i];
      floats[at + 4 * (MOTION.ROW_CHANGE + i) + row] = numbers[CHANGE + 3 * row + i];
      if (!folds) continue;
      start += numbers[START + 3 * row + i] * mesh.offset[i];
      travel += numbers[CHANGE + 3 * row + i] * mesh.offset[i];
    }
    floats[at + 4 * (MOTION.ROW_START + row) + 3] = start;
    floats[at + 4 * (MOTION.ROW_CHANGE + row) + 3] = travel;
    floats[at + 4 * MOTION.ROW_TURN + row] = numbers[AXIS + row];
    floats[at + 4 * MOTION.ROW_LEVER + row] = folds ? 0 : mesh.offset[row];
    floats[at + 4 * MOTION.ROW_SWEPT_SPHERE + row] = sphere[row] - origin[row];
  }
  floats[at + 4 * MOTION.ROW_TURN + 3] = motion.angle;
  floats[at + 4 * MOTION.ROW_LEVER + 3] = (folds ? (motion.radius * mesh.reach) / mesh.radius : motion.arm) * ROUND_UP;
  floats[at + 4 * MOTION.ROW_SWEPT_SPHERE + 3] = sphere[6] * ROUND_UP;
}
