// First touches by conservative advancement. Along any direction, the gap between two shapes is a lower bound on their
// distance, so time can safely go on until that gap could have closed. Along the direction between the nearest
// points this is Newton's method, and takes a few steps.

import { nearest, nearestTrianglePoint, nearestTriangleTriangle, ON_FIRST, ON_SECOND } from '../geometry/closest.js';
import { touch } from '../geometry/segment-triangle.js';
import { FLOAT64_SLACK } from '../scene/body.js';
import { AXIS, bend, CHANGE, START, type Motion } from '../scene/motion.js';
import { INVERSE, LINEAR, multiply, TRANSLATION } from '../scene/pose.js';

/** Shapes touch when they are this share of their size apart: at rest, and in motion. */
export const RESTING_TOUCH = 2 ** -40;
export const MOVING_TOUCH = 2 ** -27;
/** Turning shapes that slide past each other take many short steps. After PATIENCE of them, this is near enough. */
export const SLIDING_TOUCH = 2 ** -21;
const PATIENCE = 32;

/** The direction from the first shape to the second at the last step, if they were apart. */
export const direction = /* @__PURE__ */ new Float64Array(3);

function findDirection(): boolean {
  const x = nearest[ON_SECOND] - nearest[ON_FIRST],
    y = nearest[ON_SECOND + 1] - nearest[ON_FIRST + 1],
    z = nearest[ON_SECOND + 2] - nearest[ON_FIRST + 2];
  const length = Math.sqrt(x * x + y * y + z * z);
  direction[0] = x / length;
  direction[1] = y / length;
  direction[2] = z / length;
  return length > 0;
}

function along(p: Float64Array, at: number): number {
  return direction[0] * p[at] + direction[1] * p[at + 1] + direction[2] * p[at + 2];
}

/** A sphere that sweeps past triangles at rest. */
export class SphereSweep {
  /** The triangle, the sphere's start and its travel, and room for its centre. */
  readonly p = new Float64Array(18);
  static readonly START = 9;
  static readonly TRAVEL = 12;
  radius = 0.5;
  tolerance = 0.5;
  limit = 0.5;

  /** Whether the first touch is no later than `limit`. Leaves its time in `touch`, and `nearest` at that time. */
  touches(): boolean {
    const { p } = this;
    const centre = 15;
    for (let time = 0, steps = 0; time <= this.limit; steps++) {
      touch[0] = time;
      for (let i = 0; i < 3; i++) p[centre + i] = p[SphereSweep.START + i] + time * p[SphereSweep.TRAVEL + i];
      nearestTrianglePoint(p, 0, centre);
      const gap = findDirection()
        ? along(p, centre) - Math.max(along(p, 0), along(p, 3), along(p, 6)) - this.radius
        : 0;
      if (gap <= this.tolerance || steps > 4 * PATIENCE) return true;
      const closing = -along(p, SphereSweep.TRAVEL);
      // A touch at the very end must not be lost to rounding.
      if (gap - closing * (1 - time) > this.tolerance) return false;
      time = Math.min(1, time + gap / closing);
    }
    return false;
  }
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
  private readonly corners: 1 | 3;
  radius = 0.5;
  limit = 0.5;
  /** What the tolerances are shares of, and what rounding adds to them. */
  private size = 0.5;
  private noise = 0.5;

  constructor(corners: 1 | 3) {
    this.corners = corners;
  }

  prepare(first: Motion, second: Motion, radius: number): void {
    let magnitude = first.arm + second.arm;
    let distance = 0;
    for (let i = TRANSLATION; i < INVERSE; i++) {
      distance += Math.abs(first.numbers[START + i]);
      magnitude +=
        Math.abs(second.numbers[START + i] - first.numbers[START + i]) +
        Math.abs(second.numbers[CHANGE + i] - first.numbers[CHANGE + i]);
    }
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

  /** Whether the first touch is no later than `limit`. Leaves its time in `touch`, and `nearest` at that time. */
  touches(first: Motion, second: Motion): boolean {
    const { placed, velocities, tolerance, limit } = this;
    const end = 9 + 3 * this.corners;
    for (let time = 0, steps = 0; time <= limit; steps++) {
      touch[0] = time;
      this.place(first, first, time, 0, 9);
      this.place(second, first, time, 9, end);
      if (this.corners === 1) nearestTrianglePoint(placed, 0, 9);
      else nearestTriangleTriangle(placed, 0, 9);
      if (!findDirection()) return true;
      // The direction can stay as it is, or turn with the first body, which suits two that turn together.
      const pull = pullAlong(first) + pullAlong(second);
      const turningPull = first.angle === 0 ? pull : bend(second, first, time, 1);
      let step = Infinity;
      let turningStep = Infinity;
      for (let i = 0; i < 9; i += 3) {
        for (let j = 9; j < end; j += 3) {
          const gap = along(placed, j) - along(placed, i) - this.radius;
          if (gap <= (steps < PATIENCE ? tolerance : this.loosest)) return true;
          // Stop short of the touch, where the direction is still well defined.
          const room = gap - tolerance / 2;
          const opening = along(velocities, j) - along(velocities, i);
          step = Math.min(step, timeToClose(room, opening, pull));
          const swing = swingAlong(first, placed, j) - swingAlong(first, placed, i);
          turningStep = Math.min(turningStep, timeToClose(room, opening - swing, turningPull));
        }
      }
      time += Math.max(step, turningStep);
    }
    return false;
  }

  private place(motion: Motion, frame: Motion, time: number, from: number, to: number): void {
    const { own, placed, velocities, map, rate } = this;
    motion.mapAt(time, map);
    motion.rateAt(time, map, rate);
    for (let at = from; at < to; at += 3) {
      for (let i = 0; i < 3; i++) placed[at + i] = velocities[at + i] = own[at + i];
      multiply(map, LINEAR, placed, at, at);
      multiply(rate, LINEAR, velocities, at, at);
      if (motion === frame) continue;
      for (let i = 0, t = TRANSLATION; i < 3; i++, t++) {
        const travel = motion.numbers[CHANGE + t] - frame.numbers[CHANGE + t];
        placed[at + i] += motion.numbers[START + t] - frame.numbers[START + t] + time * travel;
        velocities[at + i] += travel;
      }
    }
  }
}

/** How fast the body's turn would carry the point at `at` along the direction. */
function swingAlong({ angle, numbers }: Motion, p: Float64Array, at: number): number {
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
function pullAlong({ angle, acceleration, numbers }: Motion): number {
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
