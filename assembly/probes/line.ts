import { add, allX, allY, allZ, div, greatest, mul, rotated, ROUNDING, size, splat, sub, times } from '../base/lanes';
import { COPY, FLOAT64_SLACK, TRIANGLE } from '../generated';
import { rootOf } from '../tree/mesh-walk';
import { gridOf } from '../tree/node';
import { Slabs } from './slabs';

/** A bit for each of a triangle's edges: whether a line surely passes on its left, and on its right. */
const LEFT: u32 = 0x07;
const RIGHT: u32 = 0x70;

export function isOutside(sides: u32): bool {
  return (sides & LEFT) * (sides & RIGHT) !== 0;
}

/** For a line that is not outside: whether it is surely inside, and not just near an edge. */
export function isInside(sides: u32): bool {
  return popcnt(sides & (LEFT | RIGHT)) === 3;
}

/** The float64 corners that define an answer are this near to the stored ones. */
export function cornerError(copy: usize): v128 {
  return splat(<f32>(FLOAT64_SLACK * load<f64>(copy, COPY.arm)));
}

/** The bytes of x, y, z, x, y and z in a vector. Read from an axis on, they put that axis first. */
const AXES = memory.data<u32>([0x03020100, 0x07060504, 0x0b0a0908, 0x03020100, 0x07060504, 0x0b0a0908]);

/** Looks along a segment's line, from where a triangle is three points in a plane and the line is the origin. */
@unmanaged
export class Line extends Slabs {
  /** The plane's axes are the travel's two shorter ones, sheared along the longest by these slopes. */
  private slopeAcross: v128;
  private slopeUp: v128;
  /** Where the line is along each, and how far off a place in the plane may be. */
  private lineAcross: v128;
  private lineUp: v128;
  private error: v128;
  /** In AXES: the longest axis, then the other two. */
  private axes: usize;

  /** In the mesh's stored space. Returns whether float32 will do. */
  aim(origin: v128, travel: v128, copy: usize): bool {
    const lengths = size(travel);
    const axes = AXES + 4 * ctz(i32x4.bitmask(f32x4.eq(lengths, greatest(lengths))) | 4);
    const order = v128.load(axes);
    const isModerate = this.aimSlabs(origin, travel, cornerError(copy), gridOf(rootOf(copy)), false);
    const way = i8x16.swizzle(this.travel, order);
    const start = i8x16.swizzle(origin, order);
    const slopes = div(way, allX(way));
    const line = sub(start, mul(allX(start), slopes));
    this.axes = axes;
    this.slopeAcross = allY(slopes);
    this.slopeUp = allZ(slopes);
    this.lineAcross = allY(line);
    this.lineUp = allZ(line);
    const magnitude = add(greatest(size(origin)), splat(<f32>load<f64>(copy, COPY.reach)));
    this.error = add(times(magnitude, 20 * ROUNDING), times(cornerError(copy), 2));
    return isModerate;
  }

  /** As LEFT and RIGHT have them. The other bits mean nothing. */
  sidesPassed(triangle: usize): u32 {
    const along = coordinatesAt(triangle + load<u8>(this.axes));
    const across = sub(
      sub(coordinatesAt(triangle + load<u8>(this.axes, 4)), mul(along, this.slopeAcross)),
      this.lineAcross,
    );
    const up = sub(sub(coordinatesAt(triangle + load<u8>(this.axes, 8)), mul(along, this.slopeUp)), this.lineUp);
    const areas = sub(mul(across, rotated(up)), mul(up, rotated(across)));
    const arms = add(add(size(across), size(up)), this.error);
    const errors = mul(add(arms, rotated(arms)), this.error);
    return i32x4.bitmask(sub(errors, areas)) | (i32x4.bitmask(add(errors, areas)) << 4);
  }
}

/** Accepts every triangle that the line may touch. */
@unmanaged
export class LineProbe extends Line {
  test(node: usize): u32 {
    return this.testSlabs(node, gridOf(node));
  }

  accepts(triangle: usize): bool {
    return !isOutside(this.sidesPassed(triangle));
  }
}

/** One coordinate of a triangle's three corners, from the address of the first's. */
function coordinatesAt(at: usize): v128 {
  return v128.load32_lane(at, v128.load32_lane(at, v128.load32_zero(at, TRIANGLE.a), 1, TRIANGLE.b), 2, TRIANGLE.c);
}
