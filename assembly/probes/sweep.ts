import { add, allX, allY, allZ, div, dots, first, greater, greatest, loadScaled, mul } from '../base/lanes';
import { least, lesser, rotated, xsOf, ysOf, zsOf } from '../base/lanes';
import { positive, ROUNDING, size, splat, squares, sub, times } from '../base/lanes';
import { TRIANGLE } from '../generated';
import { boxes } from '../tree/boxes';
import { rootOf } from '../tree/mesh-walk';
import { gridOf, KEYS } from '../tree/node';
import { cornerError } from './line';
import { NEVER, Prism } from './prism';
import { Slabs } from './slabs';

const prism = changetype<Prism>(memory.data(offsetof<Prism>(), 16));

/** Lengths are scaled to be at most 1, so this covers the rounding of any that is worked out here. */
const ERROR: f32 = 32 * ROUNDING;
/** A sphere is told from the box round it in the nodes whose cells are less than this share of its radius. */
const FINE: f32 = 1.0 / 32;
const ADVANCES = 6;
/** A capsule's radius is padded by up to five errors. The rest is for how far the solver's distance may lean. */
const DISTANCE_ERROR: f32 = 7 * ERROR;
/** A guess lets the shape go this much further in, which is more than the bounds are padded by. */
const GUESS_DEPTH: f32 = 16 * ERROR;

/** A box, a sphere or a capsule that moves along a line, against a mesh. */
@unmanaged
export class SweepProbe extends Slabs {
  private origin: v128;
  /** Scales the stored space, so that no length is longer than in the world, and the whole mesh lies within 1 of the origin. */
  private weight: v128;
  /** In that space: the travel, the box's half sizes, and the sphere's radius. */
  private way: v128;
  private half: v128;
  private radius: v128;
  /** From a capsule's middle to the centre of a cap, and the box round that. */
  private spine: v128;
  private spineBox: v128;
  /** The travel's direction, and one over its length. */
  private heading: v128;
  private perLength: v128;
  /** 0 for a box. */
  private fineCell: f32;
  private hasSpine: bool;
  /** For the triangle last accepted: a round shape touches it no sooner than this, and likely by `likelyTime`. */
  earliest: f32;
  likelyTime: f32;
  /** If it may touch at the start: how far it then is outside the planes that were tried. It is negative inside. */
  private clearance: f32;
  /** What a length in the world is scaled by. */
  private unit: f64;

  /** In the mesh's stored space. These return whether float32 will do. */
  aimBox(origin: v128, travel: v128, half: v128, copy: usize): bool {
    const isModerate = this.aimSlabs(origin, travel, add(half, cornerError(copy)), gridOf(rootOf(copy)), false);
    this.measure(origin, div(splat(1), this.magnitude(origin)), add(half, cornerError(copy)), 0);
    this.fineCell = 0;
    this.hasSpine = false;
    return isModerate;
  }

  /**
   * `half` is the box round a cap, `reach` its radius in the world, and `weights` the address of the body's gap weights.
   * A sphere's `spine` is 0.
   */
  aimCapsule(origin: v128, travel: v128, spine: v128, half: v128, reach: f64, weights: usize, copy: usize): bool {
    const whole = add(add(half, times(size(spine), 1 + ERROR)), cornerError(copy));
    const isModerate = this.aimSlabs(origin, travel, whole, gridOf(rootOf(copy)), false);
    const heaviest = max(max(load<f64>(weights), load<f64>(weights, 8)), load<f64>(weights, 16));
    const unit = (this.unit = 1 / (heaviest * <f64>first(this.magnitude(origin))));
    this.measure(origin, loadScaled(weights, unit), cornerError(copy), <f32>(reach * unit));
    this.spine = mul(spine, this.weight);
    this.spineBox = size(this.spine);
    this.hasSpine = first(greatest(size(spine))) > 0;
    if (this.hasSpine) this.radius = add(this.radius, splat(ERROR));
    const longest = greatest(size(this.way));
    const shrunk = div(this.way, longest);
    const length = f32x4.sqrt(squares(allX(shrunk), allY(shrunk), allZ(shrunk)));
    this.heading = div(shrunk, length);
    this.perLength = div(splat(1), mul(length, longest));
    this.fineCell = FINE * first(greatest(half));
    return isModerate && first(longest) > 1e-30 && first(greatest(this.half)) < ERROR / 2 && heaviest > 0;
  }

