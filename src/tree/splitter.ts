import { boxArea } from './box.js';
import { lowestBit } from './node-layout.js';
import { LONGEST_CURVE, ZCurve } from './z-curve.js';

const MOST_BINS = 16;
/** Cuts go across x, y or z, or part the large items from the small: a ground plane from the town on it. */
const BY_SIZE = 3;
const WAYS = 4;
/** An item counts as large from this share of its group's area. */
const LARGE = 1 / 32;
/** Among many items of like size, this many show where to cut. */
const SAMPLES = 256;
/** More in the long runs of a huge mesh, where the sample also stands in for measuring every item. */
const LONG_SAMPLES = 1024;
/** From this many items on, the small cuts are not worth weighing one by one, unless the items differ much in size. */
const HUGE = 2 ** 17;
/** Items are of like size if none has more than this many times its share of their box's area. */
const LIKE_SIZE = 64;

const sizeOf = (x: number, y: number, z: number): number => Math.sqrt(x * (y + z) + y * z);

/** Kept from one build to the next, and its compiled code with it. */
let sharedCurve: ZCurve | undefined;

/** Cuts runs of boxes in two by the surface area heuristic, reordering them as it goes. */
export class Splitter {
  /** The item now at each position. */
  readonly order: Uint32Array;
  readonly boxes: Float32Array;
  private readonly bins = new Float64Array(WAYS * MOST_BINS * 6);
  private readonly counts = new Int32Array(WAYS * MOST_BINS);
  /** For each way, a bit for each bin that holds an item. The other bins hold leftovers. */
  private readonly filled = new Int32Array(WAYS);
  /** For each way, the key at which its bins start and the bins per unit. */
  private readonly scales = new Float64Array(2 * WAYS);
  private readonly costBelow = new Float64Array(MOST_BINS);
  private readonly costAbove = new Float64Array(MOST_BINS);
  private readonly box = new Float64Array(6);
  private readonly curve: ZCurve | undefined;
  /** The last long run that was measured in full, and the area of its largest item. */
  private measuredFrom = 0;
  private measuredTo = 0;
  private measuredLargest = Infinity;
  private cutWay = 0;
  private cutBin = 0;

  /** If it `isHasty`, it cuts as for a huge mesh: twice as fast, for a tree that costs a few percent more. */
  constructor(boxes: Float32Array, order: Uint32Array, isHasty = false) {
    this.boxes = boxes;
    this.order = order;
    this.curve = order.length < HUGE && !isHasty ? undefined : (sharedCurve ??= new ZCurve()).cleared();
  }

  /** Returns where the run's second part begins. Runs come depth first. */
  split(from: number, to: number): number {
    const { curve, box } = this;
    if (to - from === 2) return from + 1;
    if (curve?.covers(from, to)) return curve.split(from, to);
    const count = to - from;
    const isLong = curve !== undefined && count > LONGEST_CURVE;
    const step = Math.ceil(count / (isLong ? LONG_SAMPLES : SAMPLES)) | 1;
    const binCount = Math.min(MOST_BINS, count + 1);
    const largest = isLong ? this.measureLong(from, to, step) : this.measure(from, to, 1, binCount);
    const largestShare = largest / boxArea(box, 0);
    if (curve && !isLong && largestShare * count < LIKE_SIZE) {
      curve.sort(this.boxes, this.order, from, to, box);
      return curve.split(from, to);
    }
    const mixed = largestShare > LARGE;
    const ways = mixed && count > 4 ? WAYS : 3;
    this.fillBins(from, to, mixed ? 1 : step, ways);
    const middle = this.chooseCut(ways) ? this.partition(from, to) : from;
    return middle > from && middle < to ? middle : (from + to) >> 1;
  }

  /** As `measure`, but of the sample alone where a run around this one has shown that no item can count as large. */
  private measureLong(from: number, to: number, step: number): number {
    if (from >= this.measuredFrom && to <= this.measuredTo) {
      const largest = this.measure(from, to, step, MOST_BINS);
      if (this.measuredLargest / boxArea(this.box, 0) <= LARGE) return largest;
    }
    this.measuredFrom = from;
    this.measuredTo = to;
    return (this.measuredLargest = this.measure(from, to, 1, MOST_BINS));
  }

