import { Box3, DoubleSide, Ray, Vector3 } from 'three';
import { poseOf, toGeometry } from '../shapes.js';
import { MISS, type Runner, type SkinJob } from '../types.js';
import { buildTree } from './bvh-scene.js';

/** A plain loop, which is several times as fast as three's `applyBoneTransform` or the library's own generator. */
function skinInto(out: Float32Array, rest: Float32Array, { joints, weights }: SkinJob['skin'], m: Float32Array): void {
  for (let at = 0, influence = 0; at < rest.length; at += 3) {
    const x = rest[at],
      y = rest[at + 1],
      z = rest[at + 2];
    let sumX = 0,
      sumY = 0,
      sumZ = 0;
    for (const end = influence + 4; influence < end; influence++) {
      const weight = weights[influence];
      if (weight === 0) continue;
      const j = 16 * joints[influence];
      sumX += weight * (m[j] * x + m[j + 4] * y + m[j + 8] * z + m[j + 12]);
      sumY += weight * (m[j + 1] * x + m[j + 5] * y + m[j + 9] * z + m[j + 13]);
      sumZ += weight * (m[j + 2] * x + m[j + 6] * y + m[j + 10] * z + m[j + 14]);
    }
    out[at] = sumX;
    out[at + 1] = sumY;
    out[at + 2] = sumZ;
  }
}

/** Skins and refits every character, and casts at those whose boxes a shot's own box meets. */
export function bvhSkin({ scene, skin, frames, start, end }: SkinJob): Runner {
  const characters = scene.shapes.map((shape, place) => {
    const positions = shape.positions.slice();
    const pose = poseOf(scene.poses, place);
    const tree = buildTree(toGeometry({ ...shape, positions }));
    return { rest: shape.positions, positions, tree, pose, inverse: pose.clone().invert(), box: new Box3() };
  });
  const body = new Int32Array(start.length / 3);
  const fraction = new Float64Array(body.length);
  const [to, ray, localRay, segmentBox] = [new Vector3(), new Ray(), new Ray(), new Box3()];

  function cast(shot: number): void {
    const length = ray.direction
      .subVectors(to.fromArray(end, 3 * shot), ray.origin.fromArray(start, 3 * shot))
      .length();
    ray.direction.divideScalar(length);
    segmentBox.set(to, to).expandByPoint(ray.origin);
    for (let place = 0; place < characters.length; place++) {
      const { box, tree, inverse } = characters[place];
      if (!box.intersectsBox(segmentBox)) continue;
      const hit = tree.raycastFirst(localRay.copy(ray).applyMatrix4(inverse), DoubleSide, 0, fraction[shot] * length);
      if (!hit) continue;
      body[shot] = place;
      fraction[shot] = hit.distance / length;
    }
  }

  return {
    run(call) {
      characters.forEach(({ rest, positions, tree, pose, box }, place) => {
        skinInto(positions, rest, skin, frames[call % frames.length][place]);
        tree.refit();
        tree.getBoundingBox(box).applyMatrix4(pose);
      });
      body.fill(MISS);
      fraction.fill(1);
      for (let shot = 0; shot < body.length; shot++) cast(shot);
    },
    answer: () => ({ kind: 'cast', body, fraction }),
  };
}
