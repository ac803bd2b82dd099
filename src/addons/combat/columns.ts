export type Floats = Float32Array | Float64Array;

export function grown<T extends Floats | Uint16Array | Uint32Array>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}
