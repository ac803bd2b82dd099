// Cuts each axis of the world into cells. A box's span is the cells in which it begins and ends.

import { add, allW, div, first, greater, greatest, lesser, loadWay, mul, size, splat, sub, times } from '../base/lanes';
import { FLOAT64_SLACK, LAST_CELL, LEAST_SIZE, NODE } from '../generated';
import { cornerAt, filledSlots, gridOf } from '../tree/node';

export const CELLS = 128;
/** A span counts in steps of this, so that its numbers are places in a row of a table. */
export const CELL_BYTES = 16;
/** It has 16 bits for its lowest cell along each axis, and from HIGH on for its highest. */
export const SPAN_BYTES = 16;
const HIGH = 8;
/** As a share of the world's width, or of a cast's: far more than the roundings here, and than the body tree's probe allows. */
const PAD: f32 = 1.0 / 0x10000;

export function lowOf(span: usize, axis: i32): usize {
  return load<u16>(span + 2 * axis);
}

export function highOf(span: usize, axis: i32): usize {
  return load<u16>(span + 2 * axis, HIGH);
}

@unmanaged
export class Cells {
  private corner: v128;
  /** The same in float64, read as one point. */
  private cornerXY: v128;
  private cornerZ: v128;
  private perUnit: v128;
  private pad: v128;

  /** Over the body tree's root. Returns whether float32 will do. */
  lay(root: usize): bool {
    const grid = (this.corner = gridOf(root));
    let widths = splat(0);
    for (let slots = filledSlots(root); slots !== 0; slots &= slots - 1)
      widths = greater(widths, mul(cornerAt(root + NODE.highX + ctz(slots)), allW(grid)));
    const width = times(allW(grid), LAST_CELL);
    this.cornerXY = f64x2.promote_low_f32x4(grid);
    this.cornerZ = f64x2.splat(f32x4.extract_lane(grid, 2));
    this.pad = add(times(width, PAD), times(greatest(size(grid)), <f32>(16 * FLOAT64_SLACK)));
    this.perUnit = div(splat(<f32>CELLS), add(widths, this.pad));
    return first(width) >= LEAST_SIZE;
  }

  /** Of a box of these half sizes that goes from one address's point to another's. */
  @inline
  spanOfSweep(start: usize, end: usize, half: v128): v128 {
    const from = this.fromCorner(start);
    const to = this.fromCorner(end);
    const low = sub(lesser(from, to), half);
    const high = add(greater(from, to), half);
    return this.spanOf(low, high, times(greatest(sub(high, low)), PAD));
  }

  /** Of a child in the body tree. */
  spanOfSlot(node: usize, slot: u32): v128 {
    const corner = sub(gridOf(node), this.corner);
    const low = add(corner, mul(cornerAt(node + NODE.lowX + slot), allW(gridOf(node))));
    const high = add(corner, mul(cornerAt(node + NODE.highX + slot), allW(gridOf(node))));
    return this.spanOf(low, high, this.pad);
  }

  private fromCorner(point: usize): v128 {
    return loadWay(changetype<usize>(this) + offsetof<Cells>('cornerXY'), point);
  }

  private spanOf(low: v128, high: v128, pad: v128): v128 {
    return i16x8.shl(i16x8.narrow_i32x4_s(this.cellOf(sub(low, pad)), this.cellOf(add(high, pad))), ctz(CELL_BYTES));
  }

  /** It never falls as the place rises, so boxes that meet have cells in common. */
  private cellOf(place: v128): v128 {
    const cell = lesser(splat(<f32>(CELLS - 1)), greater(splat(0), mul(place, this.perUnit)));
    // The sum's last bits are the nearest whole number.
    return v128.and(add(cell, splat(0x800000)), i32x4.splat(CELLS - 1));
  }
}

export const cells = changetype<Cells>(memory.data(offsetof<Cells>(), 16));
