// The scenes and casts that more than one workload is made of.
import { Box3, Matrix4, Vector3 } from 'three';
import { pointsIn, posesIn, seed } from './random.js';
import { poseOf } from './shapes.js';
import type { Capsule, CastJob, Scene, Shape } from './types.js';

export const MESH_CASTS = 65_536;
export const FLEET_BODIES = 1000;
export const PERSON: Capsule = { radius: 0.3, height: 1.8 };
const FLEET_SIDE = 250;

export const scaled = (count: number, size: number): number => Math.max(10, Math.round(count * size));

export function meshCasts(shape: Shape, casts: number, box = new Box3().setFromArray(shape.positions)): CastJob {
  seed(1);
  const scene = { shapes: [shape], poses: new Float32Array(new Matrix4().elements) };
  return { kind: 'cast', scene, start: pointsIn(box, casts), end: pointsIn(box, casts), radius: 0 };
}

/** The cube that holds this many ships at the standard density. */
export function fleetBox(bodies: number): Box3 {
  return new Box3().setFromCenterAndSize(
    new Vector3(),
    new Vector3().setScalar(FLEET_SIDE * Math.cbrt(bodies / FLEET_BODIES)),
  );
}

export function fleetScene(ships: Shape[], bodies: number): Scene {
  seed(2);
  const shapes = Array.from({ length: bodies }, (_, body) => ships[body % ships.length]);
  return { shapes, poses: posesIn(fleetBox(bodies), bodies) };
}

/** The first bodies as placed and one small step on: small, so that a tree that is only refitted stays good. */
export function twoFrames({ poses }: Scene, bodies: number): Float32Array[] {
  const step = new Matrix4().makeRotationY(0.02).setPosition(0, 0, 0.25);
  const moved = new Float32Array(16 * bodies);
  for (let body = 0; body < bodies; body++)
    poseOf(poses, body)
      .multiply(step)
      .toArray(moved, 16 * body);
  return [moved, Float32Array.from(poses.subarray(0, moved.length))];
}
