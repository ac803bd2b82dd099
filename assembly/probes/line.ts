import { add, div, dots, greatest, mul, rotated, ROUNDING, size, splat, sub, times } from '../base/lanes';
import { xsOf, ysOf, zsOf } from '../base/lanes';
import { COPY, FLOAT64_SLACK, TRIANGLE } from '../generated';
import { rootOf } from '../tree/mesh-walk';
import { gridOf } from '../tree/node';
import { Slabs } from './slabs';

/** How a line passes a triangle. */
export const OUTSIDE = 0;
export const NEAR_EDGE = 1;
export const INSIDE = 2;

/** The float64 corners that define an answer are this near to the stored ones. */
export function cornerError(copy: usize): v128 {
  return splat(<f32>(FLOAT64_SLACK * load<f64>(copy, COPY.arm)));
}

/** Looks along a segment's line, from where a triangle is three points in a plane and the line is the origin. */
@unmanaged
export class Line extends Slabs {
  /** The plane's two axes, where the line is along each, and how far off a place in the plane may be. */
  private across: v128;
  private up: v128;
  private lineAcross: v128;
  private lineUp: v128;
  private error: v128;

  /** In the mesh's stored space. Returns whether float32 will do. */
  aim(origin: v128, travel: v128, copy: usize): bool {
    const isModerate = this.aimSlabs(origin, travel, cornerError(copy), gridOf(rootOf(copy)), false);
    const lengths = size(this.travel);
    const longest = ctz(i32x4.bitmask(f32x4.eq(lengths, greatest(lengths))) | 4);
    const isLongest = i32x4.eq(i32x4.splat(longest), i32x4(0, 1, 2, 3));
    // Each axis is one of the two shorter ones, sheared along the longest.
    const signed = v128.and(this.travel, isLongest);
    const slopes = div(this.travel, dots(splat(1), splat(1), splat(1), signed));
    const along = v128.and(splat(1), isLongest);
    const across = rotated(along);
    const up = rotated(across);
    this.across = sub(across, mul(along, dotOf(across, slopes)));
    this.up = sub(up, mul(along, dotOf(up, slopes)));
    this.lineAcross = dotOf(this.across, origin);
    this.lineUp = dotOf(this.up, origin);
    const magnitude = add(greatest(size(origin)), splat(<f32>load<f64>(copy, COPY.reach)));
    this.error = add(times(magnitude, 20 * ROUNDING), times(cornerError(copy), 2));
    return isModerate;
  }

  test(node: usize): u32 {
    return this.testSlabs(node, gridOf(node));
  }

  passing(triangle: usize): i32 {
    const a = v128.load(triangle, TRIANGLE.a);
    const b = v128.load(triangle, TRIANGLE.b);
    const c = v128.load(triangle, TRIANGLE.c);
    const xs = xsOf(a, b, c);
    const ys = ysOf(a, b, c);
    const zs = zsOf(a, b, c);
    const across = sub(dots(xs, ys, zs, this.across), this.lineAcross);
    const up = sub(dots(xs, ys, zs, this.up), this.lineUp);
    const areas = sub(mul(across, rotated(up)), mul(up, rotated(across)));
    const arms = add(add(size(across), size(up)), this.error);
    const errors = mul(add(arms, rotated(arms)), this.error);
    const left = i32x4.bitmask(f32x4.gt(areas, errors)) & 7;
    const right = i32x4.bitmask(f32x4.lt(areas, f32x4.neg(errors))) & 7;
    if (left * right !== 0) return OUTSIDE;
    return (left | right) === 7 ? INSIDE : NEAR_EDGE;
  }
}

/** Accepts every triangle that the line may touch. */
@unmanaged
export class LineProbe extends Line {
  accepts(triangle: usize): bool {
    return this.passing(triangle) !== OUTSIDE;
  }
}

function dotOf(a: v128, b: v128): v128 {
  return dots(splat(1), splat(1), splat(1), mul(a, b));
}
