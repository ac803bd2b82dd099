import { boxArea, clearBox, growBox } from './box.js';
import { LONGEST_CURVE, ZCurve } from './z-curve.js';

const MOST_BINS = 16;
/** Cuts go across x, y or z, or part the large items from the small: a ground plane from the town on it. */
const BY_SIZE = 3;
const WAYS = 4;
/** An item counts as large from this share of its group's area. */
const LARGE = 1 / 32;
/** Among many items of like size, this many show where to cut. */
const SAMPLES = 256;
/** From this many items on, the small cuts are not worth weighing one by one, unless the items differ much in size. */
const HUGE = 2 ** 17;
/** Items are of like size if none has more than this many times its share of their box's area. */
const LIKE_SIZE = 64;

/** Cuts runs of boxes in two by the surface area heuristic, reordering them as it goes. */
export class Splitter {
  /** The item now at each position. */
  readonly order: Uint32Array;
  readonly boxes: Float32Array;
  private readonly bins = new Float64Array(WAYS * MOST_BINS * 6);
  private readonly counts = new Int32Array(WAYS * MOST_BINS);
  /** For each way, the key at which its bins start and the bins per unit. */
  private readonly scales = new Float64Array(2 * WAYS);
  private readonly costAbove = new Float64Array(MOST_BINS);
  private readonly box = new Float64Array(6);
  private readonly curve: ZCurve | undefined;
  private cutWay = 0;
  private cutBin = 0;

  constructor(boxes: Float32Array, order: Uint32Array) {
    this.boxes = boxes;
    this.order = order;
    this.curve = order.length < HUGE ? undefined : new ZCurve();
  }

  /** Returns where the run's second part begins. Runs come depth first. */
  split(from: number, to: number): number {
    const { curve, box } = this;
    if (to - from === 2) return from + 1;
    if (curve?.covers(from, to)) return curve.split(from, to);
    const binCount = Math.min(MOST_BINS, to - from + 1);
    const largestShare = this.measure(from, to, binCount);
    if (curve && to - from <= LONGEST_CURVE && largestShare * (to - from) < LIKE_SIZE) {
      curve.sort(this.boxes, this.order, from, to, box);
      return curve.split(from, to);
    }
    const mixed = largestShare > LARGE;
    const ways = mixed && to - from > 4 ? WAYS : 3;
    this.fillBins(from, to, mixed ? 1 : Math.ceil((to - from) / SAMPLES) | 1, ways, binCount);
    const middle = this.chooseCut(ways, binCount) ? this.partition(from, to) : from;
    return middle > from && middle < to ? middle : (from + to) >> 1;
  }

  /** Finds the run's box and sets the bins' scales. Returns the largest item's share of the box's area. */
  private measure(from: number, to: number, binCount: number): number {
    const { boxes, scales, box } = this;
    let x0 = Infinity,
      y0 = Infinity,
      z0 = Infinity,
      x1 = -Infinity,
      y1 = -Infinity,
      z1 = -Infinity;
    let cx0 = Infinity,
      cy0 = Infinity,
      cz0 = Infinity,
      cx1 = -Infinity,
      cy1 = -Infinity,
      cz1 = -Infinity;
    let largest = 0;
    for (let at = 6 * from; at < 6 * to; at += 6) {
      const lx = boxes[at],
        ly = boxes[at + 1],
        lz = boxes[at + 2],
        hx = boxes[at + 3],
        hy = boxes[at + 4],
        hz = boxes[at + 5];
      if (lx < x0) x0 = lx;
      if (ly < y0) y0 = ly;
      if (lz < z0) z0 = lz;
      if (hx > x1) x1 = hx;
      if (hy > y1) y1 = hy;
      if (hz > z1) z1 = hz;
      if (lx + hx < cx0) cx0 = lx + hx;
      if (ly + hy < cy0) cy0 = ly + hy;
      if (lz + hz < cz0) cz0 = lz + hz;
      if (lx + hx > cx1) cx1 = lx + hx;
      if (ly + hy > cy1) cy1 = ly + hy;
      if (lz + hz > cz1) cz1 = lz + hz;
      const area = (hx - lx) * (hy - ly + hz - lz) + (hy - ly) * (hz - lz);
      if (area > largest) largest = area;
    }
    box[0] = x0;
    box[1] = y0;
    box[2] = z0;
    box[3] = x1;
    box[4] = y1;
    box[5] = z1;
    const span = binCount - 0.01;
    scales[0] = cx0;
    scales[1] = cx1 > cx0 ? span / (cx1 - cx0) : 0;
    scales[2] = cy0;
    scales[3] = cy1 > cy0 ? span / (cy1 - cy0) : 0;
    scales[4] = cz0;
    scales[5] = cz1 > cz0 ? span / (cz1 - cz0) : 0;
    scales[7] = largest > 0 ? span / Math.sqrt(largest) : 0;
    return largest / boxArea(box, 0);
  }

