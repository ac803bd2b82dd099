// What the caller gets from a cast. Most callers read only a few of the columns, so the geometry waits until asked for.

import { orient3 } from '../../geometry/predicates.js';
import { vec3At } from '../../geometry/vectors.js';
import type { CastBatch } from './read.js';
import { Body } from '../../scene/body.js';
import type { Bodies } from '../../scene/bodies.js';
import { INVERSE, derive, LINEAR, multiply, POSE_SIZE, toOwn, TRANSLATION } from '../../geometry/pose.js';
import type { CastHit, CastHits } from './types.js';
import { MOVING_TOUCH, RESTING_TOUCH } from '../../geometry/advance.js';
import { CastTest, SEGMENT } from './cast-test.js';
import { Cast } from './cast.js';
import { faceNormal } from '../../mesh/face-normal.js';
import type { HitList } from '../items/hit-list.js';

type HitGeometry = Pick<CastHits, 'point' | 'localPoint' | 'normal' | 'backFace'>;

// Offsets into `p`.
const POINT = 0;
const LOCAL_POINT = 3;
const CENTRE = 6;
const VELOCITY = 9;
const TRIANGLE = 12;
/** A segment's ends take the room of these. */
const START = CENTRE;
const END = VELOCITY;

/** How far beside a face the kernels count as over it, as a share of the extent. */
const KERNEL_TOUCH = 2 ** -18;
/** A normal is never turned by more than about 2.5 degrees to lie along its face's. */
const FLAT_ENOUGH = 1e-3;

const cast = /* @__PURE__ */ new Cast();
const test = /* @__PURE__ */ new CastTest();
const p = /* @__PURE__ */ new Float64Array(21);
const normal = /* @__PURE__ */ new Float64Array(3);
const map = /* @__PURE__ */ new Float64Array(POSE_SIZE);
const reader = /* @__PURE__ */ new Body();
const rate = /* @__PURE__ */ new Float64Array(12);

export function publishCastHits(hits: HitList, batch: CastBatch, bodies: Bodies, rechecked: number): CastHits {
  const columns = { ...hits.publish(bodies), fraction: hits.value.slice(0, hits.count) };
  const bodiesHit = bodies.extract(hits.body.subarray(0, hits.count));
  let known: HitGeometry | undefined;
  const geometry = (): HitGeometry => (known ??= describeAll(hits, batch, bodiesHit));
  // Own properties, so that postMessage and spreading see them.
  return {
    ...columns,
    rechecked,
    get point() {
      return geometry().point;
    },
    get localPoint() {
      return geometry().localPoint;
    },
    get normal() {
      return geometry().normal;
    },
    get backFace() {
      return geometry().backFace;
    },
    *[Symbol.iterator]() {
      const { point, localPoint, normal, backFace } = geometry();
      for (let i = 0; i < columns.count; i++) {
        yield {
          query: columns.query[i],
          body: columns.body[i],
          triangle: columns.triangle[i],
          fraction: columns.fraction[i],
          point: vec3At(point, 3 * i),
          localPoint: vec3At(localPoint, 3 * i),
          normal: vec3At(normal, 3 * i),
          backFace: backFace[i] === 1,
        };
      }
    },
  };
}

/** The first entry of `hits`. */
export function publishCastHit(hits: HitList, batch: CastBatch, bodies: Bodies): CastHit {
  const backFace = describe(hits, 0, batch, bodies);
  const { id, mesh } = reader;
  reader.clear();
  return {
    body: id,
    triangle: mesh.numbers[hits.triangle[0]],
    fraction: hits.value[0],
    point: vec3At(p, POINT),
    localPoint: vec3At(p, LOCAL_POINT),
    normal: vec3At(normal, 0),
    backFace,
  };
}

function describeAll(hits: HitList, batch: CastBatch, bodies: Bodies): HitGeometry {
  const vectors = (): Float64Array => new Float64Array(3 * hits.count);
  const all = { point: vectors(), localPoint: vectors(), normal: vectors(), backFace: new Uint8Array(hits.count) };
  for (let i = 0; i < hits.count; i++) {
    all.backFace[i] = +describe(hits, i, batch, bodies);
    for (let axis = 0; axis < 3; axis++) {
      all.point[3 * i + axis] = p[POINT + axis];
      all.localPoint[3 * i + axis] = p[LOCAL_POINT + axis];
      all.normal[3 * i + axis] = normal[axis];
    }
  }
  reader.clear();
  return all;
}

