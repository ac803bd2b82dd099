import type { Matrix4, Mesh as ThreeMesh, Object3D, Skeleton, SkinnedMesh } from 'three';
import { isFlat } from '../binding/handedness.js';
import { rootJoints } from '../binding/root-joints.js';
import { idOf, type Shape } from '../binding/shape.js';
import { updateAncestry } from './matrices.js';
import { objectShape } from './shapes.js';

/** A skeleton's root bone, and where it puts what is bound to it alone. */
export interface Anchor {
  bone: Object3D;
  matrix: Matrix4;
}

export function isSkinned(object: ThreeMesh): object is SkinnedMesh {
  return Boolean((object as Partial<SkinnedMesh>).skeleton?.bones.length) && object.geometry.hasAttribute('skinIndex');
}

export function anchorOf(skeleton: Skeleton): Anchor {
  const { bones, boneInverses } = skeleton;
  const anchors = rootJoints<Object3D>(skeleton, bones, (bone) => bone.parent).map((index) => {
    const bone = bones[index];
    // The bones may lie outside the part of the scene that was brought up to date.
    updateAncestry(bone);
    const bound = bone.matrixWorld.clone().multiply(boneInverses[index]);
    return { bone, matrix: isFlat(bound.elements) ? bone.matrixWorld : bound };
  });
  return anchors.find(({ matrix }) => !isFlat(matrix.elements)) ?? anchors[0];
}

/** three draws `matrixWorld × bindMatrixInverse × bones × bindMatrix`. In 'attached' mode the first two cancel. */
function worldTransform({ matrixWorld, bindMatrixInverse }: SkinnedMesh, frame: Matrix4): Matrix4 {
  if (isFlat(matrixWorld.elements)) return matrixWorld;
  if (matrixWorld.clone().invert().equals(bindMatrixInverse)) return frame;
  return matrixWorld.clone().multiply(bindMatrixInverse).multiply(frame);
}

/** A skinned mesh's pose as seen from its anchor, and the transform that takes that to where it is drawn. */
export function placeSkinned(object: SkinnedMesh, anchor: Anchor): { shape: Shape; transform: number[] } {
  const frame = anchor.matrix.clone().multiply(object.bindMatrix);
  const posed = objectShape(object);
  const read: Shape['read'] = () => {
    // A stand-in takes the other matrix, so that the caller's object is left alone.
    const standIn = Object.create(object) as SkinnedMesh;
    standIn.bindMatrixInverse = frame.clone().invert();
    return objectShape(standIn).read();
  };
  return {
    shape: { ...posed, key: `${posed.key} ${idOf(anchor.bone)}`, read },
    transform: worldTransform(object, frame).elements,
  };
}
