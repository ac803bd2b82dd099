/**
 * Bodies from glTF-Transform documents, for servers and for users without three.js.
 * @module octohit/gltf
 */
import type { Document, Node, Primitive, Scene } from '@gltf-transform/core';
import { SceneBinding } from '../binding/scene-binding.js';
import type { Binding, BindingOptions } from '../binding/types.js';
import type { World } from '../../index.js';
import { surfacesOf } from './shapes.js';
import { triangleCountOf } from './topology.js';
import { walkNodes } from './walk.js';

export type { Binding, BindingOptions, BodySource, SyncOptions } from '../binding/types.js';

/** Which parts of a document become bodies, and the options that each body gets. */
export interface DocumentOptions extends BindingOptions<Node> {
  /** Default: the document's default scene, else its first, else all its nodes. */
  scene?: Scene | undefined;
}

function rootsOf(document: Document, chosen: Scene | undefined): Node[] {
  const root = document.getRoot();
  const scene = chosen ?? root.getDefaultScene() ?? root.listScenes().at(0);
  return scene?.listChildren() ?? root.listNodes().filter((node) => node.getParentNode() === null);
}

/**
 * Adds a body for each node with triangles, and for each of its `EXT_mesh_gpu_instancing` instances. A node's
 * triangles are numbered through its primitives in order. Skins and morph weights are applied as they stand.
 */
export function addDocument(world: World, document: Document, options: DocumentOptions = {}): Binding<Node> {
  if (typeof (document as Partial<Document> | undefined)?.getRoot !== 'function') {
    throw new TypeError('document must be a glTF-Transform Document, such as `await io.read(path)` gives');
  }
  const settings = { ...options };
  if (settings.scene !== undefined && !document.getRoot().listScenes().includes(settings.scene)) {
    throw new TypeError("options.scene must be one of the document's scenes");
  }
  return new SceneBinding<Node>(
    world,
    {
      walk: (visit) => {
        walkNodes(rootsOf(document, settings.scene), settings, visit);
      },
      describe: (node) =>
        `node ${node.getName() ? `"${node.getName()}"` : document.getRoot().listNodes().indexOf(node)}`,
    },
    settings,
  );
}

/** The primitive that holds a triangle of a node's body, and the triangle's number in it: the way to a hit's material. */
export function locateTriangle(node: Node, triangle: number): { primitive: Primitive; triangle: number } {
  let first = 0;
  for (const surface of surfacesOf(node)) {
    const { primitive } = surface;
    const triangleCount = triangleCountOf(surface);
    const local = triangle - first;
    if (Number.isInteger(local) && local >= 0 && local < triangleCount) return { primitive, triangle: local };
    first += triangleCount;
  }
  throw new RangeError(`triangle is ${triangle}, but the node has ${first} triangles`);
}
