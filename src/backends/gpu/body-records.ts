// A body's float64 rows as the float32 records that the kernels read.

import type { Records } from '../../base/record.js';
import { AXIS, CHANGE, START } from '../../geometry/motion.js';
import { GAP_WEIGHT, LINEAR, loadPose, POSE_SIZE, STRETCH, TRANSLATION } from '../../geometry/pose.js';
import { FLOAT64_SLACK } from '../../geometry/rounding.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import { BODY } from '../../scene/bodies.js';
import { EVEN_LOOSENESS, UNEVENNESS } from '../../scene/body-bounds.js';
import type { Body } from '../../scene/body.js';
import { POSE, STORED_MOTION, TRAITS } from './layout.js';

/** Keeps a bound a bound when it is rounded to float32. */
const ROUND_UP = 1 + 2 ** -22;
/** Covers the CPU's tolerance for a touch at rest, as a share of the body's radius. */
const TOUCH_SLACK = 2 ** -38;
/** Covers the kernels' placing of a sphere's centre, as a share of the mesh's reach. */
const CENTRE_ERROR = 2 ** -19;
/** Bounds go up this much too wide, so that the noise in a rotation leaves them true and they need not go up again. */
const LEEWAY = 1 + 2 ** -12;
/** They go up again once half of that is used. */
const DRIFT = 2 ** -13;

const sphere = /* @__PURE__ */ new Float64Array(7);
const uneven = /* @__PURE__ */ new Float64Array(POSE_SIZE);

/** The world coordinate of the mesh's stored origin. The pose is at `poses[at]`. */
function originAlong(axis: number, poses: Float64Array, at: number, offset: Float64Array): number {
  const row = at + LINEAR + 3 * axis;
  return (
    poses[row] * offset[0] + poses[row + 1] * offset[1] + poses[row + 2] * offset[2] + poses[at + TRANSLATION + axis]
  );
}

/** It is flat, since every move runs it. The inverse is that of `derive` to within a rounding of float64. */
export function writePose(
  rows: Float64Array,
  row: number,
  { offset }: MeshData,
  floats: Float32Array,
  at: number,
): void {
  const map = row + BODY.map;
  // WGSL's matrices go by columns.
  const toWorld = at + POSE.toWorld;
  const toStored = at + POSE.toStored;
  const a = rows[map],
    b = rows[map + 1],
    c = rows[map + 2],
    d = rows[map + 3],
    e = rows[map + 4],
    f = rows[map + 5],
    g = rows[map + 6],
    h = rows[map + 7],
    i = rows[map + 8];
  const x = a * offset[0] + b * offset[1] + c * offset[2] + rows[map + TRANSLATION],
    y = d * offset[0] + e * offset[1] + f * offset[2] + rows[map + TRANSLATION + 1],
    z = g * offset[0] + h * offset[1] + i * offset[2] + rows[map + TRANSLATION + 2];
  const perVolume = 1 / (a * (e * i - f * h) + b * (f * g - d * i) + c * (d * h - e * g));
  writeVector(floats, at + POSE.origin, x, y, z);
  writeVector(floats, at + POSE.originLow, x - Math.fround(x), y - Math.fround(y), z - Math.fround(z));
  writeVector(floats, toWorld, a, d, g);
  writeVector(floats, toWorld + 3, b, e, h);
  writeVector(floats, toWorld + 6, c, f, i);
  writeVector(floats, toStored, (e * i - f * h) * perVolume, (f * g - d * i) * perVolume, (d * h - e * g) * perVolume);
  writeVector(
    floats,
    toStored + 3,
    (c * h - b * i) * perVolume,
    (a * i - c * g) * perVolume,
    (b * g - a * h) * perVolume,
  );
  writeVector(
    floats,
    toStored + 6,
    (b * f - c * e) * perVolume,
    (c * d - a * f) * perVolume,
    (a * e - b * d) * perVolume,
  );
}

function writeVector(floats: Float32Array, at: number, x: number, y: number, z: number): void {
  floats[at] = x;
  floats[at + 1] = y;
  floats[at + 2] = z;
}

/**
 * Brings the traits at `at` up to date, and returns whether they changed. A body with no area has the id 0, which no
 * kernel takes for a seed.
 */
