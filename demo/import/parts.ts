import { BufferAttribute, BufferGeometry, InstancedMesh, Mesh, Vector3 } from 'three';
import type { Object3D } from 'three';

function cornersOf(mesh: Mesh): number[] {
  const { index, attributes } = mesh.geometry;
  const point = new Vector3();
  return Array.from({ length: 3 * Math.floor((index ?? attributes.position).count / 3) }, (_, corner) =>
    mesh.getVertexPosition(index?.getX(corner) ?? corner, point).toArray(),
  ).flat();
}

/**
 * Makes one mesh of each part, under the file's own name for it. three's loader gives a mesh for each material of a part,
 * and those are open sheets that meet each other.
 */
export function joinParts(root: Object3D): Object3D {
  root.traverse((node) => {
    if (typeof node.userData.name === 'string') node.name = node.userData.name;
    const pieces = node.children.filter(
      (child): child is Mesh =>
        child instanceof Mesh && !(child instanceof InstancedMesh) && child.userData.isPrimitive === true,
    );
    if (pieces.length === 0) return;
    const positions = new BufferAttribute(new Float32Array(pieces.flatMap(cornersOf)), 3);
    const part = new Mesh(new BufferGeometry().setAttribute('position', positions));
    part.name = node.name;
    node.remove(...pieces).add(part);
  });
  return root;
}
