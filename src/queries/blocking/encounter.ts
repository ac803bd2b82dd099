import type { Separation } from '../../geometry/convex/separation.js';
import type { FootholdGroup } from './foothold-group.js';
import type { Foothold } from './foothold.js';
import type { Leeway } from './leeway.js';

/** A touch that is to be judged. */
export interface Encounter {
  /** Measured, and with its face set. */
  readonly separation: Separation;
  readonly radius: number;
  /** The shape's, in a whole step, as the touched point sees it. */
  readonly travel: Float64Array;
  readonly time: number;
  /** Whether the core is the whole shape and nothing turns, so that the travel tells how deep it is in its footholds. */
  readonly isSteady: boolean;
  /** How far off the touch may be, and how far off a place is by float64's rounding alone. */
  readonly tie: number;
  readonly slack: number;
  readonly leeways: readonly Leeway[];
  thicknessAlong(direction: Float64Array): number;
  /** 1 or -1 if the core is part of a whole that lies flush on the triangle's front or back, or is sunk a little there. */
  sideOfWhole(): number;
  /** Costly, so asked for last. */
  footholds(): FootholdGroup;
  /** A direction of the footholds, at the time of the touch. Neither vector may be changed. */
  turned(up: Float64Array): Float64Array;
  /** How high a foothold's triangle reaches by then, as the separation places things. Not for a steady touch. */
  levelOf(hold: Foothold, up: Float64Array): number;
}
