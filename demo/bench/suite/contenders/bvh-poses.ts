import { Matrix4, type Sphere } from 'three';
import { poseOf } from '../shapes.js';
import { pairKey, type PoseJob, type Runner } from '../types.js';
import { treeOf } from './bvh-scene.js';

/** Tests bounding spheres and then the trees, obstacles first, and stops a pose at its first pair. */
export function bvhPoses({ scene, posed, transforms, exclude }: PoseJob): Runner {
  const bodies = scene.shapes.map((shape, place) => {
    const tree = treeOf(shape);
    tree.geometry.computeBoundingSphere();
    const [pose, own] = [poseOf(scene.poses, place), tree.geometry.boundingSphere as Sphere];
    return { tree, pose, own, sphere: own.clone().applyMatrix4(pose) };
  });
  const excluded = new Set(exclude.map((pair) => pairKey(...pair)));
  const pairs = bodies
    .flatMap((_, b) => bodies.slice(0, Math.min(b, posed)).map((_, a) => [a, b]))
    .filter((pair) => !excluded.has(pairKey(...pair)))
    .reverse()
    .map((pair) => pair.map((place) => bodies[place]));
  const aToB = new Matrix4();
  let blocked: number[] = [];
  return {
    run() {
      blocked = [];
      for (let trial = 0; 16 * posed * trial < transforms.length; trial++) {
        for (let place = 0; place < posed; place++) {
          const { pose, own, sphere } = bodies[place];
          sphere.copy(own).applyMatrix4(poseOf(transforms, posed * trial + place, pose));
        }
        const meets = ([a, b]: typeof bodies): boolean =>
          a.sphere.intersectsSphere(b.sphere) &&
          b.tree.intersectsGeometry(a.tree.geometry, aToB.copy(b.pose).invert().multiply(a.pose));
        if (pairs.some(meets)) blocked.push(trial);
      }
    },
    answer: () => ({ kind: 'pairs', pairs: new Map(blocked.map((trial) => [pairKey(trial), 0])) }),
  };
}
