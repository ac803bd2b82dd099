// Cases that are made to be close: each comes within `closeness` of changing its answer.

import type { Point, Random } from './random.js';
import { add, areaNormal, mix, subtract, times, unit } from './vectors.js';

export type Corners = [Point, Point, Point];

/** From far below float32's precision to well above it. */
export const randomCloseness = (random: Random) => 2 ** -random.between(12, 28);

/** In float32, about 1 across and within 2 of the origin. One in four is a sliver. */
export function randomTriangle(random: Random): Corners {
  const centre = random.point();
  const [a, b, far] = [0, 1, 2].map(() => add(centre, random.point(0.7)));
  const c = random.next() < 0.25 ? add(mix(a, b, random.next()), random.point(2 ** -random.between(6, 20))) : far;
  return [a, b, c].map((corner) => corner.map(Math.fround)) as Corners;
}

/** A point beside a corner, an edge or the face. */
export function pointBeside(random: Random, [a, b, c]: Corners, closeness: number): Point {
  const onEdge = mix(a, b, random.next());
  return add(random.pick([a, onEdge, onEdge, mix(onEdge, c, random.next())]), random.point(closeness));
}

/** Passes, starts or ends beside the triangle; one in four all but lies in its plane. */
export function closeSegment(random: Random, triangle: Corners, closeness: number): [Point, Point] {
  const near = pointBeside(random, triangle, closeness);
  const inPlane = add(
    subtract(triangle[2], mix(triangle[0], triangle[1], random.next())),
    random.point(64 * closeness),
  );
  const way = times(random.next() < 0.25 ? unit(inPlane) : random.direction(), 2 ** random.between(-3, 2));
  const [before, after] = random.pick([
    [1, 1],
    [1, 1],
    [0, 1],
    [1, 0],
  ]);
  return [subtract(near, times(way, before)), add(near, times(way, after))];
}

/** Has a corner or an edge beside the triangle; one in four all but lies in its plane. */
export function closeTriangle(random: Random, triangle: Corners, closeness: number): Corners {
  const [a, b] = closeSegment(random, triangle, closeness);
  const rise = times(unit(areaNormal(triangle)), random.pick([1, -1, 0.3, closeness]));
  return [a, b, add(mix(a, b, 0.5), add(rise, times(subtract(triangle[1], triangle[0]), random.between(-1, 1))))];
}
