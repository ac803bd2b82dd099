import type { Matrix4, Object3D } from 'three';

// With `matrixAutoUpdate` off from the scene down, three recomputes nothing unasked, and the caller may be writing
// either `matrix` or `matrixWorld`. Where the two disagree, the one that changed is the one that counts.

interface Sighting {
  matrix: Matrix4;
  /** As it last was while it followed from `matrix`. Undefined once the caller has written it. */
  matrixWorld: Matrix4 | undefined;
}

const sightings = new WeakMap<Object3D, Sighting>();
let scratch: Matrix4 | undefined;

function agrees({ parent, matrix, matrixWorld }: Object3D, product: Matrix4): boolean {
  return matrixWorld.equals(parent ? product.multiplyMatrices(parent.matrixWorld, matrix) : matrix);
}

function isOutdated(object: Object3D, last: Sighting | undefined, spare: Matrix4): boolean {
  const { matrix, matrixWorld, position, quaternion, scale } = object;
  if (object.matrixWorldNeedsUpdate) return true;
  if (last) return !last.matrix.equals(matrix) || last.matrixWorld?.equals(matrixWorld) === true;
  // At first sight: the world matrix has never been written, or the local one has been, by hand.
  return matrixWorld.equals(spare.identity()) || !matrix.equals(spare.compose(position, quaternion, scale));
}

/** Brings a frozen object's world matrix up to date, unless the caller keeps it. Its parent's must be up to date. */
export function followEdits(object: Object3D): void {
  if (!object.matrixWorldAutoUpdate) return;
  const { matrix, matrixWorld } = object;
  scratch ??= matrix.clone();
  const last = sightings.get(object);
  let follows = agrees(object, scratch);
  if (!follows && isOutdated(object, last, scratch)) {
    object.updateMatrixWorld(true);
    follows = true;
  }
  const sighting = last ?? { matrix: matrix.clone(), matrixWorld: undefined };
  sighting.matrix.copy(matrix);
  sighting.matrixWorld = follows ? (sighting.matrixWorld?.copy(matrixWorld) ?? matrixWorld.clone()) : undefined;
  if (!last) sightings.set(object, sighting);
}
