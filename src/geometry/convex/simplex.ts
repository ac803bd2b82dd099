// The nearest points of a triangle and a hull, by Gilbert, Johnson and Keerthi's search of their difference for the
// point that is nearest to the origin. Signs choose each simplex, and cross products give its direction: compared
// distances and subtracted points would stall some 10⁻⁵ of the size short of a touch.

import type { Nearest } from '../nearest.js';
import { FLOAT64_SLACK } from '../rounding.js';
import { findHighest } from '../vectors.js';

/** Rounding can make the search go round in a circle, by which time it is as good as done. */
const MOST_ROUNDS = 96;
const CENTRE = 9;
/** The slot of the point that joins the three kept ones. */
const NEW = 3;

export class Simplex {
  /** For each slot: a hull's point less a triangle's corner, and the offsets of those two. */
  private readonly w = new Float64Array(12);
  private readonly ofHull = new Int32Array(4);
  private readonly ofTriangle = new Int32Array(4);
  /** The nearest point so far: the slots' weights, the way to it from the origin, and its squared distance. */
  private readonly weights = new Float64Array(4);
  private readonly way = new Float64Array(3);
  private squared = 0.5;
  private size = 0;
  /** For a triangle of slots: its normal, and twice the areas that the origin's foot cuts it into, times its own. */
  private readonly normal = new Float64Array(3);
  private readonly areas = new Float64Array(3);
  private readonly volumes = new Float64Array(3);

