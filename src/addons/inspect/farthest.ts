// The search of one surface for its point that is farthest from another.
//
// The distance to one triangle is convex, so over a cell it is greatest at a corner. That bounds the distance to the
// whole surface. A cell that could still hold a farther point is cut where another triangle takes over as the nearest,
// so flush faces take about as many cells as they have triangles, however fine the tolerance.

import type { Vec3 } from '../../geometry/types.js';
import { crossProduct } from '../../geometry/vectors.js';
import {
  between,
  cutPolygon,
  halvingHeights,
  heightsOver,
  isAcross,
  middleOf,
  toEitherSide,
  type Polygon,
} from './polygon.js';
import type { Surface } from './surface.js';

/** The cuts that follow the triangles need not make a cell smaller, so one in this many halves it. */
const HALVING_TURN = 4;

/** A part of a triangle that is wholly inside the other body, or wholly outside. */
export interface Cell {
  readonly polygon: Polygon;
  /** Shared by the cells that are known to be on the same side. Undefined until a point clear of the surface tells. */
  readonly region: { counts: boolean | undefined };
}

export interface Goal {
  /** Whether only the points inside the other body count. */
  readonly isInside: boolean;
  /** Nearer than this to the surface, rounding decides which side a point is on. */
  readonly blur: number;
  /** How far a face may sink into a hole and still be outside. */
  readonly tolerance: number;
  /** No point is of interest that is not farther than this, given the farthest so far. */
  needed(farthest: number): number;
}

interface Measured extends Cell {
  /** The nearest to its middle, and its corners' distances to that. */
  readonly triangle: number;
  readonly distances: number[];
  readonly bound: number;
  readonly cuts: number;
}

export class Farthest {
  distance = 0;
  point: Vec3 | undefined;

  constructor(private readonly goal: Goal) {}

  search(cells: Iterable<Cell>, other: Surface): void {
    // All are measured before any is cut, and the most promising goes first, so that the bar rises early.
    const open: Measured[] = [];
    for (const cell of cells) {
      if (this.goal.needed(this.distance) === Infinity) return;
      this.measure(cell, other, other.nearestTriangle, 0, open);
    }
    while (open.length > 0) {
      for (const cell of open.splice(0).sort((a, b) => b.bound - a.bound)) {
        if (!this.isOpen(cell, cell.bound)) continue;
        const heights = this.chooseCut(cell, other);
        if (!isAcross(heights, 0)) continue;
        for (const polygon of cutPolygon(cell.polygon, heights))
          this.measure({ polygon, region: cell.region }, other, cell.triangle, cell.cuts + 1, open);
      }
    }
  }

  private isOpen({ region }: Cell, bound: number): boolean {
    return region.counts !== false && bound > this.goal.needed(this.distance);
  }

  /** Whether a cell may cross from inside to outside. Each then goes by its own middle. */
  private isUnsure(other: Surface): boolean {
    return this.goal.isInside && other.hasHoles;
  }

  private measure(given: Cell, other: Surface, guess: number, cuts: number, open: Measured[]): void {
    const cell = this.isUnsure(other) ? { ...given, region: { counts: undefined } } : given;
    const { polygon, region } = cell;
    const distancesTo = (triangle: number): number[] =>
      polygon.map((corner) => other.distanceToTriangle(corner, triangle));
    if (region.counts === false || !this.isOpen(cell, Math.max(...distancesTo(guess)))) return;
    this.visit(middleOf(polygon), cell, other, guess);
    const triangle = other.nearestTriangle;
    const distances = distancesTo(triangle);
    const bound = Math.max(...distances);
    if (this.isOpen(cell, bound)) open.push({ polygon, region, triangle, distances, bound, cuts });
  }

  private visit(point: Vec3, { polygon, region }: Cell, other: Surface, guess: number): void {
    const distance = other.distanceTo(point, guess);
    const { blur, tolerance } = this.goal;
    if (distance <= blur) return;
    // A face that covers a hole lies just where the inside ends, so it is tried a little to either side.
    const isInside = (): boolean =>
      this.isUnsure(other)
        ? toEitherSide(point, polygon, Math.min(tolerance, distance - blur)).every((side) => other.contains(side))
        : other.contains(point);
    const isKnown = region.counts !== undefined;
    region.counts ??= isInside();
    if (!region.counts || distance <= this.distance || (isKnown && this.isUnsure(other) && !isInside())) return;
    [this.distance, this.point] = [distance, point];
  }

  /** Returns each corner's height over the cut. */
  private chooseCut(cell: Measured, other: Surface): number[] {
    const { polygon, triangle, distances, bound, cuts } = cell;
    if (cuts % HALVING_TURN === HALVING_TURN - 1) return halvingHeights(polygon);
    const worst = distances.indexOf(bound);
    const { blur } = this.goal;
    const corners = other.cornersOf(triangle);
    const normal = crossProduct(between(corners[0], corners[1]), between(corners[0], corners[2]));
    const [beyondEdge] = corners
      .map((corner, i) => heightsOver(polygon, corner, crossProduct(between(corner, corners[(i + 1) % 3]), normal)))
      .filter((heights) => heights[worst] > bound / 2 && isAcross(heights, blur))
      .sort((a, b) => b[worst] - a[worst]);
    if (beyondEdge) return beyondEdge;

    this.visit(polygon[worst], cell, other, triangle);
    const rival = other.nearestTriangle;
    const leads = polygon.map((corner, i) => distances[i] - other.distanceToTriangle(corner, rival));
    return isAcross(leads, blur) && changesSignTwice(leads) ? leads : halvingHeights(polygon);
  }
}

/** Only then are they the heights over a straight cut. */
function changesSignTwice(heights: number[]): boolean {
  const changes = heights.filter((height, i) => height > 0 !== heights[(i + 1) % heights.length] > 0);
  return changes.length === 2 && heights.filter((height) => height === 0).length === 0;
}
