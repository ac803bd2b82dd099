import { first } from '../base/lanes';
import { CANDIDATE, FRACTION_ERROR, MEMORY, MOST_CANDIDATES } from '../generated';
import { Slabs } from '../probes/slabs';
import { sweepProbe } from '../probes/sweep';

/**
 * The triangles that one sphere or capsule may touch first. It guesses how well each will rank, and looks no further
 * than the best guess. A wrong guess costs only time, since the solver then searches afresh.
 *
 * A key is the solver's: a fraction, or for a touch at the start, minus one over its distance.
 */
@unmanaged
export class Candidates {
  /** Every touch that ranks up to this key is among them. It only falls, since what was left out stays out. */
  covered: f64;
  /** Once it likely touches at the start: the distance beyond which no triangle is of interest. */
  farthest: f64;
  /** What the solver adds to a distance, to keep a capsule's positive. */
  private spineReach: f64;
  count: i32;
  private list: usize;

  begin(cast: i32, spineReach: f64): void {
    this.list = MEMORY.candidates + CANDIDATE.size * MOST_CANDIDATES * cast;
    this.spineReach = spineReach;
    this.covered = this.farthest = Infinity;
    this.count = 0;
  }

  /** For what the probe has just accepted. It may lower the limit of `cast`. Returns whether there is room for another. */
  add(body: i32, triangle: i32, radius: f64, cast: Slabs): bool {
    const mayTouchAtStart = sweepProbe.earliest === 0;
    if (mayTouchAtStart) this.guessDistance(radius, cast);
    else this.guessTime(cast);
    const at = this.list + CANDIDATE.size * this.count;
    store<i32>(at, body, CANDIDATE.body);
    store<i32>(at, triangle, CANDIDATE.triangle);
    store<f32>(at, mayTouchAtStart ? <f32>(-1 / sweepProbe.leastDistance) : sweepProbe.earliest, CANDIDATE.leastKey);
    return ++this.count < MOST_CANDIDATES;
  }

  private guessTime(cast: Slabs): void {
    const time = sweepProbe.likelyTime;
    if (time >= min(first(cast.limit), 1)) return;
    this.covered = min(this.covered, <f64>time - 4 * FRACTION_ERROR);
    cast.setLimit(time);
    this.dropAfter(first(cast.limit));
  }

  private guessDistance(radius: f64, cast: Slabs): void {
    const doubt = sweepProbe.distanceDoubt;
    const distance = sweepProbe.leastDistance + doubt;
    if (distance + 2 * doubt >= min(radius, this.farthest)) return;
    this.covered = min(this.covered, -1 / (distance + this.spineReach));
    this.farthest = distance + doubt;
    cast.setLimit(4 * FRACTION_ERROR);
    this.dropAfter(<f32>(-1 / this.farthest));
  }

  private dropAfter(key: f32): void {
    const end = this.list + CANDIDATE.size * this.count;
    this.count = 0;
    for (let at = this.list; at < end; at += CANDIDATE.size) {
      const isKept = load<f32>(at, CANDIDATE.leastKey) <= key;
      v128.store(this.list + CANDIDATE.size * this.count, v128.load(at));
      this.count += <i32>isKept;
    }
  }
}
