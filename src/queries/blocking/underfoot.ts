import { CENTRE } from '../../geometry/convex/core.js';
import { distance3, dot3, heightAt } from '../../geometry/vectors.js';
import type { Encounter } from './encounter.js';
import type { FootholdBounds } from './foothold-bounds.js';
import type { FootholdVisitor } from './foothold-group.js';
import { findLever, topOf, type Foothold } from './foothold.js';
import { STEEPEST } from './leeway.js';

/** On rough ground any number of faces bury a triangle, and one's normal is as good as another's. */
const MOST_BURIALS = 16;

/** What the touched triangle says by itself. */
export interface Touched {
  /** The normal of its side that the shape is on, and how far the shape crosses that plane. */
  readonly nearSide: Float64Array;
  readonly faceSink: number;
  /** The least that the shape crosses a plane which it doesn't close on. */
  readonly sink: number;
  readonly tolerance: number;
  /** By how much a glide may close on a plane in a whole step. */
  readonly allowance: number;
  /** Whether the core is a triangle in its plane. That parts the two from the far side as well, but is no way past. */
  readonly isFlush: boolean;
}

/** Holds a touched triangle against what the shape started on. */
export class Underfoot implements FootholdVisitor {
  /** The normal of a plane that the shape stood on and leaves, if the triangle is beneath it, and the sink there. */
  over: Float64Array | undefined;
  crossing = 0.5;
  /** Whether the touch is in a face that the shape stood on, and its glide no deeper than it stood. */
  isGlideShallow = false;
  /** The normal of a face, if what was touched lies in what the shape stands on, and so counts as that. */
  cover: Float64Array | undefined;
  /** A face that takes over as the cover reaches higher than this along it. */
  private level = 0.5;
  private burials = 0;
  private it!: Encounter;
  /** The triangle's corners from where the shape started, and the farthest one's distance. */
  private readonly ways = [new Float64Array(3), new Float64Array(3), new Float64Array(3)];
  private farthest = 0.5;
  private readonly scratch = new Float64Array(3);

  constructor(private readonly touched: Touched) {}

  judge(it: Encounter): void {
    const { separation, travel, time } = (this.it = it);
    const { p } = separation;
    this.over = this.cover = undefined;
    this.isGlideShallow = false;
    this.level = -Infinity;
    this.burials = this.farthest = 0;
    for (let corner = 0; corner < 3; corner++) {
      const way = this.ways[corner];
      for (let i = 0; i < 3; i++) way[i] = p[3 * corner + i] - p[CENTRE + i] + time * travel[i];
      this.farthest = Math.max(this.farthest, Math.sqrt(dot3(way, way)));
    }
    it.footholds().visit(this);
  }

  heed(hold: Foothold): boolean {
    const { it, touched, scratch } = this;
    const { separation, travel, radius, time } = it;
    const { p, nearest, core } = separation;
    const { sink, isFace, leeway } = hold;
    const up = it.turned(hold.up);
    if (touched.isFlush && dot3(up, touched.nearSide) < STEEPEST - 1) return false;
    const rise = dot3(up, travel);
    const left = Math.max(sink - time * Math.max(rise, 0), 0);
    // The plane is less sure the farther it is carried from the start.
    let drift = 0;
    for (const way of this.ways) drift = Math.max(drift, leeway.riseError(hold.up, way));
    const tolerance = touched.tolerance + 2 * leeway.heightError(hold.up) + drift;
    separation.measureAlong(up);
    const crossing = radius - separation.ahead;
    const depth = it.isSteady ? left : Math.max(Math.min(this.depthIn(hold, up), sink), 0);
    const isBeneath = crossing <= depth + tolerance;
    const isLeft = rise >= -touched.allowance - leeway.riseError(hold.up, travel);
    if (isLeft && isBeneath && (isFace || crossing >= depth - tolerance)) {
      this.over = up;
      this.crossing = crossing;
      return true;
    }
    for (let i = 0; i < 3; i++) scratch[i] = p[CENTRE + i] - nearest.onFirst[i];
    if (!isFace || radius - core.low - dot3(up, scratch) > depth + tolerance) return false;
    const deepest = Math.max(left, depth) + tolerance;
    this.isGlideShallow ||= touched.sink <= deepest;
    if (isBeneath && this.mayBury(up, 0)) this.tryBurial(hold, up, tolerance);
    if (this.mayCoverItself(deepest)) this.cover = touched.nearSide.slice();
    return false;
  }

