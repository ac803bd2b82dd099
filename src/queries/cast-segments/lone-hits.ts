// Nearly every cast comes back with no record, or with one that is sure. These loops are all that such casts cost.
// Each starts at `item`, and returns the first item that needs more. `hits` has room.

import { INVERSE, isIdentity, loadPose, POSE_SIZE, TRANSLATION } from '../../geometry/pose.js';
import { DETERMINANT_ERROR, UNDERFLOW } from '../../geometry/predicates.js';
import { FRACTION_ERROR } from '../../geometry/segment-triangle.js';
import { DeformedMesh, type Form } from '../../mesh/deform/deformed-mesh.js';
import { BODY, type Bodies } from '../../scene/bodies.js';
import { CORNER_STEP, TRIANGLE } from '../../tree/octree.js';
import type { HitList } from '../items/hit-list.js';
import type { LinkedRecords } from '../items/linked-records.js';
import { KIND_SHIFT, RECORD, SURE } from '../kernel-layout.js';
import type { CastBatch } from './read.js';

const FETCHED = 32;
const pose = /* @__PURE__ */ new Float64Array(POSE_SIZE);
/** One triangle of a deformed mesh. All of them are not worth gathering for this. */
const gathered = /* @__PURE__ */ new Float32Array(TRIANGLE.size);
/** Where a sum goes that would otherwise be optimised away. */
const fetched = /* @__PURE__ */ new Float64Array(1);

/** Takes the kernels' own fractions. */
export function acceptEstimates(item: number, found: LinkedRecords, hits: HitList): number {
  const { from, to, words, keys, latest, earlier } = found;
  const { query, body, triangle, value } = hits;
  let { count } = hits;
  for (; item < to && count < query.length; item++) {
    const record = latest[item - from] - 1;
    if (record < 0) continue;
    const at = record * RECORD.size;
    if (earlier[record] !== 0 || words[at + RECORD.tagged] >>> KIND_SHIFT !== SURE) break;
    query[count] = item;
    body[count] = words[at + RECORD.body];
    triangle[count] = words[at + RECORD.triangle];
    value[count++] = keys[at + RECORD.high];
  }
  hits.count = count;
  return item;
}

