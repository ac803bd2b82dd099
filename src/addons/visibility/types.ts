/** How to read a view-projection matrix, and which bodies count. */
export interface VisibilityOptions {
  /**
   * The range of depth in clip space: 'zero-to-one' for WebGPU, 'minus-one-to-one' for WebGL.
   * The default is the latter, which is the wider and so drops nothing under either.
   */
  depth?: 'zero-to-one' | 'minus-one-to-one' | undefined;
  /** The layers to see. Default: all. */
  mask?: number | undefined;
}

/** The same, for one body's triangles. */
export interface VisibleTrianglesOptions extends VisibilityOptions {
  /** The indices that the mesh was built from; with `firstTriangle`, all that they were a part of. Leave out for geometry that has none. */
  indices?: ArrayLike<number> | undefined;
}

/** A body's triangles in view, each once, in the caller's order. */
export interface VisibleTriangles {
  readonly count: number;
  /** In the caller's own numbering. */
  readonly triangles: Uint32Array<ArrayBuffer>;
  /** Their vertices, three each: ready for an index buffer. */
  readonly indices: Uint32Array<ArrayBuffer>;
}

/** A matrix and its options, checked. */
export interface View {
  viewProjection: ArrayLike<number>;
  depthFromZero: boolean;
  mask: number;
}
