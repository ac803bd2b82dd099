import type { Node, Skin } from '@gltf-transform/core';
import { mat4d } from 'wgpu-matrix';
import { isFlat } from '../binding/handedness.js';
import { rootJoints } from '../binding/root-joints.js';

/** A skin's root joint, and where it puts what is bound to it alone. */
export interface Anchor {
  joint: Node;
  /** Undefined while the joint is scaled to nothing. */
  matrix: Float64Array | undefined;
}

/** A matrix with zero scale in a file is read as a rotation of NaN, so the scale has to be asked first. */
export function hasZeroScale(node: Node): boolean {
  return node.getScale().includes(0);
}

/** The node's skin, if its joints move any vertex. */
export function skinOf(node: Node): Skin | undefined {
  const skin = node.getSkin();
  if (!skin?.listJoints().length) return undefined;
  const primitives = node.getMesh()?.listPrimitives() ?? [];
  return primitives.some((each) => each.getAttribute('JOINTS_0') && each.getAttribute('WEIGHTS_0')) ? skin : undefined;
}

/** Takes the vertices that are bound to a joint into world space. */
export function jointMatrix(skin: Skin, joint: Node, index: number): Float64Array {
  const inverseBind = skin.getInverseBindMatrices()?.getElement<number[]>(index, []) ?? mat4d.identity();
  return mat4d.multiply(joint.getWorldMatrix(), inverseBind);
}

export function isCollapsed(node: Node | null): boolean {
  return node !== null && (hasZeroScale(node) || isCollapsed(node.getParentNode()));
}

export function anchorOf(skin: Skin): Anchor {
  const joints = skin.listJoints();
  const roots = rootJoints(skin, joints, (joint) => joint.getParentNode());
  for (const index of roots) {
    const joint = joints[index];
    if (isCollapsed(joint)) continue;
    const bound = jointMatrix(skin, joint, index);
    const matrix = isFlat(bound) ? mat4d.clone(joint.getWorldMatrix()) : bound;
    if (!isFlat(matrix)) return { joint, matrix };
  }
  return { joint: joints[roots[0]], matrix: undefined };
}
