import RAPIER from '@dimforge/rapier3d-simd-compat';
import { Vector3 } from 'three';
import { halfAxisOf } from '../shapes.js';
import type { Runner, WalkJob } from '../types.js';
import { GRAVITY, STEP_TIME, walking } from './walking.js';

export function walk(job: WalkJob): Runner {
  const { gait, start } = job;
  const [{ positions, indices }] = job.scene.shapes;
  const world = new RAPIER.World({ x: 0, y: GRAVITY, z: 0 });
  world.createCollider(RAPIER.ColliderDesc.trimesh(positions, indices));
  world.step();
  // Made after the only step, so it is in no tree and no query meets it. One serves for all characters in turn.
  const capsule = world.createCollider(RAPIER.ColliderDesc.capsule(halfAxisOf(gait), gait.radius));

  const controller = world.createCharacterController(gait.skin);
  controller.enableAutostep(gait.stepHeight, gait.radius / 2, false);
  controller.enableSnapToGround(gait.snapDistance);
  controller.setMaxSlopeClimbAngle(gait.maxSlope);
  controller.setMinSlopeSlideAngle(gait.maxSlope);

  const toCenter = new Vector3(0, gait.height / 2, 0);
  const centers = Array.from({ length: start.length / 3 }, () => new Vector3());
  const moved = new Vector3();
  return walking(job, {
    restart: () => centers.forEach((center, i) => center.fromArray(start, 3 * i).add(toCenter)),
    move(character, velocity, feet) {
      capsule.setTranslation(centers[character]);
      controller.computeColliderMovement(capsule, velocity.multiplyScalar(STEP_TIME));
      controller.computedMovement(moved);
      feet.subVectors(centers[character].add(moved), toCenter);
      return controller.computedGrounded();
    },
    dispose: () => world.free(),
  });
}
