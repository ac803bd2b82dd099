import type { MeshData } from '../../mesh/mesh-data.js';
import { addToTotals } from '../../scene/mesh-slots.js';
import type { Scene } from '../../scene/scene.js';
import { TRIANGLE } from '../../tree/octree.js';
import { MESH, POSE, ROW_WORDS, STORED_MOTION, TRAITS } from './layout.js';

export const BODY_BYTES = 4 * (POSE.size + TRAITS.size + STORED_MOTION.size);

/** What would not fit the device if the scene had one more body with this mesh, or had it in place of a body's `replaced`. */
export function findMisfit(
  device: GPUDevice,
  limit: number,
  scene: Scene,
  mesh: MeshData,
  replaced: MeshData | undefined,
): string | undefined {
  const totals = { ...scene.meshes.totals };
  if (scene.meshes.usesOf(mesh) === 0) addToTotals(totals, mesh, 1);
  if (replaced && replaced !== mesh && scene.meshes.usesOf(replaced) === 1) addToTotals(totals, replaced, -1);
  const bodies = scene.bodies.count + (replaced ? 0 : 1);
  const triangleBytes = 4 * TRIANGLE.size * totals.triangles;
  const nodeBytes =
    4 * (totals.nodeWords + totals.prismWords + totals.triangles + (MESH.size + ROW_WORDS) * totals.meshes);
  if (Math.max(BODY_BYTES * bodies, triangleBytes, nodeBytes) <= limit) return undefined;

  const [what, bytes] =
    BODY_BYTES * bodies > limit
      ? [`${bodies} bodies`, BODY_BYTES * bodies]
      : triangleBytes > limit
        ? ["the world's triangles", triangleBytes]
        : ["the world's octrees", nodeBytes];
  const { maxBufferSize, maxStorageBufferBindingSize } = device.limits;
  const name = maxBufferSize < maxStorageBufferBindingSize ? 'maxBufferSize' : 'maxStorageBufferBindingSize';
  return `${what} would take ${bytes} bytes, but the device's ${name} allows ${limit}`;
}
