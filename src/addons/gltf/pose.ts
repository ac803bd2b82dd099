import type { Accessor, Node, Primitive } from '@gltf-transform/core';
import { mat4d, vec3d } from 'wgpu-matrix';
import { jointMatrix } from './skin.js';
import type { Surface } from './topology.js';

type Deform = (vertex: number, position: number[]) => void;

export function morphWeights(node: Node): number[] {
  return node.getWeights().length > 0 ? node.getWeights() : (node.getMesh()?.getWeights() ?? []);
}

/** Whether the node's vertices may differ from those of another node with the same mesh. */
export function isPosable(node: Node, primitives: Primitive[]): boolean {
  return node.getSkin() !== null || primitives.some((primitive) => primitive.listTargets().length > 0);
}

export function morphs(node: Node, primitive: Primitive): Deform[] {
  const weights = morphWeights(node);
  const shift = [0, 0, 0];
  return primitive.listTargets().flatMap((target, i): Deform[] => {
    const shifts = target.getAttribute('POSITION');
    if (!shifts || !weights[i]) return [];
    return [(vertex, position) => vec3d.addScaled(position, shifts.getElement(vertex, shift), weights[i], position)];
  });
}

/** A primitive's sets of four influences. */
export function influenceSets(primitive: Primitive): [joints: Accessor, weights: Accessor][] {
  const sets: [Accessor, Accessor][] = [];
  for (;;) {
    const joints = primitive.getAttribute(`JOINTS_${sets.length}`);
    const weights = primitive.getAttribute(`WEIGHTS_${sets.length}`);
    if (!joints || !weights) return sets;
    sets.push([joints, weights]);
  }
}

function skinning(node: Node, primitive: Primitive, frame: Float64Array | undefined): Deform[] {
  const skin = node.getSkin();
  const influences = influenceSets(primitive);
  if (!skin || influences.length === 0) return [];

  // Joints place vertices in world space, from where they are taken back into the body's.
  const toBody = mat4d.inverse(frame ?? node.getWorldMatrix());
  const matrices = skin.listJoints().map((joint, i) => mat4d.multiply(toBody, jointMatrix(skin, joint, i)));
  const deform: Deform = (vertex, position) => {
    const sum = [0, 0, 0];
    let total = 0;
    for (const [jointSet, weightSet] of influences) {
      const joints = jointSet.getElement<number[]>(vertex, []);
      weightSet.getElement<number[]>(vertex, []).forEach((weight, i) => {
        if (weight === 0) return;
        const matrix = matrices.at(joints[i]);
        if (!matrix)
          throw new RangeError(`vertex ${vertex} names joint ${joints[i]}, but there are only ${matrices.length}`);
        vec3d.addScaled(sum, vec3d.transformMat4(position, matrix), weight, sum);
        total += weight;
      });
    }
    // Quantised weights miss 1 by a little.
    if (total > 0) vec3d.divScalar(sum, total, position);
  };
  return [deform];
}

/**
 * Gives a function that reads a surface's vertex as the node shows it: morphed, then skinned.
 *
 * @param frame - The space to give a skin's vertices in, where the node's own is scaled to nothing.
 */
export function posedPositions(
  node: Node,
  surface: Surface,
  frame: Float64Array | undefined,
): (vertex: number) => number[] {
  return positionsAfter(surface, [...morphs(node, surface.primitive), ...skinning(node, surface.primitive, frame)]);
}

export function positionsAfter({ positions }: Surface, deforms: Deform[]): (vertex: number) => number[] {
  const position = [0, 0, 0];
  return (vertex) => {
    positions.getElement(vertex, position);
    for (const deform of deforms) deform(vertex, position);
    return position;
  };
}
