// Holds `raycast` to three's Raycaster, field by field.
import { raycast } from 'octohit/three';
import { Box3, Raycaster, Vector3, type Intersection, type Object3D } from 'three';
import { expect } from 'vitest';
import { Random } from '../../support/random.js';

const EXACT_FIELDS = ['object', 'faceIndex', 'instanceId', 'batchId'];

/** The first field in which two hits differ. `size` is the scene's, and `tolerance` a share of it or of a unit vector. */
function differenceOf(ours: Intersection, theirs: Intersection, size: number, tolerance: number): string | undefined {
  const isNear = (a, b, within: number) => a.constructor === b.constructor && a.distanceTo(b) <= within;
  const sameKeys = (a, b) => Object.keys(a).sort().join() === Object.keys(b).sort().join();
  if (!sameKeys(ours, theirs) || !sameKeys(ours.face, theirs.face)) return 'keys';
  if (!(Math.abs(ours.distance - theirs.distance) <= tolerance * size)) return 'distance';
  if (!isNear(ours.point, theirs.point, tolerance * size)) return 'point';
  // What is measured within a triangle is less sure, by as much as the triangle is smaller than the scene.
  const within = 100 * tolerance;
  return (
    EXACT_FIELDS.find((field) => ours[field] !== theirs[field]) ??
    ['a', 'b', 'c', 'materialIndex'].find((field) => ours.face[field] !== theirs.face[field]) ??
    (isNear(ours.face.normal, theirs.face.normal, within) ? undefined : 'face.normal') ??
    ['barycoord', 'uv', 'uv1', 'normal'].find(
      (field) => theirs[field] && !isNear(ours[field], theirs[field], within * Math.max(1, theirs[field].length())),
    )
  );
}

/** Rounding may swap hits on coincident surfaces, so each of three's is looked for among all of ours. */
export function expectSameHits(binding, root: Object3D, raycaster: Raycaster, size = 1, tolerance = 1e-9): number {
  const theirs = raycaster.intersectObject(root).filter((hit) => 'isMesh' in hit.object);
  const ours = raycast(binding, raycaster);
  const ray = JSON.stringify(raycaster.ray);
  expect(ours.length, ray).toBe(theirs.length);
  const left = [...ours];
  for (const hit of theirs) {
    const match = left.findIndex((other) => !differenceOf(other, hit, size, tolerance));
    if (match < 0) expect.fail(`${differenceOf(left[0], hit, size, tolerance)} differs for ${ray}`);
    left.splice(match, 1);
  }
  expect(ours.every((hit, i) => i === 0 || ours[i - 1].distance <= hit.distance)).toBe(true);
  const first = raycast(binding, raycaster, { firstOnly: true });
  expect(first.length).toBe(Math.min(1, theirs.length));
  if (first.length > 0) expect(differenceOf(first[0], ours[0], size, 1e-12)).toBeUndefined();
  return theirs.length;
}

/** Seeded rays through the scene's box: from outside and from inside, endless and with `near` and `far`. */
export function expectPicksAgree(binding, root: Object3D, { count = 150, tolerance = 1e-9, layers = 1 } = {}) {
  const random = new Random(5);
  root.updateMatrixWorld(true);
  const bounds = new Box3().setFromObject(root, true);
  const size = bounds.min.distanceTo(bounds.max);
  // In a flat scene every ray would start on the surface, where rounding decides whether three hits it.
  const { min, max } = bounds.expandByScalar(size / 1000);
  let hits = 0;
  for (let i = 0; i < count; i++) {
    const direction = new Vector3(...random.direction());
    const origin = new Vector3(...random.pointInBox(min.toArray(), max.toArray()));
    const back = i % 3 === 0 ? 0 : size;
    const raycaster = new Raycaster(origin.addScaledVector(direction, -back), direction);
    raycaster.layers.mask = layers;
    if (i % 4 === 1) raycaster.near = back + random.between(-0.2, 0.1) * back;
    if (i % 5 === 2) raycaster.far = back + random.between(0.1, 0.3) * size;
    hits += expectSameHits(binding, root, raycaster, size, tolerance);
  }
  expect(hits, 'hits').toBeGreaterThan(count / 20);
}
