export type Elements = ArrayBufferView & { length: number; BYTES_PER_ELEMENT: number };

/** 64 bits that tell one state of some arrays from another. */
export function checksumOf(arrays: Elements[]): string {
  let first = 1;
  let second = 2;
  for (const { buffer, byteOffset, byteLength, BYTES_PER_ELEMENT } of arrays) {
    const words =
      BYTES_PER_ELEMENT >= 4
        ? new Uint32Array(buffer, byteOffset, byteLength / 4)
        : new Uint8Array(buffer, byteOffset, byteLength);
    for (let i = 0; i < words.length; i++) {
      first = Math.imul(first ^ words[i], 0x85ebca6b);
      first ^= first >>> 15;
      second = Math.imul(second + words[i] + first, 0xc2b2ae35);
      second ^= second >>> 13;
    }
  }
  return `${first} ${second}`;
}
