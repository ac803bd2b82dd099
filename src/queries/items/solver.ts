import type { Body } from '../../scene/body.js';
import type { Recorded } from '../query.js';
import type { HitList } from './hit-list.js';
import type { LinkedRecords } from './linked-records.js';

/**
 * Answers casts or points one at a time: by searching the scene, or from the candidates that a filter found.
 * Both ways go through the same tests, which is why the backends agree. Bodies go by their index.
 */
export interface ItemSolver {
  readonly hits: HitList;
  /** What the best result so far ranks by, lowest first. Infinity while there is none. */
  readonly key: number;
  begin(item: number): void;
  search(): void;
  /** A shorter way to search the items from `from` on, if it has one. Returns the first item that it left. */
  searchRun?(from: number, to: number): number | undefined;
  /** Tests one candidate. */
  consider(body: number, triangle: number): void;
  /** Takes a candidate on the filter's word, with its key as the filter has it in `estimates[at]`. */
  accept(body: number, triangle: number, estimates: Float32Array, at: number): void;
  /**
   * A shorter way from `begin` to `finish` for a run of items that have no record, or one that is sure. It starts at
   * `item`, and returns the first item that must go the long way.
   */
  acceptRun?(item: number, found: LinkedRecords): number;
  /** A shorter way still through all the records of some items, if it has one. Returns how many it rechecked. */
  settleRuns?(found: Recorded): number | undefined;
  finish(): void;
}

/** The best triangle so far: by key, then by lowest body id, then by lowest triangle number. */
export class Best {
  key = Infinity;
  body = 0;
  triangle = 0;
  private id = 0;
  private number = 0;

  wouldTake(key: number, { id, mesh }: Body, triangle: number): boolean {
    return key === this.key ? (id - this.id || mesh.numbers[triangle] - this.number) < 0 : key < this.key;
  }

  offer(key: number, body: Body, triangle: number): boolean {
    if (!this.wouldTake(key, body, triangle)) return false;
    this.key = key;
    this.body = body.index;
    this.triangle = triangle;
    this.id = body.id;
    this.number = body.mesh.numbers[triangle];
    return true;
  }
}
