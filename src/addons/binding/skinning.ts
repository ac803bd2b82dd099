import { mat4d } from 'wgpu-matrix';
import type { Mat4Like } from '../../index.js';

/** As many as a mesh's `skin` takes. */
export const INFLUENCES = 4;

export interface Skeleton {
  jointCount: number;
  /** By a vertex's number in the scene's own data. Weights of 0 may be among them. */
  influencesOf(vertex: number): Iterable<[joint: number, weight: number]>;
  /** In the body's space, from `jointsIn`. The one after the last joint is for the vertices that have no weight. */
  readJoints(): Float64Array;
}

export interface Influences {
  perVertex: number;
  joints: Uint32Array;
  weights: Float32Array;
}

/** Each vertex's weights are scaled to a sum of 1, which quantised ones miss by a little. */
export function readInfluences(skeleton: Skeleton, sources: Uint32Array): Influences {
  const { jointCount } = skeleton;
  const lists = Array.from(sources, (vertex) => {
    const list = [...skeleton.influencesOf(vertex)].filter(([, weight]) => weight !== 0);
    for (const [joint, weight] of list) {
      if (!(joint < jointCount))
        throw new RangeError(`vertex ${vertex} names joint ${joint}, but there are only ${jointCount}`);
      if (!(weight > 0 && weight < Infinity)) throw new RangeError(`vertex ${vertex} has the weight ${weight}`);
    }
    // In one order, so that the two sides of a seam round alike.
    return list.length > 0 ? list.sort((a, b) => a[0] - b[0]) : [[jointCount, 1]];
  });
  const perVertex = lists.reduce((most, { length }) => Math.max(most, length), INFLUENCES);
  const [joints, weights] = [new Uint32Array(perVertex * lists.length), new Float32Array(perVertex * lists.length)];
  lists.forEach((list, vertex) => {
    const total = list.reduce((sum, [, weight]) => sum + weight, 0);
    list.forEach(([joint, weight], i) => {
      joints[perVertex * vertex + i] = joint;
      weights[perVertex * vertex + i] = weight / total;
    });
  });
  return { perVertex, joints, weights };
}

/** The matrices end to end, each taken into the space that has the transform `frame`. */
export function jointsIn(frame: Mat4Like, matrices: Mat4Like[]): Float64Array {
  const toFrame = mat4d.inverse(frame as Float64Array);
  const joints = new Float64Array(16 * matrices.length);
  matrices.forEach((matrix, i) =>
    mat4d.multiply(toFrame, matrix as Float64Array, joints.subarray(16 * i, 16 * i + 16)),
  );
  return joints;
}

export function skinned(
  positions: Float64Array,
  { perVertex, joints, weights }: Influences,
  m: Float64Array,
): Float64Array {
  const out = new Float64Array(positions.length);
  for (let at = 0, influence = 0; at < positions.length; at += 3) {
    const [x, y, z] = [positions[at], positions[at + 1], positions[at + 2]];
    for (const end = influence + perVertex; influence < end; influence++) {
      const weight = weights[influence];
      for (let axis = 0, j = 16 * joints[influence]; weight > 0 && axis < 3; axis++, j++)
        out[at + axis] += weight * (m[j] * x + m[j + 4] * y + m[j + 8] * z + m[j + 12]);
    }
  }
  return out;
}
