import type { BatchedMesh, InstancedMesh, LOD, Mesh as ThreeMesh, Object3D, Skeleton, SkinnedMesh } from 'three';
import { isFlat } from '../binding/handedness.js';
import type { Visit } from '../binding/scene-binding.js';
import type { Shape } from '../binding/shape.js';
import type { BindingOptions } from '../binding/types.js';
import { batchedShape, geometryIdAt } from './batch.js';
import { animatedShape, skeletonOf } from './figure.js';
import { updateBranch, updateJoints } from './matrices.js';
import { morphedInstanceShape, objectShape, withMorphAt } from './shapes.js';
import { anchorOf, drawnAnchor, isSkinned, skinnedShape, type Anchor } from './skin.js';

// Objects are told apart by three's flags and nothing is imported from it, so any copy or build of three will do.

/** Meshes to three, but their geometry is a template that a shader stretches, turns to the camera or projects. */
function isStandIn(object: Object3D): boolean {
  return (
    'isLineSegments2' in object ||
    'isWireframe' in object ||
    'isLensflare' in object ||
    'isLensflareMesh' in object ||
    'isGaussianSplat' in object ||
    'isImpostor' in object ||
    'isShadowMesh' in object ||
    'isQuadMesh' in object
  );
}

function holdsTriangles(object: Object3D): object is ThreeMesh {
  if (!('isMesh' in object) || isStandIn(object)) return false;
  return (object as ThreeMesh).geometry.hasAttribute('position');
}

function visitInstances(object: InstancedMesh, shown: boolean, animate: boolean, visit: Visit<Object3D>): void {
  const shared = animate ? animatedShape(object) : objectShape(object);
  const morphedAt = (instance: number): Shape =>
    animate ? animatedShape(withMorphAt(object, instance)) : morphedInstanceShape(object, instance, shared);
  const matrix = object.matrix.clone();
  const count = Math.min(object.count, object.instanceMatrix.count);
  for (let instance = 0; instance < count; instance++) {
    object.getMatrixAt(instance, matrix);
    const shape = object.morphTexture ? morphedAt(instance) : shared;
    visit(object, instance, shape, shown ? matrix.premultiply(object.matrixWorld).elements : undefined);
  }
}

function visitBatch(batch: BatchedMesh, shownAt: (instance: number) => boolean, visit: Visit<Object3D>): void {
  const shapes: (Shape | undefined)[] = [];
  const matrix = batch.matrix.clone();
  for (let instance = 0, left = batch.instanceCount; left > 0 && instance < batch.maxInstanceCount; instance++) {
    const geometryId = geometryIdAt(batch, instance);
    if (geometryId === undefined) continue;
    left--;
    const shape = (shapes[geometryId] ??= batchedShape(batch, geometryId));
    batch.getMatrixAt(instance, matrix).premultiply(batch.matrixWorld);
    visit(batch, instance, shape, shownAt(instance) ? matrix.elements : undefined);
  }
}

function visitSkin(object: SkinnedMesh, anchor: Anchor, shown: boolean, visit: Visit<Object3D>): void {
  const transform = shown ? object.matrixWorld.elements : undefined;
  visit(object, undefined, skinnedShape(object, anchor), transform, drawnAnchor(object, anchor).elements);
}

/** The body rides on the root bone, so that the whole rig's travel is its motion. */
function visitAnimatedSkin(object: SkinnedMesh, anchor: Anchor, shown: boolean, visit: Visit<Object3D>): void {
  const shape = animatedShape(object, skeletonOf(object, anchor.matrix.clone().multiply(object.bindMatrix)));
  const transform = drawnAnchor(object, anchor).clone().multiply(object.bindMatrix);
  visit(object, undefined, shape, shown && !isFlat(object.matrixWorld.elements) ? transform.elements : undefined);
}

/** Brings the world matrices up to date, and visits every mesh and instance from `root` down. */
export function walkObject(root: Object3D, options: BindingOptions<Object3D>, visit: Visit<Object3D>): void {
  const { filter, includeHidden = false, animate = false } = options;
  updateBranch(root);
  const anchors = new Map<Skeleton, Anchor>();

  const walk = (object: Object3D, visible: boolean): void => {
    if (filter && !filter(object)) return;
    const shown = visible || includeHidden;
    if (holdsTriangles(object)) {
      if ('isBatchedMesh' in object) {
        const batch = object as BatchedMesh;
        visitBatch(batch, (instance) => includeHidden || (visible && batch.getVisibleAt(instance)), visit);
      } else if ('isInstancedMesh' in object) {
        visitInstances(object as InstancedMesh, shown, animate, visit);
      } else if (isSkinned(object)) {
        if (animate && !anchors.has(object.skeleton)) updateJoints(object.skeleton.bones, root);
        const anchor = anchors.get(object.skeleton) ?? anchorOf(object.skeleton);
        anchors.set(object.skeleton, anchor);
        (animate ? visitAnimatedSkin : visitSkin)(object, anchor, shown, visit);
      } else {
        const shape = animate ? animatedShape(object) : objectShape(object);
        visit(object, undefined, shape, shown ? object.matrixWorld.elements : undefined);
      }
    }
    // The renderer shows a level of detail by the camera's distance, which must not change what is hit.
    const levels = 'isLOD' in object ? (object as LOD).levels : undefined;
    for (const child of object.children) {
      const level = levels?.findIndex((candidate) => candidate.object === child) ?? -1;
      if (level <= 0) walk(child, visible && (level === 0 || child.visible));
    }
  };
  walk(root, root.visible);
}
