import { MOVING_TOUCH, RESTING_TOUCH } from '../../geometry/advance.js';
import { CENTRE } from '../../geometry/convex/core.js';
import { Separation } from '../../geometry/convex/separation.js';
import { triangleNormal } from '../../geometry/normal.js';
import {
  derive,
  INVERSE,
  LINEAR,
  multiply,
  normalToWorld,
  POSE_SIZE,
  toOwn,
  TRANSLATION,
  type Pose,
} from '../../geometry/pose.js';
import { orient3 } from '../../geometry/predicates.js';
import { dot3 } from '../../geometry/vectors.js';
import type { Body } from '../../scene/body.js';
import { placeTriangle } from '../shapes/place-triangle.js';
import { OWN_END, OWN_START, type CastTest } from './cast-test.js';

/** How far beside a face the kernels count as over it, as a share of the extent. */
const KERNEL_TOUCH = 2 ** -18;
/** A normal is never turned by more than about 2.5 degrees to lie along its face's. */
const FLAT_ENOUGH = 1e-3;
/** In `own`, after a segment's ends. */
const TRIANGLE = 6;

/** Where and how a cast touches a triangle. */
export class CastContact {
  readonly point = new Float64Array(3);
  readonly localPoint = new Float64Array(3);
  readonly normal = new Float64Array(3);
  isBack = false;
  /** Its `face` is the front normal. After `place`, it has the triangle and the cast, from the body's translation. */
  readonly separation: Separation;
  /** After `place`: the body's pose, the cast's travel as the point sees it, and how far off a touch may be. */
  pose: Pose;
  readonly travel = new Float64Array(3);
  noise = 0.5;
  tie = 0.5;
  private speed = 0.5;
  private extent = 0.5;
  private readonly own = new Float64Array(15);
  private readonly map = new Float64Array(POSE_SIZE);
  private readonly rate = new Float64Array(12);

  constructor(private readonly test: CastTest) {
    this.separation = new Separation(test.cast.core);
    this.pose = this.map;
  }

  /** For a plain segment and a body at rest. */
  describeCrossing({ mesh, pose }: Body, triangle: number, fraction: number): void {
    const { own } = this;
    mesh.corners(triangle, own, TRIANGLE);
    for (let i = 0; i < 6; i++) own[i] = this.test.cast.ends[i];
    blend(own, fraction, this.point);
    toOwn(pose, own, OWN_START, OWN_START);
    toOwn(pose, own, OWN_END, OWN_END);
    blend(own, fraction, this.localPoint);
    triangleNormal(own, TRIANGLE, this.separation.face);
    normalToWorld(pose, this.separation.face);
    // It touches the triangle, so its ends are never both on one side.
    const side = this.sideOf(OWN_START);
    this.takeFace(side === 0 ? this.sideOf(OWN_END) > 0 : side < 0);
  }

  /** `time` is that of `fraction` within the test's window. */
  place(body: Body, triangle: number, fraction: number, time: number): void {
    const { separation, point, localPoint, travel, map, rate } = this;
    const { p, nearest } = separation;
    const { cast, window } = this.test;
    const moves = cast.seesMove(body);
    if (moves) body.motion.mapAt(fraction, map);
    if (moves) derive(map);
    const pose = (this.pose = moves ? map : body.pose);
    for (let i = 0; i < 3; i++) p[CENTRE + i] = window.start[i] + time * window.travel[i];
    placeTriangle(separation, body.mesh, triangle, pose);
    for (let i = 0; i < 3; i++) localPoint[i] = point[i] = nearest.onFirst[i];
    multiply(pose, INVERSE, localPoint, 0, 0);
    if (moves) body.motion.rateAt(fraction, map, rate);
    for (let i = 0; i < 3; i++) travel[i] = moves ? localPoint[i] : 0;
    if (moves) multiply(rate, LINEAR, travel, 0, 0);
    this.speed = 0;
    for (let i = 0; i < 3; i++) {
      travel[i] = cast.ends[3 + i] - cast.ends[i] - travel[i] - (moves ? rate[TRANSLATION + i] : 0);
      point[i] += pose[TRANSLATION + i];
      this.speed += Math.abs(travel[i]);
    }
    this.extent = body.sphere[3] + cast.boundAt(body) + this.speed * window.span;
    this.noise = RESTING_TOUCH * this.extent + body.slack;
    this.tie = 4 * (this.noise + (moves ? MOVING_TOUCH * this.extent : 0));
  }

  /** After `place`. */
  findNormal(body: Body, exact: boolean): void {
    if (this.separation.core.isPoint) this.findSphereNormal(body, exact);
    else this.findHullNormal();
  }

  /** After `place`. */
  takeNormal(direction: Float64Array): void {
    for (let i = 0; i < 3; i++) this.normal[i] = direction[i];
    const facing = dot3(this.separation.face, direction);
    this.isBack = Math.abs(facing) <= MOVING_TOUCH ? this.comesFromBehind() : facing < 0;
  }

  private findSphereNormal(body: Body, exact: boolean): void {
    const { normal, noise } = this;
    const { p, nearest, face } = this.separation;
    const { cast, window } = this.test;
    const distance = Math.sqrt(nearest.squaredDistance);
    if (cast.radiusAt(body) === 0 || distance <= noise) return this.takeFace(this.comesFromBehind());
    for (let i = 0; i < 3; i++) normal[i] = p[CENTRE + i] - nearest.onFirst[i];
    const height = dot3(face, normal);
    // Beside a flat seam the neighbour's edge can win by a tolerance, and its normal would lean.
    const tie = this.tie + (exact ? 0 : (KERNEL_TOUCH * (this.extent + this.speed * window.from)) ** 2 / distance);
    if (distance - Math.abs(height) <= Math.min(tie, FLAT_ENOUGH * distance)) return this.takeFace(height < 0);
    for (let i = 0; i < 3; i++) normal[i] /= distance;
    this.isBack = Math.abs(height) <= noise ? this.comesFromBehind() : height < 0;
  }

  private findHullNormal(): void {
    const { separation } = this;
    const { width, direction, face, core } = separation;
    separation.measureAlong(face);
    const { ahead, behind } = separation;
    const tie = Math.min(this.tie, FLAT_ENOUGH * (Math.abs(width) + core.hull.reach));
    if (width - Math.max(ahead, behind) > tie) this.takeNormal(direction);
    else this.takeFace(Math.abs(ahead - behind) <= this.noise ? this.comesFromBehind() : behind > ahead);
  }

  private comesFromBehind(): boolean {
    return dot3(this.separation.face, this.travel) > RESTING_TOUCH * this.speed;
  }

  private takeFace(isBack: boolean): void {
    const { face } = this.separation;
    for (let i = 0; i < 3; i++) this.normal[i] = isBack ? 0 - face[i] : face[i];
    this.isBack = isBack;
  }

  private sideOf(point: number): number {
    return orient3(this.own, TRIANGLE, TRIANGLE + 3, TRIANGLE + 6, point);
  }
}

function blend(ends: Float64Array, fraction: number, out: Float64Array): void {
  for (let i = 0; i < 3; i++) out[i] = fraction === 1 ? ends[3 + i] : ends[i] + fraction * (ends[3 + i] - ends[i]);
}
