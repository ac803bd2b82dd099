/**
 * Exact answers in BigInt arithmetic, by a method that the engine does not use. Two simplices meet if a
 * small system of linear equations and inequalities in their barycentric coordinates has a solution,
 * which Fourier-Motzkin elimination decides. Coplanar and collapsed shapes need no special case.
 */
type Points = readonly ArrayLike<number>[];
/** The linear form row[0] + row[1] * x1 + row[2] * x2 + ... */
type Row = bigint[];

/** With a positive denominator. */
export interface Rational {
  numerator: bigint;
  denominator: bigint;
}

export function compareRationals(a: Rational, b: Rational): number {
  return Math.sign(Number(a.numerator * b.denominator - b.numerator * a.denominator));
}

export function rationalToNumber({ numerator, denominator }: Rational): number {
  return Number((numerator << 200n) / denominator) / 2 ** 200;
}

/** The points, all scaled by one power of two that makes their coordinates whole. */
function toIntegers(points: Points): bigint[][] {
  const split = points.map((point) =>
    Array.from(point, (value) => {
      if (!Number.isFinite(value)) throw new RangeError(`The oracle was given ${value}`);
      let shift = 0;
      for (; !Number.isInteger(value); shift += 8) value *= 256;
      return { value, shift };
    }),
  );
  const largest = Math.max(...split.flat().map(({ shift }) => shift));
  return split.map((point) => point.map(({ value, shift }) => BigInt(value) << BigInt(largest - shift)));
}

/** A positive multiple of `row`, plus the multiple of `pivot` that cancels variable `k`. */
function cancel(row: Row, pivot: Row, k: number): Row {
  if (row[k] === 0n) return row;
  const sign = pivot[k] < 0n ? -1n : 1n;
  return row.map((value, i) => sign * (value * pivot[k] - pivot[i] * row[k]));
}

/** The least x1 for which all `zeros` are 0 and all `positives` are at least 0, if there is one. x1 is at least 0. */
function leastSolution(zeros: Row[], positives: Row[]): Rational | null {
  for (let k = zeros[0].length - 1; k > 1; k--) {
    const pivot = zeros.find((row) => row[k] !== 0n);
    if (pivot) {
      zeros = zeros.filter((row) => row !== pivot).map((row) => cancel(row, pivot, k));
      positives = positives.map((row) => cancel(row, pivot, k));
    } else {
      const upper = positives.filter((row) => row[k] < 0n);
      positives = positives.flatMap((row) =>
        row[k] === 0n ? [row] : row[k] > 0n ? upper.map((bound) => cancel(row, bound, k)) : [],
      );
    }
  }
  const rows = [...positives, ...zeros, ...zeros.map((row) => row.map((value) => -value))];
  let least = { numerator: 0n, denominator: 1n };
  for (const [constant, slope] of rows) {
    const bound = { numerator: -constant, denominator: slope };
    if (slope > 0n && compareRationals(bound, least) > 0) least = bound;
  }
  return rows.every(([constant, slope]) => constant * least.denominator + slope * least.numerator >= 0n) ? least : null;
}

/** Whether every point of `a` is below every point of `b` along some axis. Comparing floats is exact. */
function isBelow(a: Points, b: Points): boolean {
  for (let axis = 0; axis < 3; axis++) {
    let [top, bottom] = [-Infinity, Infinity];
    for (const point of a) top = Math.max(top, point[axis]);
    for (const point of b) bottom = Math.min(bottom, point[axis]);
    if (top < bottom) return true;
  }
  return false;
}

/** The least weight of a[1] among the points that the convex hulls of `a` and `b` share. */
function meet(a: Points, b: Points): Rational | null {
  if (isBelow(a, b) || isBelow(b, a)) return null;
  const points = toIntegers([...a, ...b]);
  const [[originA, ...restA], [originB, ...restB]] = [points.slice(0, a.length), points.slice(a.length)];
  const zeros = [0, 1, 2].map((axis) => [
    originA[axis] - originB[axis],
    ...restA.map((point) => point[axis] - originA[axis]),
    ...restB.map((point) => originB[axis] - point[axis]),
  ]);
  const row = (valueAt: (i: number) => number) => zeros[0].map((_, i) => BigInt(valueAt(i)));
  const noWeightNegative = zeros[0].slice(1).map((_, k) => row((i) => (i === k + 1 ? 1 : 0)));
  const sumOfAWithinOne = row((i) => (i === 0 ? 1 : i < a.length ? -1 : 0));
  const sumOfBWithinOne = row((i) => (i === 0 ? 1 : i < a.length ? 0 : -1));
  return leastSolution(zeros, [...noWeightNegative, sumOfAWithinOne, sumOfBWithinOne]);
}

/** The fraction at which a segment first touches a triangle, or null. A collapsed triangle is its segment or point. */
export function exactFirstTouch(start: ArrayLike<number>, end: ArrayLike<number>, triangle: Points): Rational | null {
  return meet([start, end], triangle);
}

export function exactTrianglesMeet(a: Points, b: Points): boolean {
  return meet(a, b) !== null;
}

/** Meshes never report a triangle for which this is false. */
export function hasArea(triangle: Points): boolean {
  const [a, b, c] = toIntegers(triangle);
  return [0, 1, 2].some((i) => {
    const j = (i + 1) % 3;
    return (b[i] - a[i]) * (c[j] - a[j]) !== (b[j] - a[j]) * (c[i] - a[i]);
  });
}
