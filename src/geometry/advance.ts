// First touches by conservative advancement. Along any direction, the gap between two shapes is a lower bound on their
// distance, so time can safely go on until that gap could have closed. Along the direction between the nearest
// points this is Newton's method, and takes a few steps.

import type { Core } from './convex/core.js';
import type { Nearest } from './nearest.js';
import type { Touch } from './segment-triangle.js';
import { FLOAT64_SLACK } from './rounding.js';
import { AXIS, bend, CHANGE, START, type Motion } from './motion.js';
import { TRANSLATION } from './pose.js';

/** Shapes touch when they are this share of their size apart: at rest, and in motion. */
export const RESTING_TOUCH = 2 ** -40;
export const MOVING_TOUCH = 2 ** -27;
/** Turning shapes that slide past each other take many short steps. After PATIENCE of them, this is near enough. */
export const SLIDING_TOUCH = 2 ** -21;
const PATIENCE = 32;
/** After this many, that is a share of the whole motion, which is all that docs/precision.md promises. */
const LONG_SEARCH = 2 ** 16;
/** A search that gets this far reports a touch where it stands. That is early, but nothing tunnels. */
const MOST_STEPS = 2 ** 20;

/** A part of the step, and how the second shape's origin moves in it as seen from the first's. */
export interface Stretch {
  /** The time at which it begins, and its duration. */
  from: number;
  span: number;
  /** The place at `from`, and the travel in a whole step. */
  readonly start: Float64Array;
  readonly travel: Float64Array;
}

export function wholeStep(first: Motion, second: Motion): Stretch {
  const between = (at: number): Float64Array =>
    new Float64Array(3).map(
      (_, axis) => second.numbers[at + TRANSLATION + axis] - first.numbers[at + TRANSLATION + axis],
    );
  return { from: 0, span: 1, start: between(START), travel: between(CHANGE) };
}

/** A moving triangle, and a moving triangle or a shape that doesn't turn. */
export class Advance {
  /** The first triangle and the second shape's corners, each in its own space. */
  readonly own = new Float64Array(18);
  /** The same at the last step, in world axes from the first body's translation. */
  readonly placed = new Float64Array(18);
  private readonly velocities = new Float64Array(18);
  /** For each corner, along the direction: its height, its speed, and how fast the first body's turn would carry it. */
  private readonly heights = new Float64Array(6);
  private readonly speeds = new Float64Array(6);
  private readonly swings = new Float64Array(6);
  radius = 0.5;
  /** The times within the stretch between which to search. */
  earliest = 0;
  limit = 0.5;
  /** What the tolerances are shares of, and what rounding adds to them. */
  private size = 0.5;
  private noise = 0.5;
  /** The size of both shapes and their travel. */
  private extent = 0.5;
  /** How fast the gap's closing can speed up. */
  private pull = 0.5;

  private stretch!: Stretch;

  /**
   * A test leaves its time within the stretch in `touch`, and the nearest points at that time in `nearest`. With a
   * `core`, the second shape is that, and its one corner is its origin.
   */
  constructor(
    private readonly touch: Touch,
    private readonly nearest: Nearest,
    private readonly core?: Core,
  ) {}

  prepare(first: Motion, second: Motion, radius: number, stretch: Stretch): void {
    const reach = this.core?.hull.reach ?? 0;
    let magnitude = first.arm + second.arm + reach;
    let distance = 0;
    let squaredTravel = 0;
    for (let axis = 0; axis < 3; axis++) {
      distance += Math.abs(first.numbers[START + TRANSLATION + axis]);
      magnitude += Math.abs(stretch.start[axis]) + Math.abs(stretch.travel[axis]) * stretch.span;
      squaredTravel += (stretch.travel[axis] * stretch.span) ** 2;
    }
    this.stretch = stretch;
    this.radius = radius;
    // The smaller body sets the scale: a ship must not touch a level from afar.
    this.size = (this.core ? first.radius + reach : Math.min(first.radius, second.radius)) + radius;
    this.extent = first.arm + second.arm + reach + radius + Math.sqrt(squaredTravel);
    this.noise = FLOAT64_SLACK * (16 * magnitude + distance);
  }

  get tolerance(): number {
    return MOVING_TOUCH * this.size + this.noise;
  }

  /** The widest gap that can count as a touch, short of a long search. */
  get loosest(): number {
    return SLIDING_TOUCH * this.size + this.noise;
  }

  /** Whether the first touch is no later than `limit`. */
  touches(first: Motion, second: Motion): boolean {
    const { placed, heights, speeds, swings, tolerance, limit, nearest, stretch, core } = this;
    const end = core ? 4 : 6;
    let isCareful = false;
    advancing: for (let time = this.earliest, steps = 0; time <= limit; steps++) {
      this.touch.fraction = time;
      this.place(first, 0, 3);
      this.place(second, 3, end);
      if (!core) nearest.findBetween(placed, 0, 9);
      const isApart = core ? core.findNearest(placed, nearest, isCareful) : nearest.findDirection();
      if (!isApart || steps >= MOST_STEPS) return true;
      this.project(first, end);
      if (core) heights[3] += core.low;
      // The direction can stay as it is, or turn with the first body, which suits two that turn together.
      this.pull = 0;
      this.addPull(first);
      this.addPull(second);
      const { pull } = this;
      const turningPull = first.angle === 0 ? pull : bend(second, first, stretch.from + time, 1);
      const nearEnough =
        steps < PATIENCE ? tolerance : steps < LONG_SEARCH ? this.loosest : SLIDING_TOUCH * this.extent + this.noise;
      let step = Infinity;
      // A hull would show another point to a direction that turns.
      let turningStep = core && !core.isPoint ? 0 : Infinity;
      for (let i = 0; i < 3; i++) {
        for (let j = 3; j < end; j++) {
          const gap = heights[j] - heights[i] - this.radius;
          if (gap <= nearEnough) {
            if (!core || isCareful || Math.sqrt(nearest.squaredDistance) <= this.radius + 2 * nearEnough) return true;
            isCareful = true;
            continue advancing;
          }
          // Stop short of the touch, where the direction is still well defined.
          const room = gap - tolerance / 2;
          const opening = speeds[j] - speeds[i];
          step = Math.min(step, timeToClose(room, opening, pull));
          turningStep = Math.min(turningStep, timeToClose(room, opening - (swings[j] - swings[i]), turningPull));
        }
      }
      time += Math.max(step, turningStep);
    }
    return false;
  }

