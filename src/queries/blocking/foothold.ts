import { CENTRE } from '../../geometry/convex/core.js';
import type { Separation } from '../../geometry/convex/separation.js';
import { turnTriangle, type Pose } from '../../geometry/pose.js';
import { findHighest, heightAt } from '../../geometry/vectors.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import type { Leeway } from './leeway.js';

/** A touch with which the shape starts. What lies beneath its plane is seam, however the mesh is cut into triangles. */
export interface Foothold {
  readonly triangle: number;
  /** Toward the shape, at the start. */
  readonly up: Float64Array;
  readonly sink: number;
  readonly tolerance: number;
  /** An edge or a corner speaks only for what is flush with it, as the next stretch of a rail is. */
  readonly isFace: boolean;
  readonly leeway: Leeway;
  /** The leeway's, once it has been needed. */
  tilt?: number;
  /** The triangle, from the shape's origin at the start. */
  readonly corners: Float64Array;
  /** From the core's lowest point to the triangle's highest. */
  readonly lever: Float64Array;
}

/** A shape that is sunk into a face by more than this share of its thickness doesn't stand on it. */
export const DEEPEST = 1 / 16;

const placed = /* @__PURE__ */ new Float64Array(9);

export function cornersOf({ p }: Separation): Float64Array {
  return p.slice(0, 9).map((value, i) => value - p[CENTRE + (i % 3)]);
}

export function leverOf(separation: Separation, up: Float64Array): Float64Array {
  const lever = new Float64Array(3);
  findLever(separation, separation.p, 3, up, lever);
  return lever;
}

/** Writes the way from the core's lowest point to the highest of some points. */
export function findLever(
  { p, core }: Separation,
  points: Float64Array,
  count: number,
  up: Float64Array,
  out: Float64Array,
): void {
  const high = findHighest(points, count, up, 1);
  const low = findHighest(core.points, core.count, up, -1);
  for (let i = 0; i < 3; i++) out[i] = points[high + i] - p[CENTRE + i] - core.points[low + i];
}

export function topOf({ corners }: Foothold, up: Float64Array): number {
  return heightAt(corners, findHighest(corners, 3, up, 1), up);
}

/** The same with its body in a pose, and from that pose's translation. */
export function topInPose({ triangle }: Foothold, up: Float64Array, mesh: MeshData, pose: Pose): number {
  mesh.corners(triangle, placed, 0);
  turnTriangle(pose, placed);
  return heightAt(placed, findHighest(placed, 3, up, 1), up);
}

/** Leaves out the faces that lie beneath a shallower one, as the side of a block does in a floor of blocks. */
export function unburied(holds: Foothold[]): Foothold[] {
  const faces = holds.filter((hold) => hold.isFace);
  if (faces.length < 2) return holds;
  const top = faces.reduce((a, b) => (b.sink < a.sink ? b : a));
  const tolerance = 2 * top.tolerance;
  const level = topOf(top, top.up) + tolerance;
  return holds.filter((hold) => hold.sink <= top.sink + tolerance || topOf(hold, top.up) > level);
}
