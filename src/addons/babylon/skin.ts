import type { Bone, Mesh } from '@babylonjs/core';
import { isFlat } from '../binding/handedness.js';
import { rootJoints } from '../binding/root-joints.js';
import { jointsIn, type Skeleton } from '../binding/skinning.js';
import type { Matrices } from './matrices.js';
import { bufferState, readBuffer } from './vertices.js';

const BUFFERS = [
  ['matricesIndices', 'matricesWeights'],
  ['matricesIndicesExtra', 'matricesWeightsExtra'],
];

/** A mesh's skeleton as it stands. Babylon's bones work in the mesh's space, and its world matrix comes after. */
export interface Skin {
  root: Bone;
  /** Where the root bone puts what is bound to it alone. */
  rootJoint: Float64Array;
  /** Differs whenever the vertices' joints or weights do. */
  state(): string;
  /** `frame` is the body's space. */
  skeletonIn(frame: Float64Array): Skeleton;
}

export function skinOf(mesh: Mesh, matrices: Matrices): Skin | undefined {
  const { skeleton, numBoneInfluencers } = mesh;
  if (!skeleton || !mesh.useBones || numBoneInfluencers === 0) return undefined;
  // The glTF loader gives the index -1 to the nodes above and between the joints.
  const bones = skeleton.bones.filter((bone) => bone.getIndex() >= 0);
  if (bones.length === 0) return undefined;
  const numbers = matrices.bonesOf(skeleton, mesh);
  const matrixAt = (index: number): Float32Array => numbers.subarray(16 * index, 16 * index + 16);
  const roots = rootJoints(skeleton, bones, (bone) => bone.getParent()).map((i) => bones[i]);
  const root = roots.find((bone) => !isFlat(matrixAt(bone.getIndex()))) ?? roots[0];
  const rootJoint = new Float64Array(matrixAt(root.getIndex()));
  // After the bones Babylon keeps an identity, for the vertices that stay with the mesh.
  const jointCount = skeleton.bones.length + 1;
  const buffers = BUFFERS.filter(
    (kinds, set) => 4 * set < numBoneInfluencers && kinds.every((kind) => mesh.isVerticesDataPresent(kind)),
  );
  return {
    root,
    rootJoint,
    state: () => [jointCount, numBoneInfluencers, ...buffers.flat().map((kind) => bufferState(mesh, kind))].join(),
    skeletonIn(frame) {
      let sets: ReturnType<typeof readBuffer>[][] | undefined;
      let inFrame: Float64Array | undefined;
      return {
        jointCount,
        influencesOf: (vertex) =>
          (sets ??= buffers.map((kinds) => kinds.map((kind) => readBuffer(mesh, kind))))
            .flatMap(([joints, weights]) =>
              Array.from({ length: weights.size }, (_, i): [number, number] => [
                joints.data[joints.size * vertex + i],
                weights.data[weights.size * vertex + i],
              ]),
            )
            .slice(0, numBoneInfluencers),
        readJoints: () =>
          (inFrame ??= jointsIn(frame, [...Array.from({ length: jointCount }, (_, i) => matrixAt(i)), rootJoint])),
      };
    },
  };
}
