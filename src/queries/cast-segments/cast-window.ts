import { exactly } from '../../geometry/real.js';
import { FLOAT64_SLACK } from '../../geometry/rounding.js';
import type { Body } from '../../scene/body.js';
import { CHANGE, START } from '../../geometry/motion.js';
import { TRANSLATION } from '../../geometry/pose.js';
import type { Stretch } from '../../geometry/advance.js';
import type { Cast } from './cast.js';

/** A cast that is this many times as long as a body is large would lose that body's detail to rounding. */
const LONG = 2 ** 14;

/**
 * The stretch of a cast that is tested against one body. That is all of it, unless it is far longer than the body:
 * then it is the stretch near the body, so that the rest adds nothing to the tolerance.
 */
export class CastWindow implements Stretch {
  /** The fraction of the cast at which it opens, and for how much of the cast it lasts. */
  from = 0.5;
  span = 0.5;
  /** The cast's centre at `from`, and its whole travel, both relative to the body's translation. */
  readonly start = new Float64Array(3);
  readonly travel = new Float64Array(3);
  /** A bound on how far the centre goes within the window. */
  length = 0.5;

  open(cast: Cast, body: Body): void {
    const { start, travel } = this;
    const { ends } = cast;
    const motion = cast.seesMove(body) ? body.motion : undefined;
    this.length = 0;
    for (let axis = 0, at = TRANSLATION; axis < 3; axis++, at++) {
      start[axis] = ends[axis] - (motion ? motion.numbers[START + at] : body.pose[at]);
      travel[axis] = ends[3 + axis] - ends[axis] - (motion ? motion.numbers[CHANGE + at] : 0);
      this.length += Math.abs(travel[axis]);
    }
    this.from = 0;
    this.span = 1;
    if (this.length > LONG * (body.sphere[3] + cast.boundAt(body))) this.narrow(cast, body);
  }

  private narrow(cast: Cast, body: Body): void {
    const { start, travel } = this;
    const moves = cast.seesMove(body);
    const { numbers, arm } = body.motion;
    const speed = Math.hypot(...travel);
    // A body that turns may be anywhere within its arm of its translation.
    const toCentre = (axis: number): number => (moves ? 0 : body.sphere[axis] - body.pose[TRANSLATION + axis]);
    const nearest =
      travel.reduce((sum, step, axis) => sum + (toCentre(axis) - start[axis]) * (step / speed), 0) / speed;
    const reach = 1.01 * ((moves ? arm : body.sphere[3]) + cast.boundAt(body)) + 4 * body.slack;
    const half = reach / speed + FLOAT64_SLACK * Math.abs(nearest);
    const from = (this.from = Math.max(0, Math.min(1, nearest - half)));
    this.span = Math.max(0, Math.min(1, nearest + half)) - from;
    this.length *= this.span;
    for (let axis = 0, at = TRANSLATION; axis < 3 && from > 0; axis++, at++) {
      start[axis] = exactly((lift) => {
        const [first, last] = [lift(cast.ends[axis]), lift(cast.ends[3 + axis])];
        const way = last.minus(first).minus(lift(moves ? numbers[CHANGE + at] : 0));
        const origin = lift(moves ? numbers[START + at] : body.pose[at]);
        return first.minus(origin).plus(lift(from).times(way)).over(lift(1));
      });
    }
  }
}
