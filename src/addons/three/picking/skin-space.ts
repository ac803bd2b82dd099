import type { Object3D } from 'three';
import type { Mat4Like } from '../../../index.js';
import type { Crossing } from './ray-search.js';

/** A skinned body rides on its root bone, but three tells sides and gives normals in the space of the mesh. The corners stay. */
export function turnToObject(crossing: Crossing<unknown>, object: Object3D, bodyTransform: Mat4Like): void {
  const toObject = object.matrixWorld.clone().fromArray(bodyTransform).premultiply(object.matrixWorld.clone().invert());
  const handedness = Math.sign(toObject.determinant());
  const { normal, direction } = crossing;
  const vector = object.position.clone();
  vector.fromArray(direction).transformDirection(toObject).toArray(direction);
  vector.fromArray(normal).applyNormalMatrix(object.normalMatrix.clone().getNormalMatrix(toObject));
  vector.multiplyScalar(handedness).toArray(normal);
  if (handedness < 0) crossing.isFront = !crossing.isFront;
}