/** Fills in the points and the normal, and returns whether the back was hit. */
function describe(hits: HitList, i: number, batch: CastBatch, bodies: Bodies): boolean {
  const body = reader.load(bodies, hits.body[i]);
  cast.load(batch, hits.query[i]);
  body.mesh.corners(hits.triangle[i], p, TRIANGLE);
  const isSegment = cast.radiusAt(body) === 0 && !cast.seesMove(body);
  if (isSegment && batch.exact) return describeCrossing(body, hits.triangle[i], hits.value[i]);
  return describeTouch(body, hits.triangle[i], hits.value[i], batch.exact);
}

function describeCrossing({ mesh, pose }: Body, triangle: number, fraction: number): boolean {
  for (let i = 0; i < 6; i++) p[START + i] = cast.ends[i];
  blend(START, END, fraction, POINT);
  toOwn(pose, p, START, START);
  toOwn(pose, p, END, END);
  blend(START, END, fraction, LOCAL_POINT);
  faceNormal(mesh, triangle, pose, normal);
  return faceBackward(sideOf(START) < sideOf(END));
}

function sideOf(point: number): number {
  return orient3(p, TRIANGLE, TRIANGLE + 3, TRIANGLE + 6, point);
}

function blend(from: number, to: number, fraction: number, into: number): void {
  for (let i = 0; i < 3; i++)
    p[into + i] = fraction === 1 ? p[to + i] : p[from + i] + fraction * (p[to + i] - p[from + i]);
}

function faceBackward(isBack: boolean): boolean {
  if (isBack) for (let axis = 0; axis < 3; axis++) normal[axis] = 0 - normal[axis];
  return isBack;
}

/** Far along a long cast the fraction is too coarse to place the touch, so there it is found again. */
function timeInWindow(body: Body, triangle: number, fraction: number): number {
  const { window } = test;
  window.open(cast, body);
  if (window.from === 0) return fraction;
  test.enter(cast, body);
  test.limit = 1;
  return test.kind !== SEGMENT && test.touches(body, triangle) ? test.inWindow.fraction : fraction - window.from;
}

function describeTouch(body: Body, triangle: number, fraction: number, exact: boolean): boolean {
  const { ends } = cast;
  const { window, nearest } = test;
  const time = timeInWindow(body, triangle, fraction);
  const moves = cast.seesMove(body);
  if (moves) body.motion.mapAt(fraction, map);
  if (moves) derive(map);
  const pose = moves ? map : body.pose;
  for (let at = TRIANGLE; at < TRIANGLE + 9; at += 3) multiply(pose, LINEAR, p, at, at);
  for (let i = 0; i < 3; i++) p[CENTRE + i] = window.start[i] + time * window.travel[i];
  nearest.findToPoint(p, TRIANGLE, CENTRE);
  for (let i = 0; i < 3; i++) p[POINT + i] = nearest.onFirst[i];
  multiply(pose, INVERSE, p, POINT, LOCAL_POINT);
  if (moves) body.motion.rateAt(fraction, map, rate);
  else rate.fill(0);
  multiply(rate, LINEAR, p, LOCAL_POINT, VELOCITY);
  faceNormal(body.mesh, triangle, pose, normal);

  let height = 0,
    rising = 0,
    speed = 0;
  for (let i = 0; i < 3; i++) {
    const travel = ends[3 + i] - ends[i] - p[VELOCITY + i] - rate[TRANSLATION + i];
    p[CENTRE + i] -= p[POINT + i];
    p[POINT + i] += pose[TRANSLATION + i];
    height += normal[i] * p[CENTRE + i];
    rising += normal[i] * travel;
    speed += Math.abs(travel);
  }
  const radius = cast.radiusAt(body);
  const distance = Math.sqrt(nearest.squaredDistance);
  const extent = body.sphere[3] + radius + speed * window.span;
  const noise = RESTING_TOUCH * extent + body.slack;
  const comesFromBehind = rising > RESTING_TOUCH * speed;
  if (radius === 0 || distance <= noise) return faceBackward(comesFromBehind);

  // Beside a flat seam the neighbour's edge can win by a tolerance, and its normal would lean.
  const tie =
    4 * (noise + (moves ? MOVING_TOUCH * extent : 0)) +
    (exact ? 0 : (KERNEL_TOUCH * (extent + speed * window.from)) ** 2 / distance);
  if (distance - Math.abs(height) <= Math.min(tie, FLAT_ENOUGH * distance)) return faceBackward(height < 0);
  for (let i = 0; i < 3; i++) normal[i] = p[CENTRE + i] / distance;
  return Math.abs(height) <= noise ? comesFromBehind : height < 0;
}
