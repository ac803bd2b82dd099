import { Raycaster, Vector3, type Object3D } from 'three';
import { expect } from 'vitest';
import { Random } from '../../support/random.js';

export interface Bounds {
  min: number[];
  max: number[];
}

export const sizeOf = ({ min, max }: Bounds) => Math.hypot(...max.map((value, i) => value - min[i]));

/** The box around a world's triangles, from the nearest points to six very distant ones. */
export async function boundsOf(world, size: number): Promise<Bounds> {
  const points = [-1, 1].flatMap((side) =>
    [0, 1, 2].flatMap((axis) => [0, 1, 2].map((i) => (i === axis ? side * size * 1e6 : 0))),
  );
  const { point } = await world.findClosestPoints({ points });
  return { min: [point[0], point[4], point[8]], max: [point[9], point[13], point[17]] };
}

/**
 * Casts seeded segments through `bounds`, and expects the hits that three's Raycaster finds in `root`, whose
 * materials must be double-sided. `isSame` says whether one of ours and one of three's name the same triangle.
 */
export function expectCastsAgree(
  world,
  root: Object3D,
  bounds: Bounds,
  isSame: (ours, theirs) => boolean,
  count = 200,
) {
  const random = new Random(11);
  const size = sizeOf(bounds);
  root.updateMatrixWorld(true);
  let hits = 0;
  for (let i = 0; i < count; i++) {
    const direction = new Vector3(...random.direction());
    const start = new Vector3(...random.pointInBox(bounds.min, bounds.max)).addScaledVector(direction, -size);
    const theirs = new Raycaster(start, direction, 0, 2 * size).intersectObject(root).filter((hit) => hit.face);
    const ours = world.castSegment(
      start.toArray(),
      start
        .clone()
        .addScaledVector(direction, 2 * size)
        .toArray(),
    );
    expect(ours !== null, `cast ${i}`).toBe(theirs.length > 0);
    if (!ours) continue;
    hits++;
    // Posed and quantised vertices are rounded to float32 here and not there, and models hold coincident triangles.
    const first = theirs.filter(({ distance }) => distance - theirs[0].distance < 1e-5 * size);
    expect(Math.abs(ours.fraction * 2 * size - theirs[0].distance), `cast ${i}`).toBeLessThan(1e-5 * size);
    expect(
      first.some((hit) => isSame(ours, hit)),
      `cast ${i} hit triangle ${ours.triangle}`,
    ).toBe(true);
  }
  expect(hits, 'casts that hit').toBeGreaterThan(count / 20);
}

/** For `expectCastsAgree`: the same object, instance and `faceIndex`. */
export const sameInThree = (binding) => (ours, theirs) => {
  const { object, instance } = binding.sourceOf(ours.body);
  return (
    object === theirs.object && instance === (theirs.instanceId ?? theirs.batchId) && ours.triangle === theirs.faceIndex
  );
};

export const triangleCountOf = (binding): number =>
  binding.bodies.reduce((sum, body) => sum + binding.sourceOf(body).mesh.triangleCount, 0);

export const meshCountOf = (...bindings): number =>
  new Set(bindings.flatMap((binding) => binding.bodies.map((body) => binding.sourceOf(body).mesh))).size;

/** The hit of a cast down the z axis, from z = 100 to -100. */
export const castDown = (world, x: number, y: number, options?) =>
  world.castSegment([x, y, 100], [x, y, -100], options);
