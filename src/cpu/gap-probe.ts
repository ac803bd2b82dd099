import { NODE_BOXES, NODE_CELL, type Nodes } from '../mesh/node-layout.js';
import { FLOAT64_SLACK } from '../scene/body.js';
import { GAP_WEIGHT, type Pose } from '../scene/pose.js';
import type { Probe } from './walk.js';

/** A box at rest. Its keys are world distances; with a limit of 0 it finds what it overlaps. */
export class GapProbe implements Probe {
  limit = Infinity;
  readonly keys = new Float64Array(8);
  readonly centre = new Float64Array(3);
  readonly half = new Float64Array(3);
  private readonly weight = new Float64Array([1, 1, 1]);

  /** For the octree of a body with this pose. Without a call, the tree is in world space. */
  measureIn(pose: Pose): void {
    for (let axis = 0; axis < 3; axis++) this.weight[axis] = pose[GAP_WEIGHT + axis];
  }

  /** Widens the box to cover rounding. `box` holds the whole tree. */
  addSlack(box: Float64Array): void {
    const { centre, half } = this;
    let magnitude = 0;
    for (let i = 0; i < 3; i++) magnitude += Math.abs(centre[i]) + half[i] + Math.abs(box[i]) + Math.abs(box[3 + i]);
    for (let i = 0; i < 3; i++) half[i] += FLOAT64_SLACK * magnitude;
  }

  test(nodes: Nodes, node: number): number {
    const { floats, bytes } = nodes;
    const { centre, half, weight, keys, limit } = this;
    const at = node * nodes.stride;
    const cell = floats[at + NODE_CELL];
    const x = (centre[0] - floats[at]) / cell,
      y = (centre[1] - floats[at + 1]) / cell,
      z = (centre[2] - floats[at + 2]) / cell;
    const halfX = half[0] / cell,
      halfY = half[1] / cell,
      halfZ = half[2] / cell;
    const lowX = x - halfX,
      lowY = y - halfY,
      lowZ = z - halfZ,
      highX = x + halfX,
      highY = y + halfY,
      highZ = z + halfZ;
    let passed = 0;
    if (limit === 0) {
      for (let slot = 0, box = 4 * (at + NODE_BOXES); slot < 8; slot++, box++) {
        passed |=
          (+(bytes[box] <= highX) &
            +(bytes[box + 8] <= highY) &
            +(bytes[box + 16] <= highZ) &
            +(bytes[box + 24] >= lowX) &
            +(bytes[box + 32] >= lowY) &
            +(bytes[box + 40] >= lowZ)) <<
          slot;
        keys[slot] = 0;
      }
      return passed & nodes.filledSlots(node);
    }
    for (let slot = 0, box = 4 * (at + NODE_BOXES); slot < 8; slot++, box++) {
      const gapX = (twicePositive(bytes[box] - highX) + twicePositive(lowX - bytes[box + 24])) * weight[0];
      const gapY = (twicePositive(bytes[box + 8] - highY) + twicePositive(lowY - bytes[box + 32])) * weight[1];
      const gapZ = (twicePositive(bytes[box + 16] - highZ) + twicePositive(lowZ - bytes[box + 40])) * weight[2];
      const key = (Math.sqrt(gapX * gapX + gapY * gapY + gapZ * gapZ) * cell) / 2;
      keys[slot] = key;
      passed |= +(key <= limit) << slot;
    }
    return passed & nodes.filledSlots(node);
  }
}

/** Twice max(value, 0), without a branch. */
function twicePositive(value: number): number {
  return value + Math.abs(value);
}
