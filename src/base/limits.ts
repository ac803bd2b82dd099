/** The largest coordinate, radius, margin or scale: its square must fit float32. */
export const MAX_COORDINATE = 1e15;
export const MAX_TRIANGLES = 2 ** 24;
/** Triangles are numbered below this, so that a pair of numbers fits one float64. */
export const MAX_TRIANGLE_NUMBER = 2 ** 26;
/** Of a mesh that keeps its vertices' numbers. */
export const MAX_VERTICES = 3 * MAX_TRIANGLES;
export const MAX_JOINTS = 2 ** 16;
export const MAX_BODIES = 2 ** 20;
/** Casts or points in one call. */
export const MAX_QUERIES = 2 ** 24;
/** Hits, containers or pairs of triangles from one call. */
export const MAX_RESULTS = 2 ** 24;
/** Pairs of bodies that one call may have to look at. */
export const MAX_PAIRS = 2 ** 22;

export function tooManyResults(): RangeError {
  return new RangeError(`the query has more results than the limit of ${MAX_RESULTS}: split it into smaller ones`);
}

export function tooManyPairs(): RangeError {
  return new RangeError(`more pairs of bodies overlap than the limit of ${MAX_PAIRS}: narrow the query with layers`);
}
