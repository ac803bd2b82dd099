import type { JobInput } from '../filters.js';
import { LOW_UNIT, NONE, type Params } from '../kernel-layout.js';
import type { Coordinates, ItemBatch, PerQuery } from './read.js';

type Column = ArrayBufferView<ArrayBuffer>;

/** A run of items as shaders/queries/input.wesl reads them: their points and filters, then what a query adds. */
export class Columns implements JobInput {
  readonly columns: Column[] = [];
  readonly params: Params;
  private words = 0;

  constructor(
    { mask, ignore }: ItemBatch,
    points: Coordinates,
    private readonly from: number,
    private readonly to: number,
  ) {
    const run = points.subarray(3 * from, 3 * to);
    const highs = run instanceof Float32Array ? run : new Float32Array(run);
    this.add(highs);
    this.params = {
      lowsAt: run instanceof Float32Array ? NONE : this.add(corrections(run, highs)),
      mask: mask.values[0],
      maskAt: this.addOption(mask),
      ignore: ignore.values[0],
      ignoreAt: this.addOption(ignore),
    };
  }

  /** Returns the word at which the column starts. */
  add(column: Column): number {
    this.columns.push(column);
    return (this.words += column.byteLength / 4) - column.byteLength / 4;
  }

  addOption({ values, step }: PerQuery<Uint32Array<ArrayBuffer>>): number {
    return step === 0 ? NONE : this.add(values.subarray(this.from, this.to));
  }
}

/** What rounding took from each coordinate, as a share of it: 21 bits each, with z's split between the two words. */
function corrections(exact: Float64Array, highs: Float32Array): Column {
  const words = new Int32Array((2 * exact.length) / 3);
  for (let i = 0, at = 0; at < words.length; i += 3, at += 2) {
    const x = ((exact[i] - highs[i]) / (highs[i] * LOW_UNIT)) & 0x1fffff;
    const y = ((exact[i + 1] - highs[i + 1]) / (highs[i + 1] * LOW_UNIT)) & 0x1fffff;
    const z = ((exact[i + 2] - highs[i + 2]) / (highs[i + 2] * LOW_UNIT)) & 0x1fffff;
    words[at] = x | ((z >> 10) << 21);
    words[at + 1] = y | (z << 22);
  }
  return words;
}
