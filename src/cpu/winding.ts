import { orient2, orient3 } from '../geometry/predicates.js';
import { MISS, segmentTriangleFraction } from '../geometry/segment-triangle.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { ORIGIN, SweepProbe, TRAVEL } from './sweep-probe.js';
import { DONE, Walk } from './walk.js';

const POINT = 9;
const ON_SURFACE = Infinity;

/** A triangle, then the point. */
const p = /* @__PURE__ */ new Float64Array(12);
const probe = /* @__PURE__ */ new SweepProbe();
const walk = /* @__PURE__ */ new Walk(probe);

/**
 * Whether the own-space point at `at` is on the mesh or has a non-zero winding number. Any one ray decides that for a
 * closed mesh; for the sake of open ones, rays along the three axes vote.
 */
export function meshContains(mesh: MeshData, points: Float64Array, at: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const value = (p[POINT + axis] = points[at + axis]);
    if (value < mesh.box[axis] + mesh.offset[axis] || value > mesh.box[3 + axis] + mesh.offset[axis]) return false;
  }
  const first = windAlong(mesh, 0);
  if (first === ON_SURFACE) return true;
  return (first !== 0) === (windAlong(mesh, 1) !== 0) ? first !== 0 : windAlong(mesh, 2) !== 0;
}

function windAlong(mesh: MeshData, axis: number): number {
  for (let i = 0; i < 3; i++) {
    probe.shape[ORIGIN + i] = p[POINT + i] - mesh.offset[i];
    probe.shape[TRAVEL + i] = i === axis ? 4 * mesh.reach : 0;
  }
  probe.prepare(mesh.box);
  walk.start();
  let winding = 0;
  for (let leaf = walk.next(mesh.nodes); leaf !== DONE; leaf = walk.next(mesh.nodes)) {
    for (let i = 0; i < (leaf & 3); i++) {
      mesh.corners((leaf >> 2) + i, p, 0);
      winding += crossing(axis);
    }
  }
  return winding;
}

/** 1 if the ray leaves through the triangle's front, -1 if it enters there, else 0 or ON_SURFACE. */
function crossing(axis: number): number {
  const side = orient3(p, 0, 3, 6, POINT);
  if (side === 0) return segmentTriangleFraction(p, POINT, POINT, 0) === MISS ? 0 : ON_SURFACE;
  return sideOfEdge(0, 3, axis) === -side && sideOfEdge(3, 6, axis) === -side && sideOfEdge(6, 0, axis) === -side
    ? -side
    : 0;
}

/** A point that is level with the edge is nudged by (e, e²) for a vanishing e, so each edge counts for one of its triangles. */
function sideOfEdge(a: number, b: number, axis: number): number {
  const i = (axis + 1) % 3;
  const j = (axis + 2) % 3;
  return orient2(p, a, b, POINT, axis) || Math.sign(p[a + j] - p[b + j]) || Math.sign(p[b + i] - p[a + i]);
}
