import type { MeshData } from '../../mesh/mesh-data.js';
import { FLOAT64_SLACK } from '../../geometry/rounding.js';
import type { Body } from '../../scene/body.js';
import { bend, CHANGE, START, type Motion } from '../../geometry/motion.js';
import {
  derive,
  INVERSE,
  multiply,
  POSE_SIZE,
  relativeMap,
  SPAN,
  TRANSLATION,
  type Pose,
} from '../../geometry/pose.js';
import { GapProbe } from '../../tree/gap-probe.js';
import { mapBox, toStoredMap, type Lens } from './pair-walk.js';
import { HALF, ORIGIN, SweepProbe, TRAVEL } from '../../tree/sweep-probe.js';

/** For two bodies at rest. */
export class RestingLens implements Lens {
  readonly probe = new GapProbe();
  readonly moves = false;
  /** Its one map, from one stored space to the other, and how far off that may be along each axis. */
  readonly maps = [new Float64Array(12)];
  readonly pad = new Float64Array(3);

  focus(from: Body, onto: Body): void {
    relativeMap(from.pose, onto.pose, this.maps[0]);
    toStoredMap(this.maps[0], from.mesh, onto.mesh);
    this.probe.measureIn(onto.pose);
    for (let axis = 0; axis < 3; axis++) this.pad[axis] = 4 * (from.slack + onto.slack) * onto.pose[SPAN + axis];
  }

  aim(boxes: Float64Array, at: number): void {
    mapBox(this.maps[0], boxes, at, this.pad, this.probe.box);
  }
}

const MOST_PIECES = 32;

/**
 * For something that moves past a moving body. As that body sees it, it follows a curve. The lens covers one piece
 * of the curve at a time, as a straight sweep that is widened by how far the curve can stray.
 */
export class MovingLens implements Lens {
  readonly probe = new SweepProbe();
  readonly moves = true;
  /** Its maps into the body's stored space at both ends of the piece, and how far off they may be along each axis. */
  readonly maps = [new Float64Array(12), new Float64Array(12)];
  readonly pad = new Float64Array(3);
  private readonly before = new Float64Array(6);
  private readonly after = new Float64Array(6);
  private readonly middle = new Float64Array(POSE_SIZE);
  private readonly column = new Float64Array(3);
  private treeBox: Float64Array = new Float64Array(6);
  private from = 0.5;
  private to = 0.5;

  /** Into how many pieces to cut the time from `from` to `to`, so that the widening is about a triangle's size. */
  static countPieces(mover: Motion, onto: Motion, from: number, to: number): number {
    const perTime = Math.sqrt(bend(mover, onto, from, to) / (8 * onto.grain)) + onto.growth / (2 * onto.grain);
    return Math.min(MOST_PIECES, Math.max(1, Math.ceil((to - from) * perTime)));
  }

  /** `mesh` is the mover's, if it has one. `radius` is in world units. */
  focus(mover: Motion, mesh: MeshData | undefined, onto: Body, from: number, to: number, radius: number): void {
    const { motion } = onto;
    const middle = this.middlePose(onto, (from + to) / 2);
    let magnitude = mover.arm + motion.arm;
    this.maps.forEach((map, end) => {
      const time = end === 0 ? from : to;
      mover.mapAt(time, map);
      for (let i = TRANSLATION; i < INVERSE; i++) {
        magnitude +=
          Math.abs(mover.numbers[START + i]) +
          Math.abs(mover.numbers[CHANGE + i]) +
          Math.abs(motion.numbers[CHANGE + i]);
        map[i] -= motion.numbers[START + i] + time * motion.numbers[CHANGE + i];
      }
      motion.turnColumns(-time, map, 4);
      this.undo(middle, map);
      if (mesh) toStoredMap(map, mesh, onto.mesh);
      else for (let axis = 0; axis < 3; axis++) map[TRANSLATION + axis] -= onto.mesh.offset[axis];
    });
    const time = to - from;
    const stray = (bend(mover, motion, from, to) * time * time) / 8 + (motion.growth * time) / 2;
    for (let axis = 0; axis < 3; axis++)
      this.pad[axis] = (radius + stray + 4 * onto.slack + FLOAT64_SLACK * magnitude) * middle[SPAN + axis];
    this.treeBox = onto.mesh.box;
    this.from = from;
    this.to = to;
  }

  /** A time of the step as a limit for this piece's probe. */
  limitAt(time: number): number {
    return time < this.from ? -1 : time >= this.to ? 1 : (time - this.from) / (this.to - this.from);
  }

  aim(boxes: Float64Array, at: number): void {
    this.writeSweep(boxes, at, this.probe.shape);
    this.probe.prepare(this.treeBox);
  }

  /** Writes the moving box that holds the mover's box at `at`, laid out as a sweep probe's. */
  writeSweep(boxes: Float64Array, at: number, shape: Float64Array): void {
    const { before, after, maps, pad } = this;
    mapBox(maps[0], boxes, at, pad, before);
    mapBox(maps[1], boxes, at, pad, after);
    for (let axis = 0; axis < 3; axis++) {
      shape[ORIGIN + axis] = (before[axis] + before[3 + axis]) / 2;
      shape[TRAVEL + axis] = (after[axis] + after[3 + axis]) / 2 - shape[ORIGIN + axis];
      shape[HALF + axis] = Math.max(before[3 + axis] - before[axis], after[3 + axis] - after[axis]) / 2;
    }
  }

  /** The body's linear part at `time`, before it is turned. */
  private middlePose(body: Body, time: number): Pose {
    const { numbers } = body.motion;
    for (let i = 0; i < TRANSLATION; i++) this.middle[i] = numbers[START + i] + time * numbers[CHANGE + i];
    derive(this.middle);
    return this.middle;
  }

  /** Follows the map by the inverse of the pose's linear part. */
  private undo(pose: Pose, map: Float64Array): void {
    const { column } = this;
    for (let i = 0; i < 3; i++) {
      for (let row = 0; row < 3; row++) column[row] = map[3 * row + i];
      multiply(pose, INVERSE, column, 0, 0);
      for (let row = 0; row < 3; row++) map[3 * row + i] = column[row];
    }
    multiply(pose, INVERSE, map, TRANSLATION, TRANSLATION);
  }
}
