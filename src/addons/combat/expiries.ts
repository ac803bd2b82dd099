import type { CastHit, CastHits } from '../../index.js';
import { grown } from './columns.js';
import type { Sweep } from './pool.js';

type Hit = CastHit & { query: number };

/** How far off a cast's fraction can be, so that a touch at the very end of a path still counts. */
const FRACTION_ERROR = 1e-10;

/** Keeps a dash short enough to be cast precisely, however brief the life. */
const LEAST_DASH_SHARE = 2 ** -20;

/** The share of a step in which a dash covers its bolt's whole path. */
export function dashShareOf(lifeShare: number): number {
  return Math.max(lifeShare, LEAST_DASH_SHARE);
}

/**
 * By slot, where within its last step a projectile ran out of life. Bodies move through the whole of a cast, so the
 * last one is made for the whole step too, and what it meets too late is left out afterwards.
 */
export class Expiries {
  private step = new Float64Array(0);
  private lifeShare = new Float64Array(0);
  /** The share of the cast that is flown. More than `lifeShare` where the cast makes up for an earlier one. */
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

  /** The hits of a step's casts that came within their projectiles' lives, one a projectile at most. */
  inTime({ step, slot: slots, firstDash, count }: Sweep, hits: CastHits): Hit[] {
    const timely: Hit[] = [];
    const slotsWithHits = firstDash < count ? new Set<number>() : undefined;
    for (const hit of hits) {
      const slot = slots[hit.query];
      if (this.step[slot] === step) {
        // Hits come in the order of their casts, and a dash counts only where the first cast found nothing.
        if (!this.reaches(slot, hit.fraction, hit.query >= firstDash) || slotsWithHits?.has(slot)) continue;
        slotsWithHits?.add(slot);
        hit.fraction = Math.min(hit.fraction, this.lifeShare[slot]);
      }
      timely.push(hit);
    }
    return timely;
  }

  grow(capacity: number): void {
    this.step = grown(this.step, capacity);
    this.lifeShare = grown(this.lifeShare, capacity);
    this.pathShare = grown(this.pathShare, capacity);
  }

  private reaches(slot: number, fraction: number, isDash: boolean): boolean {
    // A dash's error is taken as a share of the path, which may be a tiny part of the cast.
    if (isDash) return fraction <= dashShareOf(this.lifeShare[slot]) * (1 + FRACTION_ERROR);
    return fraction <= this.pathShare[slot] + FRACTION_ERROR;
  }
}
