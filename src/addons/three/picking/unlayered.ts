import { BODY } from '../../../scene/bodies.js';
import type { SceneView } from '../../../scene/scene.js';

const known = new WeakMap<SceneView, { revision: number; indices: number[] }>();

/** The indices of the bodies that are on no layer, which no search of the body tree is sure to find. */
export function unlayeredBodies(scene: SceneView): readonly number[] {
  const { bodies, revision } = scene;
  const last = known.get(scene);
  if (last?.revision === revision) return last.indices;
  const indices: number[] = [];
  const { store } = bodies.rows;
  for (let index = 0, { count } = bodies; index < count; index++) {
    if (store[bodies.rowOf(index) + BODY.layers] === 0) indices.push(index);
  }
  known.set(scene, { revision, indices });
  return indices;
}
