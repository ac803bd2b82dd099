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
export function drawnAnchor({ matrixWorld, bindMatrixInverse }: SkinnedMesh, { matrix }: Anchor): Matrix4 {
  const product = matrixWorld.clone();
  if (product.invert().equals(bindMatrixInverse)) return matrix;
  return product.multiplyMatrices(matrixWorld, bindMatrixInverse).multiply(matrix);
}

/** A skinned mesh's pose. It is read again when another bone comes to carry it. */
export function skinnedShape(object: SkinnedMesh, anchor: Anchor): Shape {
  const posed = objectShape(object);
  return { ...posed, key: `${posed.key} ${idOf(anchor.bone)}` };
}
