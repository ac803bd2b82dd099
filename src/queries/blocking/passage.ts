// The rule of `blocking`. A shape passes a triangle if some plane parts the two, or is crossed by no more than the shape
// is sunk already, and the travel doesn't close on that plane. So nothing that is passed over takes it any deeper.

import { copyDoubles } from '../../base/arrays.js';
import { RESTING_TOUCH } from '../../geometry/advance.js';
import { dot3 } from '../../geometry/vectors.js';
import type { Encounter } from './encounter.js';
import { DEEPEST } from './foothold.js';
import { Underfoot, type Touched } from './underfoot.js';

/** A body that turns may bring a passed triangle back. After so many passes it counts as blocking. */
export const MOST_PASSES = 16;
/** If less than this of a touch's direction is across the travel, that part is rounding and may point anywhere. */
const HEAD_ON = 2 ** -30;

export class Passage implements Touched {
  /** After a pass: a move that takes the shape clear of the triangle. */
  readonly shift = new Float64Array(3);
  /** After a block: the normal that it is to have, if that isn't the touch's own. */
  cover: Float64Array | undefined;
  readonly nearSide = new Float64Array(3);
  faceSink = 0.5;
  sink = 0.5;
  tolerance = 0.5;
  allowance = 0.5;
  isFlush = false;
  private isOnFace = false;
  private readonly contact = new Float64Array(3);
  private readonly scratch = new Float64Array(3);
  /** The normal of the plane that `sink` is for. */
  private readonly way = new Float64Array(3);
  private readonly underfoot = new Underfoot(this);

  /** After a block: the direction, from the triangle to the shape, in which it stands in the way. */
  get normal(): Float64Array {
    return this.cover ?? (this.isOnFace ? this.nearSide : this.contact);
  }

  /** It leaves the separation's widest gap changed. `isBack` is for a triangle that was passed before. */
  passes(it: Encounter, isBack: boolean): boolean {
    const { contact, nearSide } = this;
    const { separation, travel, radius, tie } = it;
    const { width } = separation;
    // A touch in motion stops a little short.
    const isApart = separation.isApart && width > tie;
    const depth = Math.max(radius - width, 0);
    copyDoubles(separation.direction, 0, contact, 0, 3);
    this.cover = undefined;
    this.findNearSide(it);
    const isOnFace = (this.isOnFace = this.faceSink <= radius - width + tie);
    this.findTolerances(it, isOnFace);
    const { allowance, tolerance } = this;
    const isFlat = separation.core.count === 3 && radius === 0;
    const isFlush = (this.isFlush = isFlat && Math.min(separation.ahead, separation.behind) >= -tolerance);

    this.sink = Infinity;
    const closes = dot3(nearSide, travel) < -allowance;
    if (!closes) this.offer(nearSide, this.faceSink);
    // A tip that is sunk beside a seam has a short way out sideways, but that only leads into the next triangle.
    const pokes = closes && width < -tolerance && this.faceSink < DEEPEST * it.thicknessAlong(nearSide);
    // A needle that meets a seam head-on also glides past both its triangles.
    if (!isOnFace && !pokes && !isFlush && dot3(contact, travel) >= (isApart || !closes ? -allowance : allowance))
      this.offer(contact, radius - width);
    if (this.sink > depth + tolerance && !pokes) {
      // The common hit, spared the footholds. A sharp core that is sunk meets buried faces head-on too.
      if (isOnFace && isApart && separation.core.count < 3) return false;
      this.findGlide(it, isApart);
    }
    // On a floor that spins, a plane across a seam holds only for a moment, and the floor's own for good.
    const glides = this.sink <= depth + tolerance;
    if ((!glides || isBack) && !this.passesBeneath(it) && !glides) {
      // A normal that doesn't oppose the travel would leave the caller stuck.
      if (closes && dot3(contact, travel) >= -allowance) this.cover ??= nearSide.slice();
      return false;
    }
    const clear = Math.max(this.sink, 0) + 2 * (tolerance + allowance);
    for (let i = 0; i < 3; i++) this.shift[i] = clear * this.way[i];
    return true;
  }

  /** A flat shape that starts in the triangle's plane is taken to be in front of it. */
  private findNearSide(it: Encounter): void {
    const { separation, travel, radius, time, tie } = it;
    const { face } = separation;
    separation.measureAlong(face);
    const { ahead, behind } = separation;
    const side = it.sideOfWhole() || (Math.abs(ahead - behind) > tie ? ahead - behind : 0);
    const isBehind = side === 0 ? time > 0 && dot3(face, travel) > 0 : side < 0;
    for (let i = 0; i < 3; i++) this.nearSide[i] = isBehind ? 0 - face[i] : face[i];
    this.faceSink = radius - (isBehind ? behind : ahead);
  }

  private findTolerances({ travel, leeways, tie, slack }: Encounter, isOnFace: boolean): void {
    const { contact, nearSide } = this;
    this.tolerance = tie;
    this.allowance = RESTING_TOUCH * Math.sqrt(dot3(travel, travel)) + slack;
    for (const leeway of leeways) {
      const up = !isOnFace && leeway.heightError(contact) > leeway.heightError(nearSide) ? contact : nearSide;
      this.tolerance += 2 * leeway.heightError(up);
      this.allowance += leeway.riseError(up, travel);
    }
  }

  /** Planes along the travel that graze an edge or a corner. */
  private findGlide(it: Encounter, isApart: boolean): void {
    const { contact, scratch, isFlush } = this;
    const { separation, travel } = it;
    const along = dot3(contact, travel) / dot3(travel, travel);
    for (let i = 0; i < 3; i++) scratch[i] = contact[i] - along * travel[i];
    const length = Math.sqrt(dot3(scratch, scratch));
    for (let i = 0; i < 3; i++) scratch[i] /= length;
    separation.restart(travel, -this.allowance);
    if (length > HEAD_ON) separation.tryAxis(scratch);
    separation.tryAcross(travel);
    if (!isApart && !isFlush) separation.tryAxes();
    const { count, points } = separation.core;
    // A capsule's side, or a triangle's, against a corner.
    for (let side = 0, sides = isFlush ? 3 : Number(count === 2); side < sides; side++) {
      const [from, to] = [3 * side, 3 * ((side + 1) % count)];
      separation.trySquareTo(
        travel,
        points[to] - points[from],
        points[to + 1] - points[from + 1],
        points[to + 2] - points[from + 2],
      );
    }
    const sink = it.radius - separation.width;
    // Of the triangles round a seam that it meets head-on, one is crossed by a third of its thickness or more.
    if (sink + this.tolerance + this.allowance < it.thicknessAlong(separation.direction) / 4)
      this.offer(separation.direction, sink);
  }

  private passesBeneath(it: Encounter): boolean {
    const { underfoot } = this;
    underfoot.judge(it);
    this.cover = underfoot.cover;
    if (!underfoot.over) return underfoot.isGlideShallow;
    this.sink = Infinity;
    this.offer(underfoot.over, underfoot.crossing);
    return true;
  }

  private offer(normal: Float64Array, sink: number): void {
    if (sink >= this.sink) return;
    this.sink = sink;
    copyDoubles(normal, 0, this.way, 0, 3);
  }
}
