import { Box3, DoubleSide, Matrix4, Ray, Vector3 } from 'three';
import { BVH, ObjectBVH, SAH } from 'three-mesh-bvh';
import { poseOf } from '../shapes.js';
import { MISS, type CastJob, type Runner } from '../types.js';
import { InstancedScene, treeOf } from './bvh-scene.js';

/** three-mesh-bvh's closest hits on the CPU. */
export function bvhCasts({ scene, start, end, frames }: CastJob): Runner {
  const count = start.length / 3;
  const body = new Int32Array(count);
  const fraction = new Float64Array(count);
  const trees = scene.shapes.map(treeOf);
  const [from, to, ray, localRay, segmentBox] = [new Vector3(), new Vector3(), new Ray(), new Ray(), new Box3()];
  let cast = 0;
  let length = 0;

  function castAt(target: number, rayInMesh: Ray): void {
    const hit = trees[target].raycastFirst(rayInMesh, DoubleSide, 0, fraction[cast] * length);
    if (!hit) return;
    body[cast] = target;
    fraction[cast] = hit.distance / length;
  }

  function castAll(castOne: () => void): void {
    body.fill(MISS);
    fraction.fill(1);
    for (cast = 0; cast < count; cast++) {
      ray.origin.copy(from.fromArray(start, 3 * cast));
      length = ray.direction.subVectors(to.fromArray(end, 3 * cast), from).length();
      ray.direction.divideScalar(length);
      castOne();
    }
  }

  const answer: Runner['answer'] = () => ({ kind: 'cast', body, fraction });
  if (!frames) return { run: () => castAll(() => castAt(0, ray)), answer };

  // ObjectBVH's own raycast follows the whole ray and inverts a matrix for each candidate.
  // Searching it with the segment's box, and inverting each pose once a frame, is faster.
  const instances = new InstancedScene(scene);
  const bodyTree = new ObjectBVH(instances.meshes, { strategy: SAH });
  const inverses = trees.map(() => new Matrix4());
  const bodyAt = Array.from((bodyTree as ObjectBVH & { primitiveBuffer: Uint32Array }).primitiveBuffer, (id) =>
    instances.bodyOf(bodyTree.getObjectFromId(id), bodyTree.getInstanceFromId(id)),
  );
  const search = {
    intersectsBounds: (box: Box3): boolean => box.intersectsBox(segmentBox),
    intersectsRange(first: number, size: number): boolean {
      for (let i = first; i < first + size; i++)
        castAt(bodyAt[i], localRay.copy(ray).applyMatrix4(inverses[bodyAt[i]]));
      return false;
    },
  };
  return {
    run(call) {
      const poses = frames[call % frames.length];
      instances.setPoses(poses);
      inverses.forEach((inverse, target) => poseOf(poses, target, inverse).invert());
      bodyTree.refit();
      castAll(() => {
        segmentBox.set(from, from).expandByPoint(to);
        // The subclass's method copies its callbacks on every call, which in Node costs more than the search.
        BVH.prototype.shapecast.call(bodyTree, search);
      });
    },
    answer,
  };
}
