import { both, dot, minus, pair, plus, product, swapped } from '../base/doubles';
import { allX, allY, allZ, narrowed } from '../base/lanes';
import { loadWord } from '../base/words';
import { BACK, COPY, DETERMINANT_ERROR, FRACTION_ERROR, FRONT, POSE, TRIANGLE, UNDERFLOW } from '../generated';
import { trianglesOf } from '../tree/mesh-walk';
import { Line } from '../probes/line';

/** One coordinate of two points at once, as `toOwn` of src/geometry/pose.ts works it out, which it must round just like. */
function rowTimes(row: usize, x: v128, y: v128, z: v128): v128 {
  return dot(both(row), both(row + 8), both(row + 16), x, y, z);
}

function fromPlace(start: usize, end: usize, pose: usize, axis: usize): v128 {
  return minus(pair(start + 8 * axis, end + 8 * axis), both(pose + POSE.translation + 8 * axis));
}

/** The first lanes of three pairs. */
function vectorOf(x: v128, y: v128, z: v128): v128 {
  return narrowed(v128.shuffle<f64>(x, y, 0, 2), v128.shuffle<f64>(z, f64x2.splat(0), 0, 2));
}

function atStart(ends: v128): f64 {
  return f64x2.extract_lane(ends, 0);
}

function atEnd(ends: v128): f64 {
  return f64x2.extract_lane(ends, 1);
}

/** The first less the second, and in the second lane its negative. */
function difference(two: v128): v128 {
  return minus(two, swapped(two));
}

function sumOfSizes(two: v128): v128 {
  return plus(f64x2.abs(two), swapped(f64x2.abs(two)));
}

function termOf(ends: v128, parts: v128): v128 {
  return product(sumOfSizes(ends), plus(sumOfSizes(parts), f64x2.splat(UNDERFLOW)));
}

/**
 * Finds a segment's first crossing, where float64 is sure of it. It ends the walk at a triangle that it can't decide, or
 * at any that is crossed if `stopsAtFirst`.
 */
@unmanaged
export class CrossingProbe extends Line {
  /** The earliest crossing so far, and whether another triangle has the very same fraction. */
  fraction: f64;
  body: i32;
  triangle: i32;
  isTied: bool;
  isUndecided: bool;
  stopsAtFirst: bool;
  private side: i32;
  private bodyAtHand: i32;
  private copy: usize;
  /** The segment in the body's own space: along each axis its start, then its end. */
  private xs: v128;
  private ys: v128;
  private zs: v128;

  /** In a mesh's stored space. */
  originIn(copy: usize): v128 {
    const offset = copy + COPY.offset;
    return vectorOf(minus(this.xs, both(offset)), minus(this.ys, both(offset + 8)), minus(this.zs, both(offset + 16)));
  }

  get way(): v128 {
    return vectorOf(
      minus(swapped(this.xs), this.xs),
      minus(swapped(this.ys), this.ys),
      minus(swapped(this.zs), this.zs),
    );
  }

  begin(stopsAtFirst: bool, side: i32): void {
    this.side = side;
    this.stopsAtFirst = stopsAtFirst;
    this.fraction = Infinity;
    this.isTied = this.isUndecided = false;
    this.setLimit(1);
  }

  carry(start: usize, end: usize, pose: usize): void {
    const x = fromPlace(start, end, pose, 0);
    const y = fromPlace(start, end, pose, 1);
    const z = fromPlace(start, end, pose, 2);
    this.xs = rowTimes(pose + POSE.inverse, x, y, z);
    this.ys = rowTimes(pose + POSE.inverse + 24, x, y, z);
    this.zs = rowTimes(pose + POSE.inverse + 48, x, y, z);
  }

  /** Once the segment is carried there. Returns whether float32 will do. */
  enter(body: i32, copy: usize): bool {
    this.bodyAtHand = body;
    this.copy = copy;
    return this.aim(this.originIn(copy), this.way, copy);
  }

