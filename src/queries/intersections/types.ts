import type { Contact } from '../contacts/types.js';

/** Two bodies that meet, with every pair of their triangles that does. */
export interface Intersection extends Contact {
  /** Two numbers per pair (A's triangle, B's triangle), sorted, each pair once. */
  trianglePairs: Uint32Array;
  /** Six numbers per pair: where they meet. For a coplanar pair, a segment inside the shared area. */
  segments: Float64Array;
}