  /** For a triangle that may be touched at the start: a bound in the world on its distance from the centre or the spine. */
  get leastDistance(): f64 {
    return max(<f64>(this.clearance + first(this.radius) - DISTANCE_ERROR), 0) / this.unit;
  }

  /** The distance is likely less than this over its bound. */
  get distanceDoubt(): f64 {
    return GUESS_DEPTH / this.unit;
  }

  test(node: usize): u32 {
    const passed = this.testSlabs(node, gridOf(node));
    if (passed === 0 || f32x4.extract_lane(gridOf(node), 3) >= this.fineCell) return passed;
    return passed & (this.testRound(node, 0) | (this.testRound(node, 1) << 4));
  }

  accepts(triangle: usize): bool {
    const a = this.placed(v128.load(triangle, TRIANGLE.a));
    const b = this.placed(v128.load(triangle, TRIANGLE.b));
    const c = this.placed(v128.load(triangle, TRIANGLE.c));
    prism.enclose(a, b, c, this.half);
    const after = prism.heightsOf(this.way);
    const girth = this.hasSpine ? add(this.radius, size(prism.heightsOf(this.spine))) : this.radius;
    const width = add(girth, times(greatest(size(this.way)), ERROR));
    const entry = prism.entryOf(f32x4.neg(girth), girth, sub(after, width), add(after, width), this.limit);
    if (entry === NEVER) return false;
    this.clearance = f32x4.extract_lane(sub(prism.gaps, girth), 3);
    const faceClosing = f32x4.extract_lane(size(after), 3);
    return this.fineCell === 0 || this.mayTouchFrom(entry, faceClosing, xsOf(a, b, c), ysOf(a, b, c), zsOf(a, b, c));
  }

  /**
   * A round shape's slabs have corners that it lacks. This advances it to the plane that parts it from the nearest edge, a few
   * times. Any plane gives a true bound, so rounding in the choice of one does no harm.
   */
  private mayTouchFrom(time: f32, faceClosing: f32, xs: v128, ys: v128, zs: v128): bool {
    const edgesX = sub(rotated(xs), xs);
    const edgesY = sub(rotated(ys), ys);
    const edgesZ = sub(rotated(zs), zs);
    const perSquare = div(splat(1), squares(edgesX, edgesY, edgesZ));
    const creep = ERROR * first(greatest(size(this.way)));
    const spine = this.spine;
    const squaredSpine = squares(allX(spine), allY(spine), allZ(spine));
    for (let step = 0; step < ADVANCES; step++) {
      const centre = times(this.way, time);
      const fromX = sub(allX(centre), xs);
      const fromY = sub(allY(centre), ys);
      const fromZ = sub(allZ(centre), zs);
      let along = mul(add(add(mul(fromX, edgesX), mul(fromY, edgesY)), mul(fromZ, edgesZ)), perSquare);
      if (this.hasSpine) {
        // From the point of the spine that is nearest to each edge's line.
        const shared = dots(edgesX, edgesY, edgesZ, spine);
        const lean = mul(shared, perSquare);
        const onLine = div(
          sub(mul(shared, along), dots(fromX, fromY, fromZ, spine)),
          sub(squaredSpine, mul(shared, lean)),
        );
        along = add(along, mul(withinOne(onLine), lean));
      }
      const share = lesser(splat(1), positive(along));
      let x = sub(fromX, mul(share, edgesX));
      let y = sub(fromY, mul(share, edgesY));
      let z = sub(fromZ, mul(share, edgesZ));
      if (this.hasSpine) {
        const back = withinOne(div(dots(x, y, z, spine), squaredSpine));
        x = sub(x, mul(back, allX(spine)));
        y = sub(y, mul(back, allY(spine)));
        z = sub(z, mul(back, allZ(spine)));
      }
      const squared = squares(x, y, z);
      const nearest = least(squared);
      if (!(first(nearest) > ERROR * ERROR)) break;
      const lane = 4 * ctz(i32x4.bitmask(f32x4.eq(squared, nearest)));
      const pick = i32x4.splat(0x03020100 + 0x01010101 * lane);
      const length = f32x4.sqrt(nearest);
      const awayX = div(v128.swizzle(x, pick), length);
      const awayY = div(v128.swizzle(y, pick), length);
      const awayZ = div(v128.swizzle(z, pick), length);
      const heights = add(add(mul(xs, awayX), mul(ys, awayY)), mul(zs, awayZ));
      const firstGap = -first(add(add(greatest(heights), size(dots(awayX, awayY, awayZ, spine))), this.radius));
      const closing = creep - first(dots(awayX, awayY, awayZ, this.way));
      const gap = firstGap - time * closing;
      if (!(gap > ERROR)) {
        if (firstGap > this.clearance) this.clearance = firstGap;
        // Well past the edge's plane, it is over the face.
        return this.expect(time, gap > -GUESS_DEPTH ? closing : faceClosing);
      }
      if (firstGap > first(this.limit) * closing) return false;
      time = firstGap / closing;
    }
    return this.expect(time, 0);
  }

