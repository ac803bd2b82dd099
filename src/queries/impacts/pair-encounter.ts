import { CENTRE, Core } from '../../geometry/convex/core.js';
import { Hull } from '../../geometry/convex/hull.js';
import { Separation } from '../../geometry/convex/separation.js';
import { derive, INVERSE, LINEAR, multiply, POSE_SIZE, TRANSLATION, turnTriangle } from '../../geometry/pose.js';
import type { Vec3, Vec3Like } from '../../geometry/types.js';
import { addScaled, dot3, findHighest, heightAt } from '../../geometry/vectors.js';
import type { Body } from '../../scene/body.js';
import type { Encounter } from '../blocking/encounter.js';
import { FootholdGroup, NO_HOLDS } from '../blocking/foothold-group.js';
import { cornersOf, DEEPEST, leverOf, topInPose, unburied, type Foothold } from '../blocking/foothold.js';
import { Leeway, STEEPEST } from '../blocking/leeway.js';
import type { Touched } from '../blocking/underfoot.js';
import { placeTriangle } from '../shapes/place-triangle.js';
import { UNTURNED } from '../shapes/read.js';
import { BEYOND, findPinch, type Pinch } from './pinch.js';
import { WholeRider } from './whole-rider.js';

export interface PairTouch {
  time: number;
  triangleA: number;
  triangleB: number;
}

/** Two triangles that touch, as `Passage` takes them: the larger body is the ground, and the other's triangle the shape. */
export class PairEncounter implements Encounter {
  readonly separation = new Separation(new Core());
  readonly radius = 0;
  readonly isSteady = false;
  readonly travel = new Float64Array(3);
  readonly leeways = [new Leeway(), new Leeway()];
  time = 0;
  tie = 0;
  slack = 0;
  private ground!: Body;
  private rider!: Body;
  private isGroundA = true;
  private stoodOn: Foothold[] = [];
  private holds = NO_HOLDS;
  private readonly poses = [new Float64Array(POSE_SIZE), new Float64Array(POSE_SIZE)];
  private readonly whole = new WholeRider(this.poses[1]);
  private readonly rate = new Float64Array(12);
  private readonly scratch = new Float64Array(3);

  begin(a: Body, b: Body, tie: number, touches: PairTouch[]): void {
    this.isGroundA = a.sphere[3] >= b.sphere[3];
    [this.ground, this.rider] = this.isGroundA ? [a, b] : [b, a];
    this.whole.mesh = this.rider.mesh;
    this.tie = tie;
    this.slack = a.slack + b.slack;
    this.stoodOn = this.findFootholds(touches);
    this.holds = new FootholdGroup(this.stoodOn);
  }

  /** For a vector from the ground to the rider. It never gives -0. */
  fromAToB(vector: Float64Array): Float64Array {
    return vector.map((value) => (this.isGroundA ? 0 + value : 0 - value));
  }

  place(time: number, triangleA: number, triangleB: number): void {
    const { ground, rider, separation, poses, travel, scratch, rate } = this;
    const triangles = this.isGroundA ? [triangleA, triangleB] : [triangleB, triangleA];
    const bodies = [ground, rider];
    this.time = time;
    bodies.forEach(({ motion, mesh }, i) => {
      motion.mapAt(time, poses[i]);
      derive(poses[i]);
      this.leeways[i].load(mesh, triangles[i], poses[i]);
    });
    const corners = new Float64Array(9);
    rider.mesh.corners(triangles[1], corners, 0);
    turnTriangle(poses[1], corners);
    for (let i = 0; i < 3; i++) separation.p[CENTRE + i] = poses[1][TRANSLATION + i] - poses[0][TRANSLATION + i];
    separation.core.load(new Hull(corners), UNTURNED.values, 0);
    placeTriangle(separation, ground.mesh, triangles[0], poses[0]);
    travel.fill(0);
    bodies.forEach(({ motion }, i) => {
      for (let axis = 0; axis < 3; axis++)
        scratch[axis] = separation.nearest.onFirst[axis] - i * separation.p[CENTRE + axis];
      multiply(poses[i], INVERSE, scratch, 0, 0);
      motion.rateAt(time, poses[i], rate);
      multiply(rate, LINEAR, scratch, 0, 0);
      for (let axis = 0; axis < 3; axis++) travel[axis] += (2 * i - 1) * (scratch[axis] + rate[TRANSLATION + axis]);
    });
  }

  /** For triangles that pass each other. The normal, if the ground's would thereby cut into the rider. */
  findCut(passed: Touched): Float64Array | undefined {
    const toleranceAlong = (direction: Vec3Like): number => Math.max(passed.tolerance, this.toleranceAlong(direction));
    const pinch = findPinch(this.separation, this.travel, passed.allowance, toleranceAlong);
    if (!pinch?.normal) return undefined;
    const up = Float64Array.from(pinch.up);
    const [below, above] = this.reachesPast(up);
    const tolerance = toleranceAlong(up);
    if (below <= tolerance || this.sideStoodOn(up, below, above, tolerance) !== 0) return undefined;
    const isCut = this.liesBeyond(pinch) && !this.stoodOn.some((hold) => this.buries(hold, passed));
    return isCut ? Float64Array.from(pinch.normal) : undefined;
  }

  /** Whether the ground's triangle lies under a foothold that the rider doesn't push into, as a block's hidden side does. */
  private buries(hold: Foothold, { allowance, tolerance }: Touched): boolean {
    const { p } = this.separation;
    const up = this.turned(hold.up);
    const top = heightAt(p, findHighest(p, 3, up, 1), up);
    return dot3(up, this.travel) >= -allowance && top <= this.levelOf(hold, up) + hold.tolerance + tolerance;
  }

