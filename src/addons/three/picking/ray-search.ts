// A cast will not do for picking: it heeds margins and the bodies' layers, and can't pass over a triangle by its material.

import { findCornerWeights } from '../../../geometry/corner-weights.js';
import { INVERSE, multiply, toOwn } from '../../../geometry/pose.js';
import { FRACTION_ERROR, segmentTouchesTriangle, Touch } from '../../../geometry/segment-triangle.js';
import type { BodyId, Vec3 } from '../../../index.js';
import { isOneBody } from '../../../queries/cast-segments/cast-runs.js';
import { BODY } from '../../../scene/bodies.js';
import { Body } from '../../../scene/body.js';
import type { SceneView } from '../../../scene/scene.js';
import { BodySearch } from '../../../search/body-search.js';
import { TriangleSearch } from '../../../search/triangle-search.js';
import { HALF, ORIGIN, TRAVEL } from '../../../tree/sweep-probe.js';
import { DONE } from '../../../tree/walk.js';
import { unlayeredBodies } from './unlayered.js';

/** Where a ray passes through a triangle. But for the distances, all is in the body's own space. */
export interface Crossing<Target> {
  target: Target;
  body: BodyId;
  triangle: number;
  distance: number;
  /** Up to here, another distance may be the same but for rounding. */
  tiesUntil: number;
  corners: number[];
  weights: Vec3;
  /** On the side from which the corners run anticlockwise. Neither this nor the ray's direction is a unit vector. */
  normal: Vec3;
  direction: Vec3;
  isFront: boolean;
}

/** What a search is to find. */
export interface Chooser<Target> {
  /** Undefined for a body to pass through. */
  targetOf(body: BodyId): Target | undefined;
  takes(crossing: Crossing<Target>): boolean;
}

/** How far off a distance may be, as a share of itself and the body's size. */
const TIE = 10 * FRACTION_ERROR;
const ALL_LAYERS = -1;
/** Keeps a segment's ends clear of the triangles that are at just `near` or `far`, or on a bounding volume. */
const CLEARANCE = 2 ** -20;

// Offsets into `own`.
const START = 0;
const END = 3;
const CORNERS = 6;
const SOURCE = 15;
const DIRECTION = 18;
const POINT = 21;

/** Finds where a ray passes through the surfaces of a scene, whatever their layers and margins. */
export class RaySearch {
  /** The origin and the unit direction, in the world. */
  readonly ray = new Float64Array(6);
  /** These start as fractions so that V8 stores them as doubles. `far` falls as a search for the first hit goes on. */
  near = 0.5;
  far = 0.5;
  /** If so, what lies behind the first crossing may be left out. */
  firstOnly = false;
  /** The part of the ray that is tested against the body at hand. */
  private from = 0.5;
  private to = 0.5;
  private readonly own = new Float64Array(24);
  private readonly weights = new Float64Array(3);
  private readonly touch = new Touch();
  private readonly body = new Body();
  private readonly nearBodies = new BodySearch();
  private readonly triangles = new TriangleSearch();

  /** In no order. */
  find<Target>(scene: SceneView, chooser: Chooser<Target>): Crossing<Target>[] {
    const found: Crossing<Target>[] = [];
    try {
      if (isOneBody(scene)) {
        this.searchBody(scene, 0, chooser, found);
      } else if (scene.tree.bodyCount > 0) {
        this.searchTree(scene, chooser, found);
        for (const index of unlayeredBodies(scene)) this.searchBody(scene, index, chooser, found);
      }
    } finally {
      this.body.clear();
    }
    return found;
  }

  private searchTree<Target>(scene: SceneView, chooser: Chooser<Target>, found: Crossing<Target>[]): void {
    const { ray, nearBodies } = this;
    const { box } = scene.tree;
    let beyondAll = 0;
    for (let axis = 0; axis < 3; axis++) {
      beyondAll += Math.max(Math.abs(box[axis] - ray[axis]), Math.abs(box[3 + axis] - ray[axis]));
    }
    const length = Math.min(this.far, beyondAll) + CLEARANCE * beyondAll;
    for (let axis = 0; axis < 3; axis++) {
      nearBodies.shape[ORIGIN + axis] = ray[axis];
      nearBodies.shape[TRAVEL + axis] = length * ray[3 + axis];
      nearBodies.shape[HALF + axis] = 0;
    }
    nearBodies.limit = 1;
    nearBodies.startMoving(scene, ALL_LAYERS);
    const { bodies } = scene;
    for (let index = nearBodies.next(scene); index !== DONE; index = nearBodies.next(scene)) {
      // The tree leaves out whole branches by their layers, and so gives some of the bodies that are on none.
      if (bodies.rows.store[bodies.rowOf(index) + BODY.layers] !== 0) this.searchBody(scene, index, chooser, found);
      nearBodies.limit = Math.min(1, this.far / length + CLEARANCE);
    }
  }

