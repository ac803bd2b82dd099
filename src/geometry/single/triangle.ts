import { MISS, segmentTriangleFraction } from '../segment-triangle.js';
import { trianglesAreCoplanar, trianglesMeet } from '../triangle-triangle.js';
import type { Triangle, Vec3, Vec3Like } from '../types.js';
import { hitAlong } from './along.js';
import { barycentricOfHit } from './barycentric.js';
import { checkSegment, checkTriangle } from './shape-checks.js';
import type { TriangleHit } from './types.js';

/** The kernels read their points from one array. */
const points = /* @__PURE__ */ new Float64Array(18);
const meeting = /* @__PURE__ */ new Float64Array(6);

function load(point: Vec3Like, at: number): void {
  for (let i = 0; i < 3; i++) points[at + i] = point[i];
}

function loadTriangle(triangle: Triangle, at: number): void {
  for (let i = 0; i < 3; i++) load(triangle[i], at + 3 * i);
}

/** Where a segment first touches a triangle, from either side or within its plane, or null. */
export function segmentHitsTriangle(start: Vec3Like, end: Vec3Like, triangle: Triangle): TriangleHit | null {
  checkSegment(start, end);
  checkTriangle(triangle, 'triangle');
  load(start, 0);
  load(end, 3);
  loadTriangle(triangle, 6);
  const found = segmentTriangleFraction(points, 0, 3, 6);
  if (found === MISS) return null;
  const { fraction, point } = hitAlong(start, end, found);
  return { fraction, point, barycentric: barycentricOfHit(start, end, triangle, point) };
}

/**
 * The segment where two triangles meet, or null. Its ends are equal where they touch in one point. For a
 * coplanar pair it is the longest segment inside the shared area.
 */
export function triangleHitsTriangle(a: Triangle, b: Triangle): { start: Vec3; end: Vec3; coplanar: boolean } | null {
  checkTriangle(a, 'a');
  checkTriangle(b, 'b');
  loadTriangle(a, 0);
  loadTriangle(b, 9);
  if (!trianglesMeet(points, 0, 9, meeting)) return null;
  return {
    start: [meeting[0], meeting[1], meeting[2]],
    end: [meeting[3], meeting[4], meeting[5]],
    coplanar: trianglesAreCoplanar(points, 0, 9),
  };
}
