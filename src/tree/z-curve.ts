import { select } from '../base/select.js';

const INDEX_BITS = 12;
const CODE_BITS = 32 - INDEX_BITS;
const DIGIT_BITS = CODE_BITS / 2;
const DIGITS = 2 ** DIGIT_BITS;
export const LONGEST_CURVE = 2 ** INDEX_BITS;

/** Orders a run of boxes along a Z-curve. One sort then gives all of its cuts, each across the middle of a cell. */
export class ZCurve {
  /** Each item's place on the curve, above its index in the run. */
  private readonly keys = new Int32Array(LONGEST_CURVE);
  private readonly halfSorted = new Int32Array(LONGEST_CURVE);
  private readonly starts = new Int32Array(DIGITS);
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
    this.setKeys(box);
    this.sortByDigit(keys, this.halfSorted, INDEX_BITS);
    this.sortByDigit(this.halfSorted, keys, INDEX_BITS + DIGIT_BITS);
    for (let i = 0; i < count; i++) {
      const item = keys[i] & (LONGEST_CURVE - 1);
      order[from + i] = unsortedOrder[item];
      const at = 6 * (from + i),
        source = 6 * item;
      boxes[at] = unsorted[source];
      boxes[at + 1] = unsorted[source + 1];
      boxes[at + 2] = unsorted[source + 2];
      boxes[at + 3] = unsorted[source + 3];
      boxes[at + 4] = unsorted[source + 4];
      boxes[at + 5] = unsorted[source + 5];
    }
  }

  private setKeys(box: Float64Array): void {
    const { keys, unsorted } = this;
    const [alongX, alongY, alongZ] = codesByAxis(box);
    const [x, y, z] = [2 * box[0], 2 * box[1], 2 * box[2]];
    const perX = (alongX.length - 0.01) / (2 * (box[3] - box[0])),
      perY = (alongY.length - 0.01) / (2 * (box[4] - box[1])),
      perZ = (alongZ.length - 0.01) / (2 * (box[5] - box[2]));
    for (let i = 0, at = 0, count = this.to - this.from; i < count; i++, at += 6) {
      keys[i] =
        i |
        alongX[((unsorted[at] + unsorted[at + 3] - x) * perX) | 0] |
        alongY[((unsorted[at + 1] + unsorted[at + 4] - y) * perY) | 0] |
        alongZ[((unsorted[at + 2] + unsorted[at + 5] - z) * perZ) | 0];
    }
  }

  /** One pass of a radix sort. */
  private sortByDigit(keys: Int32Array, sorted: Int32Array, shift: number): void {
    const count = this.to - this.from;
    const starts = this.starts.fill(0);
    for (let i = 0; i < count; i++) starts[(keys[i] >> shift) & (DIGITS - 1)]++;
    for (let digit = DIGITS - 1, start = count; digit >= 0; digit--) starts[digit] = start -= starts[digit];
    for (let i = 0; i < count; i++) sorted[starts[(keys[i] >> shift) & (DIGITS - 1)]++] = keys[i];
  }

  cleared(): this {
    this.from = this.to = 0;
    return this;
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
      const isAbove = ((keys[middle] >> bit) & 1) === 1;
      high = select(isAbove, middle, high);
      low = select(isAbove, low, middle);
    }
    return this.from + high;
  }
}

/** For each axis, the bits that each of its cells sets in a key. The longest side is always the next to be halved. */
function codesByAxis(box: Float64Array): Int32Array[] {
  const sides = [0, 1, 2].map((axis) => box[3 + axis] - box[axis]);
  const codes = [[0], [0], [0]];
  for (let bit = 0; bit < CODE_BITS; bit++) {
    const axis = sides.indexOf(Math.max(...sides));
    sides[axis] = codes[axis].length < LONGEST_CURVE / 2 ? sides[axis] / 2 : -1;
    const coarse = codes[axis];
    codes[axis] = [];
    for (const code of coarse) codes[axis].push(code, code | (1 << (31 - bit)));
  }
  return codes.map((list) => Int32Array.from(list));
}