  /** Returns whether the walk ends. It is `findCrossing` of src/geometry/segment-triangle.ts, and must round just as that does. */
  tryCrossing(triangle: usize, isInside: bool): bool {
    const a = v128.load(triangle, TRIANGLE.a);
    const b = v128.load(triangle, TRIANGLE.b);
    const c = v128.load(triangle, TRIANGLE.c);
    const ax = this.placed(allX(a), 0);
    const ay = this.placed(allY(a), 1);
    const az = this.placed(allZ(a), 2);
    // The edges to b and to c.
    const edgesX = minus(this.placed(v128.shuffle<f32>(b, c, 0, 4, 1, 5), 0), ax);
    const edgesY = minus(this.placed(v128.shuffle<f32>(b, c, 1, 5, 1, 5), 1), ay);
    const edgesZ = minus(this.placed(v128.shuffle<f32>(b, c, 2, 6, 3, 7), 2), az);
    // The normal's components are the differences of these.
    const partsX = product(edgesY, swapped(edgesZ));
    const partsY = product(edgesZ, swapped(edgesX));
    const partsZ = product(edgesX, swapped(edgesY));
    const x = minus(this.xs, ax);
    const y = minus(this.ys, ay);
    const z = minus(this.zs, az);
    const heights = dot(difference(partsX), difference(partsY), difference(partsZ), x, y, z);
    const startHeight = atStart(heights);
    const endHeight = -atEnd(heights);
    const terms = atStart(plus(plus(termOf(x, partsX), termOf(y, partsY)), termOf(z, partsZ)));
    const error = DETERMINANT_ERROR * terms + UNDERFLOW;
    const before = abs(startHeight);
    if (!(before > error && abs(endHeight) > error)) return this.giveUp();
    if (startHeight > 0 === endHeight > 0) return false;
    if (this.side === (startHeight > 0 ? BACK : FRONT)) return false;
    const across = before + abs(endHeight);
    if (!(across * FRACTION_ERROR > error)) return this.giveUp();
    const fraction = before / across;
    if (fraction > this.fraction) return false;
    if (!isInside) {
      const turns = this.turnsRound(triangle);
      if (turns & LEFT && turns & RIGHT) return false;
      if (turns & UNSURE) return this.giveUp();
    }
    this.isTied = fraction === this.fraction;
    this.fraction = fraction;
    this.body = this.bodyAtHand;
    this.triangle = <i32>(loadWord(this.copy + COPY.firstPlace) + (triangle - trianglesOf(this.copy)) / TRIANGLE.size);
    this.setLimit(fraction + 4 * FRACTION_ERROR);
    return this.stopsAtFirst;
  }

  private giveUp(): bool {
    return (this.isUndecided = true);
  }

  /** The first two lanes, from the stored space to the body's own. */
  private placed(coordinates: v128, axis: usize): v128 {
    return plus(f64x2.promote_low_f32x4(coordinates), both(this.copy + COPY.offset + 8 * axis));
  }

  private coordinate(corner: usize, axis: usize): f64 {
    return <f64>load<f32>(corner + 4 * axis) + load<f64>(this.copy + COPY.offset + 8 * axis);
  }

  /** On which sides of the triangle's edges the line passes. */
  private turnsRound(triangle: usize): u32 {
    const dx = atEnd(this.xs) - atStart(this.xs);
    const dy = atEnd(this.ys) - atStart(this.ys);
    const dz = atEnd(this.zs) - atStart(this.zs);
    let turns: u32 = 0;
    let from = triangle + TRIANGLE.c;
    for (let to = triangle; to < triangle + TRIANGLE.size; from = to, to += TRIANGLE.b - TRIANGLE.a) {
      const vx = this.coordinate(from, 0) - atStart(this.xs);
      const vy = this.coordinate(from, 1) - atStart(this.ys);
      const vz = this.coordinate(from, 2) - atStart(this.zs);
      const wx = this.coordinate(to, 0) - atStart(this.xs);
      const wy = this.coordinate(to, 1) - atStart(this.ys);
      const wz = this.coordinate(to, 2) - atStart(this.zs);
      const volume = wx * (dy * vz - dz * vy) + wy * (dz * vx - dx * vz) + wz * (dx * vy - dy * vx);
      const terms =
        abs(wx) * (abs(dy * vz) + abs(dz * vy)) +
        abs(wy) * (abs(dz * vx) + abs(dx * vz)) +
        abs(wz) * (abs(dx * vy) + abs(dy * vx));
      turns |= abs(volume) > DETERMINANT_ERROR * terms + UNDERFLOW ? (volume > 0 ? LEFT : RIGHT) : UNSURE;
    }
    return turns;
  }
}

const LEFT: u32 = 1;
const RIGHT: u32 = 2;
const UNSURE: u32 = 4;
