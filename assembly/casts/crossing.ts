import { loadWay } from '../base/lanes';
import { COPY, DETERMINANT_ERROR, FRACTION_ERROR, POSE, TRIANGLE, UNDERFLOW } from '../generated';
import { trianglesOf } from '../tree/mesh-walk';
import { INSIDE, Line, OUTSIDE } from '../probes/line';

/** `toOwn` of src/geometry/pose.ts, and must round just as it does. */
function toOwn(pose: usize, point: usize, into: usize): void {
  const x = load<f64>(point) - load<f64>(pose, POSE.translation);
  const y = load<f64>(point, 8) - load<f64>(pose, POSE.translation + 8);
  const z = load<f64>(point, 16) - load<f64>(pose, POSE.translation + 16);
  store<f64>(into, rowTimes(pose + POSE.inverse, x, y, z));
  store<f64>(into, rowTimes(pose + POSE.inverse + 24, x, y, z), 8);
  store<f64>(into, rowTimes(pose + POSE.inverse + 48, x, y, z), 16);
}

function rowTimes(row: usize, x: f64, y: f64, z: f64): f64 {
  return load<f64>(row) * x + load<f64>(row, 8) * y + load<f64>(row, 16) * z;
}

/**
 * Finds a segment's first crossing, where float64 is sure of it. It accepts a triangle only to end the walk: one that it
 * can't decide, or any that is crossed if `stopsAtFirst`.
 */
@unmanaged
export class CrossingProbe extends Line {
  /** The earliest crossing so far, and whether another triangle has the very same fraction. */
  fraction: f64;
  body: i32;
  triangle: i32;
  isTied: bool;
  isUndecided: bool;
  private stopsAtFirst: bool;
  private bodyAtHand: i32;
  private copy: usize;
  /** The segment in the body's own space. */
  private startX: f64;
  private startY: f64;
  private startZ: f64;
  private endX: f64;
  private endY: f64;
  private endZ: f64;

  get start(): usize {
    return changetype<usize>(this) + offsetof<CrossingProbe>('startX');
  }

  get end(): usize {
    return changetype<usize>(this) + offsetof<CrossingProbe>('endX');
  }

  begin(stopsAtFirst: bool): void {
    this.stopsAtFirst = stopsAtFirst;
    this.fraction = Infinity;
    this.isTied = this.isUndecided = false;
    this.setLimit(1);
  }

  carry(start: usize, end: usize, pose: usize): void {
    toOwn(pose, start, this.start);
    toOwn(pose, end, this.end);
  }

  /** Once the segment is carried there. Returns whether float32 will do. */
  enter(body: i32, copy: usize): bool {
    this.bodyAtHand = body;
    this.copy = copy;
    return this.aim(loadWay(copy + COPY.offset, this.start), loadWay(this.start, this.end), copy);
  }

  accepts(triangle: usize): bool {
    const passing = this.passing(triangle);
    return passing !== OUTSIDE && this.tryCrossing(triangle, passing === INSIDE);
  }

  /** `findCrossing` of src/geometry/segment-triangle.ts, and must round just as it does. */
  private tryCrossing(triangle: usize, isInside: bool): bool {
    const ax = this.coordinate(triangle + TRIANGLE.a, 0);
    const ay = this.coordinate(triangle + TRIANGLE.a, 1);
    const az = this.coordinate(triangle + TRIANGLE.a, 2);
    const ux = this.coordinate(triangle + TRIANGLE.b, 0) - ax;
    const uy = this.coordinate(triangle + TRIANGLE.b, 1) - ay;
    const uz = this.coordinate(triangle + TRIANGLE.b, 2) - az;
    const vx = this.coordinate(triangle + TRIANGLE.c, 0) - ax;
    const vy = this.coordinate(triangle + TRIANGLE.c, 1) - ay;
    const vz = this.coordinate(triangle + TRIANGLE.c, 2) - az;
    const sx = this.startX - ax;
    const sy = this.startY - ay;
    const sz = this.startZ - az;
    const ex = this.endX - ax;
    const ey = this.endY - ay;
    const ez = this.endZ - az;
    const nx = uy * vz - uz * vy;
    const ny = uz * vx - ux * vz;
    const nz = ux * vy - uy * vx;
    const startHeight = nx * sx + ny * sy + nz * sz;
    const endHeight = nx * ex + ny * ey + nz * ez;
    const terms =
      (abs(sx) + abs(ex)) * (abs(uy * vz) + abs(uz * vy) + UNDERFLOW) +
      (abs(sy) + abs(ey)) * (abs(uz * vx) + abs(ux * vz) + UNDERFLOW) +
      (abs(sz) + abs(ez)) * (abs(ux * vy) + abs(uy * vx) + UNDERFLOW);
    const error = DETERMINANT_ERROR * terms + UNDERFLOW;
    const before = abs(startHeight);
    if (!(before > error && abs(endHeight) > error)) return this.giveUp();
    if (startHeight > 0 === endHeight > 0) return false;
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
    this.triangle = <i32>((triangle - trianglesOf(this.copy)) / TRIANGLE.size);
    this.setLimit(fraction + 4 * FRACTION_ERROR);
    return this.stopsAtFirst;
  }

  private giveUp(): bool {
    return (this.isUndecided = true);
  }

  private coordinate(corner: usize, axis: usize): f64 {
    return <f64>load<f32>(corner + 4 * axis) + load<f64>(this.copy + COPY.offset + 8 * axis);
  }

  /** On which sides of the triangle's edges the line passes. */
  private turnsRound(triangle: usize): u32 {
    const dx = this.endX - this.startX;
    const dy = this.endY - this.startY;
    const dz = this.endZ - this.startZ;
    let turns: u32 = 0;
    let from = triangle + TRIANGLE.c;
    for (let to = triangle; to < triangle + TRIANGLE.size; from = to, to += TRIANGLE.b - TRIANGLE.a) {
      const vx = this.coordinate(from, 0) - this.startX;
      const vy = this.coordinate(from, 1) - this.startY;
      const vz = this.coordinate(from, 2) - this.startZ;
      const wx = this.coordinate(to, 0) - this.startX;
      const wy = this.coordinate(to, 1) - this.startY;
      const wz = this.coordinate(to, 2) - this.startZ;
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
