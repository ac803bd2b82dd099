import { fitted } from '../../base/arrays.js';

const FAN_BITS = 4;
const FAN = 1 << FAN_BITS;
/** Enough for 2²⁴ slots under one row. */
const LEVELS = 6;

/** A time for each slot, and above every sixteen a time that none is before. So finding what is due costs what is found. */
export class Deadlines {
  private readonly levels = Array.from({ length: LEVELS }, () => new Float64Array(FAN).fill(Infinity));

  /** Slots from `count` on must have no time. */
  resize(count: number): void {
    this.levels.forEach((old, level) => {
      const times = fitted(old, (count >> (FAN_BITS * level)) + 2 * FAN);
      if (times !== old) this.levels[level] = times.fill(Infinity, old.length);
    });
  }

  set(slot: number, time: number): void {
    const { levels } = this;
    levels[0][slot] = time;
    // All the way up: levels shrink at different counts, so one may have lost a time that the level below still has.
    for (let level = 1, at = slot >> FAN_BITS; level < LEVELS; level++, at >>= FAN_BITS) {
      if (time < levels[level][at]) levels[level][at] = time;
    }
  }

  clear(slot: number): void {
    this.levels[0][slot] = Infinity;
  }

  /** Adds the slots whose time is `time` or sooner to `due`, and clears them. */
  takeDue(time: number, due: number[], level = LEVELS - 1, row = 0): void {
    const times = this.levels[level];
    let soonest = Infinity;
    for (let at = FAN * row; at < FAN * (row + 1); at++) {
      if (times[at] <= time) {
        if (level > 0) this.takeDue(time, due, level - 1, at);
        else times[(due[due.length] = at)] = Infinity;
      }
      if (times[at] < soonest) soonest = times[at];
    }
    if (level < LEVELS - 1) this.levels[level + 1][row] = soonest;
  }
}
