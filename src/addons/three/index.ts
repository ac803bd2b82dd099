/**
 * Bodies and meshes from three.js scenes, and picking in them.
 * @module octohit/three
 */
import type { BufferGeometry, Object3D } from 'three';
import { SceneBinding } from '../binding/scene-binding.js';
import type { Binding, BindingOptions } from '../binding/types.js';
import { buildMesh, type Mesh, type MeshOptions, type World } from '../../index.js';
import { worldsOfBindings } from './picking/worlds.js';
import { geometryShape } from './shapes.js';
import { walkObject } from './walk.js';

export type { Binding, BindingOptions, BodySource, SyncOptions } from '../binding/types.js';
export { raycast, type RaycastOptions } from './picking/raycast.js';

/**
 * Adds a body for each mesh and instance that is drawn from `root` down. Triangle numbers equal three's
 * `faceIndex`. Skinned and morphed meshes are taken in their current pose. No geometry is changed.
 */
export function addObject(world: World, root: Object3D, options: BindingOptions<Object3D> = {}): Binding<Object3D> {
  if (!(root as Partial<Object3D> | undefined)?.isObject3D) {
    throw new TypeError('root must be an Object3D, such as the `scene` of a loaded glTF, or a Mesh around a geometry');
  }
  const settings = { ...options };
  const binding = new SceneBinding<Object3D>(
    world,
    {
      walk: (visit) => {
        walkObject(root, settings, visit);
      },
      describe: ({ type, name, id }) => (name ? `${type} "${name}"` : `${type} with id ${id}`),
    },
    settings,
  );
  worldsOfBindings.set(binding, world);
  return binding;
}

/** Builds a mesh from the triangles in a geometry's `drawRange`. Their numbers equal three's `faceIndex`. */
export function meshFromGeometry(geometry: BufferGeometry, options?: MeshOptions): Mesh {
  if (!(geometry as Partial<BufferGeometry> | undefined)?.isBufferGeometry)
    throw new TypeError('geometry must be a BufferGeometry');
  if (!geometry.hasAttribute('position')) throw new TypeError('geometry has no position attribute');
  return buildMesh(geometryShape(geometry).read(), options);
}