  private binOf(at: number, way: number): number {
    const { boxes, scales } = this;
    if (way !== BY_SIZE) return ((boxes[at + way] + boxes[at + 3 + way] - scales[2 * way]) * scales[2 * way + 1]) | 0;
    const x = boxes[at + 3] - boxes[at],
      y = boxes[at + 4] - boxes[at + 1],
      z = boxes[at + 5] - boxes[at + 2];
    return (Math.sqrt(x * (y + z) + y * z) * scales[2 * BY_SIZE + 1]) | 0;
  }

  private fillBins(from: number, to: number, step: number, ways: number, binCount: number): void {
    const { boxes, bins, counts } = this;
    for (let way = 0; way < ways; way++) {
      for (let bin = 0; bin < binCount; bin++) counts[way * MOST_BINS + bin] = 0;
      for (let at = 6 * from; at < 6 * to; at += 6 * step) {
        const bin = way * MOST_BINS + this.binOf(at, way);
        const isFirst = counts[bin]++ === 0;
        for (let i = 0; i < 3; i++) {
          if (isFirst || boxes[at + i] < bins[6 * bin + i]) bins[6 * bin + i] = boxes[at + i];
          if (isFirst || boxes[at + 3 + i] > bins[6 * bin + 3 + i]) bins[6 * bin + 3 + i] = boxes[at + 3 + i];
        }
      }
    }
  }

  private chooseCut(ways: number, binCount: number): boolean {
    const { bins, counts, costAbove, box } = this;
    let cheapest = Infinity;
    for (let way = 0; way < ways; way++) {
      const first = way * MOST_BINS;
      clearBox(box, 0);
      for (let bin = binCount - 1, count = 0, cost = Infinity; bin > 0; bin--) {
        if (counts[first + bin] > 0) {
          growBox(box, 0, bins, 6 * (first + bin));
          count += counts[first + bin];
          cost = count * boxArea(box, 0);
        }
        costAbove[bin - 1] = cost;
      }
      clearBox(box, 0);
      for (let bin = 0, count = 0; bin < binCount - 1; bin++) {
        if (counts[first + bin] === 0) continue;
        growBox(box, 0, bins, 6 * (first + bin));
        count += counts[first + bin];
        const cost = count * boxArea(box, 0) + costAbove[bin];
        if (cost >= cheapest) continue;
        cheapest = cost;
        this.cutWay = way;
        this.cutBin = bin;
      }
    }
    return cheapest < Infinity;
  }

  private partition(from: number, to: number): number {
    const { boxes, order, cutWay, cutBin } = this;
    for (let low = from, high = to - 1; ; low++, high--) {
      while (low <= high && this.binOf(6 * low, cutWay) <= cutBin) low++;
      while (low < high && this.binOf(6 * high, cutWay) > cutBin) high--;
      if (low >= high) return low;
      for (let i = 0; i < 6; i++) {
        const value = boxes[6 * low + i];
        boxes[6 * low + i] = boxes[6 * high + i];
        boxes[6 * high + i] = value;
      }
      const item = order[low];
      order[low] = order[high];
      order[high] = item;
    }
  }
}
