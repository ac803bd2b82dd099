import type { Accessor, ExtensionProperty, Node } from '@gltf-transform/core';
import { mat4d } from 'wgpu-matrix';
import type { Visit } from '../binding/scene-binding.js';
import type { BindingOptions } from '../binding/types.js';
import { nodeShape } from './shapes.js';

// What is used of the two extensions' classes, so that their package needn't be installed.
interface Instancing extends ExtensionProperty {
  getAttribute(semantic: string): Accessor | null;
  listAttributes(): Accessor[];
}
interface Visibility extends ExtensionProperty {
  getVisible(): boolean;
}

function instanceMatrix(instancing: Instancing, instance: number): Float64Array {
  const read = (semantic: string, absent: number[]): number[] =>
    instancing.getAttribute(semantic)?.getElement(instance, absent) ?? absent;
  const matrix = mat4d.fromQuat(read('ROTATION', [0, 0, 0, 1]));
  mat4d.scale(matrix, read('SCALE', [1, 1, 1]), matrix);
  return mat4d.setTranslation(matrix, read('TRANSLATION', [0, 0, 0]), matrix);
}

/** Visits every mesh and instance from `roots` down. */
export function walkNodes(roots: Node[], options: BindingOptions<Node>, visit: Visit<Node>): void {
  const { filter, includeHidden = false } = options;

  const walk = (node: Node, parent: Float64Array | undefined): void => {
    if (filter && !filter(node)) return;
    const visible = includeHidden || node.getExtension<Visibility>('KHR_node_visibility')?.getVisible() !== false;
    // A matrix with zero scale in a file is read as a rotation of NaN, so the scale has to be asked first.
    const shown = parent && visible && !node.getScale().includes(0);
    const transform = shown ? mat4d.multiply(parent, node.getMatrix()) : undefined;

    const shape = nodeShape(node);
    const instancing = node.getExtension<Instancing>('EXT_mesh_gpu_instancing');
    const counts = instancing?.listAttributes().map((attribute) => attribute.getCount()) ?? [];
    if (shape && instancing && counts.length > 0) {
      const count = Math.min(...counts);
      for (let instance = 0; instance < count; instance++) {
        visit(node, instance, shape, transform && mat4d.multiply(transform, instanceMatrix(instancing, instance)));
      }
    } else if (shape) {
      visit(node, undefined, shape, transform);
    }
    for (const child of node.listChildren()) walk(child, transform);
  };
  for (const root of roots) walk(root, mat4d.identity());
}
