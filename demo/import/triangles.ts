import { Box3, InstancedMesh, Matrix4, Mesh, Vector3 } from 'three';
import type { BufferGeometry, Object3D } from 'three';

const MAX_TRIANGLES = 1_500_000;
/** The diagonal of the box that a model is scaled to. */
const SIZE = 64;

const cornersOf = ({ index, attributes }: BufferGeometry): number =>
  3 * Math.floor((index ?? attributes.position ?? { count: 0 }).count / 3);

/** Every triangle under `root`, nine numbers each, centred and scaled to be a target. */
export function trianglesOf(root: Object3D): Float32Array {
  const parts: { mesh: Mesh; pose: Matrix4 }[] = [];
  root.updateMatrixWorld(true);
  root.traverse((object) => {
    if (object instanceof InstancedMesh) {
      for (let i = 0; i < object.count; i++) {
        parts.push({
          mesh: object as Mesh,
          pose: object.getMatrixAt(i, new Matrix4()).premultiply(object.matrixWorld),
        });
      }
    } else if (object instanceof Mesh) parts.push({ mesh: object as Mesh, pose: object.matrixWorld });
  });
  const triangles = parts.reduce((sum, { mesh }) => sum + cornersOf(mesh.geometry) / 3, 0);
  if (triangles === 0) throw new Error('it holds no triangles');
  if (triangles > MAX_TRIANGLES) {
    throw new Error(
      `it has ${triangles.toLocaleString('en')} triangles, and this page takes ${MAX_TRIANGLES.toLocaleString('en')}`,
    );
  }

  const positions = new Float64Array(9 * triangles);
  const [point, bounds] = [new Vector3(), new Box3()];
  let filled = 0;
  for (const { mesh, pose } of parts) {
    for (let corner = 0, count = cornersOf(mesh.geometry); corner < count; corner++, filled += 3) {
      mesh.getVertexPosition(mesh.geometry.index?.getX(corner) ?? corner, point);
      bounds.expandByPoint(point.applyMatrix4(pose));
      point.toArray(positions, filled);
    }
  }
  const scale = SIZE / bounds.getSize(point).length();
  if (!(scale > 0 && scale < Infinity)) throw new Error('its vertices are not all numbers, or are all in one place');
  const centre = bounds.getCenter(point).toArray();
  return Float32Array.from(positions, (value, i) => (value - centre[i % 3]) * scale);
}