  private expect(time: f32, closing: f32): bool {
    this.earliest = time;
    this.likelyTime = closing > 0 ? time + GUESS_DEPTH / closing : Infinity;
    return true;
  }

  private magnitude(origin: v128): v128 {
    return add(this.scale, greatest(size(origin)));
  }

  private measure(origin: v128, weight: v128, half: v128, radius: f32): void {
    this.origin = origin;
    this.weight = weight;
    this.way = mul(this.travel, weight);
    this.half = mul(half, weight);
    this.radius = splat(radius * (1 + ERROR) + 3 * ERROR);
  }

  private placed(corner: v128): v128 {
    return mul(sub(corner, this.origin), this.weight);
  }

  /** A box that lies some way aside from the sphere's line is met later than its slabs tell, or never. */
  private testRound(node: usize, half: i32): u32 {
    const heading = this.heading;
    boxes.load(node, half, this.origin, this.weight);
    const halfX = add(boxes.halfX, allX(this.spineBox));
    const halfY = add(boxes.halfY, allY(this.spineBox));
    const halfZ = add(boxes.halfZ, allZ(this.spineBox));
    const along = dots(boxes.x, boxes.y, boxes.z, heading);
    const x = sub(boxes.x, mul(along, allX(heading)));
    const y = sub(boxes.y, mul(along, allY(heading)));
    const z = sub(boxes.z, mul(along, allZ(heading)));
    const distance = f32x4.sqrt(squares(x, y, z));
    const spread = add(add(widthAlong(x, halfX), widthAlong(y, halfY)), widthAlong(z, halfZ));
    const aside = positive(sub(distance, div(spread, distance)));
    const ahead = f32x4.sqrt(sub(mul(this.radius, this.radius), mul(aside, aside)));
    const nearSide = sub(along, dots(halfX, halfY, halfZ, size(heading)));
    const entry = mul(sub(nearSide, add(ahead, splat(2 * ERROR))), this.perLength);
    v128.store(KEYS + 16 * half, greater(v128.load(KEYS + 16 * half), entry));
    // Where it is too far aside, the entry is NaN.
    return i32x4.bitmask(f32x4.le(entry, this.limit));
  }
}

function withinOne(share: v128): v128 {
  return lesser(splat(1), greater(splat(-1), share));
}

function widthAlong(component: v128, half: v128): v128 {
  return mul(add(size(component), splat(ERROR)), half);
}

export const sweepProbe = changetype<SweepProbe>(memory.data(offsetof<SweepProbe>(), 16));
