/** One entry per point and body that contains it. */
export interface Containers {
  readonly count: number;
  readonly query: Uint32Array;
  readonly body: Uint32Array;
}
