import { MeshBVH } from 'three-mesh-bvh';
import { castsSegments, toGeometry } from '../shapes.js';
import type { BuildJob, CpuContender, Runner } from '../types.js';
import { bvhCasts } from './bvh-casts.js';
import { bvhClash, bvhClearance } from './bvh-pairs.js';
import { bvhPicking } from './bvh-picking.js';
import { bvhPoses } from './bvh-poses.js';
import { buildTree } from './bvh-scene.js';
import { bvhSkin } from './bvh-skin.js';

function build({ shape }: BuildJob): Runner {
  let tree: MeshBVH;
  return {
    run() {
      tree = buildTree(toGeometry(shape));
    },
    answer() {
      const parts = [...MeshBVH.serialize(tree, { cloneBuffers: false }).roots, shape.positions, shape.indices];
      return { kind: 'build', bytes: parts.reduce((sum, part) => sum + part.byteLength, 0) };
    },
  };
}

export const bvhCpu: CpuContender = {
  name: 'bvh-cpu',
  runsOn: 'cpu',
  supports: (job) =>
    job.kind === 'cast'
      ? castsSegments(job)
      : ['clash', 'clearance', 'skin', 'poses', 'pick', 'build'].includes(job.kind),
  prepare(job) {
    switch (job.kind) {
      case 'cast':
        return bvhCasts(job);
      case 'clash':
        return bvhClash(job);
      case 'clearance':
        return bvhClearance(job);
      case 'skin':
        return bvhSkin(job);
      case 'poses':
        return bvhPoses(job);
      case 'pick':
        return bvhPicking(job);
      default:
        return build(job as BuildJob);
    }
  },
};
