import { crossProduct, dotProduct, minus } from '../vectors.js';
import type { Vec3 } from '../types.js';
import { checkArray, checkInteger, notFinite } from '../../base/checks.js';
import type { VertexLayout } from './types.js';

/** Pivoting usually ends within ten rounds; stopping early leaves a sphere that is only a little loose. */
const MAX_ROUNDS = 100;

function checkedLayout(positions: ArrayLike<number>, { stride = 3, offset = 0 }: VertexLayout): [number, number] {
  checkArray('positions', positions);
  checkInteger('stride', stride, 3);
  checkInteger('offset', offset, 0);
  const { length } = positions;
  if (!(length > offset)) throw new RangeError('positions holds no vertex');
  const rest = (length - offset) % stride;
  if (rest === 1 || rest === 2)
    throw new RangeError(`positions has ${length} numbers, which cuts its last vertex short`);
  return [stride, offset];
}

/** The smallest axis-aligned box around vertices of three numbers each. */
export function boundingBoxOf(positions: ArrayLike<number>, layout: VertexLayout = {}): { min: Vec3; max: Vec3 } {
  const [stride, offset] = checkedLayout(positions, layout);
  const min: Vec3 = [Infinity, Infinity, Infinity];
  const max: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (let at = offset; at < positions.length; at += stride) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[at + axis];
      if (!Number.isFinite(value)) throw notFinite(`positions[${at + axis}]`, value);
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  return { min, max };
}

/** A sphere and the one to four points on it that hold it in place. */
interface Ball {
  center: Vec3;
  radiusSquared: number;
  support: Vec3[];
}

/** The smallest sphere with `apex` and one to three `others` on it, if its centre lies between them. */
function ballThrough(apex: Vec3, others: Vec3[]): Ball | undefined {
  const edges = others.map((other) => minus(other, apex));
  // The centre is a weighted sum of the edges that projects on the middle of each: three linear equations,
  // with those of absent edges saying that their weight is zero.
  const [first, second, third] = [0, 1, 2].map((i): Vec3 => {
    const entry = (j: number): number =>
      i < edges.length && j < edges.length ? dotProduct(edges[i], edges[j]) : Number(i === j);
    return [entry(0), entry(1), entry(2)];
  });
  const middles = [0, 1, 2].map((i) => (i < edges.length ? dotProduct(edges[i], edges[i]) / 2 : 0));
  const cofactors = [crossProduct(second, third), crossProduct(third, first), crossProduct(first, second)];
  const weights = cofactors.map((row) => dotProduct(row, middles) / dotProduct(first, cofactors[0]));
  const apexWeight = 1 - weights[0] - weights[1] - weights[2];
  if (!(Math.min(apexWeight, ...weights) >= 0)) return undefined;

  const support = [apex, ...others];
  const along = (axis: number): number => edges.reduce((sum, edge, i) => sum + weights[i] * edge[axis], apex[axis]);
  const center: Vec3 = [along(0), along(1), along(2)];
  // The weighted mean is a lower bound of the answer even where nearly flat points spoil the weights.
  const radiusSquared = [apexWeight, ...weights.slice(0, edges.length)].reduce((sum, weight, i) => {
    const spoke = minus(support[i], center);
    return sum + weight * dotProduct(spoke, spoke);
  }, 0);
  return { center, radiusSquared, support };
}

/** The smallest sphere around a ball's support and a point outside it; `ball` itself if that is no larger. */
function grow(ball: Ball, outsider: Vec3): Ball {
  let largest = ball;
  for (let subset = 1; subset < Math.min(1 << ball.support.length, 0b1111); subset++) {
    const candidate = ballThrough(
      outsider,
      ball.support.filter((_, i) => (subset >> i) & 1),
    );
    if (candidate && candidate.radiusSquared > largest.radiusSquared) largest = candidate;
  }
  return largest;
}

/** The smallest sphere around vertices of three numbers each, rounded outward so that it holds them all. */
export function boundingSphereOf(
  positions: ArrayLike<number>,
  layout: VertexLayout = {},
): { center: Vec3; radius: number } {
  const { min, max } = boundingBoxOf(positions, layout);
  const [stride, offset] = checkedLayout(positions, layout);
  const size = Math.max(...minus(max, min));
  if (size === 0) return { center: min, radius: 0 };

  // In a unit box no square overflows or underflows.
  const farthestFrom = (from: Vec3): { at: number; distance: number } => {
    let at = offset;
    let most = 0;
    for (let i = offset; i < positions.length; i += stride) {
      const x = (positions[i] - from[0]) / size;
      const y = (positions[i + 1] - from[1]) / size;
      const z = (positions[i + 2] - from[2]) / size;
      const squared = x * x + y * y + z * z;
      if (squared > most) [most, at] = [squared, i];
    }
    return { at, distance: Math.sqrt(most) * size };
  };
  const inUnitBox = (at: number): Vec3 => min.map((low, axis) => (positions[at + axis] - low) / size) as Vec3;

  let ball: Ball = { center: inUnitBox(offset), radiusSquared: 0, support: [inUnitBox(offset)] };
  for (let round = 0; ; round++) {
    const center = ball.center.map((value, axis) => min[axis] + value * size) as Vec3;
    const { at, distance } = farthestFrom(center);
    const grown = grow(ball, inUnitBox(at));
    if (grown === ball || round === MAX_ROUNDS) return { center, radius: distance * (1 + 2 ** -50) };
    ball = grown;
  }
}
