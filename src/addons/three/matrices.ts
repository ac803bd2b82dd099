import type { Object3D } from 'three';
import { followEdits } from './frozen.js';

// World matrices are written where three's renderer would write them, and where a local matrix has been edited. The
// others may be kept by hand.

function sceneOf(object: Object3D): Object3D | undefined {
  let top = object;
  while (top.parent) top = top.parent;
  return 'isScene' in top ? top : undefined;
}

/** Whether the renderer would work out this object's world matrix again, and so those of all under it. */
function isDue(object: Object3D | null): boolean {
  return object !== null && (object.matrixAutoUpdate || object.matrixWorldNeedsUpdate || isDue(object.parent));
}

/** Goes from the scene toward `object` while all are frozen, and returns whether it got there. */
function followEditsDownTo(object: Object3D): boolean {
  const isFrozen = (!object.parent || followEditsDownTo(object.parent)) && !object.matrixAutoUpdate;
  if (isFrozen) followEdits(object);
  return isFrozen;
}

function followEditsFrom(object: Object3D): void {
  if (object.matrixAutoUpdate) return;
  followEdits(object);
  for (const child of object.children) followEditsFrom(child);
}

/** Brings the world matrices of an object and its ancestors up to date. Returns whether those under it must follow. */
export function updateAncestry(object: Object3D): boolean {
  const scene = sceneOf(object);
  if (scene?.matrixWorldAutoUpdate === false) return false;
  if (scene && followEditsDownTo(object) && !isDue(object)) return false;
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
  if (!force) followEditsFrom(root);
}

/** For the bones that lie outside the branch from `root`, which is up to date. */
export function updateJoints(bones: Object3D[], root: Object3D): void {
  for (const bone of bones) {
    let above: Object3D | null = bone;
    while (above && above !== root) above = above.parent;
    if (!above) updateAncestry(bone);
  }
}
