import type { CastHit, Vec3 } from '../../index.js';
import { isOnFace } from './footing.js';
import type { Part, Senses } from './senses.js';
import { stepOut } from './step-out.js';
import { addScaled, dot, lengthOf, scaled, ZERO } from './vectors.js';

/** A skim is aimed to meet the ground this share of its way beyond the end, so rounding can't make it early. */
const OVERSHOOT = 1 / 64;
const SKIM_LENGTH = 1 + 2 * OVERSHOOT;
/** As a share of the play: a gap that is off by less is left alone, so that a character at rest is quite still. */
const SETTLED = 1e-6;
/** The sine of the angle within which a way runs along a surface. */
const GLIDING = 1e-9;

/**
 * The capsule during one move. It stops a play short of where its casts touch. So a cast that starts touching has found
 * an overlap, and one that doesn't has proved that there is none.
 */
export class Capsule {
  /** How much of its way the last sweep or skim went. */
  share = 1;
  /** What stopped or turned it. */
  readonly hits: CastHit[] = [];
  /** There is no room for the skin here, so casts must pass over what they start on. */
  private isSqueezed = false;

  constructor(
    readonly senses: Senses,
    public feet: Vec3,
  ) {}

  /** Goes as far along `way` as it can, and gives what stopped it. */
  sweep(way: Vec3, part: Part = this.senses.whole): CastHit | null {
    const hit = this.cast(part, way);
    this.advance(way, hit);
    return hit;
  }

  /** Follows a cast along `way`. */
  advance(way: Vec3, hit: CastHit | null): void {
    if (hit) this.stopShort(way, hit.normal, hit.fraction, 0);
    else this.go(way, 1);
  }

  /**
   * Sweeps along flat ground, with a cast that dips by the play and so meets that ground at the end. Gives what stopped
   * it, or with a `share` of 1 what it has ended on.
   */
  skim(way: Vec3, ground: Vec3): CastHit | null {
    const { up, skin, play } = this.senses.settings;
    const dip = play / (1 + OVERSHOOT);
    const hit = this.cast(this.senses.whole, addScaled(scaled(way, SKIM_LENGTH), ground, -dip * SKIM_LENGTH));
    if (!hit) return (this.go(way, 1), null);
    const { normal } = hit;
    const reached = hit.fraction * SKIM_LENGTH;
    const closing = -dot(normal, way);
    const dipped = reached * dip * dot(normal, ground);
    if (reached < 1) {
      // The dip alone may have met something that the way itself passes.
      if (closing <= GLIDING * lengthOf(way) || dipped > closing * (1 - reached)) return this.sweep(way);
      this.stopShort(way, normal, reached, dipped);
      return hit;
    }
    this.go(way, 1);
    if (dot(normal, ground) < 1 - SETTLED || (reached - 1) * lengthOf(way) > skin) return null;
    this.settle((play - dipped - closing * (reached - 1)) / dot(normal, up));
    return hit;
  }

  /** Sweeps straight down. */
  lower(distance: number): CastHit | null {
    const { up, radius, skin, play, leastUpright } = this.senses.settings;
    const length = distance + (2 * play) / leastUpright;
    const hit = this.cast(this.senses.foot, scaled(up, -length));
    if (!hit) return null;
    const upright = dot(hit.normal, up);
    const isFloor = upright >= leastUpright && isOnFace(hit);
    // The foot curves away from an edge, so a shorter way back from the touch restores the gap.
    const above = (radius + skin - play) * upright;
    const offEdge = Math.sqrt(above * above + play * (2 * (radius + skin) - play)) - above;
    const rise = (isFloor ? play / upright : offEdge) - hit.fraction * length;
    // Rising off anything else, move after move, would climb it.
    if (rise < 0 || isFloor) this.settle(rise);
    return hit;
  }

  private cast(part: Part, way: Vec3): CastHit | null {
    const { senses } = this;
    const hit = senses.cast(part, this.feet, way, this.isSqueezed);
    if (!hit || hit.fraction > 0 || this.isSqueezed) return hit;
    this.feet = stepOut(senses, this.feet);
    this.isSqueezed = senses.cast(senses.whole, this.feet, ZERO, false) !== null;
    return senses.cast(part, this.feet, way, this.isSqueezed);
  }

  /** `gap` is what there would be at `reached`. Stopping on the way, not off the surface, it can't be pushed into another. */
  private stopShort(way: Vec3, normal: Vec3, reached: number, gap: number): void {
    const closing = -dot(normal, way);
    this.go(way, closing > 0 ? Math.max(reached - (this.senses.settings.play - gap) / closing, 0) : reached);
  }

  /** Restores the gap to the ground by going straight up or down, so as not to creep along a slope. */
  private settle(wanted: number): void {
    const { up, play } = this.senses.settings;
    const rise = Math.min(wanted, this.isSqueezed ? 0 : 2 * play);
    if (Math.abs(rise) > SETTLED * play) this.feet = addScaled(this.feet, up, rise);
  }

  private go(way: Vec3, share: number): void {
    this.share = share;
    this.feet = addScaled(this.feet, way, share);
  }
}
