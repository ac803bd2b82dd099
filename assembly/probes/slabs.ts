import { add, allW, allX, allY, allZ, div, first, greater, greatest, lesser, mul } from '../base/lanes';
import { ROUNDING, size, splat, sub, times } from '../base/lanes';
import { GREATEST_SIZE, LEAST_SIZE, NODE } from '../generated';
import { farthestIn, filledSlots, KEYS } from '../tree/node';
import { NEVER, Prism } from './prism';

/** No axis counts as travelling less than this share of the distance to the tree's far side. */
const LEAST_TRAVEL: f32 = ROUNDING / 0x100000;
/** In cells: what `biased` adds to a side, and three roundings of that, with room for those of a node's width. */
const BIAS: f32 = 0x8000;
const BIAS_ERROR: f32 = 4 * ROUNDING * BIAS;
const TO_HIGH = NODE.highX - NODE.lowX;

/** A box that moves along a line, against a node's children. Its keys are fractions of the way. */
@unmanaged
export class Slabs {
  limit: v128;
  /** The travel, with no component near 0. */
  travel: v128;
  /** In every lane: how far the box's sides are from the far side of the tree, along any axis. */
  scale: v128;
  private perUnit: v128;
  /** The box's corners that meet a child first and leave it last. */
  private leading: v128;
  private trailing: v128;
  /** BIAS, give or take its error, so that a child is met early and left late. */
  private nearBias: v128;
  private farBias: v128;
  /** For each axis, the bytes from the children's low sides to those that the box meets first. */
  private flipX: usize;
  private flipY: usize;
  private flipZ: usize;

  /** Each vector may have been rounded once. `root` is the tree's first grid. Returns whether float32 will do. */
  aimSlabs(origin: v128, travel: v128, half: v128, root: v128, isWorld: bool): bool {
    const scale = greatest(add(farthestIn(root, origin), half));
    // Carrying a cast into a body's own space mixes the rounding of its axes.
    const length = isWorld ? greatest(size(travel)) : size(travel);
    const least = times(scale, LEAST_TRAVEL);
    const magnitude = add(size(origin), half);
    // A fraction is rounded seven times, which moves a side by as many roundings of the way to it.
    const wayError = add(times(lesser(length, scale), 8 * ROUNDING), times(least, 4));
    const reach = add(half, add(times(magnitude, 8 * ROUNDING), wayError));
    const signs = v128.and(travel, splat(-0.0));
    const flips = v128.and(i32x4.shr_s(travel, 31), i32x4.splat(<i32>TO_HIGH));
    this.scale = scale;
    this.travel = v128.or(greater(size(travel), least), signs);
    this.perUnit = div(splat(1), this.travel);
    this.leading = add(origin, v128.or(reach, signs));
    this.trailing = sub(origin, v128.or(reach, signs));
    this.nearBias = add(splat(BIAS), v128.or(splat(BIAS_ERROR), signs));
    this.farBias = sub(splat(BIAS), v128.or(splat(BIAS_ERROR), signs));
    this.flipX = i32x4.extract_lane(flips, 0);
    this.flipY = i32x4.extract_lane(flips, 1);
    this.flipZ = i32x4.extract_lane(flips, 2);
    const isSmallEnough = f32x4.le(add(add(magnitude, size(travel)), scale), splat(GREATEST_SIZE));
    return (i32x4.bitmask(isSmallEnough) & 7) === 7 && first(scale) >= LEAST_SIZE;
  }

  setLimit(fraction: f64): void {
    this.limit = splat(<f32>fraction * (1 + 4 * ROUNDING));
  }

  /** For a node's prism, in the same space. */
  mayReach(prism: Prism): bool {
    const origin = times(add(this.leading, this.trailing), 0.5);
    const half = add(times(size(sub(this.leading, this.trailing)), 0.5), times(size(origin), 8 * ROUNDING));
    const before = prism.heightsOf(origin);
    const after = prism.heightsOf(add(origin, this.travel));
    const width = prism.widthsOf(add(half, times(this.scale, 8 * ROUNDING)));
    const lastWidth = add(width, prism.widthsOf(times(size(this.travel), 8 * ROUNDING)));
    const entry = prism.entryOf(
      sub(before, width),
      add(before, width),
      sub(after, lastWidth),
      add(after, lastWidth),
      this.limit,
    );
    return entry !== NEVER;
  }

  /** The entries are stored before the exits are begun, or V8 mixes the two and runs out of registers. */
  testSlabs(node: usize, grid: v128): u32 {
    const step = mul(allW(grid), this.perUnit);
    const near = sub(mul(sub(grid, this.leading), this.perUnit), mul(step, this.nearBias));
    const far = sub(mul(sub(grid, this.trailing), this.perUnit), mul(step, this.farBias));
    const flipX = this.flipX;
    const flipY = this.flipY;
    const flipZ = this.flipZ;
    const inX = rowAt(node + flipX + NODE.lowX);
    const inY = rowAt(node + flipY + NODE.lowY);
    const inZ = rowAt(node + flipZ + NODE.lowZ);
    const firstIn = entries(biased(inX, 0), biased(inY, 0), biased(inZ, 0), step, near);
    const lastIn = entries(biased(inX, 1), biased(inY, 1), biased(inZ, 1), step, near);
    v128.store(KEYS, firstIn);
    v128.store(KEYS + 16, lastIn);
    const outX = rowAt(node - flipX + NODE.highX);
    const outY = rowAt(node - flipY + NODE.highY);
    const outZ = rowAt(node - flipZ + NODE.highZ);
    const limit = this.limit;
    const firstOut = exits(biased(outX, 0), biased(outY, 0), biased(outZ, 0), step, far, limit);
    const lastOut = exits(biased(outX, 1), biased(outY, 1), biased(outZ, 1), step, far, limit);
    const passed = i32x4.bitmask(f32x4.le(firstIn, firstOut)) | (i32x4.bitmask(f32x4.le(lastIn, lastOut)) << 4);
    return passed & filledSlots(node);
  }
}

/** Eight sides, each in the upper byte of 16 bits. */
function rowAt(at: usize): v128 {
  return v128.shuffle<u8>(splat(0), v128.load64_zero(at), 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

/** Four of a row's sides, plus BIAS. Such a float has the side for its second byte, so it takes no conversion. */
function biased(row: v128, half: i32): v128 {
  const upper = i16x8.splat(<i16>(reinterpret<u32>(BIAS) >> 16));
  return half === 0
    ? v128.shuffle<u16>(row, upper, 0, 8, 1, 9, 2, 10, 3, 11)
    : v128.shuffle<u16>(row, upper, 4, 12, 5, 13, 6, 14, 7, 15);
}

function entries(x: v128, y: v128, z: v128, step: v128, near: v128): v128 {
  const alongX = add(mul(x, allX(step)), allX(near));
  const alongY = add(mul(y, allY(step)), allY(near));
  const alongZ = add(mul(z, allZ(step)), allZ(near));
  return greater(greater(splat(0), alongX), greater(alongY, alongZ));
}

function exits(x: v128, y: v128, z: v128, step: v128, far: v128, limit: v128): v128 {
  const alongX = add(mul(x, allX(step)), allX(far));
  const alongY = add(mul(y, allY(step)), allY(far));
  const alongZ = add(mul(z, allZ(step)), allZ(far));
  return lesser(lesser(limit, alongX), lesser(alongY, alongZ));
}
