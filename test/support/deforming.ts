// Meshes that change shape, and the vertices that they must then have, worked out without the engine.
import type { Random } from './random.js';
import { pointsOf, shapeOf, type Shape } from './shapes.js';
import { compose, rotation, scaling, transformPoint, translation } from './transforms.js';

export interface Skinned extends Shape {
  joints: Uint8Array;
  weights: Float32Array;
}

export const JOINT_COUNT = 6;

/** Each vertex follows the joints nearest to its height. Vertices at one place list theirs in different orders. */
export function skinned(shape: Shape, random: Random): Skinned {
  const influences = pointsOf(shape.positions).flatMap(([, , z]) => {
    const shares = Array.from({ length: JOINT_COUNT }, (_, joint) => [joint, 1.6 - Math.abs(2.5 * (z + 1) - joint)]);
    const strongest = shares.sort((a, b) => b[1] - a[1]).slice(0, 4);
    const total = strongest.reduce((sum, [, share]) => sum + Math.max(share, 0), 0);
    const listed = strongest.map(([joint, share]) => (share > 0 ? [joint, share / total] : [200, 0]));
    return listed.concat(listed.splice(0, random.integer(0, 3)));
  });
  return {
    ...shape,
    joints: Uint8Array.from(influences, ([joint]) => joint),
    weights: Float32Array.from(influences, ([, weight]) => weight),
  };
}

/** Every triangle gets vertices of its own. */
export const unwelded = ({ positions, indices }: Shape) =>
  shapeOf([...indices].flatMap((vertex) => [...positions.subarray(3 * vertex, 3 * vertex + 3)]));

/** A chain in which each joint bends by up to `bend`. Those from `firstHidden` on are scaled to nothing. */
export function randomJoints(random: Random, bend = 0.5, firstHidden = JOINT_COUNT): number[] {
  let joint = translation(...random.point(0.2));
  return Array.from({ length: JOINT_COUNT }, (_, i) => {
    const turn = rotation(random.direction(), random.between(0, bend));
    joint = compose(
      joint,
      translation(0, 0, 0.4 * i - 1),
      turn,
      scaling(+(i < firstHidden)),
      translation(0, 0, 1 - 0.4 * i),
    );
    return [...joint];
  }).flat();
}

export function skinVertices({ positions, joints, weights }: Skinned, matrices: number[]): Float32Array {
  return Float32Array.from(
    pointsOf(positions).flatMap((vertex, i) => {
      const sum = [0, 0, 0];
      for (let at = 4 * i; at < 4 * i + 4; at++) {
        if (weights[at] === 0) continue;
        const image = transformPoint(matrices.slice(16 * joints[at], 16 * joints[at] + 16), vertex);
        image.forEach((value, axis) => (sum[axis] += weights[at] * value));
      }
      return sum;
    }),
  );
}

/** Folds a plate through itself into a ball, by a `share` of the way from 0 to 1. */
export function crumpled({ positions }: Shape, share: number): Float32Array {
  return positions.map((value, i) => {
    const [x, y] = positions.subarray(i - (i % 3), i - (i % 3) + 2);
    const axis = i % 3;
    const folded = 0.2 * Math.sin((17 + 5 * axis) * x + axis) + 0.2 * Math.sin((29 - 7 * axis) * y + 11 * x);
    return value + share * (folded - value);
  });
}