/** Works each fraction out. This is `toOwn`, `corners` and `findCrossing` in one, and must round just as they do. */
export function acceptCrossings(
  item: number,
  found: LinkedRecords,
  { start, end }: CastBatch,
  bodies: Bodies,
  hits: HitList,
): number {
  const { from, to, words, latest, earlier } = found;
  const { query, body, triangle, value } = hits;
  let { count } = hits;
  run: while (item < to) {
    if (latest[item - from] === 0) {
      item++;
      continue;
    }
    const first = (latest[item - from] - 1) * RECORD.size;
    if (words[first + RECORD.tagged] >>> KIND_SHIFT !== SURE) break;
    const index = words[first + RECORD.body];
    const mesh = bodies.meshOf(index);
    const form = mesh instanceof DeformedMesh ? mesh.form : undefined;
    const triangles = form ? gathered : mesh.triangles;
    const { offset } = mesh;
    const offsetX = offset[0],
      offsetY = offset[1],
      offsetZ = offset[2];
    loadPose(bodies.rows.store, bodies.rowOf(index) + BODY.map, pose);
    const isUnmoved = isIdentity(pose);
    for (let streak = 0; item < to; item++) {
      const record = latest[item - from] - 1;
      if (record < 0) continue;
      const at = record * RECORD.size;
      if (earlier[record] !== 0 || words[at + RECORD.tagged] >>> KIND_SHIFT !== SURE || count === query.length)
        break run;
      if (words[at + RECORD.body] !== index) break;
      if (!form && ++streak % FETCHED === 0) fetchTriangles(triangles, found, item);
      const place = words[at + RECORD.triangle];
      if (form) gather(form, place);
      const t = form ? 0 : place * TRIANGLE.size;
      const ax = triangles[t] + offsetX,
        ay = triangles[t + 1] + offsetY,
        az = triangles[t + 2] + offsetZ;
      const ux = triangles[t + TRIANGLE.b] + offsetX - ax,
        uy = triangles[t + TRIANGLE.b + 1] + offsetY - ay,
        uz = triangles[t + TRIANGLE.b + 2] + offsetZ - az;
      const vx = triangles[t + TRIANGLE.c] + offsetX - ax,
        vy = triangles[t + TRIANGLE.c + 1] + offsetY - ay,
        vz = triangles[t + TRIANGLE.c + 2] + offsetZ - az;
      let sx = start[3 * item],
        sy = start[3 * item + 1],
        sz = start[3 * item + 2];
      let ex = end[3 * item],
        ey = end[3 * item + 1],
        ez = end[3 * item + 2];
      if (!isUnmoved) {
        const placeX = pose[TRANSLATION],
          placeY = pose[TRANSLATION + 1],
          placeZ = pose[TRANSLATION + 2];
        const fromX = sx - placeX,
          fromY = sy - placeY,
          fromZ = sz - placeZ;
        const toX = ex - placeX,
          toY = ey - placeY,
          toZ = ez - placeZ;
        sx = pose[INVERSE] * fromX + pose[INVERSE + 1] * fromY + pose[INVERSE + 2] * fromZ;
        sy = pose[INVERSE + 3] * fromX + pose[INVERSE + 4] * fromY + pose[INVERSE + 5] * fromZ;
        sz = pose[INVERSE + 6] * fromX + pose[INVERSE + 7] * fromY + pose[INVERSE + 8] * fromZ;
        ex = pose[INVERSE] * toX + pose[INVERSE + 1] * toY + pose[INVERSE + 2] * toZ;
        ey = pose[INVERSE + 3] * toX + pose[INVERSE + 4] * toY + pose[INVERSE + 5] * toZ;
        ez = pose[INVERSE + 6] * toX + pose[INVERSE + 7] * toY + pose[INVERSE + 8] * toZ;
      }
      sx -= ax;
      sy -= ay;
      sz -= az;
      ex -= ax;
      ey -= ay;
      ez -= az;
      const nx = uy * vz - uz * vy,
        ny = uz * vx - ux * vz,
        nz = ux * vy - uy * vx;
      const before = Math.abs(nx * sx + ny * sy + nz * sz);
      const across = before + Math.abs(nx * ex + ny * ey + nz * ez);
      const terms =
        (Math.abs(sx) + Math.abs(ex)) * (Math.abs(uy * vz) + Math.abs(uz * vy) + UNDERFLOW) +
        (Math.abs(sy) + Math.abs(ey)) * (Math.abs(uz * vx) + Math.abs(ux * vz) + UNDERFLOW) +
        (Math.abs(sz) + Math.abs(ez)) * (Math.abs(ux * vy) + Math.abs(uy * vx) + UNDERFLOW);
      if (!(across * FRACTION_ERROR > DETERMINANT_ERROR * terms + UNDERFLOW && across < Infinity)) break run;
      query[count] = item;
      body[count] = index;
      triangle[count] = place;
      value[count++] = before / across;
    }
  }
  hits.count = count;
  return item;
}

function gather({ scaffold: { indices }, vertices }: Form, place: number): void {
  for (let corner = 0; corner < 3; corner++) {
    const vertex = 3 * indices[3 * place + corner];
    for (let axis = 0; axis < 3; axis++) gathered[CORNER_STEP * corner + axis] = vertices[vertex + axis];
  }
}

/** Brings the next items' triangles into the cache. They lie anywhere, and only a tight loop waits for many at once. */
function fetchTriangles(triangles: Float32Array, { from, words, latest }: LinkedRecords, item: number): void {
  let sum = 0;
  for (let i = item - from, left = FETCHED; left > 0 && i < latest.length; i++) {
    if (latest[i] === 0) continue;
    const at = words[(latest[i] - 1) * RECORD.size + RECORD.triangle] * TRIANGLE.size;
    if (at < triangles.length) sum += triangles[at] + triangles[at + TRIANGLE.c + 2];
    left--;
  }
  fetched[0] = sum;
}
