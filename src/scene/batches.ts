// Queries once they are checked and copied: what both backends take.

import type { BodyId } from './query-types.js';

/** Float32 input stays float32: it is half the size, and goes to the GPU as it is. */
export type Coordinates = Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;

/** One value for all queries (`step` 0) or one each (`step` 1): query i reads `values[i * step]`. */
export interface PerQuery<Values> {
  readonly values: Values;
  readonly step: 0 | 1;
}

interface Batch {
  readonly count: number;
  readonly mask: PerQuery<Uint32Array<ArrayBuffer>>;
  readonly ignore: PerQuery<Uint32Array<ArrayBuffer>>;
}

/** A cast that starts out touching ranks by -1 / distance, ahead of every fraction. No distance counts as less than this. */
export const LEAST_DISTANCE = 1e-30;

export type CastMode = 'closest' | 'any' | 'all';

export interface CastBatch extends Batch {
  readonly start: Coordinates;
  readonly end: Coordinates;
  readonly radius: PerQuery<Float64Array>;
  readonly marginMask: PerQuery<Uint32Array<ArrayBuffer>>;
  readonly hasRadius: boolean;
  readonly moving: boolean;
  readonly mode: CastMode;
  readonly exact: boolean;
}

export interface PointBatch extends Batch {
  readonly points: Coordinates;
  readonly maxDistance: number;
}

export type PairKind = 'contacts' | 'intersections' | 'impacts' | 'clearances';

export interface PairBatch {
  readonly kind: PairKind;
  /** The indices, in rising order, of the bodies of which a pair must hold one. Undefined for all. */
  readonly seeds: Uint32Array | undefined;
  /** For a body's id, the higher ids with which it makes no pair. */
  readonly excluded: ReadonlyMap<BodyId, ReadonlySet<BodyId>>;
  readonly within: number;
}
