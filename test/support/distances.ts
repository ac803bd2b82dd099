// Distances in float64, by the plainest formulas: the reference for spheres, motion and proximity.
import type { Point } from './random.js';
import { add, areaNormal, cross, distance, dot, length, mix, subtract, times, unit } from './vectors.js';

const NEXT = [1, 2, 0];

function pointToSegment(point: Point, start: Point, end: Point): number {
  const step = subtract(end, start);
  const share = dot(subtract(point, start), step) / dot(step, step) || 0;
  return distance(point, mix(start, end, Math.min(1, Math.max(0, share))));
}

function isOverTriangle(point: Point, corners: Point[], normal: Point): boolean {
  return corners.every((corner, i) => dot(areaNormal([corner, corners[NEXT[i]], point]), normal) > 0);
}

export function pointToTriangle(point: Point, corners: Point[]): number {
  const normal = areaNormal(corners);
  if (isOverTriangle(point, corners, normal)) return Math.abs(dot(subtract(point, corners[0]), unit(normal)));
  const [a, b, c] = corners;
  return Math.min(pointToSegment(point, a, b), pointToSegment(point, b, c), pointToSegment(point, c, a));
}

/** From where the first segment's line comes nearest to the second's, if that is within the first segment. */
function edgeToEdge(a: Point, b: Point, c: Point, d: Point): number {
  const [step, otherStep] = [subtract(b, a), subtract(d, c)];
  const across = cross(step, otherStep);
  const share = dot(cross(subtract(c, a), otherStep), across) / dot(across, across);
  return share > 0 && share < 1 ? pointToSegment(mix(a, b, share), c, d) : Infinity;
}

function pierces(start: Point, end: Point, corners: Point[]): boolean {
  const normal = areaNormal(corners);
  const [before, after] = [dot(subtract(start, corners[0]), normal), dot(subtract(end, corners[0]), normal)];
  return before * after < 0 && isOverTriangle(mix(start, end, before / (before - after)), corners, normal);
}

export function triangleToTriangle(a: Point[], b: Point[]): number {
  let least = Infinity;
  for (let i = 0; i < 3; i++) {
    if (pierces(a[i], a[NEXT[i]], b) || pierces(b[i], b[NEXT[i]], a)) return 0;
    least = Math.min(least, pointToTriangle(a[i], b), pointToTriangle(b[i], a));
    for (let j = 0; j < 3; j++) least = Math.min(least, edgeToEdge(a[i], a[NEXT[i]], b[j], b[NEXT[j]]));
  }
  return least;
}

export const pointToSurface = (point: Point, triangles: Point[][]) =>
  triangles.reduce((least, corners) => Math.min(least, pointToTriangle(point, corners)), Infinity);

/** The sum of the triangles' solid angles, in full spheres. It casts no ray, so no vertex or edge is special. */
export function windingNumber(point: Point, triangles: Point[][]): number {
  let sum = 0;
  for (const corners of triangles) {
    const [a, b, c] = corners.map((corner) => unit(subtract(corner, point)));
    sum += Math.atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return Math.round(sum / (2 * Math.PI));
}

export const centroid = ([a, b, c]: Point[]) => times(add(add(a, b), c), 1 / 3);

interface Bounds {
  min: number[];
  max: number[];
}
interface BoxedTriangle extends Bounds {
  corners: Point[];
}

function boundsOf(items: Bounds[]): Bounds {
  const [min, max] = [[...items[0].min], [...items[0].max]];
  for (const item of items) {
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], item.min[axis]);
      max[axis] = Math.max(max[axis], item.max[axis]);
    }
  }
  return { min, max };
}

function boxToBox(a: Bounds, b: Bounds): number {
  const gap = (axis: number) => Math.max(0, a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]);
  return length([gap(0), gap(1), gap(2)]);
}

/** Brute force over the pairs of triangles whose boxes are nearer than `limit`, which it returns if no pair is. */
export function surfaceToSurface(first: Point[][], second: Point[][], limit = Infinity): number {
  let least = limit;
  const near = (items: BoxedTriangle[], bounds: Bounds) => items.filter((item) => boxToBox(item, bounds) < least);
  const search = (some: BoxedTriangle[], others: BoxedTriangle[]) => {
    if (some.length === 0 || others.length === 0) return;
    if (some.length === 1) {
      for (const { corners } of near(others, some[0]))
        least = Math.min(least, triangleToTriangle(some[0].corners, corners));
      return;
    }
    const { min, max } = boundsOf(some);
    const sides = subtract(max, min);
    const axis = sides.indexOf(Math.max(...sides));
    some.sort((a, b) => a.min[axis] - b.min[axis]);
    for (const half of [some.slice(0, some.length >> 1), some.slice(some.length >> 1)]) {
      const rest = near(others, boundsOf(half));
      if (rest.length) search(near(half, boundsOf(rest)), rest);
    }
  };
  const boxed = (corners: Point[]) => ({ corners, ...boundsOf(corners.map((at) => ({ min: at, max: at }))) });
  const others = second.map(boxed);
  search(near(first.map(boxed), boundsOf(others)), others);
  return least;
}
