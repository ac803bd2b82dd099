import type { Object3D } from 'three';

// World matrices are written only where three's renderer would write them: the others may be kept by hand.

function sceneOf(object: Object3D): Object3D | undefined {
  let top = object;
  while (top.parent) top = top.parent;
  return 'isScene' in top ? top : undefined;
}

/** Whether the renderer would work out this object's world matrix again, and so those of all under it. */
function isDue(object: Object3D | null): boolean {
  return object !== null && (object.matrixAutoUpdate || object.matrixWorldNeedsUpdate || isDue(object.parent));
}

/** Brings the world matrices of an object and its ancestors up to date. Returns whether those under it must follow. */
export function updateAncestry(object: Object3D): boolean {
  const scene = sceneOf(object);
  if (scene && !(scene.matrixWorldAutoUpdate && isDue(object))) return false;
  object.updateWorldMatrix(true, false);
  return true;
}

/** Brings the world matrices from `root` down up to date. */
export function updateBranch(root: Object3D): void {
  const scene = sceneOf(root);
  if (scene?.matrixWorldAutoUpdate === false) return;
  const force = root.parent ? updateAncestry(root.parent) : !scene;
  // Unlike updateWorldMatrix, this also refreshes the bind matrices of skinned meshes.
  root.updateMatrixWorld(force);
}
