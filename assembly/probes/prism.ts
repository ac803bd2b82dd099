import { add, allW, allX, allY, allZ, div, dots, first, greater, greatest, lesser, mul } from '../base/lanes';
import { positive, rotated, size, splat, squares, sub, times, xsOf, ysOf, zsOf } from '../base/lanes';
import { Boxes } from '../tree/boxes';

/** An axis is kept only if its squared length is between these, and so has all its digits. */
const LEAST_SQUARE: f32 = 1e-33;
const GREATEST_SQUARE: f32 = 1e33;

export const NEVER: f32 = Infinity;

/**
 * Four slabs that hold a triangle: one across each edge, then one across the face. Their bounds are the corners' own
 * heights, so they hold it however rounding turns their axes. An axis is a unit vector, or else 0 and rules nothing out.
 * The nodes' prisms come ready made, as the record PRISM of src/mesh/node-prisms.ts.
 */
@unmanaged
export class Prism {
  private x: v128;
  private y: v128;
  private z: v128;
  private low: v128;
  private high: v128;

  /** `pad` is a box by which to widen it. It must cover the rounding of all heights along these axes. */
  enclose(a: v128, b: v128, c: v128, pad: v128): void {
    this.turnTo(a, b, c);
    this.holdOnly(a);
    this.hold(b);
    this.hold(c);
    this.widen(pad);
  }

  /** Takes the triangle's axes. */
  private turnTo(a: v128, b: v128, c: v128): void {
    const edgesX = edgesOf(xsOf(a, b, c));
    const edgesY = edgesOf(ysOf(a, b, c));
    const edgesZ = edgesOf(zsOf(a, b, c));
    const ab = sub(b, a);
    const bc = sub(c, b);
    const zxy = sub(mul(ab, rotated(bc)), mul(rotated(ab), bc));
    const normal = div(zxy, f32x4.sqrt(squares(allX(zxy), allY(zxy), allZ(zxy))));
    const normalX = allY(normal);
    const normalY = allZ(normal);
    const normalZ = allX(normal);
    const x = withLast(sub(mul(normalY, edgesZ), mul(normalZ, edgesY)), normalX);
    const y = withLast(sub(mul(normalZ, edgesX), mul(normalX, edgesZ)), normalY);
    const z = withLast(sub(mul(normalX, edgesY), mul(normalY, edgesX)), normalZ);
    const squared = squares(x, y, z);
    // A sliver's normal is noise. An edge that runs along it would give an axis that is not square to it.
    const least = greater(splat(LEAST_SQUARE), times(squares(edgesX, edgesY, edgesZ), 0.25));
    const isSound = v128.and(f32x4.gt(squared, least), f32x4.lt(squared, splat(GREATEST_SQUARE)));
    const perLength = div(splat(1), f32x4.sqrt(squared));
    this.x = v128.and(mul(x, perLength), isSound);
    this.y = v128.and(mul(y, perLength), isSound);
    this.z = v128.and(mul(z, perLength), isSound);
  }

  private holdOnly(point: v128): void {
    this.low = this.high = this.heightsOf(point);
  }

  private hold(point: v128): void {
    const heights = this.heightsOf(point);
    this.low = lesser(this.low, heights);
    this.high = greater(this.high, heights);
  }

  private widen(half: v128): void {
    const widths = this.widthsOf(half);
    this.low = sub(this.low, widths);
    this.high = add(this.high, widths);
  }

  /** How far a box reaches from its centre along each axis. */
  widthsOf(half: v128): v128 {
    return dots(size(this.x), size(this.y), size(this.z), half);
  }

  heightsOf(point: v128): v128 {
    return dots(this.x, this.y, this.z, point);
  }

  /** How far the origin is outside each slab. */
  get gaps(): v128 {
    return greater(this.low, f32x4.neg(this.high));
  }

  /** A bound on the squared distance to anything whose heights lie between `low` and `high`. */
  squaredGapTo(low: v128, high: v128): f32 {
    const gaps = positive(greater(sub(low, this.high), sub(this.low, high)));
    const squared = mul(gaps, gaps);
    return first(add(greatest(squared), allW(squared)));
  }

  squaredGapToTriangle(a: v128, b: v128, c: v128): f32 {
    const overA = this.heightsOf(a);
    const overB = this.heightsOf(b);
    const overC = this.heightsOf(c);
    return this.squaredGapTo(lesser(lesser(overA, overB), overC), greater(greater(overA, overB), overC));
  }

  squaredGapsTo(boxes: Boxes): v128 {
    const aside = positive(
      greater(greater(this.gapsAlong(0, boxes), this.gapsAlong(1, boxes)), this.gapsAlong(2, boxes)),
    );
    const above = positive(this.gapsAlong(3, boxes));
    return add(mul(aside, aside), mul(above, above));
  }

  /**
   * When heights that move evenly, from between the first two to between the last two, are first in all slabs at once.
   * NEVER if that is not by `limit`.
   */
  entryOf(lowBefore: v128, highBefore: v128, lowAfter: v128, highAfter: v128, limit: v128): f32 {
    const aboveBefore = sub(lowBefore, this.high);
    const aboveAfter = sub(lowAfter, this.high);
    const belowBefore = sub(this.low, highBefore);
    const belowAfter = sub(this.low, highAfter);
    const staysOut = greater(lesser(aboveBefore, aboveAfter), lesser(belowBefore, belowAfter));
    if (v128.any_true(f32x4.gt(staysOut, splat(0)))) return NEVER;
    const aboveAt = div(aboveBefore, sub(aboveBefore, aboveAfter));
    const belowAt = div(belowBefore, sub(belowBefore, belowAfter));
    const entries = greater(whereOut(aboveBefore, aboveAt, splat(0)), whereOut(belowBefore, belowAt, splat(0)));
    const exits = lesser(lesser(limit, whereOut(aboveAfter, aboveAt, limit)), whereOut(belowAfter, belowAt, limit));
    const entry = greater(greatest(entries), allW(entries));
    return v128.any_true(f32x4.gt(entry, exits)) ? NEVER : first(entry);
  }

  private gapsAlong(axis: usize, boxes: Boxes): v128 {
    const lane = changetype<usize>(this) + 4 * axis;
    const x = v128.load32_splat(lane, offsetof<Prism>('x'));
    const y = v128.load32_splat(lane, offsetof<Prism>('y'));
    const z = v128.load32_splat(lane, offsetof<Prism>('z'));
    const centres = add(add(mul(boxes.x, x), mul(boxes.y, y)), mul(boxes.z, z));
    const halves = add(add(mul(boxes.halfX, size(x)), mul(boxes.halfY, size(y))), mul(boxes.halfZ, size(z)));
    const above = sub(centres, v128.load32_splat(lane, offsetof<Prism>('high')));
    return sub(greater(above, sub(v128.load32_splat(lane, offsetof<Prism>('low')), centres)), halves);
  }
}

/** From each corner to the next, and 0 in the last lane. */
function edgesOf(corners: v128): v128 {
  return sub(rotated(corners), corners);
}

function withLast(three: v128, last: v128): v128 {
  return v128.shuffle<f32>(three, last, 0, 1, 2, 7);
}

function whereOut(gaps: v128, times: v128, otherwise: v128): v128 {
  return v128.bitselect(times, otherwise, f32x4.gt(gaps, splat(0)));
}
