// Most short casts among many bodies come near none. A coarse grid of where the bodies are tells that in a tenth of the
// time that the body tree takes.

import { add, allW, div, first, greater, greatest, lesser, mul, size, splat, sub, times } from '../base/lanes';
import { loadRest, loadVector, loadWay } from '../base/lanes';
import { CACHED_NODE, FLOAT64_SLACK, LAST_CELL, LEAST_SIZE, NODE } from '../generated';
import { cornerAt, filledSlots, gridOf } from '../tree/node';
import { sceneCache } from '../tree/scene-cache';

/** A row has a bit for each cell along x. Each level has half as many rows along y and z as the last. */
const SIDE = 64;
const LEVELS = 6;
const ROW_BYTES = 8;
const ROWS = memory.data((ROW_BYTES * 4 * SIDE * SIDE) / 3, 16);
/** As a share of the world's width, or of a cast's: far more than the roundings here, and than the body tree's probe allows. */
const PAD: f32 = 1.0 / 0x10000;
/** Marking gives up past this many rows: a world that takes so many has little room between its bodies. */
const MOST_MARKS = 1 << 18;
/** A span has a byte for its lowest cell along each axis, and from HIGH on for its highest. */
const HIGH = 4;
export const SPAN_BYTES = 8;

@unmanaged
export class Occupancy {
  private corner: v128;
  private perUnit: v128;
  private pad: v128;
  private marksLeft: i32;

  /** Takes down the body tree's leaves. Returns whether the grid is of use. */
  fill(): bool {
    const root = sceneCache.node(0);
    let widths = splat(0);
    for (let slots = filledSlots(root); slots !== 0; slots &= slots - 1)
      widths = greater(widths, mul(cornerAt(root + NODE.highX + ctz(slots)), allW(gridOf(root))));
    const width = times(allW(gridOf(root)), LAST_CELL);
    if (first(width) < LEAST_SIZE) return false;
    this.corner = gridOf(root);
    this.pad = add(times(width, PAD), times(greatest(size(this.corner)), <f32>(16 * FLOAT64_SLACK)));
    this.perUnit = div(splat(<f32>SIDE), add(widths, this.pad));
    this.marksLeft = MOST_MARKS;
    memory.fill(ROWS, 0, ROW_BYTES * SIDE * SIDE);
    this.markBelow(0);
    for (let level = 1; level < LEVELS; level++) coarsen(level);
    return this.marksLeft >= 0;
  }

  /** Writes the cells of a box of these half sizes that goes from one address's point to another's. */
  @inline
  writeSpan(start: usize, end: usize, half: v128, span: usize): void {
    const from = add(sub(loadVector(start), this.corner), loadRest(start));
    const travel = loadWay(start, end);
    const to = add(from, travel);
    const reach = add(half, times(greatest(add(half, size(travel))), PAD));
    const low = this.cellOf(sub(lesser(from, to), reach));
    const high = this.cellOf(add(greater(from, to), reach));
    const cells = i16x8.narrow_i32x4_s(low, high);
    v128.store64_lane(span, i8x16.narrow_i16x8_s(cells, cells), 0);
  }

  @inline
  mayMeet(span: usize): bool {
    const lowY = <i32>load<u8>(span, 1);
    const lowZ = <i32>load<u8>(span, 2);
    const highY = <i32>load<u8>(span, HIGH + 1);
    const highZ = <i32>load<u8>(span, HIGH + 2);
    // The first level at which the box lies within two rows each way.
    const level = min(LEVELS - 1, 32 - clz((max(highY - lowY, 1) - 1) | (max(highZ - lowZ, 1) - 1)));
    const near = rowAt(level, 0, lowZ >> level);
    const far = rowAt(level, 0, highZ >> level);
    const left = ROW_BYTES * (lowY >> level);
    const right = ROW_BYTES * (highY >> level);
    const cells = load<u64>(near + left) | load<u64>(near + right) | load<u64>(far + left) | load<u64>(far + right);
    return (cells & bitsBetween(load<u8>(span), load<u8>(span, HIGH))) !== 0;
  }

  private markBelow(index: i32): void {
    for (let slots = filledSlots(sceneCache.node(index)); slots !== 0 && this.marksLeft >= 0; slots &= slots - 1) {
      // A child may have taken its place in the cache.
      const node = sceneCache.node(index);
      const slot = ctz(slots);
      const link = load<i32>(node + (slot << 2), CACHED_NODE.links);
      if (link >= 0) this.markBelow(link);
      else this.mark(gridOf(node), cornerAt(node + NODE.lowX + slot), cornerAt(node + NODE.highX + slot));
    }
  }

  private mark(grid: v128, lowSides: v128, highSides: v128): void {
    const corner = sub(grid, this.corner);
    const low = this.cellOf(sub(add(corner, mul(lowSides, allW(grid))), this.pad));
    const high = this.cellOf(add(add(corner, mul(highSides, allW(grid))), this.pad));
    const bits = bitsBetween(i32x4.extract_lane(low, 0), i32x4.extract_lane(high, 0));
    for (let z = i32x4.extract_lane(low, 2); z <= i32x4.extract_lane(high, 2); z++) {
      for (let y = i32x4.extract_lane(low, 1); y <= i32x4.extract_lane(high, 1); y++, this.marksLeft--)
        store<u64>(rowAt(0, y, z), load<u64>(rowAt(0, y, z)) | bits);
    }
  }

  /** It never falls as the place rises, so boxes that meet have cells in common. */
  private cellOf(place: v128): v128 {
    const cell = lesser(splat(<f32>(SIDE - 1)), greater(splat(0), mul(place, this.perUnit)));
    // The sum's last bits are the nearest whole number.
    return v128.and(add(cell, splat(0x800000)), i32x4.splat(SIDE - 1));
  }
}

function bitsBetween(low: u32, high: u32): u64 {
  return ((<u64>2) << high) - ((<u64>1) << low);
}

function rowAt(level: i32, y: i32, z: i32): usize {
  // One for each row of the finer levels: the sum of a series whose terms fall by four.
  const earlier = 0x1555 & ~(0x1fff >> (2 * level));
  return ROWS + ROW_BYTES * (earlier + z * (SIDE >> level) + y);
}

function coarsen(level: i32): void {
  for (let z = 0; z < SIDE >> level; z++) {
    for (let y = 0; y < SIDE >> level; y++) {
      const four = v128.or(v128.load(rowAt(level - 1, 2 * y, 2 * z)), v128.load(rowAt(level - 1, 2 * y, 2 * z + 1)));
      store<u64>(rowAt(level, y, z), i64x2.extract_lane(four, 0) | i64x2.extract_lane(four, 1));
    }
  }
}

export const occupancy = changetype<Occupancy>(memory.data(offsetof<Occupancy>(), 16));
