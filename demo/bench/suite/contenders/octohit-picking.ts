import { createWorld } from 'octohit';
import { addObject, raycast } from 'octohit/three';
import { oncePerShape } from '../shapes.js';
import type { PickJob, Runner } from '../types.js';
import { objectsOf, picking, shadedGeometry } from './picking.js';

const geometryOf = oncePerShape(shadedGeometry);

export async function octohitPicking(job: PickJob): Promise<Runner> {
  const world = await createWorld({ backend: 'cpu' });
  const root = objectsOf(job.scene, geometryOf);
  const binding = addObject(world, root);
  const options = { firstOnly: job.firstOnly };
  return { ...picking(job, root, (raycaster) => raycast(binding, raycaster, options)), dispose: () => world.destroy() };
}