  /** What `heed` asks, of the most that any foothold within the bounds would grant. */
  mayHeed(bounds: FootholdBounds): boolean {
    const { it, touched } = this;
    const { separation, travel, time } = it;
    const { hasFace } = bounds;
    const axis = it.turned(bounds.axis);
    const speed = Math.sqrt(dot3(travel, travel));
    const mostRise = -bounds.leastHeight(axis, travel, -1);
    const mayBeLeft = mostRise >= -touched.allowance - bounds.tilt * speed;
    // One tie more allows for the rounding of these bounds.
    const tolerance = touched.tolerance + 2 * bounds.heightError + bounds.tilt * this.farthest + it.tie;
    if (!hasFace && !mayBeLeft) return false;
    if (!hasFace && it.isSteady) {
      separation.measureAlong(axis);
      const longestLever = this.farthest + time * speed + separation.core.hull.reach;
      const mostCrossing = it.radius - separation.ahead + bounds.spread * longestLever;
      if (mostCrossing < bounds.leastSink - time * Math.max(mostRise, 0) - tolerance) return false;
    }
    const risen = it.isSteady ? time * Math.max(bounds.leastHeight(axis, travel), 0) : 0;
    const deepest = Math.max(bounds.mostSink - risen, 0) + tolerance;
    const mayBeBeneath = (points: Float64Array, count: number): boolean => {
      const { scratch: lever } = this;
      findLever(separation, points, count, axis, lever);
      if (it.radius + bounds.leastHeight(axis, lever) > deepest) return false;
      const theirs = it.turned(bounds.lever);
      for (let i = 0; i < 3; i++) lever[i] -= theirs[i];
      return it.radius + bounds.leastHeight(axis, lever) <= bounds.excess + tolerance;
    };
    if ((mayBeLeft || this.mayBury(axis, bounds.spread)) && mayBeBeneath(separation.p, 3)) return true;
    const mayGlideOrCover = !this.isGlideShallow && (touched.sink <= deepest || this.mayCoverItself(deepest));
    return hasFace && mayGlideOrCover && mayBeBeneath(separation.nearest.onFirst, 1);
  }

  /** How far the core is beneath a foothold's plane by now. It must be projected on `up`. */
  private depthIn(hold: Foothold, up: Float64Array): number {
    const { it } = this;
    const { p, core } = it.separation;
    return it.levelOf(hold, up) - (heightAt(p, CENTRE, up) + core.low - it.radius);
  }

  /** A normal within half a degree of the cover is the same floor's. */
  private mayBury(up: Float64Array, spread: number): boolean {
    if (this.isGlideShallow || this.burials >= MOST_BURIALS) return false;
    return !this.cover || distance3(up, this.cover) + spread > STEEPEST;
  }

  private tryBurial(hold: Foothold, up: Float64Array, tolerance: number): void {
    const { scratch } = this;
    const { nearSide } = this.touched;
    const { p } = this.it.separation;
    for (let i = 0; i < 3; i++) scratch[i] = p[i] - p[CENTRE + i];
    if (topOf(hold, nearSide) <= dot3(nearSide, scratch) + tolerance) return;
    this.burials++;
    // Where four blocks meet, one hidden side buries the other, and the floor both.
    if (topOf(hold, this.cover ?? up) <= this.level) return;
    this.cover = up;
    this.level = topOf(hold, up) + tolerance;
  }

  private mayCoverItself(deepest: number): boolean {
    const { faceSink, nearSide } = this.touched;
    return !this.cover && faceSink <= deepest && dot3(nearSide, this.it.travel) < 0;
  }
}
