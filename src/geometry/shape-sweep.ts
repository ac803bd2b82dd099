import { CENTRE, TEST_SIZE, type Core } from './convex/core.js';
import type { Nearest } from './nearest.js';
import type { Touch } from './segment-triangle.js';
import type { Stretch } from './advance.js';

/** Newton's method needs a few steps. A search that takes this many is creeping along a graze, which is a touch. */
const MOST_STEPS = 128;

/** A core and its radius that sweep past triangles at rest, by conservative advancement as in advance.ts. */
export class ShapeSweep {
  /** The triangle, in the frame of the stretch, and room for the shape. */
  readonly p = new Float64Array(TEST_SIZE);
  radius = 0.5;
  tolerance = 0.5;
  limit = 0.5;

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
}