  private searchBody<Target>(
    { bodies }: SceneView,
    index: number,
    chooser: Chooser<Target>,
    found: Crossing<Target>[],
  ): void {
    if (!this.clipToSphere(bodies.rows.store, bodies.rowOf(index))) return;
    const target = chooser.targetOf(bodies.idOf(index));
    if (target === undefined) return;
    const { triangles, own, touch } = this;
    const { mesh } = this.body.load(bodies, index);
    if (mesh.isEmpty) return;
    this.enter();
    for (;;) {
      triangles.limit = Math.min(1, (this.far - this.from) / (this.to - this.from) + CLEARANCE);
      const place = triangles.next(mesh);
      if (place === DONE) return;
      mesh.corners(place, own, CORNERS);
      if (!segmentTouchesTriangle(own, START, END, CORNERS, touch)) continue;
      const crossing = this.describe(target, mesh.numbers[place]);
      if (!crossing || !chooser.takes(crossing)) continue;
      found.push(crossing);
      if (this.firstOnly) this.far = Math.min(this.far, crossing.tiesUntil);
    }
  }

  /** Sets `from` and `to`, and returns whether the ray meets the body's bounding sphere between them. */
  private clipToSphere(rows: Float64Array, row: number): boolean {
    const { ray } = this;
    const x = rows[row + BODY.sphere] - ray[0],
      y = rows[row + BODY.sphere + 1] - ray[1],
      z = rows[row + BODY.sphere + 2] - ray[2];
    const ahead = x * ray[3] + y * ray[4] + z * ray[5];
    const room = CLEARANCE * (rows[row + BODY.sphere + 3] + Math.abs(ahead)) + rows[row + BODY.slack];
    const reach = rows[row + BODY.sphere + 3] + room;
    if ((x - ahead * ray[3]) ** 2 + (y - ahead * ray[4]) ** 2 + (z - ahead * ray[5]) ** 2 > reach * reach) return false;
    this.from = Math.max(0, this.near - room);
    this.to = Math.min(this.far + room, ahead + reach);
    return this.from < this.to && ahead - reach <= this.far;
  }

  /** Takes the ray into the space of the body at hand, and starts on its triangles. */
  private enter(): void {
    const { own, ray, triangles, from, to } = this;
    const { pose, mesh } = this.body;
    for (let i = 0; i < 6; i++) own[SOURCE + i] = ray[i];
    toOwn(pose, own, SOURCE, SOURCE);
    multiply(pose, INVERSE, own, DIRECTION, DIRECTION);
    for (let axis = 0; axis < 3; axis++) {
      own[START + axis] = own[SOURCE + axis] + from * own[DIRECTION + axis];
      own[END + axis] = own[SOURCE + axis] + to * own[DIRECTION + axis];
      triangles.shape[ORIGIN + axis] = own[START + axis] - mesh.offset[axis];
      triangles.shape[TRAVEL + axis] = own[END + axis] - own[START + axis];
    }
    triangles.startLine(mesh);
  }

  /** For the triangle that was just touched. Undefined if the ray lies in its plane, or meets it out of range. */
  private describe<Target>(target: Target, triangle: number): Crossing<Target> | undefined {
    const { own: p, weights, from, to } = this;
    const ax = p[CORNERS],
      ay = p[CORNERS + 1],
      az = p[CORNERS + 2];
    const bx = p[CORNERS + 3],
      by = p[CORNERS + 4],
      bz = p[CORNERS + 5];
    const cx = p[CORNERS + 6],
      cy = p[CORNERS + 7],
      cz = p[CORNERS + 8];
    const nx = (by - ay) * (cz - az) - (bz - az) * (cy - ay),
      ny = (bz - az) * (cx - ax) - (bx - ax) * (cz - az),
      nz = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
    const dx = p[DIRECTION],
      dy = p[DIRECTION + 1],
      dz = p[DIRECTION + 2];
    const slope = nx * dx + ny * dy + nz * dz;
    if (slope === 0) return undefined;

    // The first is exact for round numbers, which decides a hit at just `near` or `far`. The second holds for a grazing ray too.
    const toPlane = (nx * (ax - p[SOURCE]) + ny * (ay - p[SOURCE + 1]) + nz * (az - p[SOURCE + 2])) / slope;
    const alongSegment = from + this.touch.fraction * (to - from);
    const distance = Math.abs(toPlane - alongSegment) <= TIE * to ? Math.max(toPlane, 0) : alongSegment;
    if (distance < this.near || distance > this.far) return undefined;

    for (let axis = 0; axis < 3; axis++) p[POINT + axis] = p[SOURCE + axis] + distance * p[DIRECTION + axis];
    findCornerWeights(p, CORNERS, POINT, weights);
    return {
      target,
      body: this.body.id,
      triangle,
      distance,
      tiesUntil: distance + TIE * (distance + this.body.sphere[3]),
      corners: [ax, ay, az, bx, by, bz, cx, cy, cz],
      weights: [weights[0], weights[1], weights[2]],
      normal: [nx, ny, nz],
      direction: [dx, dy, dz],
      isFront: slope < 0,
    };
  }
}