  /** `p` has the triangle, then the hull's origin. Returns false if they meet; the points are then one that they share. */
  findNearest(p: Float64Array, points: Float64Array, count: number, nearest: Nearest): boolean {
    const { w, way, weights } = this;
    this.size = 0;
    for (let i = 0; i < 3; i++) way[i] = p[CENTRE + i] + points[i] - p[i];
    let widest = 0;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      this.findSupport(p, points, count);
      const x = w[3 * NEW],
        y = w[3 * NEW + 1],
        z = w[3 * NEW + 2];
      const length = Math.sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
      const gap = (x * way[0] + y * way[1] + z * way[2]) / length;
      if (gap > widest) {
        widest = gap;
        for (let i = 0; i < 3; i++) nearest.direction[i] = way[i] / length;
      }
      const noise = FLOAT64_SLACK * (Math.abs(x) + Math.abs(y) + Math.abs(z));
      if (round > 0 && (Math.sqrt(this.squared) - gap <= noise || this.isKnown())) break;
      this.grow();
      if (!(this.squared > 0)) break;
      this.dropUnused();
    }
    for (let i = 0; i < 3; i++) {
      nearest.onFirst[i] = 0;
      nearest.onSecond[i] = p[CENTRE + i];
      for (let slot = 0; slot < 4; slot++) {
        nearest.onFirst[i] += weights[slot] * p[this.ofTriangle[slot] + i];
        nearest.onSecond[i] += weights[slot] * points[this.ofHull[slot] + i];
      }
    }
    nearest.squaredDistance = this.squared;
    return widest > 0;
  }

  private findSupport(p: Float64Array, points: Float64Array, count: number): void {
    const lowest = findHighest(points, count, this.way, -1);
    const highest = findHighest(p, 3, this.way, 1);
    this.ofHull[NEW] = lowest;
    this.ofTriangle[NEW] = highest;
    for (let i = 0; i < 3; i++) this.w[3 * NEW + i] = p[CENTRE + i] - p[highest + i] + points[lowest + i];
  }

  private isKnown(): boolean {
    const { ofHull, ofTriangle } = this;
    for (let slot = 0; slot < this.size; slot++)
      if (ofHull[slot] === ofHull[NEW] && ofTriangle[slot] === ofTriangle[NEW]) return true;
    return false;
  }

  private grow(): void {
    const { size } = this;
    if (size === 3) return this.growTriangle();
    this.squared = Infinity;
    if (size < 2) this.tryEdge(size === 0 ? NEW : 0);
    else if (this.measureFace(0, 1)) this.takeFace(0, 1);
    else {
      if (this.areas[1] <= 0) this.tryEdge(0);
      if (this.areas[0] <= 0 || this.squared === Infinity) this.tryEdge(1);
    }
  }

  /** The nearest point lies on a face of the new tetrahedron that the origin is outside of, or else is the origin. */
  private growTriangle(): void {
    const { w, way, weights, normal, volumes } = this;
    let size = 0;
    for (let i = 0; i < 12; i++) size += w[i] * w[i];
    // A flat tetrahedron's weights are noise, and the nearest point so far is then as good as common to both.
    const isNear = this.squared < Number.EPSILON * size;
    let turn = 0;
    for (let i = 0, j = 1, k = 2; i < 3; j = k, k = i++)
      turn += way[i] * ((w[3 + j] - w[j]) * (w[6 + k] - w[k]) - (w[3 + k] - w[k]) * (w[6 + j] - w[j]));
    const height = Math.sqrt(this.squared * (way[0] * way[0] + way[1] * way[1] + way[2] * way[2]));
    const newShare = height / (height - (way[0] * w[9] + way[1] * w[10] + way[2] * w[11]));
    let edges = 0,
      total = 0;
    for (let a = 0, b = 1, opposite = 2; a < 3; b = opposite, opposite = a++) {
      const isOver = this.measureFace(a, b);
      const volume = -Math.sign(turn) * (normal[0] * w[9] + normal[1] * w[10] + normal[2] * w[11]);
      total += volumes[opposite] = volume;
      if (volume >= 0) continue;
      if (isOver) return this.takeFace(a, b);
      edges |= (1 << a) | (1 << b);
    }
    this.squared = edges === 0 ? 0 : Infinity;
    if (edges === 0 && isNear) return;
    for (let slot = 0; slot < 3; slot++) {
      if (edges === 0) weights[slot] = (1 - newShare) * (total > 0 ? volumes[slot] / total : 1 / 3);
      else if (edges & (1 << slot)) this.tryEdge(slot);
    }
    if (edges === 0) weights[NEW] = newShare;
  }

  /** For two kept slots and the new one. Returns whether the origin is over that face. */
  private measureFace(a: number, b: number): boolean {
    const { w, normal, areas } = this;
    const x = w[9],
      y = w[10],
      z = w[11];
    const ux = w[3 * a] - x,
      uy = w[3 * a + 1] - y,
      uz = w[3 * a + 2] - z;
    const vx = w[3 * b] - x,
      vy = w[3 * b + 1] - y,
      vz = w[3 * b + 2] - z;
    const nx = (normal[0] = uy * vz - uz * vy),
      ny = (normal[1] = uz * vx - ux * vz),
      nz = (normal[2] = ux * vy - uy * vx);
    areas[0] = nx * (vy * z - vz * y) + ny * (vz * x - vx * z) + nz * (vx * y - vy * x);
    areas[1] = nx * (y * uz - z * uy) + ny * (z * ux - x * uz) + nz * (x * uy - y * ux);
    areas[2] = nx * nx + ny * ny + nz * nz - areas[0] - areas[1];
    return areas[0] > 0 && areas[1] > 0 && areas[2] > 0;
  }

  private takeFace(a: number, b: number): void {
    const { w, normal, areas, weights } = this;
    const whole = areas[0] + areas[1] + areas[2];
    const height = (normal[0] * w[9] + normal[1] * w[10] + normal[2] * w[11]) / whole;
    weights[3 - a - b] = 0;
    weights[a] = areas[0] / whole;
    weights[b] = areas[1] / whole;
    weights[NEW] = areas[2] / whole;
    for (let i = 0; i < 3; i++) this.way[i] = height * normal[i];
    this.squared = height * height * whole;
  }

  /** From the new slot to a kept one. */
  private tryEdge(slot: number): void {
    const { w, way, weights } = this;
    let x = w[9],
      y = w[10],
      z = w[11];
    const ex = w[3 * slot] - x,
      ey = w[3 * slot + 1] - y,
      ez = w[3 * slot + 2] - z;
    const length = ex * ex + ey * ey + ez * ez;
    const along = -(x * ex + y * ey + z * ez);
    const share = along <= 0 ? 0 : Math.min(along / length, 1);
    if (share === 1) {
      x = w[3 * slot];
      y = w[3 * slot + 1];
      z = w[3 * slot + 2];
    } else if (share > 0) {
      const nx = (y * ez - z * ey) / length,
        ny = (z * ex - x * ez) / length,
        nz = (x * ey - y * ex) / length;
      x = ey * nz - ez * ny;
      y = ez * nx - ex * nz;
      z = ex * ny - ey * nx;
    }
    if (x * x + y * y + z * z >= this.squared) return;
    this.squared = x * x + y * y + z * z;
    way[0] = x;
    way[1] = y;
    way[2] = z;
    weights[0] = weights[1] = weights[2] = 0;
    weights[slot] = share;
    weights[NEW] = 1 - share;
  }

  private dropUnused(): void {
    const { w, weights, ofHull, ofTriangle } = this;
    let size = 0;
    for (let slot = 0; slot < 4; slot++) {
      const weight = weights[slot];
      weights[slot] = 0;
      if (weight === 0) continue;
      for (let i = 0; i < 3; i++) w[3 * size + i] = w[3 * slot + i];
      ofHull[size] = ofHull[slot];
      ofTriangle[size] = ofTriangle[slot];
      weights[size++] = weight;
    }
    this.size = size;
  }
}
