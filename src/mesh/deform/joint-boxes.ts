import { defineRecord } from '../../base/record.js';
import { clearBox, growBox } from '../../tree/box.js';
import { NODE } from '../../tree/node-layout.js';
import type { Scaffold } from './scaffold.js';
import { INFLUENCES, type Skin } from './skin.js';

/** In float32. Each corner is read as one vector. */
export const JOINT_BOX = defineRecord({ low: 3, joint: 1, high: 3, unused: 1 });

/** Twice the roundings between a box's image in float32 and a skinned vertex. See docs/error-bounds.md. */
const IMAGE_ERROR = 2 ** -20;
/** Weights that are farther than this from adding up to 1 leave the boxes too loose to be of use. */
const MOST_STRAY = 1 / 16;

/**
 * For each node of a scaffold and each joint that moves something below it, the box round those vertices at rest. In any
 * pose, the images of a node's boxes hold its triangles, so a walk can pass it by without skinning them.
 */
export interface JointBoxes {
  readonly boxes: Float32Array;
  /** A node's boxes end at its entry here, and start at the next. */
  readonly ends: Uint32Array;
  /** The share of each coordinate that the boxes are padded by. A joint's translation needs the same. */
  readonly leeway: number;
}

export function boundJoints({ nodes, indices }: Scaffold, skin: Skin): JointBoxes | undefined {
  const leeway = skin.weightStray + IMAGE_ERROR;
  if (leeway > MOST_STRAY) return undefined;
  const ends = new Uint32Array(nodes.words.length / NODE.size + 1);
  const records: number[] = [];
  const byJoint = new Float64Array(6 * skin.jointCount);
  const met = new Set<number>();
  const box = new Float64Array(6);

  function addBox(joint: number): void {
    if (!met.has(joint)) clearBox(byJoint, 6 * joint);
    met.add(joint);
    growBox(byJoint, 6 * joint, box, 0);
  }

  function addVertex(vertex: number): void {
    for (let axis = 0; axis < 3; axis++) {
      const value = skin.rest[3 * vertex + axis];
      box[axis] = value - leeway * Math.abs(value);
      box[3 + axis] = value + leeway * Math.abs(value);
    }
    for (let at = INFLUENCES * vertex; at < INFLUENCES * (vertex + 1); at++)
      if (skin.weights[at] > 0) addBox(skin.joints[at]);
  }

  function addRecord(at: number): void {
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = records[at + JOINT_BOX.low + axis];
      box[3 + axis] = records[at + JOINT_BOX.high + axis];
    }
    addBox(records[at + JOINT_BOX.joint]);
  }

  // Children come after their parents, and side by side.
  for (let node = ends.length - 2; node >= 0; node--) {
    const firstTriangle = nodes.firstTriangle(node);
    const endTriangle = firstTriangle + nodes.triangleCount(node);
    for (let corner = 3 * firstTriangle; corner < 3 * endTriangle; corner++) addVertex(indices[corner]);
    const firstChild = nodes.firstChild(node);
    const endChild = firstChild + nodes.childCount(node);
    for (let record = ends[endChild]; record < ends[firstChild]; record++) addRecord(JOINT_BOX.size * record);
    for (const joint of met) {
      const at = 6 * joint;
      records.push(byJoint[at], byJoint[at + 1], byJoint[at + 2], joint);
      records.push(byJoint[at + 3], byJoint[at + 4], byJoint[at + 5], 0);
    }
    met.clear();
    ends[node] = records.length / JOINT_BOX.size;
  }
  return { boxes: new Float32Array(records), ends, leeway };
}
