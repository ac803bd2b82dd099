// Flat convex polygons in space, as lists of corners. A height is a corner's signed distance from a cut.

import type { Vec3 } from '../../geometry/types.js';
import { crossProduct, dotProduct, lengthOf, minus } from '../../geometry/vectors.js';

export type Polygon = Vec3[];
export type Segment = [Vec3, Vec3];

export const between = (from: Vec3, to: Vec3): Vec3 => minus(to, from);

export function middleOf(polygon: Polygon): Vec3 {
  const sum: Vec3 = [0, 0, 0];
  for (const corner of polygon) for (let axis = 0; axis < 3; axis++) sum[axis] += corner[axis] / polygon.length;
  return sum;
}

/** The two points that are `height` off a point of the polygon, along its normal. */
export function toEitherSide(point: Vec3, polygon: Polygon, height: number): Vec3[] {
  const normal = polygon
    .slice(2)
    .map((corner, i) => crossProduct(between(polygon[0], polygon[i + 1]), between(polygon[0], corner)))
    .reduce((a, b) => (lengthOf(b) > lengthOf(a) ? b : a));
  const share = height / (lengthOf(normal) || 1);
  return [share, -share].map((by) => [point[0] + by * normal[0], point[1] + by * normal[1], point[2] + by * normal[2]]);
}

/** Over the plane through `origin`. All are NaN for a normal of no length, and cut nothing. */
export function heightsOver(points: readonly Vec3[], origin: Vec3, normal: Vec3): number[] {
  const length = lengthOf(normal);
  return points.map((point) => dotProduct(between(origin, point), normal) / length);
}

/** Whether a cut has more than `least` on either side. */
export function isAcross(heights: number[], least: number): boolean {
  return heights.some((height) => height > least) && heights.some((height) => height < -least);
}

function crossing(a: Vec3, b: Vec3, heightA: number, heightB: number): Vec3 {
  const share = heightA / (heightA - heightB);
  return [a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])];
}

/** The parts below and above. */
export function cutPolygon(polygon: Polygon, heights: number[]): [Polygon, Polygon] {
  const [below, above]: Polygon[] = [[], []];
  polygon.forEach((corner, i) => {
    const next = (i + 1) % polygon.length;
    if (heights[i] <= 0) below.push(corner);
    if (heights[i] >= 0) above.push(corner);
    if (heights[i] * heights[next] >= 0) return;
    const point = crossing(corner, polygon[next], heights[i], heights[next]);
    below.push(point);
    above.push(point);
  });
  return [below, above];
}

/** The pieces below and above a plane. What lies within `blur` of it is in neither. */
export function cutSegments(segments: Segment[], origin: Vec3, normal: Vec3, blur: number): [Segment[], Segment[]] {
  const sides: [Segment[], Segment[]] = [[], []];
  for (const segment of segments) {
    const [first, last] = heightsOver(segment, origin, normal);
    if (isAcross([first, last], blur)) {
      const point = crossing(...segment, first, last);
      sides[+(first > 0)].push([segment[0], point]);
      sides[+(last > 0)].push([point, segment[1]]);
    } else if (Math.max(Math.abs(first), Math.abs(last)) > blur) sides[+(first + last > 0)].push(segment);
  }
  return sides;
}

/** A cut through the middle of the longest way across. */
export function halvingHeights(polygon: Polygon): number[] {
  let [ends, longest]: [Polygon, number] = [polygon, 0];
  for (const a of polygon) {
    for (const b of polygon) {
      const way = between(a, b);
      if (dotProduct(way, way) > longest) [ends, longest] = [[a, b], dotProduct(way, way)];
    }
  }
  return heightsOver(polygon, middleOf(ends), between(ends[0], ends[1]));
}
