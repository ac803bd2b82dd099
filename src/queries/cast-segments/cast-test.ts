import { copyDoubles } from '../../base/arrays.js';
import { Separation } from '../../geometry/convex/separation.js';
import { Nearest } from '../../geometry/nearest.js';
import { triangleNormal } from '../../geometry/normal.js';
import { findCrossing, segmentTouchesTriangle, Touch } from '../../geometry/segment-triangle.js';
import type { Body } from '../../scene/body.js';
import { CHANGE, Motion, START } from '../../geometry/motion.js';
import { toOwn, TRANSLATION, turnTriangle } from '../../geometry/pose.js';
import { Advance, RESTING_TOUCH } from '../../geometry/advance.js';
import { CastWindow } from './cast-window.js';
import type { Cast } from './cast.js';
import { ShapeSweep } from '../../geometry/shape-sweep.js';

/** How the cast meets the body at hand. */
export const SEGMENT = 0;
export const SHAPE = 1;
export const MOVING = 2;

// Offsets into `own`.
export const OWN_START = 0;
export const OWN_END = 3;
const TRIANGLE = 6;

/** One cast against the triangles of one body. This defines what a cast hits. */
export class CastTest {
  kind = SEGMENT;
  /** For a body at rest, the cast's ends and a triangle in the body's own space. */
  readonly own = new Float64Array(15);
  /** For a moving body, the cast's centre as a motion. */
  readonly path = new Motion();
  readonly window = new CastWindow();
  /** No touch after this fraction is of interest. Negative once nothing is. */
  limit = 1.5;
  /** But for a segment, how far from the surface the core may be and still count as touching. */
  reach = 0.5;
  /** What the last test found: the fraction and, but for a segment, the time within the window and the nearest points. */
  readonly touch = new Touch();
  readonly inWindow = new Touch();
  readonly nearest = new Nearest();
  private readonly sweep: ShapeSweep;
  private readonly advance: Advance;
  private readonly separation: Separation;

  constructor(readonly cast: Cast) {
    this.sweep = new ShapeSweep(this.inWindow, this.nearest, cast.core);
    this.separation = new Separation(cast.core);
    this.advance = new Advance(this.inWindow, this.nearest, cast.core);
  }

  enter(body: Body): void {
    const { own, window, sweep, cast } = this;
    const radius = cast.radiusAt(body);
    const bound = cast.boundAt(body);
    this.kind = cast.seesMove(body) ? MOVING : bound > 0 ? SHAPE : SEGMENT;
    if (this.kind !== SEGMENT) window.open(cast, body);
    if (this.kind === MOVING) {
      for (let axis = 0; axis < 3; axis++) {
        this.path.numbers[START + TRANSLATION + axis] = cast.ends[axis];
        this.path.numbers[CHANGE + TRANSLATION + axis] = cast.ends[3 + axis] - cast.ends[axis];
      }
      this.advance.prepare(body.motion, this.path, radius, window);
      this.reach = radius + 2 * this.advance.loosest;
      return;
    }
    for (let i = 0; i < 6; i++) own[i] = cast.ends[i];
    toOwn(body.pose, own, OWN_START, OWN_START);
    toOwn(body.pose, own, OWN_END, OWN_END);
    if (this.kind === SEGMENT) return;
    sweep.radius = radius;
    sweep.tolerance = RESTING_TOUCH * (bound + body.sphere[3] + window.length) + body.slack;
    this.reach = radius + 2 * sweep.tolerance;
  }

  touches(body: Body, triangle: number): boolean {
    if (this.kind !== SEGMENT) return this.sweepTouches(body, triangle);
    body.mesh.corners(triangle, this.own, TRIANGLE);
    return segmentTouchesTriangle(this.own, OWN_START, OWN_END, TRIANGLE, this.touch);
  }

  /** For a triangle that the segment is known to cross. */
  findCrossing(body: Body, triangle: number): void {
    body.mesh.corners(triangle, this.own, TRIANGLE);
    findCrossing(this.own, OWN_START, OWN_END, TRIANGLE, this.touch);
  }

  /**
   * After a touch at the start, what it ranks by: a sphere's distance, or a hull's gap plus its reach, which is still
   * positive where they cross.
   */
  findStartDistance(): number {
    const { separation, nearest } = this;
    const { core } = this.cast;
    if (core.isPoint) return Math.sqrt(nearest.squaredDistance);
    copyDoubles(this.kind === MOVING ? this.advance.placed : this.sweep.p, 0, separation.p, 0, 12);
    if (!separation.isApartAlong(nearest.direction)) {
      if (!triangleNormal(separation.p, 0, separation.face)) separation.face.set([1, 0, 0]);
      separation.restart();
      separation.tryAxes();
    }
    return separation.width + core.hull.reach;
  }

  /** After a touch of a moving triangle: whether the cast touches it again if it is moved off by `shift`. */
  touchesAgain(body: Body, triangle: number, shift: Float64Array): boolean {
    const { window, advance } = this;
    for (let axis = 0; axis < 3; axis++) window.start[axis] += shift[axis];
    advance.earliest = this.inWindow.fraction;
    const touches = this.sweepTouches(body, triangle);
    advance.earliest = 0;
    window.open(this.cast, body);
    return touches;
  }

  private sweepTouches(body: Body, triangle: number): boolean {
    const { sweep, advance, window } = this;
    sweep.limit = advance.limit = Math.min(this.limit - window.from, window.span);
    if (this.kind === MOVING) {
      body.mesh.corners(triangle, advance.own, 0);
      if (!advance.touches(body.motion, this.path)) return false;
    } else {
      body.mesh.corners(triangle, sweep.p, 0);
      turnTriangle(body.pose, sweep.p);
      if (!sweep.touches(window)) return false;
    }
    this.touch.fraction = Math.min(1, window.from + this.inWindow.fraction);
    return true;
  }
}
