import { add, allW, allX, allY, allZ, div, first, greater, greatest, lesser, mul } from '../base/lanes';
import { ROUNDING, size, splat, sub, times } from '../base/lanes';
import { GREATEST_SIZE, LEAST_SIZE, NODE, WIDE_NODE } from '../generated';
import { farthestIn, filledSlots, KEYS, rowAt, sidesIn } from '../tree/node';
import { NEVER, Prism } from './prism';

/** In cells: seven roundings of a node's whole width. */
export const GRID_ERROR: f32 = 2048 * ROUNDING;

// What every aim needs, by address: V8 takes three instructions to make a constant vector, and one to read it.
/** No axis counts as travelling less than this share of the distance to the tree's far side. */
const LEAST_TRAVEL = memory.data<f32>([ROUNDING / 0x100000]);
const EIGHT_ROUNDINGS = memory.data<f32>([8 * ROUNDING]);
const ONE = memory.data<f32>([1]);
const FOUR = memory.data<f32>([4]);
const SIGN_BIT = memory.data<u32>([0x80000000]);
const STORED_GRID_ERROR = memory.data<f32>([GRID_ERROR]);
const STORED_GREATEST_SIZE = memory.data<f32>([<f32>GREATEST_SIZE]);
const TO_HIGH = memory.data<usize>([NODE.highX - NODE.lowX]);
const TO_WIDE_HIGH = memory.data<usize>([WIDE_NODE.highX - WIDE_NODE.lowX]);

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
  /** GRID_ERROR, with the travel's signs. */
  private gridError: v128;
  /** For each axis, the bytes from the children's low sides to those that the box meets first. */
  private flips: v128;
  /** The same in a wide node, and to the sides that it leaves last. */
  private wideNear: v128;
  private wideFar: v128;

  /** Each vector may have been rounded once. `root` is the tree's first grid. Returns whether float32 will do. */
  aimSlabs(origin: v128, travel: v128, half: v128, root: v128, isWorld: bool): bool {
    const scale = greatest(add(farthestIn(root, origin), half));
    // Carrying a cast into a body's own space mixes the rounding of its axes.
    const length = isWorld ? greatest(size(travel)) : size(travel);
    const least = mul(scale, splatOf(LEAST_TRAVEL));
    const magnitude = add(size(origin), half);
    // A fraction is rounded seven times, which moves a side by as many roundings of the way to it.
    const wayError = add(mul(lesser(length, scale), splatOf(EIGHT_ROUNDINGS)), mul(least, splatOf(FOUR)));
    const reach = add(half, add(mul(magnitude, splatOf(EIGHT_ROUNDINGS)), wayError));
    const signs = v128.and(travel, splatOf(SIGN_BIT));
    const isBackward = i32x4.shr_s(travel, 31);
    this.scale = scale;
    this.travel = v128.or(greater(size(travel), least), signs);
    this.perUnit = div(splatOf(ONE), this.travel);
    this.leading = add(origin, v128.or(reach, signs));
    this.trailing = sub(origin, v128.or(reach, signs));
    this.gridError = v128.or(splatOf(STORED_GRID_ERROR), signs);
    this.flips = v128.and(isBackward, splatOf(TO_HIGH));
    this.wideNear = v128.and(isBackward, splatOf(TO_WIDE_HIGH));
    this.wideFar = v128.andnot(splatOf(TO_WIDE_HIGH), isBackward);
    const isSmallEnough = f32x4.le(add(add(magnitude, size(travel)), scale), splatOf(STORED_GREATEST_SIZE));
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

  testSlabs(node: usize, grid: v128): u32 {
    return this.clipGrid<Slabs>(node, grid, this);
  }

  /** Returns the slots that the box reaches. */
  takeFractions(node: usize, firstIn: v128, lastIn: v128, firstOut: v128, lastOut: v128): u32 {
    const passed = i32x4.bitmask(f32x4.le(firstIn, firstOut)) | (i32x4.bitmask(f32x4.le(lastIn, lastOut)) << 4);
    return passed & filledSlots(node);
  }

  /**
   * Hands the fractions at which the box enters and leaves each slot to `taker.takeFractions`, and returns what that does.
   * The entries are stored before the exits are begun, or V8 mixes the two and runs out of registers.
   */
  @inline
  clipGrid<Taker>(node: usize, grid: v128, taker: Taker): u32 {
    const step = mul(allW(grid), this.perUnit);
    const error = mul(step, this.gridError);
    const near = sub(mul(sub(grid, this.leading), this.perUnit), error);
    const far = add(mul(sub(grid, this.trailing), this.perUnit), error);
    const flipX = this.wordOf(offsetof<Slabs>('flips'), 0);
    const flipY = this.wordOf(offsetof<Slabs>('flips'), 1);
    const flipZ = this.wordOf(offsetof<Slabs>('flips'), 2);
    const inX = rowAt(node + flipX + NODE.lowX);
    const inY = rowAt(node + flipY + NODE.lowY);
    const inZ = rowAt(node + flipZ + NODE.lowZ);
    const firstIn = entries(sidesIn(inX, 0), sidesIn(inY, 0), sidesIn(inZ, 0), step, near);
    const lastIn = entries(sidesIn(inX, 1), sidesIn(inY, 1), sidesIn(inZ, 1), step, near);
    v128.store(KEYS, firstIn);
    v128.store(KEYS + 16, lastIn);
    const outX = rowAt(node - flipX + NODE.highX);
    const outY = rowAt(node - flipY + NODE.highY);
    const outZ = rowAt(node - flipZ + NODE.highZ);
    const limit = this.limit;
    const firstOut = exits(sidesIn(outX, 0), sidesIn(outY, 0), sidesIn(outZ, 0), step, far, limit);
    const lastOut = exits(sidesIn(outX, 1), sidesIn(outY, 1), sidesIn(outZ, 1), step, far, limit);
    return taker.takeFractions(node, firstIn, lastIn, firstOut, lastOut);
  }

  /** As `clipGrid`, for a wide node. Its entries are stored only to keep V8 to that order. */
  @inline
  clipWide<Taker>(node: usize, taker: Taker): u32 {
    const perUnit = this.perUnit;
    const leading = this.leading;
    const inX = node + this.wordOf(offsetof<Slabs>('wideNear'), 0);
    const inY = node + this.wordOf(offsetof<Slabs>('wideNear'), 1);
    const inZ = node + this.wordOf(offsetof<Slabs>('wideNear'), 2);
    const firstIn = wideEntries(inX, inY, inZ, leading, perUnit);
    const lastIn = wideEntries(inX + 16, inY + 16, inZ + 16, leading, perUnit);
    v128.store(KEYS, firstIn);
    v128.store(KEYS + 16, lastIn);
    const trailing = this.trailing;
    const limit = this.limit;
    const outX = node + this.wordOf(offsetof<Slabs>('wideFar'), 0);
    const outY = node + this.wordOf(offsetof<Slabs>('wideFar'), 1);
    const outZ = node + this.wordOf(offsetof<Slabs>('wideFar'), 2);
    const firstOut = wideExits(outX, outY, outZ, trailing, perUnit, limit);
    const lastOut = wideExits(outX + 16, outY + 16, outZ + 16, trailing, perUnit, limit);
    return taker.takeFractions(node, firstIn, lastIn, firstOut, lastOut);
  }

  /** Reading a lane from memory takes fewer instructions than taking it from its vector. */
  private wordOf(field: usize, lane: usize): usize {
    return load<usize>(changetype<usize>(this) + field + 4 * lane);
  }
}