export function reviseTraits(
  rows: Float64Array,
  row: number,
  mesh: MeshData,
  meshRow: number,
  { words, floats }: Records,
  at: number,
): boolean {
  const stretch = rows[row + BODY.stretch];
  const isEven = rows[row + BODY.isEven] !== 0;
  if (!isEven) loadPose(rows, row + BODY.map, uneven);
  const evenWeight = (1 - 2 * UNEVENNESS) * stretch;
  const weightX = isEven ? evenWeight : uneven[GAP_WEIGHT],
    weightY = isEven ? evenWeight : uneven[GAP_WEIGHT + 1],
    weightZ = isEven ? evenWeight : uneven[GAP_WEIGHT + 2];
  const sphereRadius = rows[row + BODY.sphere + 3];
  const place = row + BODY.map + TRANSLATION;
  const distance = Math.abs(rows[place]) + Math.abs(rows[place + 1]) + Math.abs(rows[place + 2]);
  // The kernels add the share of the slack that grows with the distance, which they measure to the stored origin.
  const arm = stretch * mesh.arm;
  const usualSlack = (EVEN_LOOSENESS + 2 * FLOAT64_SLACK) * arm;
  const ownSlack = Math.max(usualSlack, rows[row + BODY.slack] - FLOAT64_SLACK * distance) + 4 * FLOAT64_SLACK * arm;
  const slack = 2 * ownSlack + TOUCH_SLACK * sphereRadius + 2 ** -100;
  const radius = sphereRadius + CENTRE_ERROR * stretch * mesh.reach;
  const id = mesh.isEmpty ? 0 : rows[row + BODY.id];
  const margin = Math.fround(rows[row + BODY.margin] * ROUND_UP);
  const roundings = countRoundings(rows, row + BODY.map);

  const { centre } = mesh;
  const holds =
    words[at + TRAITS.id] === id &&
    words[at + TRAITS.layers] === rows[row + BODY.layers] >>> 0 &&
    words[at + TRAITS.mask] === rows[row + BODY.mask] >>> 0 &&
    words[at + TRAITS.moves] === rows[row + BODY.moves] &&
    words[at + TRAITS.mesh] === meshRow &&
    floats[at + TRAITS.margin] === margin &&
    floats[at + TRAITS.roundings] === roundings &&
    Math.abs(floats[at + TRAITS.slack] - LEEWAY * slack) <= DRIFT * slack &&
    Math.abs(floats[at + TRAITS.radius] - LEEWAY * radius) <= DRIFT * radius &&
    floats[at + TRAITS.centre] === Math.fround(centre[0]) &&
    floats[at + TRAITS.centre + 1] === Math.fround(centre[1]) &&
    floats[at + TRAITS.centre + 2] === Math.fround(centre[2]) &&
    Math.abs(LEEWAY * floats[at + TRAITS.gapWeight] - weightX) <= DRIFT * weightX &&
    Math.abs(LEEWAY * floats[at + TRAITS.gapWeight + 1] - weightY) <= DRIFT * weightY &&
    Math.abs(LEEWAY * floats[at + TRAITS.gapWeight + 2] - weightZ) <= DRIFT * weightZ;
  if (holds) return false;

  words[at + TRAITS.id] = id;
  words[at + TRAITS.layers] = rows[row + BODY.layers];
  words[at + TRAITS.mask] = rows[row + BODY.mask];
  words[at + TRAITS.moves] = rows[row + BODY.moves];
  words[at + TRAITS.mesh] = meshRow;
  floats[at + TRAITS.margin] = margin;
  floats[at + TRAITS.roundings] = roundings;
  floats[at + TRAITS.slack] = slack * LEEWAY;
  floats[at + TRAITS.radius] = radius * LEEWAY;
  floats[at + TRAITS.grain] = sphereRadius / Math.sqrt(Math.max(mesh.solidCount, 1)) + 2 ** -100;
  writeVector(floats, at + TRAITS.centre, centre[0], centre[1], centre[2]);
  writeVector(floats, at + TRAITS.gapWeight, weightX / LEEWAY, weightY / LEEWAY, weightZ / LEEWAY);
  return true;
}

/** Half a rounding for storing the inverse, one for each product and two for the sum; none if the map only swaps axes. */
export function countRoundings(rows: Float64Array, map: number): number {
  if (rows[map] * rows[map + 1] * rows[map + 2] * rows[map + 3] !== 0) return 3.5;
  let zeros = 0,
    ones = 0;
  for (let i = 0; i < 9; i++) {
    zeros += +(rows[map + i] === 0);
    ones += +(Math.abs(rows[map + i]) === 1);
    if (i - zeros > 2) return 3.5;
  }
  return ones < 3 ? 1.5 : 0;
}

export function writeMotion(body: Body, floats: Float32Array, at: number): void {
  const { mesh, motion, pose } = body;
  const { numbers } = motion;
  // A body that doesn't turn can take the mesh's offset into its translation, where float64 does the sum.
  const folds = motion.angle === 0;
  body.writeSweptSphere(sphere);
  for (let row = 0; row < 3; row++) {
    const origin = originAlong(row, pose, 0, mesh.offset);
    let start = numbers[START + TRANSLATION + row] - origin;
    let travel = numbers[CHANGE + TRANSLATION + row];
    for (let i = 0; i < 3; i++) {
      floats[at + STORED_MOTION.start + 3 * i + row] = numbers[START + 3 * row + i];
      floats[at + STORED_MOTION.change + 3 * i + row] = numbers[CHANGE + 3 * row + i];
      if (!folds) continue;
      start += numbers[START + 3 * row + i] * mesh.offset[i];
      travel += numbers[CHANGE + 3 * row + i] * mesh.offset[i];
    }
    floats[at + STORED_MOTION.origin + row] = start;
    floats[at + STORED_MOTION.travel + row] = travel;
    floats[at + STORED_MOTION.axis + row] = numbers[AXIS + row];
    floats[at + STORED_MOTION.lever + row] = folds ? 0 : mesh.offset[row];
    floats[at + STORED_MOTION.firstCentre + row] = sphere[row] - origin;
  }
  floats[at + STORED_MOTION.angle] = motion.angle;
  floats[at + STORED_MOTION.arm] = (folds ? (motion.radius * mesh.reach) / mesh.radius : motion.arm) * ROUND_UP;
  floats[at + STORED_MOTION.radius] = (sphere[6] + CENTRE_ERROR * pose[STRETCH] * mesh.reach) * ROUND_UP;
}
