import type { Accessor, ExtensionProperty, Node, Skin } from '@gltf-transform/core';
import { mat4d } from 'wgpu-matrix';
import { isFlat } from '../binding/handedness.js';
import type { Visit } from '../binding/scene-binding.js';
import type { BindingOptions } from '../binding/types.js';
import { accessorStates, animatedShape } from './figure.js';
import { nodeShape } from './shapes.js';
import { anchorOf, hasZeroScale, skinOf, type Anchor } from './skin.js';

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
  const { filter, includeHidden = false, animate = false } = options;
  const stateOf = accessorStates();
  const anchors = new Map<Skin, Anchor>();
  const anchorFor = (node: Node): Anchor | undefined => {
    const skin = skinOf(node);
    if (skin && !anchors.has(skin)) anchors.set(skin, anchorOf(skin));
    return skin && anchors.get(skin);
  };

  /** `parent` is undefined under a node that is hidden or has no size. */
  const walk = (node: Node, parent: Float64Array | undefined, parentIsVisible: boolean): void => {
    if (filter && !filter(node)) return;
    const visible =
      includeHidden ||
      (parentIsVisible && node.getExtension<Visibility>('KHR_node_visibility')?.getVisible() !== false);
    const transform = parent && visible && !hasZeroScale(node) ? mat4d.multiply(parent, node.getMatrix()) : undefined;

    const instancing = node.getExtension<Instancing>('EXT_mesh_gpu_instancing');
    const counts = instancing?.listAttributes().map((attribute) => attribute.getCount()) ?? [];
    // Instances are placed relative to their node, so an instanced skin stays in the node's space.
    const anchor = counts.length > 0 ? undefined : anchorFor(node);
    // A skin outlives its node's scale, and then borrows its root joint's space.
    const frame = anchor && (!transform || isFlat(transform)) ? anchor.matrix : undefined;
    const shape = animate ? animatedShape(node, anchor?.matrix, stateOf) : nodeShape(node, anchor?.joint, frame);
    if (shape && instancing && counts.length > 0) {
      const count = Math.min(...counts);
      for (let instance = 0; instance < count; instance++) {
        visit(node, instance, shape, transform && mat4d.multiply(transform, instanceMatrix(instancing, instance)));
      }
    } else if (shape && anchor && animate) {
      visit(node, undefined, shape, visible ? anchor.matrix : undefined);
    } else if (shape && anchor) {
      visit(node, undefined, shape, visible && anchor.matrix ? (frame ?? transform) : undefined, anchor.matrix);
    } else if (shape) {
      visit(node, undefined, shape, transform);
    }
    for (const child of node.listChildren()) walk(child, transform, visible);
  };
  for (const root of roots) walk(root, mat4d.identity(), true);
}
