// Uploads a run of casts or points as shaders/records.wgsl reads them.

import type { CastBatch, Coordinates, PerQuery, PointBatch } from '../scene/batches.js';
import type { SizedBuffer } from './buffers.js';
import { LOW_UNIT, NONE, type Params } from './layout.js';

/** Two points, their corrections and four options. */
export const MOST_INPUT_BYTES = 48;

type Column = ArrayBufferView<ArrayBuffer>;

/** Lays columns end to end. */
class Columns {
  private readonly list: Column[] = [];
  private words = 0;

  /** Returns the word at which the column starts. */
  add(column: Column): number {
    this.list.push(column);
    return (this.words += column.byteLength / 4) - column.byteLength / 4;
  }

  addOption({ values, step }: PerQuery<Uint32Array<ArrayBuffer>>, from: number, to: number): number {
    return step === 0 ? NONE : this.add(values.subarray(from, to));
  }

  upload(input: SizedBuffer): void {
    input.fit(4 * this.words);
    let at = 0;
    for (const column of this.list) {
      input.write(at, column);
      at += column.byteLength;
    }
  }
}

export function uploadCasts(input: SizedBuffer, batch: CastBatch, from: number, to: number): Params {
  const columns = new Columns();
  const params = addPoints(columns, batch, batch.start, from, to);
  const { start, end, radius, marginMask } = batch;
  params.endsAt = columns.add(
    end instanceof Float32Array ? end.subarray(3 * from, 3 * to) : travels(start, end, from, to),
  );
  const radii = radiusBits(radius.step === 0 ? radius.values : radius.values.subarray(from, to));
  params.radius = radii[0];
  params.radiusAt = radius.step === 0 ? NONE : columns.add(radii);
  params.marginMask = marginMask.values[0];
  params.marginMaskAt = columns.addOption(marginMask, from, to);
  columns.upload(input);
  return params;
}

export function uploadPoints(input: SizedBuffer, batch: PointBatch, from: number, to: number): Params {
  const columns = new Columns();
  const params = addPoints(columns, batch, batch.points, from, to);
  columns.upload(input);
  return params;
}

function addPoints(
  columns: Columns,
  { mask, ignore }: CastBatch | PointBatch,
  points: Coordinates,
  from: number,
  to: number,
): Params {
  const run = points.subarray(3 * from, 3 * to);
  const highs = run instanceof Float32Array ? run : new Float32Array(run);
  columns.add(highs);
  return {
    lowsAt: run instanceof Float32Array ? NONE : columns.add(corrections(run, highs)),
    mask: mask.values[0],
    maskAt: columns.addOption(mask, from, to),
    ignore: ignore.values[0],
    ignoreAt: columns.addOption(ignore, from, to),
  };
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

function travels(start: Coordinates, end: Float64Array, from: number, to: number): Column {
  const travel = new Float32Array(3 * (to - from));
  for (let i = 0; i < travel.length; i++) travel[i] = end[3 * from + i] - start[3 * from + i];
  return travel;
}

/** Rounded up, and clear of the subnormals: a sphere must stay a sphere. */
function radiusBits(radii: Float64Array): Uint32Array<ArrayBuffer> {
  const rounded = new Float32Array(radii.length);
  for (let i = 0; i < radii.length; i++) rounded[i] = radii[i] > 0 ? radii[i] * (1 + 2 ** -23) + 2 ** -100 : 0;
  return new Uint32Array(rounded.buffer);
}
