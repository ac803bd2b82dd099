// Integer arithmetic for the rare cases that float64 can't settle. Points are offsets into one array.

export type BigVec3 = [bigint, bigint, bigint];

const bits = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(8));

function splitFloat(value: number): { mantissa: bigint; exponent: number } {
  bits.setFloat64(0, Math.abs(value));
  const word = bits.getBigUint64(0);
  const biased = Number(word >> 52n);
  const magnitude = (word & 0xfffffffffffffn) | (biased > 0 ? 1n << 52n : 0n);
  return { mantissa: value < 0 ? -magnitude : magnitude, exponent: Math.max(biased, 1) };
}

/** Finite numbers as integers, all multiplied by the same power of two. */
export function toIntegers(values: readonly number[]): bigint[] {
  const parts = values.map(splitFloat);
  const lowest = parts.reduce((low, part) => (part.mantissa === 0n ? low : Math.min(low, part.exponent)), 2047);
  return parts.map(({ mantissa, exponent }) => (mantissa === 0n ? 0n : mantissa << BigInt(exponent - lowest)));
}

/** The vectors from the point at `origin` to each of the others, all multiplied by the same power of two. */
export function exactOffsets(p: ArrayLike<number>, origin: number, ...others: number[]): BigVec3[] {
  const n = toIntegers([origin, ...others].flatMap((at) => [p[at], p[at + 1], p[at + 2]]));
  return others.map((_, i) => [n[3 * i + 3] - n[0], n[3 * i + 4] - n[1], n[3 * i + 5] - n[2]]);
}

export function exactCross(u: BigVec3, v: BigVec3): BigVec3 {
  return [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
}

export function exactDot(u: BigVec3, v: BigVec3): bigint {
  return u[0] * v[0] + u[1] * v[1] + u[2] * v[2];
}

export function exactSign(value: bigint): number {
  return value > 0n ? 1 : value < 0n ? -1 : 0;
}

/** A quotient between -1 and 1, to float64 precision however long the integers are. */
export function exactRatio(numerator: bigint, denominator: bigint): number {
  return Number((numerator << 256n) / denominator) / 2 ** 256;
}
