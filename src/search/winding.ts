import { orient3 } from '../geometry/predicates.js';
import { MISS, segmentTriangleFraction } from '../geometry/segment-triangle.js';
import { DeformedMesh } from '../mesh/deform/deformed-mesh.js';
import { enclosureOf } from '../mesh/enclosure.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { rimShare, surfaceShare } from '../mesh/solid-angles.js';
import { WINDING_RAYS } from '../mesh/winding-rays.js';
import { ORIGIN, TRAVEL } from '../tree/sweep-probe.js';
import { DONE } from '../tree/walk.js';
import { TriangleSearch } from './triangle-search.js';

// Offsets into `p`, after a triangle.
const POINT = 9;
const RAY_END = 12;

const ON_SURFACE = Infinity;
/** The ray runs through an edge or along a face, so its count means nothing. */
const UNCLEAR = NaN;
/** After so many unclear rays, every triangle's solid angle is summed instead. */
const MOST_RAYS = 16;

const p = /* @__PURE__ */ new Float64Array(15);
const search = /* @__PURE__ */ new TriangleSearch();

/** Whether the own-space point at `at` is in the mesh's box. No other point is inside the mesh. */
export function boxContains({ box, offset }: MeshData, points: Float64Array, at: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (points[at + axis] < box[axis] + offset[axis] || points[at + axis] > box[3 + axis] + offset[axis]) return false;
  }
  return true;
}

/**
 * Whether the own-space point at `at` is on the mesh or has a non-zero winding number. Any one ray decides that
 * unless the mesh has holes. Then four rays must agree, or else the holes' solid angles are taken into account.
 */
export function meshContains(mesh: MeshData, points: Float64Array, at: number): boolean {
  if (!boxContains(mesh, points, at)) return false;
  for (let axis = 0; axis < 3; axis++) p[POINT + axis] = points[at + axis];
  const { facings, rim } = enclosureOf(mesh);
  // Beside a surface with holes the winding number need not be small, so a loose box won't do.
  if (rim.length > 0 && mesh instanceof DeformedMesh && !boxContains(mesh.rigid, points, at)) return false;
  let ray = 0;
  let winding = windAlong(mesh, facings, WINDING_RAYS[0]);
  while (Number.isNaN(winding) && ray < MOST_RAYS) winding = windAlong(mesh, facings, rayNumber(++ray));
  if (Number.isNaN(winding)) return Math.abs(surfaceShare(mesh, facings, p, POINT)) > 0.5;
  const isInside = winding !== 0;
  if (winding === ON_SURFACE || rim.length === 0) return isInside;
  const agrees = (way: readonly number[]): boolean => Math.abs(Math.sign(windAlong(mesh, facings, way))) === +isInside;
  if (ray === 0 && WINDING_RAYS.slice(1).every(agrees)) return isInside;
  return Math.abs(winding - rimShare(mesh, rim, rayNumber(ray), p, POINT)) > 0.5;
}

/** Whether two own-space points are sure to be both inside or both outside: the mesh has no holes, and no surface between them. */
export function areLinked(mesh: MeshData, points: Float64Array, first: number, second: number): boolean {
  return enclosureOf(mesh).rim.length === 0 && !segmentMeets(mesh, points, first, second);
}

/** Whether the segment between two own-space points touches the mesh. */
export function segmentMeets(mesh: MeshData, points: Float64Array, first: number, second: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    p[POINT + axis] = points[first + axis];
    p[RAY_END + axis] = points[second + axis];
  }
  startRay(mesh);
  for (let triangle = search.next(mesh); triangle !== DONE; triangle = search.next(mesh)) {
    mesh.corners(triangle, p, 0);
    if (segmentTriangleFraction(p, POINT, RAY_END, 0) !== MISS) return true;
  }
  return false;
}

function startRay(mesh: MeshData): void {
  for (let axis = 0; axis < 3; axis++) {
    search.shape[ORIGIN + axis] = p[POINT + axis] - mesh.offset[axis];
    search.shape[TRAVEL + axis] = p[RAY_END + axis] - p[POINT + axis];
  }
  search.limit = 1;
  search.startLine(mesh);
}

function rayNumber(ray: number): readonly number[] {
  return WINDING_RAYS[ray] ?? [1, Math.sin(ray), Math.cos(ray)];
}

function windAlong(mesh: MeshData, facings: Int8Array, way: readonly number[]): number {
  for (let axis = 0; axis < 3; axis++) p[RAY_END + axis] = p[POINT + axis] + 4 * mesh.reach * way[axis];
  startRay(mesh);
  let winding = 0;
  for (let triangle = search.next(mesh); triangle !== DONE; triangle = search.next(mesh)) {
    mesh.corners(triangle, p, 0);
    const side = orient3(p, 0, 3, 6, POINT);
    if (side === 0 && segmentTriangleFraction(p, POINT, POINT, 0) !== MISS) return ON_SURFACE;
    if (facings[triangle] !== 0) winding += facings[triangle] * crossing(side);
  }
  return winding;
}

/** 1 if the ray leaves through the triangle's front, -1 if it enters there, else 0 or UNCLEAR. */
function crossing(startSide: number): number {
  const endSide = orient3(p, 0, 3, 6, RAY_END);
  if (startSide * endSide >= 0) return startSide === 0 && endSide === 0 ? UNCLEAR : 0;
  let edgesPassed = 0;
  for (let corner = 0; corner < 9; corner += 3) {
    const turn = orient3(p, POINT, RAY_END, corner, (corner + 3) % 9);
    if (turn === startSide) return 0;
    edgesPassed += Math.abs(turn);
  }
  return edgesPassed === 3 ? endSide : UNCLEAR;
}