  /** Places some corners at the time in `touch`. Those of the second shape go along with the stretch. */
  private place({ numbers: m, angle }: Motion, from: number, to: number): void {
    const { own, placed, velocities, stretch } = this;
    const elapsed = this.touch.fraction;
    const time = stretch.from + elapsed;
    const sine = angle === 0 ? 0 : Math.sin((angle * time) / 2);
    const w = angle === 0 ? 1 : Math.cos((angle * time) / 2);
    const qx = sine * m[AXIS],
      qy = sine * m[AXIS + 1],
      qz = sine * m[AXIS + 2];
    const spinX = angle * m[AXIS],
      spinY = angle * m[AXIS + 1],
      spinZ = angle * m[AXIS + 2];
    for (let at = 3 * from; at < 3 * to; at += 3) {
      const x = own[at],
        y = own[at + 1],
        z = own[at + 2];
      // Before the turn: how fast stretching moves it, and where it is.
      const dx = m[CHANGE] * x + m[CHANGE + 1] * y + m[CHANGE + 2] * z,
        dy = m[CHANGE + 3] * x + m[CHANGE + 4] * y + m[CHANGE + 5] * z,
        dz = m[CHANGE + 6] * x + m[CHANGE + 7] * y + m[CHANGE + 8] * z;
      const px = m[START] * x + m[START + 1] * y + m[START + 2] * z + time * dx,
        py = m[START + 3] * x + m[START + 4] * y + m[START + 5] * z + time * dy,
        pz = m[START + 6] * x + m[START + 7] * y + m[START + 8] * z + time * dz;
      const vx = dx + (spinY * pz - spinZ * py),
        vy = dy + (spinZ * px - spinX * pz),
        vz = dz + (spinX * py - spinY * px);
      const sx = 2 * (qy * pz - qz * py),
        sy = 2 * (qz * px - qx * pz),
        sz = 2 * (qx * py - qy * px);
      placed[at] = px + w * sx + (qy * sz - qz * sy);
      placed[at + 1] = py + w * sy + (qz * sx - qx * sz);
      placed[at + 2] = pz + w * sz + (qx * sy - qy * sx);
      const tx = 2 * (qy * vz - qz * vy),
        ty = 2 * (qz * vx - qx * vz),
        tz = 2 * (qx * vy - qy * vx);
      velocities[at] = vx + w * tx + (qy * tz - qz * ty);
      velocities[at + 1] = vy + w * ty + (qz * tx - qx * tz);
      velocities[at + 2] = vz + w * tz + (qx * ty - qy * tx);
      for (let axis = 0; axis < 3 && from > 0; axis++) {
        placed[at + axis] += stretch.start[axis] + elapsed * stretch.travel[axis];
        velocities[at + axis] += stretch.travel[axis];
      }
    }
  }

  private project({ angle, numbers }: Motion, end: number): void {
    const { placed, velocities } = this;
    const { direction } = this.nearest;
    const x = direction[0],
      y = direction[1],
      z = direction[2];
    const swingX = angle * (y * numbers[AXIS + 2] - z * numbers[AXIS + 1]),
      swingY = angle * (z * numbers[AXIS] - x * numbers[AXIS + 2]),
      swingZ = angle * (x * numbers[AXIS + 1] - y * numbers[AXIS]);
    for (let corner = 0, at = 0; corner < end; corner++, at += 3) {
      const px = placed[at],
        py = placed[at + 1],
        pz = placed[at + 2];
      this.heights[corner] = x * px + y * py + z * pz;
      this.swings[corner] = swingX * px + swingY * py + swingZ * pz;
      this.speeds[corner] = x * velocities[at] + y * velocities[at + 1] + z * velocities[at + 2];
    }
  }

  /** Turning accelerates points only across its axis. */
  private addPull(motion: Motion): void {
    if (motion.angle === 0) return;
    const { numbers } = motion;
    const { direction } = this.nearest;
    const x = numbers[AXIS],
      y = numbers[AXIS + 1],
      z = numbers[AXIS + 2];
    const nx = direction[0],
      ny = direction[1],
      nz = direction[2];
    this.pull +=
      motion.acceleration * Math.sqrt((ny * z - nz * y) ** 2 + (nz * x - nx * z) ** 2 + (nx * y - ny * x) ** 2);
  }
}

/** The positive root of gap + opening t - pull t² / 2. */
function timeToClose(gap: number, opening: number, pull: number): number {
  const root = Math.sqrt(opening * opening + 2 * pull * gap);
  return opening < 0 ? (2 * gap) / (root - opening) : pull > 0 ? (root + opening) / pull : Infinity;
}
