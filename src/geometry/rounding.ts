/** Covers the rounding of a few float64 operations many times over. */
export const FLOAT64_SLACK = 2 ** -46;
