import type { AbstractMesh, InstancedMesh, Mesh, Node, Scene } from '@babylonjs/core';
import { mat4d } from 'wgpu-matrix';
import type { Mat4Like } from '../../index.js';
import type { Visit } from '../binding/scene-binding.js';
import type { BindingOptions } from '../binding/types.js';
import { Matrices, mirrors } from './matrices.js';
import { drawingOf, type Drawing } from './shapes.js';

// Nodes are told apart by their members and only types are imported, so any copy or build of Babylon will do.

/** A scene's list, unlike its root nodes, has the meshes that hang on bones and lacks those that were taken out. */
function meshesOf(root: Scene | Node): AbstractMesh[] {
  if (!('getChildMeshes' in root)) return root.meshes;
  const below = root.getChildMeshes();
  return 'getTotalVertices' in root ? [root as AbstractMesh, ...below] : below;
}

/** Asks about each node once, parents first, and about none above `root` or under one that is left out. */
function inherited(filter: (node: Node) => boolean, root: Scene | Node): (node: Node) => boolean {
  const answers = new Map<Node, boolean>();
  const passes = (node: Node): boolean => {
    const answer = answers.get(node) ?? ((node === root || !node.parent || passes(node.parent)) && filter(node));
    answers.set(node, answer);
    return answer;
  };
  return passes;
}

/** Read where Babylon's picking reads them: `thinInstanceGetWorldMatrices` keeps a copy that edits don't reach. */
function thinMatricesOf(mesh: AbstractMesh): Float32Array | undefined {
  if (!mesh.hasThinInstances) return undefined;
  const { _thinInstanceDataStorage: storage, source } = mesh as Mesh;
  // `forcedInstanceCount` counts as having them, with no matrices.
  if (!storage.instancesCount) return undefined;
  const matrices = storage.matrixData ?? source?._thinInstanceDataStorage.matrixData;
  return matrices?.subarray(0, 16 * storage.instancesCount);
}

function visitMesh(mesh: AbstractMesh, drawing: Drawing, world: Mat4Like | undefined, visit: Visit<Node>): void {
  const { rootJoint, animates } = drawing;
  const place = (instance: number | undefined, transform: Mat4Like | undefined, isMirrored: boolean): void => {
    const shape = drawing.shape(isMirrored);
    const joint = transform && rootJoint && mat4d.multiply(transform as Float64Array, rootJoint);
    // An animated body rides on the root bone, so that the whole rig's travel is its motion.
    if (animates) visit(mesh, instance, shape, joint ?? transform);
    else visit(mesh, instance, shape, transform, joint);
  };
  const thin = thinMatricesOf(mesh);
  if (!thin) {
    place(undefined, world, false);
    return;
  }
  const transform = new Float64Array(16);
  for (let instance = 0; 16 * instance + 16 <= thin.length; instance++) {
    const local = thin.subarray(16 * instance, 16 * instance + 16);
    place(instance, world && mat4d.multiply(world as Float64Array, local, transform), mirrors(local));
  }
}

/** Visits every mesh, instance and thin instance, with its matrices brought up to date. */
export function walkMeshes(root: Scene | Node, options: BindingOptions<Node>, visit: Visit<Node>): void {
  const { filter, includeHidden = false, animate = false } = options;
  const passes = filter && inherited(filter, root);
  const matrices = new Matrices();
  const drawings = new Map<Mesh, Drawing | undefined>();
  for (const mesh of meshesOf(root)) {
    // A blocked mesh is another's coarser level of detail. The camera's distance must not change what is hit.
    if (mesh.isDisposed() || mesh.isBlocked || (passes && !passes(mesh))) continue;
    const source = 'sourceMesh' in mesh ? (mesh as InstancedMesh).sourceMesh : (mesh as Mesh);
    if (!drawings.has(source)) drawings.set(source, drawingOf(source, matrices, animate));
    const drawing = drawings.get(source);
    const isShown = includeHidden || (mesh.isEnabled() && mesh.isVisible);
    if (drawing) visitMesh(mesh, drawing, isShown ? matrices.worldOf(mesh) : undefined, visit);
  }
}
