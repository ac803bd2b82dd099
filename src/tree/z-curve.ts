const INDEX_BITS = 12;
const CODE_BITS = 32 - INDEX_BITS;
export const LONGEST_CURVE = 2 ** INDEX_BITS;

/** Orders a run of boxes along a Z-curve. One sort then gives all of its cuts, each across the middle of a cell. */
export class ZCurve {
  /** Each item's place on the curve, above its index in the run. */
  private readonly keys = new Uint32Array(LONGEST_CURVE);
  private readonly unsorted = new Float32Array(6 * LONGEST_CURVE);
  private readonly unsortedOrder = new Uint32Array(LONGEST_CURVE);
  private from = 0;
  private to = 0;

  /** `box` is round the run. */
  sort(boxes: Float32Array, order: Uint32Array, from: number, to: number, box: Float64Array): void {
    const { keys, unsorted, unsortedOrder } = this;
    const count = to - from;
    this.from = from;
    this.to = to;
    unsorted.set(boxes.subarray(6 * from, 6 * to));
    unsortedOrder.set(order.subarray(from, to));
    for (let i = 0; i < count; i++) keys[i] = i;
    codesByAxis(box).forEach((codes, axis) => {
      const perUnit = (codes.length - 0.01) / (2 * (box[3 + axis] - box[axis]));
      for (let i = 0, at = axis; i < count; i++, at += 6) {
        keys[i] |= codes[((unsorted[at] + unsorted[at + 3] - 2 * box[axis]) * perUnit) | 0];
      }
    });
    keys.subarray(0, count).sort();
    for (let i = 0; i < count; i++) {
      const item = keys[i] & (LONGEST_CURVE - 1);
      order[from + i] = unsortedOrder[item];
      for (let side = 0; side < 6; side++) boxes[6 * (from + i) + side] = unsorted[6 * item + side];
    }
  }

  covers(from: number, to: number): boolean {
    return from >= this.from && to <= this.to;
  }

  /** Where the second part of a run within the sorted one begins. */
  split(from: number, to: number): number {
    const { keys } = this;
    let low = from - this.from;
    let high = to - 1 - this.from;
    const bit = 31 - Math.clz32(keys[low] ^ keys[high]);
    if (bit < INDEX_BITS) return (from + to) >> 1;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((keys[middle] >>> bit) & 1) high = middle;
      else low = middle;
    }
    return this.from + high;
  }
}

/** For each axis, the bits that each of its cells sets in a key. The longest side is always the next to be halved. */
function codesByAxis(box: Float64Array): number[][] {
  const sides = [0, 1, 2].map((axis) => box[3 + axis] - box[axis]);
  const codes = [[0], [0], [0]];
  for (let bit = 0; bit < CODE_BITS; bit++) {
    const axis = sides.indexOf(Math.max(...sides));
    sides[axis] = codes[axis].length < LONGEST_CURVE / 2 ? sides[axis] / 2 : -1;
    const coarse = codes[axis];
    codes[axis] = [];
    for (const code of coarse) codes[axis].push(code, code | (1 << (31 - bit)));
  }
  return codes;
}
