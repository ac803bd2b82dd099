import { add, dots, loadVector, mul, ROUNDING, size, splat, times, xsOf, ysOf, zsOf } from '../base/lanes';
import { COPY, GREATEST_SIZE, LENS, POSE } from '../generated';

/** A node's box can stand out of its mesh's by a cell. */
const NODE_REACH: f32 = 1.02;

/** An affine map, by its columns. */
@unmanaged
export class Affine {
  x: v128;
  y: v128;
  z: v128;
  shift: v128;

  /** From twelve numbers in a pose's layout. */
  load(at: usize): void {
    const first = loadVector(at + POSE.linear);
    const second = loadVector(at + POSE.linear + 24);
    const third = loadVector(at + POSE.linear + 48);
    this.x = xsOf(first, second, third);
    this.y = ysOf(first, second, third);
    this.z = zsOf(first, second, third);
    this.shift = loadVector(at + POSE.translation);
  }

  apply(point: v128): v128 {
    return add(dots(this.x, this.y, this.z, point), this.shift);
  }

  /** The half sizes of the box round a mapped box. */
  spread(half: v128): v128 {
    return dots(size(this.x), size(this.y), size(this.z), half);
  }
}

/** One body of a pair, and how the other lies in its stored space. The two maps lie after it in memory. */
@unmanaged
export class Lens {
  /** How far off a mapped point may be, rounding included. */
  pad: v128;
  weight: v128;
  private maps: v128;

  get before(): Affine {
    return changetype<Affine>(changetype<usize>(this) + offsetof<Lens>('maps'));
  }

  get after(): Affine {
    return changetype<Affine>(changetype<usize>(this.before) + offsetof<Affine>());
  }

  /** From the record at `at`. Returns whether float32 will do. */
  focus(at: usize, from: usize, onto: usize): bool {
    this.before.load(at + LENS.before);
    this.after.load(at + LENS.after);
    const mapped = f32x4.max(magnitudeOf(this.before, from), magnitudeOf(this.after, from));
    const magnitude = add(mapped, reachOf(onto));
    this.pad = add(times(loadVector(at + LENS.pad), 1 + 16 * ROUNDING), times(magnitude, 16 * ROUNDING));
    this.weight = loadVector(at + LENS.weight);
    const greatest = f32x4.max(add(magnitude, this.pad), mul(add(magnitude, this.pad), this.weight));
    return (i32x4.bitmask(f32x4.le(greatest, splat(GREATEST_SIZE / 8))) & 7) === 7;
  }
}

export const LENS_BYTES = offsetof<Lens>('maps') + 2 * offsetof<Affine>();

function reachOf(copy: usize): v128 {
  return splat(NODE_REACH * <f32>load<f64>(copy, COPY.reach));
}

function magnitudeOf(map: Affine, from: usize): v128 {
  return add(map.spread(reachOf(from)), size(map.shift));
}
