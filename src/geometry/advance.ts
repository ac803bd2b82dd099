// First touches by conservative advancement. Along any direction, the gap between two shapes is a lower bound on their
// distance, so time can safely go on until that gap could have closed. Along the direction between the nearest
// points this is Newton's method, and takes a few steps.

import type { Nearest } from './nearest.js';
import type { Touch } from './segment-triangle.js';
import { FLOAT64_SLACK } from './rounding.js';
import { AXIS, bend, CHANGE, START, type Motion } from './motion.js';
import { LINEAR, multiply, TRANSLATION } from './pose.js';

/** Shapes touch when they are this share of their size apart: at rest, and in motion. */
export const RESTING_TOUCH = 2 ** -40;
export const MOVING_TOUCH = 2 ** -27;
/** Turning shapes that slide past each other take many short steps. After PATIENCE of them, this is near enough. */
export const SLIDING_TOUCH = 2 ** -21;
const PATIENCE = 32;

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

/** A moving triangle, and a moving triangle or sphere. */
export class Advance {
  /** The first triangle and the second shape's corners, each in its own space. */
  readonly own = new Float64Array(18);
  /** The same at the last step, in world axes from the first body's translation. */
  readonly placed = new Float64Array(18);
  private readonly velocities = new Float64Array(18);
  private readonly map = new Float64Array(12);
  private readonly rate = new Float64Array(12);
  radius = 0.5;
  limit = 0.5;
  /** What the tolerances are shares of, and what rounding adds to them. */
  private size = 0.5;
  private noise = 0.5;

  private stretch!: Stretch;

  /** A test leaves its time within the stretch in `touch`, and the nearest points at that time in `nearest`. */
  constructor(
    private readonly corners: 1 | 3,
    private readonly touch: Touch,
    private readonly nearest: Nearest,
  ) {}

  prepare(first: Motion, second: Motion, radius: number, stretch: Stretch): void {
    let magnitude = first.arm + second.arm;
    let distance = 0;
    for (let axis = 0; axis < 3; axis++) {
      distance += Math.abs(first.numbers[START + TRANSLATION + axis]);
      magnitude += Math.abs(stretch.start[axis]) + Math.abs(stretch.travel[axis]) * stretch.span;
    }
    this.stretch = stretch;
    this.radius = radius;
    // The smaller body sets the scale: a ship must not touch a level from afar.
    this.size = (this.corners === 3 ? Math.min(first.radius, second.radius) : first.radius) + radius;
    this.noise = FLOAT64_SLACK * (16 * magnitude + distance);
  }

  get tolerance(): number {
    return MOVING_TOUCH * this.size + this.noise;
  }

  /** The widest gap that can count as a touch. */
  get loosest(): number {
    return SLIDING_TOUCH * this.size + this.noise;
  }

  /** Whether the first touch is no later than `limit`. */
  touches(first: Motion, second: Motion): boolean {
    const { placed, velocities, tolerance, limit, nearest, stretch } = this;
    const { direction } = nearest;
    const end = 9 + 3 * this.corners;
    for (let time = 0, steps = 0; time <= limit; steps++) {
      this.touch.fraction = time;
      this.place(first, stretch.from + time, 0, 9);
      this.place(second, stretch.from + time, 9, end);
      for (let at = 9; at < end; at++) {
        placed[at] += stretch.start[at % 3] + time * stretch.travel[at % 3];
        velocities[at] += stretch.travel[at % 3];
      }
      if (this.corners === 1) nearest.findToPoint(placed, 0, 9);
      else nearest.findBetween(placed, 0, 9);
      if (!nearest.findDirection()) return true;
      // The direction can stay as it is, or turn with the first body, which suits two that turn together.
      const pull = pullAlong(first, direction) + pullAlong(second, direction);
      const turningPull = first.angle === 0 ? pull : bend(second, first, stretch.from + time, 1);
      let step = Infinity;
      let turningStep = Infinity;
      for (let i = 0; i < 9; i += 3) {
        for (let j = 9; j < end; j += 3) {
          const gap = nearest.along(placed, j) - nearest.along(placed, i) - this.radius;
          if (gap <= (steps < PATIENCE ? tolerance : this.loosest)) return true;
          // Stop short of the touch, where the direction is still well defined.
          const room = gap - tolerance / 2;
          const opening = nearest.along(velocities, j) - nearest.along(velocities, i);
          step = Math.min(step, timeToClose(room, opening, pull));
          const swing = swingAlong(first, direction, placed, j) - swingAlong(first, direction, placed, i);
          turningStep = Math.min(turningStep, timeToClose(room, opening - swing, turningPull));
        }
      }
      time += Math.max(step, turningStep);
    }
    return false;
  }

  private place(motion: Motion, time: number, from: number, to: number): void {
    const { own, placed, velocities, map, rate } = this;
    motion.mapAt(time, map);
    motion.rateAt(time, map, rate);
    for (let at = from; at < to; at += 3) {
      for (let i = 0; i < 3; i++) placed[at + i] = velocities[at + i] = own[at + i];
      multiply(map, LINEAR, placed, at, at);
      multiply(rate, LINEAR, velocities, at, at);
    }
  }
}

/** How fast the body's turn would carry the point at `at` along the direction. */
function swingAlong({ angle, numbers }: Motion, direction: Float64Array, p: Float64Array, at: number): number {
  const x = numbers[AXIS],
    y = numbers[AXIS + 1],
    z = numbers[AXIS + 2];
  return (
    angle *
    (direction[0] * (y * p[at + 2] - z * p[at + 1]) +
      direction[1] * (z * p[at] - x * p[at + 2]) +
      direction[2] * (x * p[at + 1] - y * p[at]))
  );
}

/** Turning accelerates points only across its axis. */
function pullAlong({ angle, acceleration, numbers }: Motion, direction: Float64Array): number {
  if (angle === 0) return 0;
  const x = numbers[AXIS],
    y = numbers[AXIS + 1],
    z = numbers[AXIS + 2];
  const nx = direction[0],
    ny = direction[1],
    nz = direction[2];
  return acceleration * Math.sqrt((ny * z - nz * y) ** 2 + (nz * x - nx * z) ** 2 + (nx * y - ny * x) ** 2);
}

/** The positive root of gap + opening t - pull t² / 2. */
function timeToClose(gap: number, opening: number, pull: number): number {
  const root = Math.sqrt(opening * opening + 2 * pull * gap);
  return opening < 0 ? (2 * gap) / (root - opening) : pull > 0 ? (root + opening) / pull : Infinity;
}
