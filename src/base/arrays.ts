type Numbers = Uint8Array | Int32Array | Uint32Array | Float64Array;

const SMALL = 64;

/**
 * An array with room for `length` numbers and as many of the old ones as fit. It is the same array, unless that is
 * too short or far too long, so that memory follows the need both ways.
 */
export function fitted<Values extends Numbers>(array: Values, length: number): Values {
  if (length <= array.length && array.length <= 8 * length + SMALL) return array;
  const replacement = new (array.constructor as new (length: number) => Values)(Math.ceil(1.5 * length) + 1);
  replacement.set(array.subarray(0, replacement.length));
  return replacement;
}

/** Copies a few numbers. Unlike `set` with `subarray`, it makes no object. */
export function copyDoubles(from: Float64Array, at: number, to: Float64Array, into: number, count: number): void {
  for (let i = 0; i < count; i++) to[into + i] = from[at + i];
}

/** Where the values stop being the same as that at `from`. */
export function endOfRun(values: Uint32Array, from: number): number {
  const value = values[from];
  let end = from + 1;
  while (end < values.length && values[end] === value) end++;
  return end;
}

/** 0, 1, 2 and so on. */
export function countingTo(length: number): Uint32Array<ArrayBuffer> {
  const numbers = new Uint32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}
