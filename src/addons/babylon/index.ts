/**
 * Bodies from Babylon.js scenes.
 * @module octohit/babylon
 */
import type { Node, Scene } from '@babylonjs/core';
import type { World } from '../../index.js';
import { SceneBinding } from '../binding/scene-binding.js';
import type { Binding, BindingOptions } from '../binding/types.js';
import { walkMeshes } from './walk.js';

export type { Binding, BindingOptions, BodySource, SyncOptions } from '../binding/types.js';

/**
 * Adds a body for each mesh, instance and thin instance of a scene, or from a node down. A hit's `triangle` is Babylon's
 * `faceId`, a source's `instance` is its `thinInstanceIndex`, and the front is the side that it draws. No geometry is
 * changed.
 */
export function addNode(world: World, root: Scene | Node, options: BindingOptions<Node> = {}): Binding<Node> {
  const given = root as { getChildMeshes?: unknown; getMeshByName?: unknown } | null | undefined;
  if (!given?.getChildMeshes && !given?.getMeshByName) {
    throw new TypeError('root must be a Babylon.js Scene or Node, such as `meshes[0]` of a loaded glTF');
  }
  const settings = { ...options };
  return new SceneBinding<Node>(
    world,
    {
      walk: (visit) => {
        walkMeshes(root, settings, visit);
      },
      describe: (node) => `${node.getClassName()} ${node.name ? `"${node.name}"` : `with uniqueId ${node.uniqueId}`}`,
    },
    settings,
  );
}