  /** How far the rider goes below the face's plane and above it. */
  private reachesPast(up: Float64Array): [number, number] {
    const level = dot3(up, this.separation.p);
    const [low, high] = this.heightsOfRider(up);
    return [level - low, high - level];
  }

  /** 1 or -1 if the rider started out above or below a floor that is parallel to that plane, and sunk at least as far. */
  private sideStoodOn(up: Float64Array, below: number, above: number, tolerance: number): number {
    let side = 0;
    for (const hold of this.stoodOn) {
      const rise = dot3(this.turned(hold.up), up);
      const isParallel = 1 - rise * rise <= STEEPEST * STEEPEST;
      if (!isParallel || (rise > 0 ? below : above) > hold.sink + hold.tolerance + tolerance) continue;
      side = Math.sign(rise);
      // A flat rider stands on both sides of a two-sided sheet, and may leave by either.
      if (below + above > 2 * tolerance || side * dot3(up, this.travel) >= -tolerance) break;
    }
    return side;
  }

  /** Whether the face cuts the rider already, along an edge of that. */
  private isCutAtEdge(): boolean {
    const { separation, travel, leeways } = this;
    const allowance = leeways.reduce((sum, leeway) => sum + leeway.riseError(separation.face, travel), this.tie);
    const pinch = findPinch(separation, travel, allowance, (direction) => this.toleranceAlong(direction));
    return pinch !== undefined && !pinch.normal && this.liesBeyond(pinch);
  }

  private liesBeyond({ probe: [ahead, behind] }: Pinch): boolean {
    // Beneath the foot of a step there is no surface, but the inside of its tread.
    return this.whole.meets(ahead, behind) || this.whole.contains(behind);
  }

  private toleranceAlong(direction: Vec3Like): number {
    const up = Float64Array.from(direction);
    return this.leeways.reduce((sum, leeway) => sum + 2 * leeway.heightError(up), this.tie);
  }

  /** A triangle of the ground that is touched at the start is a foothold if the whole rider lies on it, or a little in it. */
  private findFootholds(touches: PairTouch[]): Foothold[] {
    const { separation } = this;
    const { face, p } = separation;
    const holds = new Map<number, Foothold>();
    const heights = new Map<string, [number, number]>();
    for (const { time, triangleA, triangleB } of touches) {
      const triangle = this.isGroundA ? triangleA : triangleB;
      if (time > 0 || holds.has(triangle)) continue;
      this.place(0, triangleA, triangleB);
      const tolerance = this.toleranceAlong(face);
      const level = dot3(face, p);
      const [low, high] = heights.get(face.join()) ?? this.heightsOfRider(face);
      heights.set(face.join(), [low, high]);
      const sign = high - level >= level - low - tolerance ? 1 : -1;
      const sink = sign > 0 ? level - low : high - level;
      const corners = cornersOf(separation);
      // A rider that merely abuts the face's edge crosses its plane too.
      const onlyAbuts = (): boolean =>
        separation.width > -this.tie && !this.whole.contains(centreOf(corners)) && !this.isCutAtEdge();
      if (sink > tolerance && (sink > DEEPEST * (high - low) || onlyAbuts())) continue;
      const leeway = new Leeway().load(this.ground.mesh, triangle, this.poses[0]);
      const up = face.map((value) => 0 + sign * value);
      holds.set(triangle, {
        triangle,
        up,
        sink,
        tolerance,
        isFace: true,
        leeway,
        corners,
        lever: leverOf(separation, up),
      });
    }
    return unburied([...holds.values()]);
  }

  /** A small triangle of a sunk rider may lie mostly beyond the face, and would seem to have come from there. */
  sideOfWhole(): number {
    const { face, width, ahead, behind } = this.separation;
    const tolerance = this.toleranceAlong(face);
    if (Math.min(ahead, behind) >= -tolerance) return this.sideOfFlush(tolerance);
    if (width > -this.tie) return 0;
    const [below, above] = this.reachesPast(face);
    const share = below / (below + above);
    return Number(share < DEEPEST) - Number(share > 1 - DEEPEST);
  }

  /** For a triangle in the face's plane: the side that the rider is on, stands on, fills there or came from. */
  private sideOfFlush(tolerance: number): number {
    const { face, core } = this.separation;
    const [below, above] = this.reachesPast(face);
    const fills = (side: number): boolean =>
      this.whole.contains(addScaled(centreOf(core.points), face, side * BEYOND * tolerance));
    return (
      Number(above > tolerance) - Number(below > tolerance) ||
      this.sideStoodOn(face, below, above, tolerance) ||
      Number(fills(1)) - Number(fills(-1)) ||
      (this.time > 0 ? -Math.sign(dot3(face, this.travel)) : 0)
    );
  }

  footholds(): FootholdGroup {
    return this.holds;
  }

  turned(up: Float64Array): Float64Array {
    return this.ground.motion.turned(up, this.time);
  }

  levelOf(hold: Foothold, up: Float64Array): number {
    return topInPose(hold, up, this.ground.mesh, this.poses[0]);
  }

  thicknessAlong(direction: Float64Array): number {
    const [low, high] = this.whole.heightsAlong(direction, 0);
    return high - low;
  }

  /** From the ground's translation. */
  private heightsOfRider(up: Float64Array): [number, number] {
    return this.whole.heightsAlong(up, heightAt(this.separation.p, CENTRE, up));
  }
}

function centreOf(corners: Float64Array): Vec3 {
  return [0, 1, 2].map((i) => (corners[i] + corners[3 + i] + corners[6 + i]) / 3) as Vec3;
}
