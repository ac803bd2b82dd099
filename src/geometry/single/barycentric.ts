import { dotProduct, minus } from '../vectors.js';
import type { Triangle, Vec3, Vec3Like } from '../types.js';
import { cross, difference, dot, liftVector, type RealVector } from '../real-vector.js';
import { exactly, type Lift } from '../real.js';

/** The weights of the point where the line through `origin` along `direction` pierces the triangle, if it does. */
function weightsAlong(lift: Lift, origin: Vec3Like, direction: RealVector, triangle: Triangle): Vec3 | null {
  const from = liftVector(lift, origin);
  const [a, b, c] = triangle.map((corner) => difference(liftVector(lift, corner), from));
  const volumes = [dot(direction, cross(b, c)), dot(direction, cross(c, a)), dot(direction, cross(a, b))];
  const total = volumes[0].plus(volumes[1]).plus(volumes[2]);
  const side = total.sign();
  if (side === 0 || volumes.some((volume) => volume.sign() === -side)) return null;
  return volumes.map((volume) => Math.abs(volume.over(total))) as Vec3;
}

/** The weights of the nearest point of the triangle's outline. */
function weightsOnOutline(point: Vec3, triangle: Triangle): Vec3 {
  const weights: Vec3 = [1, 0, 0];
  let nearest = Infinity;
  for (let from = 0; from < 3; from++) {
    const to = (from + 1) % 3;
    const edge = minus(triangle[to], triangle[from]);
    const reach = minus(point, triangle[from]);
    const length = Math.hypot(...edge);
    const direction = edge.map((value) => value / length);
    const along = length > 0 ? Math.max(0, Math.min(1, dotProduct(reach, direction) / length)) : 0;
    const distance = Math.hypot(...reach.map((value, axis) => value - along * edge[axis]));
    if (distance >= nearest) continue;
    nearest = distance;
    weights.fill(0);
    weights[from] = 1 - along;
    weights[to] = along;
  }
  return weights;
}

/**
 * The weights of `point`, where a segment first touches a triangle. They come from the inputs wherever they
 * can, because on a sliver the rounding of the point would swamp them.
 */
export function barycentricOfHit(start: Vec3Like, end: Vec3Like, triangle: Triangle, point: Vec3): Vec3 {
  const weights = exactly((lift) => {
    const crossing = weightsAlong(lift, start, difference(liftVector(lift, end), liftVector(lift, start)), triangle);
    if (crossing) return crossing;
    // The segment lies in the plane, so it either starts on the triangle or comes in through an edge.
    const [a, b, c] = triangle.map((corner) => liftVector(lift, corner));
    return weightsAlong(lift, start, cross(difference(b, a), difference(c, a)), triangle);
  });
  return weights ?? weightsOnOutline(point, triangle);
}
