import { copyDoubles } from '../../base/arrays.js';
import { Nearest } from '../nearest.js';
import { multiply } from '../pose.js';
import { dot3 } from '../vectors.js';
import { CENTRE, TEST_SIZE, type Core } from './core.js';

/** Nearer than this share of the triangle's distance from the body's origin, nearest points give no direction to trust. */
const BLURRED = 2 ** -30;
const ANY_WAY = /* @__PURE__ */ new Float64Array(3);

/**
 * How a triangle and a core lie to each other. The gap along a direction is from the triangle's highest point up to the
 * core's lowest. The widest gap is their distance, or if they cross, less than 0 by the shortest move that parts them.
 */
export class Separation {
  /** The triangle, then the core's origin and room to work in. */
  readonly p = new Float64Array(TEST_SIZE);
  /** The triangle's unit normal. */
  readonly face = new Float64Array(3);
  readonly nearest = new Nearest();
  /** The widest gap so far. */
  readonly direction = new Float64Array(3);
  width = 0.5;
  isApart = false;
  /** The gaps along the last axis that was measured, and against it. */
  ahead = 0.5;
  behind = 0.5;
  /** Only directions that go at least this far along `way` count. */
  way: Float64Array = ANY_WAY;
  least = 0.5;
  private readonly axis = new Float64Array(3);
  private readonly across = new Float64Array(3);

  constructor(readonly core: Core) {}

  /** Finds the widest gap of all, and a point on the triangle where it is. */
  measure(): void {
    const { p, nearest, core } = this;
    this.isApart = core.findNearest(p, nearest) && this.isApartAlong(nearest.direction);
    if (this.isApart) return this.tryAxis(this.face);
    core.findCommonPoint(p, nearest);
    this.restart();
    this.tryAxes();
  }

  /** Makes the gap along a unit vector the widest so far, and tells whether that is clearly one. */
  isApartAlong(axis: Float64Array): boolean {
    const { p } = this;
    this.restart();
    this.tryAxis(axis);
    return this.width > BLURRED * (Math.abs(p[0]) + Math.abs(p[1]) + Math.abs(p[2]) + this.core.hull.reach);
  }

  restart(way: Float64Array = ANY_WAY, least = 0): void {
    this.way = way;
    this.least = least;
    this.width = -Infinity;
  }

  /** The faces of both, and the directions across an edge of each. If the two meet, the widest gap is along one of them. */
  tryAxes(): void {
    const { axis, core } = this;
    const { normals, edges } = core.hull.axes;
    this.tryAxis(this.face);
    for (let at = 0; at < normals.length; at += 3) {
      copyDoubles(normals, at, axis, 0, 3);
      multiply(core.turn, 0, axis, 0, 0);
      this.tryAxis(axis);
    }
    for (let at = 0; at < edges.length; at += 3) {
      copyDoubles(edges, at, axis, 0, 3);
      multiply(core.turn, 0, axis, 0, 0);
      this.tryAcross(axis);
    }
  }

  /** The directions that are square to this one and to an edge of the triangle. */
  tryAcross(way: Float64Array): void {
    const { p } = this;
    for (let from = 6, to = 0; to < 9; from = to, to += 3)
      this.trySquareTo(way, p[to] - p[from], p[to + 1] - p[from + 1], p[to + 2] - p[from + 2]);
  }

  trySquareTo(way: Float64Array, x: number, y: number, z: number): void {
    const { across } = this;
    across[0] = y * way[2] - z * way[1];
    across[1] = z * way[0] - x * way[2];
    across[2] = x * way[1] - y * way[0];
    const length = Math.sqrt(dot3(across, across));
    for (let i = 0; i < 3; i++) across[i] /= length;
    if (length > 0) this.tryAxis(across);
  }

  /** Takes a unit vector, both ways. */
  tryAxis(axis: Float64Array): void {
    this.measureAlong(axis);
    const along = dot3(axis, this.way);
    const ahead = along >= this.least ? this.ahead : -Infinity;
    const behind = -along >= this.least ? this.behind : -Infinity;
    if (ahead <= this.width && behind <= this.width) return;
    this.width = Math.max(ahead, behind);
    for (let i = 0; i < 3; i++) this.direction[i] = ahead >= behind ? axis[i] : 0 - axis[i];
  }

  measureAlong(axis: Float64Array): void {
    const { p, core } = this;
    const x = axis[0],
      y = axis[1],
      z = axis[2];
    const centre = x * p[CENTRE] + y * p[CENTRE + 1] + z * p[CENTRE + 2];
    const a = x * p[0] + y * p[1] + z * p[2],
      b = x * p[3] + y * p[4] + z * p[5],
      c = x * p[6] + y * p[7] + z * p[8];
    core.project(axis, 0);
    this.ahead = centre + core.low - Math.max(a, b, c);
    this.behind = Math.min(a, b, c) - centre - core.high;
  }
}
