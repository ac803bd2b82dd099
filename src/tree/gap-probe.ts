import { NEXT_AXIS, NODE, TO_HIGH, type Nodes } from './node-layout.js';
import { FLOAT64_SLACK } from '../geometry/rounding.js';
import { GAP_WEIGHT, type Pose } from '../geometry/pose.js';
import { overlappingSlots } from './overlap.js';
import type { Probe } from './walk.js';

/** A box at rest. Its keys are world distances; with a limit of 0 it finds what it overlaps. */
export class GapProbe implements Probe {
  limit = Infinity;
  readonly keys = new Float64Array(8);
  readonly box = new Float64Array(6);
  private readonly weight = new Float64Array([1, 1, 1]);

  /** For the octree of a body with this pose. Without a call, the tree is in world space. */
  measureIn(pose: Pose): void {
    for (let axis = 0; axis < 3; axis++) this.weight[axis] = pose[GAP_WEIGHT + axis];
  }

  /** Widens the box by `pad`, and to cover rounding. `tree` is the box that holds the whole tree. */
  widen(pad: number, tree: Float64Array): void {
    const { box } = this;
    let magnitude = 0;
    for (let i = 0; i < 6; i++) magnitude += Math.abs(box[i]) + Math.abs(tree[i]);
    for (let i = 0; i < 6; i++) box[i] += (i < 3 ? -1 : 1) * (pad + FLOAT64_SLACK * magnitude);
  }

  test(nodes: Nodes, node: number): number {
    const { keys, limit } = this;
    if (limit > 0) return this.testGaps(nodes, node);
    for (let slot = 0; slot < 8; slot++) keys[slot] = 0;
    return overlappingSlots(nodes, node, this.box);
  }

  private testGaps(nodes: Nodes, node: number): number {
    const { floats, bytes } = nodes;
    const { box: sides, weight, keys, limit } = this;
    const at = node * NODE.size;
    const cell = floats[at + NODE.cell];
    const lowX = (sides[0] - floats[at]) / cell,
      lowY = (sides[1] - floats[at + 1]) / cell,
      lowZ = (sides[2] - floats[at + 2]) / cell;
    const highX = (sides[3] - floats[at]) / cell,
      highY = (sides[4] - floats[at + 1]) / cell,
      highZ = (sides[5] - floats[at + 2]) / cell;
    let passed = 0;
    for (let slot = 0, box = 4 * (at + NODE.lowX); slot < 8; slot++, box++) {
      const gapX = (twicePositive(bytes[box] - highX) + twicePositive(lowX - bytes[box + TO_HIGH])) * weight[0];
      const gapY =
        (twicePositive(bytes[box + NEXT_AXIS] - highY) + twicePositive(lowY - bytes[box + NEXT_AXIS + TO_HIGH])) *
        weight[1];
      const gapZ =
        (twicePositive(bytes[box + 2 * NEXT_AXIS] - highZ) +
          twicePositive(lowZ - bytes[box + 2 * NEXT_AXIS + TO_HIGH])) *
        weight[2];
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