  /** Finds the box round every `step`th item of a run, and sets the bins' scales. Returns the largest one's area. */
  private measure(from: number, to: number, step: number, binCount: number): number {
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
    for (let at = 6 * from; at < 6 * to; at += 6 * step) {
      const lx = boxes[at],
        ly = boxes[at + 1],
        lz = boxes[at + 2],
        hx = boxes[at + 3],
        hy = boxes[at + 4],
        hz = boxes[at + 5];
      const area = (hx - lx) * (hy - ly + hz - lz) + (hy - ly) * (hz - lz);
      if (area > largest) largest = area;
      // Most items lie within the box of the centres so far, and widen nothing.
      if (lx + lx >= cx0 && ly + ly >= cy0 && lz + lz >= cz0 && hx + hx <= cx1 && hy + hy <= cy1 && hz + hz <= cz1)
        continue;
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
    return largest;
  }

  private binBySize(item: number): number {
    const { boxes } = this;
    const at = 6 * item;
    const size = sizeOf(boxes[at + 3] - boxes[at], boxes[at + 4] - boxes[at + 1], boxes[at + 5] - boxes[at + 2]);
    return (size * this.scales[2 * BY_SIZE + 1]) | 0;
  }

  private fillBins(from: number, to: number, step: number, ways: number): void {
    const { boxes, bins, counts } = this;
    for (let way = 0; way < ways; way++) {
      const start = this.scales[2 * way],
        perUnit = this.scales[2 * way + 1];
      let filled = 0;
      for (let at = 6 * from; at < 6 * to; at += 6 * step) {
        const lx = boxes[at],
          ly = boxes[at + 1],
          lz = boxes[at + 2],
          hx = boxes[at + 3],
          hy = boxes[at + 4],
          hz = boxes[at + 5];
        const key = way === 0 ? lx + hx : way === 1 ? ly + hy : way === 2 ? lz + hz : sizeOf(hx - lx, hy - ly, hz - lz);
        const bin = ((key - start) * perUnit) | 0;
        const isFirst = ((filled >> bin) & 1) === 0;
        const into = 6 * (way * MOST_BINS + bin);
        filled |= 1 << bin;
        counts[way * MOST_BINS + bin] = isFirst ? 1 : counts[way * MOST_BINS + bin] + 1;
        if (isFirst || lx < bins[into]) bins[into] = lx;
        if (isFirst || ly < bins[into + 1]) bins[into + 1] = ly;
        if (isFirst || lz < bins[into + 2]) bins[into + 2] = lz;
        if (isFirst || hx > bins[into + 3]) bins[into + 3] = hx;
        if (isFirst || hy > bins[into + 4]) bins[into + 4] = hy;
        if (isFirst || hz > bins[into + 5]) bins[into + 5] = hz;
      }
      this.filled[way] = filled;
    }
  }

  private chooseCut(ways: number): boolean {
    const { costBelow, costAbove } = this;
    let cheapest = Infinity;
    for (let way = 0; way < ways; way++) {
      this.sweep(way, true, costBelow);
      this.sweep(way, false, costAbove);
      for (let rest = this.filled[way]; (rest & (rest - 1)) !== 0; rest &= rest - 1) {
        const cost = costBelow[lowestBit(rest)] + costAbove[lowestBit(rest & (rest - 1))];
        if (cost >= cheapest) continue;
        cheapest = cost;
        this.cutWay = way;
        this.cutBin = lowestBit(rest);
      }
    }
    return cheapest < Infinity;
  }

  /** Writes, for each filled bin but the last one met, the cost of its items and all those met before. */
  private sweep(way: number, upward: boolean, costs: Float64Array): void {
    const { bins, counts } = this;
    let x0 = Infinity,
      y0 = Infinity,
      z0 = Infinity,
      x1 = -Infinity,
      y1 = -Infinity,
      z1 = -Infinity;
    for (let rest = this.filled[way], count = 0; (rest & (rest - 1)) !== 0;) {
      const bin = upward ? lowestBit(rest) : 31 - Math.clz32(rest);
      const at = 6 * (way * MOST_BINS + bin);
      rest ^= 1 << bin;
      count += counts[way * MOST_BINS + bin];
      if (bins[at] < x0) x0 = bins[at];
      if (bins[at + 1] < y0) y0 = bins[at + 1];
      if (bins[at + 2] < z0) z0 = bins[at + 2];
      if (bins[at + 3] > x1) x1 = bins[at + 3];
      if (bins[at + 4] > y1) y1 = bins[at + 4];
      if (bins[at + 5] > z1) z1 = bins[at + 5];
      costs[bin] = count * ((x1 - x0) * (y1 - y0) + (y1 - y0) * (z1 - z0) + (z1 - z0) * (x1 - x0));
    }
  }

  private partition(from: number, to: number): number {
    const { boxes, cutWay, cutBin } = this;
    if (cutWay === BY_SIZE) return this.partitionBySize(from, to);
    const start = this.scales[2 * cutWay],
      perUnit = this.scales[2 * cutWay + 1],
      end = cutBin + 1;
    for (let low = from, high = to - 1; ; low++, high--) {
      for (let at = 6 * low + cutWay; low <= high && (boxes[at] + boxes[at + 3] - start) * perUnit < end; at += 6)
        low++;
      for (let at = 6 * high + cutWay; low < high && (boxes[at] + boxes[at + 3] - start) * perUnit >= end; at -= 6)
        high--;
      if (low >= high) return low;
      this.swap(low, high);
    }
  }

  private partitionBySize(from: number, to: number): number {
    for (let low = from, high = to - 1; ; low++, high--) {
      while (low <= high && this.binBySize(low) <= this.cutBin) low++;
      while (low < high && this.binBySize(high) > this.cutBin) high--;
      if (low >= high) return low;
      this.swap(low, high);
    }
  }

  private swap(first: number, second: number): void {
    const { boxes, order } = this;
    for (let at = 6 * first, other = 6 * second, end = at + 6; at < end; at++, other++) {
      const value = boxes[at];
      boxes[at] = boxes[other];
      boxes[other] = value;
    }
    const item = order[first];
    order[first] = order[second];
    order[second] = item;
  }
}
