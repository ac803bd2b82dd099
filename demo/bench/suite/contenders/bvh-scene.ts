import { InstancedMesh, type BufferGeometry } from 'three';
import { MeshBVH, SAH } from 'three-mesh-bvh';
import { oncePerShape, toGeometry } from '../shapes.js';
import type { Poses, Scene, Shape } from '../types.js';

export const buildTree = (geometry: BufferGeometry): MeshBVH =>
  new MeshBVH(geometry, { strategy: SAH, targetLeafSize: 4 });

export const treeOf = oncePerShape((shape) => {
  const tree = buildTree(toGeometry(shape));
  tree.geometry.boundsTree = tree;
  return tree;
});

/** A scene as three.js holds one: an `InstancedMesh` for each shape. */
export class InstancedScene {
  readonly meshes: InstancedMesh[] = [];
  private readonly bodiesOfMesh = new Map<unknown, number[]>();

  constructor({ shapes, poses }: Scene) {
    for (const shape of new Set<Shape>(shapes)) {
      const bodies = shapes.flatMap((other, body) => (other === shape ? [body] : []));
      const mesh = new InstancedMesh(treeOf(shape).geometry, undefined, bodies.length);
      this.meshes.push(mesh);
      this.bodiesOfMesh.set(mesh, bodies);
    }
    this.setPoses(poses);
  }

  setPoses(poses: Poses): void {
    for (const mesh of this.meshes) {
      this.bodiesOfMesh.get(mesh)?.forEach((body, instance) => {
        mesh.instanceMatrix.array.set(poses.subarray(16 * body, 16 * body + 16), 16 * instance);
      });
    }
  }

  bodyOf(mesh: unknown, instance: number): number {
    const bodies = this.bodiesOfMesh.get(mesh);
    if (!bodies) throw new Error('That object is not in the scene');
    return bodies[instance];
  }
}
