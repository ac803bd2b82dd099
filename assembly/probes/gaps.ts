import { add, allW, allX, allY, allZ, greater, mul, positive, ROUNDING, size, splat } from '../base/lanes';
import { first, least, squares, sub, times } from '../base/lanes';
import { NODE } from '../generated';
import { filledSlots, KEYS, sides } from '../tree/node';
import { Prism } from './prism';
import { GRID_ERROR } from './slabs';

/** Clear of the subnormals. */
const LEAST_SQUARE: f32 = 1e-36;

/**
 * A box at rest, against a node's children. Its keys are squared distances, in a unit that keeps them near 1: `weight`
 * turns the tree's lengths into that unit, and `unit` the world's.
 */
@unmanaged
export class Gaps {
  limit: v128;
  weight: v128;
  private low: v128;
  private high: v128;
  unit: f64;

  /** Each vector may have been rounded once. */
  aimGaps(centre: v128, half: v128): void {
    const reach = add(half, times(add(size(centre), half), 8 * ROUNDING));
    this.low = sub(centre, reach);
    this.high = add(centre, reach);
  }

  setLimit(distance: f64): void {
    const scaled = distance * this.unit;
    this.limit = splat(<f32>(scaled * scaled) * (1 + 64 * ROUNDING) + LEAST_SQUARE);
  }

  /** For a node's prism, in the same space. */
  mayReach(prism: Prism): bool {
    const centre = times(add(this.high, this.low), 0.5);
    const half = times(sub(this.high, this.low), 0.5);
    const heights = prism.heightsOf(centre);
    const widths = prism.widthsOf(add(half, times(add(size(centre), half), 8 * ROUNDING)));
    const lightest = first(least(this.weight));
    return prism.squaredGapTo(sub(heights, widths), add(heights, widths)) * lightest * lightest <= first(this.limit);
  }

  testGaps(node: usize, grid: v128): u32 {
    const step = mul(allW(grid), this.weight);
    const error = times(step, GRID_ERROR);
    const ahead = sub(mul(sub(grid, this.high), this.weight), error);
    const behind = sub(mul(sub(this.low, grid), this.weight), error);
    const passed = this.testFour(node, 0, step, ahead, behind) | (this.testFour(node, 1, step, ahead, behind) << 4);
    return passed & filledSlots(node);
  }

  /** Raises four keys to `squared` where that is greater, and returns a bit for each that stays within the limit. */
  raiseKeys(half: i32, squared: v128): u32 {
    const keys = greater(v128.load(KEYS + 16 * half), squared);
    v128.store(KEYS + 16 * half, keys);
    return i32x4.bitmask(f32x4.le(keys, this.limit)) << (4 * half);
  }

  private testFour(node: usize, half: i32, step: v128, ahead: v128, behind: v128): u32 {
    const keys = squares(
      gapsAlong(node + NODE.lowX, half, allX(step), allX(ahead), allX(behind)),
      gapsAlong(node + NODE.lowY, half, allY(step), allY(ahead), allY(behind)),
      gapsAlong(node + NODE.lowZ, half, allZ(step), allZ(ahead), allZ(behind)),
    );
    v128.store(KEYS + 16 * half, keys);
    return i32x4.bitmask(f32x4.le(keys, this.limit));
  }
}

function gapsAlong(lows: usize, half: i32, step: v128, ahead: v128, behind: v128): v128 {
  const highs = lows + NODE.highX - NODE.lowX;
  return positive(greater(add(mul(sides(lows, half), step), ahead), sub(behind, mul(sides(highs, half), step))));
}
