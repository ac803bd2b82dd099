import type { Bone, Mesh, Node, Skeleton, TransformNode } from '@babylonjs/core';
import { mat4d } from 'wgpu-matrix';
import type { Mat4Like } from '../../index.js';

/** False for a matrix that holds NaN, which the binding reports with the node's name. */
export function mirrors(matrix: Mat4Like): boolean {
  return mat4d.determinant(matrix) < 0;
}

/**
 * Current matrices, for one walk. Babylon works each out once a frame, so it would miss a move made since, and every
 * move where nothing is rendered.
 */
export class Matrices {
  readonly #prepared = new Set<Skeleton>();
  /** Whether the node hangs on a bone, for those that are up to date. */
  readonly #updated = new Map<Node, boolean>();

  /** Babylon's row vectors and row-major order make the same 16 numbers as the engine's columns. */
  worldOf(node: Node): Mat4Like {
    this.#update(node);
    return node.computeWorldMatrix().m;
  }

  /** 16 numbers for each bone's index, which take the vertices bound to it to where they are in the mesh's space. */
  bonesOf(skeleton: Skeleton, mesh: Mesh): Float32Array {
    this.#prepare(skeleton);
    return skeleton.getTransformMatrices(mesh);
  }

  #prepare(skeleton: Skeleton): void {
    if (!this.#prepared.has(skeleton)) skeleton.prepare(true);
    this.#prepared.add(skeleton);
  }

  #update(node: Node): boolean {
    let isOnBone = this.#updated.get(node);
    if (isOnBone !== undefined) return isOnBone;
    if ('getSkeleton' in node) {
      this.#prepare((node as Bone).getSkeleton());
      isOnBone = true;
    } else {
      // `attachToBone` places a node by a second one, which has no public name.
      const { _transformToBoneReferal: wearer } = node as { _transformToBoneReferal?: TransformNode | null };
      if (wearer) this.#update(wearer);
      isOnBone = node.parent !== null && this.#update(node.parent);
      // A frozen matrix stays as it is, even when forced.
      node.computeWorldMatrix(isOnBone || !node.isSynchronized());
    }
    this.#updated.set(node, isOnBone);
    return isOnBone;
  }
}
