import { dotProduct } from '../vectors.js';
import type { Triangle, Vec3, Vec3Like } from '../types.js';
import { hitAlong, pointAlong } from './along.js';
import { checkSegment, checkTriangle } from './shape-checks.js';
import { cross, difference, liftVector, unit } from '../real-vector.js';
import { exactly } from '../real.js';
import { segmentHitsTriangle } from './triangle.js';
import type { Plane, SegmentHit, TrianglePlanes } from './types.js';

/** Bounds the error of a height over a plane, relative to the coordinates' size. Normals are within 2^-39. */
const HEIGHT_ERROR = 2 ** -36;
/** A segment whose crossing is less sure than this runs too nearly along the face. */
const FRACTION_DOUBT = 2 ** -24;

/** A triangle's own plane and the three through its edges, for `segmentHitsTrianglePlanes`. */
export function trianglePlanes(triangle: Triangle): TrianglePlanes {
  checkTriangle(triangle, 'triangle');
  const normals = exactly((lift) => {
    const [a, b, c] = triangle.map((corner) => liftVector(lift, corner));
    const edges = [difference(b, a), difference(c, b), difference(a, c)];
    const face = cross(edges[0], edges[1]);
    return [...edges.map((edge) => unit(cross(edge, face))), unit(face)];
  });
  const [a, b, c] = triangle.map((corner): Vec3 => [corner[0], corner[1], corner[2]]);
  const through = (corner: Vec3, normal: Vec3): Plane => ({ normal, offset: dotProduct(normal, corner) + 0 });
  return {
    face: through(a, normals[3]),
    edges: [through(a, normals[0]), through(b, normals[1]), through(c, normals[2])],
    triangle: [a, b, c],
  };
}

function sizeOf(point: Vec3Like): number {
  return Math.abs(point[0]) + Math.abs(point[1]) + Math.abs(point[2]);
}

function heightOver(point: Vec3Like, plane: Plane): number {
  return dotProduct(plane.normal, point) - plane.offset;
}

/** The fraction of a sure hit, null for a sure miss, and undefined where rounding could change the answer. */
function crossingByPlanes(start: Vec3Like, end: Vec3Like, planes: TrianglePlanes): number | null | undefined {
  const [a, b, c] = planes.triangle;
  const error = (sizeOf(start) + sizeOf(end) + sizeOf(a) + sizeOf(b) + sizeOf(c)) * HEIGHT_ERROR + 2 ** -1000;
  const before = heightOver(start, planes.face);
  const after = heightOver(end, planes.face);
  if (!(Math.abs(before) > 2 * error && Math.abs(after) > 2 * error)) return undefined;
  if (before > 0 === after > 0) return null;

  const fraction = before / (before - after);
  const fractionError = (2 * error) / Math.abs(before - after);
  const length = Math.abs(end[0] - start[0]) + Math.abs(end[1] - start[1]) + Math.abs(end[2] - start[2]);
  const margin = 2 * error + length * fractionError;
  const point = pointAlong(start, end, fraction);
  const [first, second, third] = planes.edges;
  const outside = Math.max(heightOver(point, first), heightOver(point, second), heightOver(point, third));
  if (outside > margin) return null;
  return outside < -margin && fractionError < FRACTION_DOUBT ? fraction : undefined;
}

/**
 * `segmentHitsTriangle` for a triangle whose planes are precomputed. Close cases are settled from the corners,
 * so the two always agree on whether there is a hit, and nothing slips between neighbouring triangles.
 */
export function segmentHitsTrianglePlanes(start: Vec3Like, end: Vec3Like, planes: TrianglePlanes): SegmentHit | null {
  checkSegment(start, end);
  const given = planes as Partial<TrianglePlanes> | undefined;
  if (!given?.face || !given.edges || !given.triangle) throw new TypeError('planes must come from trianglePlanes');
  const crossing = crossingByPlanes(start, end, planes);
  const fraction =
    crossing === undefined ? (segmentHitsTriangle(start, end, planes.triangle)?.fraction ?? null) : crossing;
  return fraction === null ? null : hitAlong(start, end, fraction);
}
