import type { Body } from '../../scene/body.js';

/** Answers pairs of bodies one at a time: by searching their octrees, or from the candidates that a filter found. */
export interface PairSolver<Result> {
  /** What the best result so far ranks by, lowest first. Infinity while there is none. */
  readonly key: number;
  /** Whether no other pair of triangles could change the answer. */
  readonly isDone: boolean;
  /** Whether `finish` had to search this pair's octrees for something that the kernels don't look for. */
  readonly hasSearched?: boolean;
  /** `a` has the lower id. Both stay loaded until `finish` has returned. */
  begin(a: Body, b: Body): void;
  search(): void;
  consider(triangleA: number, triangleB: number): void;
  finish(): Result | undefined;
}
