import { CENTRE, TEST_SIZE, type Core } from './convex/core.js';
import type { Nearest } from './nearest.js';
import { triangleNormal } from './normal.js';
import type { Touch } from './segment-triangle.js';
import type { Stretch } from './advance.js';

/** Newton's method needs a few steps. A search that takes this many is creeping along a graze, which is a touch. */
const MOST_STEPS = 128;
/** A search that gets to this step may be skimming the face, where each step only halves the way. */
const SKIMMING = 2;

/** A core and its radius that sweep past triangles at rest, by conservative advancement as in advance.ts. */
export class ShapeSweep {
  /** The triangle, in the frame of the stretch, and room for the shape. */
  readonly p = new Float64Array(TEST_SIZE);
  radius = 0.5;
  tolerance = 0.5;
  limit = 0.5;
  private readonly face = new Float64Array(3);

  /** A test leaves its time in `touch`, and the nearest points at that time in `nearest`. */
  constructor(
    private readonly touch: Touch,
    private readonly nearest: Nearest,
    private readonly core: Core,
  ) {}

  /** Whether the first touch is no later than `limit`. */
  touches({ start, travel, span }: Stretch): boolean {
    const { p, nearest, core } = this;
    const { direction } = nearest;
    let isCareful = false;
    for (let time = 0, steps = 0; time <= this.limit; steps++) {
      this.touch.fraction = time;
      p[CENTRE] = start[0] + time * travel[0];
      p[CENTRE + 1] = start[1] + time * travel[1];
      p[CENTRE + 2] = start[2] + time * travel[2];
      if (steps === SKIMMING && this.staysOffFace(travel)) return false;
      if (!core.findNearest(p, nearest, isCareful)) return true;
      const x = direction[0],
        y = direction[1],
        z = direction[2];
      const highest = Math.max(
        x * p[0] + y * p[1] + z * p[2],
        x * p[3] + y * p[4] + z * p[5],
        x * p[6] + y * p[7] + z * p[8],
      );
      const gap = x * p[CENTRE] + y * p[CENTRE + 1] + z * p[CENTRE + 2] - highest - this.radius + core.low;
      if (steps > MOST_STEPS) return true;
      if (gap <= this.tolerance) {
        if (isCareful || Math.sqrt(nearest.squaredDistance) <= this.radius + 2 * this.tolerance) return true;
        isCareful = true;
        continue;
      }
      const closing = -(x * travel[0] + y * travel[1] + z * travel[2]);
      // A touch at the very end must not be lost to rounding.
      if (gap - closing * (span - time) > this.tolerance) return false;
      time = Math.min(span, time + gap / closing);
    }
    return false;
  }

  /** Whether it stays farther from the triangle's plane than any touch can be, from the time in `touch` to `limit`. */
  private staysOffFace(travel: Float64Array): boolean {
    const { p, face, core } = this;
    if (!triangleNormal(p, 0, face)) return false;
    const x = face[0],
      y = face[1],
      z = face[2];
    const a = x * p[0] + y * p[1] + z * p[2],
      b = x * p[3] + y * p[4] + z * p[5],
      c = x * p[6] + y * p[7] + z * p[8];
    const centre = x * p[CENTRE] + y * p[CENTRE + 1] + z * p[CENTRE + 2];
    const rise = (x * travel[0] + y * travel[1] + z * travel[2]) * (this.limit - this.touch.fraction);
    core.project(face, 0);
    const above = centre + Math.min(rise, 0) + core.low - Math.max(a, b, c);
    const below = Math.min(a, b, c) - centre - Math.max(rise, 0) - core.high;
    return Math.max(above, below) > this.radius + 2 * this.tolerance;
  }
}
