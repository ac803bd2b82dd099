/** The convex hull of 1 to 64 points (three numbers each), grown by `radius`. Two points make a capsule. */
export interface ConvexShape {
  readonly points: ArrayLike<number>;
  readonly radius?: number | undefined;
}
