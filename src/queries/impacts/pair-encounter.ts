import { CENTRE, Core } from '../../geometry/convex/core.js';
import { Hull } from '../../geometry/convex/hull.js';
import { Separation } from '../../geometry/convex/separation.js';
import { derive, INVERSE, LINEAR, multiply, POSE_SIZE, TRANSLATION, turnTriangle } from '../../geometry/pose.js';
import type { Vec3Like } from '../../geometry/types.js';
import { dot3 } from '../../geometry/vectors.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import type { Body } from '../../scene/body.js';
import { meshContains, segmentMeets } from '../../search/winding.js';
import type { Encounter } from '../blocking/encounter.js';
import { FootholdGroup, NO_HOLDS } from '../blocking/foothold-group.js';
import { cornersOf, DEEPEST, leverOf, topInPose, unburied, type Foothold } from '../blocking/foothold.js';
import { Leeway, STEEPEST } from '../blocking/leeway.js';
import type { Touched } from '../blocking/underfoot.js';
import { placeTriangle } from '../shapes/place-triangle.js';
import { UNTURNED } from '../shapes/read.js';
import { findPinch, type Pinch } from './pinch.js';
import { TriangleRun } from './triangle-run.js';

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
  /** For one query, in which a rider may stand on many bodies. */
  private readonly runs = new Map<MeshData, TriangleRun>();
  private readonly poses = [new Float64Array(POSE_SIZE), new Float64Array(POSE_SIZE)];
  private readonly rate = new Float64Array(12);
  private readonly scratch = new Float64Array(3);

  begin(a: Body, b: Body, tie: number, touches: PairTouch[]): void {
    this.isGroundA = a.sphere[3] >= b.sphere[3];
    [this.ground, this.rider] = this.isGroundA ? [a, b] : [b, a];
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
    const { separation } = this;
    const toleranceAlong = (direction: Vec3Like): number => Math.max(passed.tolerance, this.toleranceAlong(direction));
    const pinch = findPinch(separation, this.travel, passed.allowance, toleranceAlong);
    if (!pinch?.normal) return undefined;
    const up = Float64Array.from(pinch.up);
    const level = dot3(up, separation.p);
    const [low, high] = this.heightsOfRider(up);
    const stoodAsDeep = (hold: Foothold): boolean => {
      const rise = dot3(this.turned(hold.up), up);
      const sink = rise > 0 ? level - low : high - level;
      return 1 - rise * rise <= STEEPEST * STEEPEST && sink <= hold.sink + hold.tolerance + toleranceAlong(up);
    };
    const isCut = level - low > toleranceAlong(up) && !this.stoodOn.some(stoodAsDeep) && this.liesBeyond(pinch);
    return isCut ? Float64Array.from(pinch.normal) : undefined;
  }

  /** Whether the face cuts the rider already, along an edge of that. */
  private isCutAtEdge(): boolean {
    const { separation, travel, leeways } = this;
    const allowance = leeways.reduce((sum, leeway) => sum + leeway.riseError(separation.face, travel), this.tie);
    const pinch = findPinch(separation, travel, allowance, (direction) => this.toleranceAlong(direction));
    return pinch !== undefined && !pinch.normal && this.liesBeyond(pinch);
  }

  private liesBeyond({ probe }: Pinch): boolean {
    const { mesh } = this.rider;
    const ends = Float64Array.from(probe.flat());
    for (const at of [0, 3]) multiply(this.poses[1], INVERSE, ends, at, at);
    // Beneath the foot of a step there is no surface, but the inside of its tread.
    return segmentMeets(mesh, ends, 0, 3) || meshContains(mesh, ends, 3);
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
        separation.width > -this.tie && !this.holdsCentre(corners) && !this.isCutAtEdge();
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

  private holdsCentre(corners: Float64Array): boolean {
    const centre = this.scratch.map((_, i) => (corners[i] + corners[3 + i] + corners[6 + i]) / 3);
    multiply(this.poses[1], INVERSE, centre, 0, 0);
    return meshContains(this.rider.mesh, centre, 0);
  }

  /** A small triangle of a sunk rider may lie mostly beyond the face, and would seem to have come from there. */
  sideOfWhole(): number {
    const { face, p, width } = this.separation;
    if (width > -this.tie) return 0;
    const [low, high] = this.heightsOfRider(face);
    const share = (dot3(face, p) - low) / (high - low);
    return Number(share < DEEPEST) - Number(share > 1 - DEEPEST);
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

  /** Of the rider's box. */
  thicknessAlong(direction: Float64Array): number {
    const { box } = this.rider.mesh;
    return this.toRider(direction).reduce((sum, rise, axis) => sum + Math.abs(rise) * (box[3 + axis] - box[axis]), 0);
  }

  /** Its lowest and highest vertex, from the ground's translation. */
  private heightsOfRider(up: Float64Array): [number, number] {
    const { mesh } = this.rider;
    const run = this.runs.get(mesh) ?? new TriangleRun(mesh.triangles, 0, mesh.solidCount);
    this.runs.set(mesh, run);
    const rise = this.toRider(up);
    const base = dot3(rise, mesh.offset) + dot3(up, this.separation.p.subarray(CENTRE));
    return [base - run.topAlong(rise.map((value) => -value)), base + run.topAlong(rise)];
  }

  /** How far each of the rider's own axes rises along a world direction. */
  private toRider(up: Float64Array): Float64Array {
    const pose = this.poses[1];
    return up.map((_, axis) => pose[axis] * up[0] + pose[3 + axis] * up[1] + pose[6 + axis] * up[2]);
  }
}
