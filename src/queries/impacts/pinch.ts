// A sheet that meets a mesh edge-on, just where two of its triangles share an edge, has one gliding on each side.
// Neither blocks by itself. So where an edge runs into a triangle within its plane, the mesh is sought on the other side.

import { CENTRE } from '../../geometry/convex/core.js';
import type { Separation } from '../../geometry/convex/separation.js';
import type { Vec3, Vec3Like } from '../../geometry/types.js';
import { addScaled, crossProduct, dotProduct, minus, normalized, scaled, vec3At } from '../../geometry/vectors.js';

/** The other side is this many tolerances beyond the plane. */
export const BEYOND = 4;
/** A surface that leaves the plane at a degree or more is there within this many times that depth. */
const SPREAD = 64;

export interface Pinch {
  /** Of the plane, toward the side that the shape's triangle is on. */
  readonly up: Vec3;
  /** Within the plane, from the triangle to the edge. Undefined if the edge is in the triangle already. */
  readonly normal: Vec3 | undefined;
  /** The ends of a short segment that passes under the edge, front first, from the shape's origin. */
  readonly probe: Vec3[];
}

/** For a core that is a triangle. Undefined unless just one edge of it lies in the face's plane, and is in the face or about to enter it. */
export function findPinch(
  { p, core, face, nearest }: Separation,
  travel: Float64Array,
  allowance: number,
  toleranceAlong: (direction: Vec3Like) => number,
): Pinch | undefined {
  if (Math.abs(dotProduct(face, travel)) > allowance) return undefined;
  const fromOrigin = (points: Float64Array, at: number): Vec3 => minus(vec3At(points, at), vec3At(p, CENTRE));
  const sheet = [0, 3, 6].map((at) => fromOrigin(p, at));
  const corners = [0, 3, 6].map((at) => vec3At(core.points, at));
  const heightOf = (point: Vec3): number => dotProduct(face, minus(point, sheet[0]));
  const tolerance = toleranceAlong(face);
  const edge = corners.filter((corner) => Math.abs(heightOf(corner)) <= tolerance);
  const apex = corners.find((corner) => !edge.includes(corner));
  if (edge.length !== 2 || !apex) return undefined;

  const across = normalized(crossProduct(face, travel));
  const sides = [minus(edge[1], edge[0]), ...sheet.map((corner, i) => minus(sheet[(i + 1) % 3], corner))];
  const gaps = [across, ...sides.map((side) => normalized(crossProduct(face, side)))]
    .flatMap((axis) => [axis, scaled(axis, -1)])
    .map((axis) => ({ axis, width: spanOf(edge, axis)[0] - spanOf(sheet, axis)[1] }))
    .filter(({ axis, width }) => width >= -toleranceAlong(axis));
  if (gaps.some(({ axis }) => dotProduct(axis, travel) >= -allowance)) return undefined;

  const up = scaled(face, Math.sign(heightOf(apex)));
  const reach = SPREAD * BEYOND * tolerance;
  const [[edgeLow, edgeHigh], [sheetLow, sheetHigh]] = [spanOf(edge, across), spanOf(sheet, across)];
  const [low, high] = [Math.max(edgeLow, sheetLow), Math.min(edgeHigh, sheetHigh)];
  if (!(high > low)) return undefined;
  const inset = Math.min(reach, (high - low) / 2);
  const place = Math.min(Math.max(dotProduct(across, fromOrigin(nearest.onFirst, 0)), low + inset), high - inset);
  const onEdge = addScaled(edge[0], sides[0], (place - dotProduct(across, edge[0])) / dotProduct(across, sides[0]));
  const under = addScaled(addScaled(onEdge, face, -heightOf(onEdge)), up, -BEYOND * tolerance);
  return {
    up,
    normal: gaps.sort((a, b) => b.width - a.width).at(0)?.axis,
    probe: [reach, -reach].map((distance) => addScaled(under, normalized(travel), distance)),
  };
}

function spanOf(points: Vec3[], axis: Vec3): [number, number] {
  const heights = points.map((point) => dotProduct(point, axis));
  return [Math.min(...heights), Math.max(...heights)];
}
