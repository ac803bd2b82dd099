import { distance3, dot3 } from '../../geometry/vectors.js';
import type { Foothold } from './foothold.js';

/** Unit vectors are that only to within rounding. */
const ROUNDING = 2 ** -40;

/** What holds for each of some footholds. Its vectors are as at the start, and turn with the body. */
export class FootholdBounds {
  /** Every `up` is within `spread` of this unit vector. */
  readonly axis = new Float64Array(3);
  readonly spread: number = 0;
  readonly hasFace: boolean = false;
  readonly leastSink: number = Infinity;
  readonly mostSink: number = 0;
  /** No sink is more than `excess` over the lever's height along its `up`. Tighter, where a hull's sink turns with that. */
  readonly lever: Float64Array;
  readonly excess: number = -Infinity;
  /** The greatest of their leeways. */
  readonly heightError: number = 0;
  readonly tilt: number = 0;

  constructor(holds: readonly Foothold[]) {
    const { axis } = this;
    this.lever = holds[holds.length >> 1].lever;
    for (const hold of holds) {
      const { up, sink, isFace, leeway } = hold;
      for (let i = 0; i < 3; i++) axis[i] += up[i];
      this.hasFace ||= isFace;
      this.leastSink = Math.min(this.leastSink, sink);
      this.mostSink = Math.max(this.mostSink, sink);
      this.excess = Math.max(this.excess, Math.max(sink, 0) - dot3(this.lever, up));
      this.heightError = Math.max(this.heightError, leeway.heightError(up));
      this.tilt = Math.max(this.tilt, (hold.tilt ??= leeway.tilt(up)));
    }
    const length = Math.sqrt(dot3(axis, axis));
    // Those of a shape that is hemmed in cancel out.
    for (let i = 0; i < 3; i++) axis[i] = length > 1 ? axis[i] / length : holds[0].up[i];
    for (const { up } of holds) this.spread = Math.max(this.spread, distance3(up, axis) + ROUNDING);
  }

  /** The least height of `sign` times a vector along any `up`, given the axis as it is turned by now. */
  leastHeight(axis: Float64Array, vector: Float64Array, sign = 1): number {
    const cosine = 1 - this.spread ** 2 / 2;
    const along = dot3(vector, axis);
    const length = Math.sqrt(dot3(vector, vector));
    if (sign * along <= -length * cosine) return -length;
    let across = 0;
    for (let i = 0; i < 3; i++) across += (vector[i] - along * axis[i]) ** 2;
    return sign * along * cosine - this.spread * Math.sqrt((across * Math.max(1 + cosine, 0)) / 2);
  }
}
