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
    readonly from: number,
    readonly to: number,
  ) {
    const run = points.subarray(3 * from, 3 * to);
    const highs = run instanceof Float32Array ? run : new Float32Array(run);
    this.add(highs);
    this.params = {
      lowsAt: run instanceof Float32Array ? NONE : this.add(corrections(run)),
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

function corrections(exact: Float64Array): Column {
  const words = new Uint32Array((2 * exact.length) / 3);
  for (let i = 0, at = 0; at < words.length; i += 3, at += 2) writeCorrections(exact, i, words, at);
  return words;
}

/** What float32 takes from each coordinate of a point, as a share of it: 21 bits each, with z's split between two words. */
export function writeCorrections(exact: Float64Array, from: number, words: Uint32Array, at: number): void {
  const z = correctionOf(exact[from + 2]);
  words[at] = correctionOf(exact[from]) | ((z >> 10) << 21);
  words[at + 1] = correctionOf(exact[from + 1]) | (z << 22);
}

function correctionOf(value: number): number {
  return ((value - Math.fround(value)) / (Math.fround(value) * LOW_UNIT)) & 0x1fffff;
}
