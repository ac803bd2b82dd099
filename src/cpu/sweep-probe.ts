import { NODE_BOXES, NODE_CELL, type Nodes } from '../mesh/node-layout.js';
import { FLOAT64_SLACK } from '../scene/body.js';
import type { Probe } from './walk.js';

export const ORIGIN = 0;
export const TRAVEL = 3;
export const HALF = 6;

/** A box that moves along a line. Its keys are fractions of the way. */
export class SweepProbe implements Probe {
  limit = 1.5;
  readonly keys = new Float64Array(8);
  /** The box's centre at the start, its travel and its half sizes. Call `prepare` after writing them. */
  readonly shape = new Float64Array(9);
  private readonly perUnit = new Float64Array(3);
  private readonly pad = new Float64Array(3);
  /** For each axis, 24 if the box meets the children's high sides first, else 0. */
  private readonly flip = new Int32Array(3);

  /** `box` holds the whole tree. */
  prepare(box: Float64Array): void {
    const { shape, perUnit, pad, flip } = this;
    let magnitude = 1e-100;
    for (let i = 0; i < 6; i++) magnitude += Math.abs(shape[i]) + Math.abs(box[i]);
    const slack = FLOAT64_SLACK * magnitude;
    for (let axis = 0; axis < 3; axis++) {
      const travel = shape[TRAVEL + axis];
      perUnit[axis] = 1 / (Math.abs(travel) < slack / 4 ? slack / 4 : travel);
      pad[axis] = (shape[HALF + axis] + slack) * Math.abs(perUnit[axis]);
      flip[axis] = 24 * +(perUnit[axis] < 0);
    }
  }

  test(nodes: Nodes, node: number): number {
    const { floats, bytes } = nodes;
    const { shape, perUnit, pad, flip, keys, limit } = this;
    const at = node * nodes.stride;
    const cell = floats[at + NODE_CELL];
    const stepX = cell * perUnit[0],
      stepY = cell * perUnit[1],
      stepZ = cell * perUnit[2];
    const x = (floats[at] - shape[0]) * perUnit[0],
      y = (floats[at + 1] - shape[1]) * perUnit[1],
      z = (floats[at + 2] - shape[2]) * perUnit[2];
    const inX = x - pad[0],
      inY = y - pad[1],
      inZ = z - pad[2];
    const outX = x + pad[0],
      outY = y + pad[1],
      outZ = z + pad[2];
    const boxes = 4 * (at + NODE_BOXES);
    const nearX = boxes + flip[0],
      nearY = boxes + 8 + flip[1],
      nearZ = boxes + 16 + flip[2];
    const farX = boxes + 24 - flip[0],
      farY = boxes + 32 - flip[1],
      farZ = boxes + 40 - flip[2];
    let passed = 0;
    for (let slot = 0; slot < 8; slot++) {
      const x0 = bytes[nearX + slot] * stepX + inX,
        y0 = bytes[nearY + slot] * stepY + inY,
        z0 = bytes[nearZ + slot] * stepZ + inZ;
      const x1 = bytes[farX + slot] * stepX + outX,
        y1 = bytes[farY + slot] * stepY + outY,
        z1 = bytes[farZ + slot] * stepZ + outZ;
      // Without branches, which would be guessed wrong half the time.
      passed |=
        (+(x0 <= y1) &
          +(x0 <= z1) &
          +(y0 <= x1) &
          +(y0 <= z1) &
          +(z0 <= x1) &
          +(z0 <= y1) &
          +(x0 <= limit) &
          +(y0 <= limit) &
          +(z0 <= limit) &
          +(x1 >= 0) &
          +(y1 >= 0) &
          +(z1 >= 0)) <<
        slot;
    }
    passed &= nodes.filledSlots(node);
    for (let rest = passed; rest !== 0; rest &= rest - 1) {
      const slot = 31 - Math.clz32(rest & -rest);
      keys[slot] = Math.max(
        bytes[nearX + slot] * stepX + inX,
        bytes[nearY + slot] * stepY + inY,
        bytes[nearZ + slot] * stepZ + inZ,
      );
    }
    return passed;
  }
}