function splatOf(at: usize): v128 {
  return v128.load32_splat(at);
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

/** The fractions at which a corner comes to four sides along an axis. `sides` has the address of the first axis's. */
function wideX(sides: usize, corner: v128, perUnit: v128): v128 {
  return mul(sub(v128.load(sides, WIDE_NODE.lowX), allX(corner)), allX(perUnit));
}

function wideY(sides: usize, corner: v128, perUnit: v128): v128 {
  return mul(sub(v128.load(sides, WIDE_NODE.lowY), allY(corner)), allY(perUnit));
}

function wideZ(sides: usize, corner: v128, perUnit: v128): v128 {
  return mul(sub(v128.load(sides, WIDE_NODE.lowZ), allZ(corner)), allZ(perUnit));
}

function wideEntries(x: usize, y: usize, z: usize, corner: v128, perUnit: v128): v128 {
  return greater(
    greater(splat(0), wideX(x, corner, perUnit)),
    greater(wideY(y, corner, perUnit), wideZ(z, corner, perUnit)),
  );
}

function wideExits(x: usize, y: usize, z: usize, corner: v128, perUnit: v128, limit: v128): v128 {
  return lesser(lesser(limit, wideX(x, corner, perUnit)), lesser(wideY(y, corner, perUnit), wideZ(z, corner, perUnit)));
}
