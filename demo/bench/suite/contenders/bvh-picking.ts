import { acceleratedRaycast } from 'three-mesh-bvh';
import { oncePerShape } from '../shapes.js';
import type { PickJob, Runner } from '../types.js';
import { buildTree } from './bvh-scene.js';
import { objectsOf, picking, shadedGeometry } from './picking.js';

const geometryOf = oncePerShape((shape) => {
  const geometry = shadedGeometry(shape);
  geometry.boundsTree = buildTree(geometry);
  return geometry;
});

export function bvhPicking(job: PickJob): Runner {
  const root = objectsOf(job.scene, geometryOf);
  for (const mesh of root.children) mesh.raycast = acceleratedRaycast;
  return picking(job, root, (raycaster) => {
    raycaster.firstHitOnly = job.firstOnly;
    return raycaster.intersectObject(root);
  });
}
