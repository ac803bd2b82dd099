/** The points that have a surface in range, ordered by query. Each array holds `count` entries of 1 or 3 numbers. */
export interface PointHits {
  readonly count: number;
  readonly query: Uint32Array;
  readonly body: Uint32Array;
  readonly triangle: Uint32Array;
  readonly distance: Float64Array;
  readonly point: Float64Array;
  /** The triangle's unit front normal, in world space. Computed at the first read. */
  readonly faceNormal: Float64Array;
  /** 1 where the point is inside that body, as `findContainers` has it. Computed at the first read. */
  readonly inside: Uint8Array;
}
