import { NODE, type Nodes } from './node-layout.js';
import { FLOAT64_SLACK } from '../geometry/rounding.js';
import { overlappingSlots } from './overlap.js';
import type { Probe } from './walk.js';

export const ORIGIN = 0;
export const TRAVEL = 3;
export const HALF = 6;
const PER_UNIT = 9;
const PAD = 12;

/**
 * No axis counts as travelling less than this share of the whole. That keeps the fractions small enough for their
 * sums, and the same share of the travel and of each node's size covers what those sums lose.
 */
const LEAST_TRAVEL = 2 ** -24;

/** A travel of this many times the tree's size and distance is all but wasted. */
const FAR_BEYOND = 64;

/** In a node where the travel is fewer cells than this, the box round the whole sweep is test enough. */
const SHORT = 64;

/** A box that moves along a line. Its keys are fractions of the way. */
export class SweepProbe implements Probe {
  limit = 1.5;
  readonly keys = new Float64Array(8);
  /** Whether any of the keys may be other than 0. */
  private hasKeys = false;
  /** The box's centre at the start, its travel and its half sizes. Call `prepare` after writing them. */
  readonly shape = new Float64Array(15);
  /** The box round the whole sweep, and the cell size from which it is used. */
  private readonly swept = new Float64Array(7);
  /** For each axis, the words from the children's low sides to the sides that the box meets first. */
  private flipX = 0;
  private flipY = 0;
  private flipZ = 0;

  /** `box` holds the whole tree. */
  prepare(box: Float64Array): void {
    const { shape, swept } = this;
    const length = Math.abs(shape[TRAVEL]) + Math.abs(shape[TRAVEL + 1]) + Math.abs(shape[TRAVEL + 2]);
    const size = length + shape[HALF] + shape[HALF + 1] + shape[HALF + 2];
    const distance =
      Math.abs(shape[0]) +
      Math.abs(shape[1]) +
      Math.abs(shape[2]) +
      (box[3] - box[0]) +
      (box[4] - box[1]) +
      (box[5] - box[2]);
    const least = LEAST_TRAVEL * size + FLOAT64_SLACK * distance + 1e-100;
    const pad = length > FAR_BEYOND * distance ? this.padWithin(box) : 4 * least;
    for (let axis = 0; axis < 3; axis++) {
      const perUnit = 1 / (Math.abs(shape[TRAVEL + axis]) < least ? least : shape[TRAVEL + axis]);
      shape[PER_UNIT + axis] = perUnit;
      shape[PAD + axis] = (shape[HALF + axis] + pad) * Math.abs(perUnit);
      const middle = shape[ORIGIN + axis] + shape[TRAVEL + axis] / 2;
      const half = Math.abs(shape[TRAVEL + axis]) / 2 + shape[HALF + axis] + least;
      swept[axis] = middle - half;
      swept[3 + axis] = middle + half;
    }
    swept[6] = length / SHORT;
    this.flipX = (NODE.highX - NODE.lowX) * +(shape[PER_UNIT] < 0);
    this.flipY = (NODE.highX - NODE.lowX) * +(shape[PER_UNIT + 1] < 0);
    this.flipZ = (NODE.highX - NODE.lowX) * +(shape[PER_UNIT + 2] < 0);
  }

  /** For a sweep that goes far beyond the tree: only the way up to the tree's far side counts in full. */
  private padWithin(box: Float64Array): number {
    const { shape } = this;
    let reach = 0;
    let rounded = 0;
    for (let axis = 0; axis < 3; axis++) {
      reach += Math.abs(box[axis] - shape[axis]) + Math.abs(box[3 + axis] - shape[axis]) + 2 * shape[HALF + axis];
      rounded += Math.abs(shape[TRAVEL + axis]) + Math.abs(shape[ORIGIN + axis]);
    }
    return 32 * LEAST_TRAVEL * reach + (FLOAT64_SLACK / 4) * rounded + 1e-100;
  }

  test(nodes: Nodes, node: number): number {
    const at = Math.imul(node, NODE.size);
    if (nodes.floats[at + NODE.cell] < this.swept[6]) return this.testSlabs(nodes, at);
    if (this.hasKeys) for (let slot = 0; slot < 8; slot++) this.keys[slot] = 0;
    this.hasKeys = false;
    return overlappingSlots(nodes, node, this.swept);
  }

  private testSlabs({ integers, floats }: Nodes, at: number): number {
    const { shape, keys, limit, flipX, flipY, flipZ } = this;
    const cell = floats[at + NODE.cell];
    const stepX = cell * shape[PER_UNIT],
      stepY = cell * shape[PER_UNIT + 1],
      stepZ = cell * shape[PER_UNIT + 2];
    const x = (floats[at] - shape[0]) * shape[PER_UNIT],
      y = (floats[at + 1] - shape[1]) * shape[PER_UNIT + 1],
      z = (floats[at + 2] - shape[2]) * shape[PER_UNIT + 2];
    const padX = shape[PAD] + 256 * LEAST_TRAVEL * Math.abs(stepX),
      padY = shape[PAD + 1] + 256 * LEAST_TRAVEL * Math.abs(stepY),
      padZ = shape[PAD + 2] + 256 * LEAST_TRAVEL * Math.abs(stepZ);
    const inX = x - padX,
      inY = y - padY,
      inZ = z - padZ,
      outX = x + padX,
      outY = y + padY,
      outZ = z + padZ;
    let passed = 0;
    this.hasKeys = true;
    // `| 0` spares V8 its checks for overflow.
    for (let first = 0, word = at; first < 8; first += 4, word++) {
      const nearX = integers[(word + NODE.lowX + flipX) | 0],
        nearY = integers[(word + NODE.lowY + flipY) | 0],
        nearZ = integers[(word + NODE.lowZ + flipZ) | 0];
      const farX = integers[(word + NODE.highX - flipX) | 0],
        farY = integers[(word + NODE.highY - flipY) | 0],
        farZ = integers[(word + NODE.highZ - flipZ) | 0];
      for (let slot = first; slot < first + 4; slot++) {
        const shift = slot << 3;
        const x0 = ((nearX >> shift) & 255) * stepX + inX,
          y0 = ((nearY >> shift) & 255) * stepY + inY,
          z0 = ((nearZ >> shift) & 255) * stepZ + inZ;
        const x1 = ((farX >> shift) & 255) * stepX + outX,
          y1 = ((farY >> shift) & 255) * stepY + outY,
          z1 = ((farZ >> shift) & 255) * stepZ + outZ;
        // a + b ± |a - b| is twice the greater or the less, without a branch that would be guessed wrong half the time.
        const inXY = x0 + y0 + Math.abs(x0 - y0),
          inZ0 = z0 + Math.abs(z0);
        const outXY = x1 + y1 - Math.abs(x1 - y1),
          outZ1 = z1 + limit - Math.abs(z1 - limit);
        const entry = inXY + inZ0 + Math.abs(inXY - inZ0);
        keys[slot] = entry * 0.25;
        passed |= +(entry <= outXY + outZ1 - Math.abs(outXY - outZ1)) << slot;
      }
    }
    return passed & (integers[at + NODE.slots] >> 8);
  }
}
