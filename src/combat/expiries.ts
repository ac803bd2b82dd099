import { grown } from './columns.js';

/** How far off a cast's fraction can be, so that a touch at the very end of a path still counts. */
const FRACTION_ERROR = 1e-10;

/**
 * By slot, where within its last step a projectile ran out of life. Bodies move through the whole of a cast, so the
 * last one is made for the whole step too, and what it meets too late is left out afterwards.
 */
export class Expiries {
  private step = new Float64Array(0);
  private lifeShare = new Float64Array(0);
  /** The share of the cast that is flown. More than `lifeShare` where the cast starts behind the projectile's tip. */
  private pathShare = new Float64Array(0);

  record(slot: number, step: number, lifeShare: number, pathShare: number): void {
    this.step[slot] = step;
    this.lifeShare[slot] = lifeShare;
    this.pathShare[slot] = pathShare;
  }

  /** The share of a step that the projectile lived through. */
  lifeShareOf(slot: number, step: number): number {
    return this.step[slot] === step ? this.lifeShare[slot] : 1;
  }

  /** Whether the projectile got as far as this fraction of a step's cast. */
  reaches(slot: number, step: number, fraction: number): boolean {
    return this.step[slot] !== step || fraction <= this.pathShare[slot] + FRACTION_ERROR;
  }

  grow(capacity: number): void {
    this.step = grown(this.step, capacity);
    this.lifeShare = grown(this.lifeShare, capacity);
    this.pathShare = grown(this.pathShare, capacity);
  }
}
