// What a step's casts come to, wherever their projectiles are kept.

import type { BodyId, CastHit, Vec3 } from '../../index.js';

/** A cast's result, not yet judged. */
export interface Touch {
  /** Of the projectile. `weapon` is an index. */
  readonly id: number;
  readonly weapon: number;
  readonly owner: BodyId;
  readonly hit: CastHit;
  /** Whether the projectile has hit since. */
  isSpent(): boolean;
  /** False while an earlier part of its path has yet to be swept again. */
  countsIn(step: number): boolean;
  spend(): void;
  /** Has the next step cover the path again from the start of this cast, carried along at `drift`. */
  sweepAgain(drift: Vec3 | undefined): void;
}

/** One call to the world. */
export interface Casting {
  /** What it resolves to is called when the step's turn has come. */
  readonly arrival: Promise<() => Touch[]>;
  /** For when the call failed. */
  sweepAllAgain(): void;
}
