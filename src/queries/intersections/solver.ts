import { MAX_RESULTS, MAX_TRIANGLE_NUMBER, tooManyResults } from '../../base/limits.js';
import { toWorld } from '../../geometry/pose.js';
import type { Body } from '../../scene/body.js';
import { ContactSolver } from '../contacts/solver.js';
import type { PairSolver } from '../pairs/solver.js';
import type { Intersection } from './types.js';

/** Finds every pair of triangles that meet. */
export class IntersectionSolver extends ContactSolver implements PairSolver<Intersection> {
  /** For each pair: its two numbers as one, which sorts as the pair does, and where they meet. */
  private readonly ranks: number[] = [];
  private segments = new Float64Array(6 * 64);
  private lowestRank = Infinity;
  private total = 0;

  override begin(a: Body, b: Body): void {
    super.begin(a, b);
    this.ranks.length = 0;
    this.lowestRank = Infinity;
  }

  override finish(): Intersection | undefined {
    const contact = super.finish();
    if (!contact) return undefined;
    const { ranks } = this;
    const trianglePairs = new Uint32Array(2 * ranks.length);
    const segments = new Float64Array(6 * ranks.length);
    ranks
      .map((_, found) => found)
      .sort((i, j) => ranks[i] - ranks[j])
      .forEach((found, i) => {
        trianglePairs[2 * i] = ranks[found] / MAX_TRIANGLE_NUMBER;
        trianglePairs[2 * i + 1] = ranks[found] - MAX_TRIANGLE_NUMBER * trianglePairs[2 * i];
        for (let k = 0; k < 6; k++) segments[6 * i + k] = this.segments[6 * found + k];
        toWorld(this.a.pose, segments, 6 * i, 6 * i);
        toWorld(this.a.pose, segments, 6 * i + 3, 6 * i + 3);
      });
    return Object.assign(contact, { trianglePairs, segments });
  }

  protected override record(triangleA: number, triangleB: number): void {
    const { ranks, a, b } = this;
    if (++this.total > MAX_RESULTS) throw tooManyResults();
    if (6 * ranks.length === this.segments.length) {
      const grown = new Float64Array(2 * this.segments.length);
      grown.set(this.segments);
      this.segments = grown;
    }
    for (let k = 0; k < 6; k++) this.segments[6 * ranks.length + k] = this.meeting[k];
    const rank = a.mesh.numbers[triangleA] * MAX_TRIANGLE_NUMBER + b.mesh.numbers[triangleB];
    ranks.push(rank);
    if (rank > this.lowestRank) return;
    this.lowestRank = rank;
    this.witness(triangleA, triangleB);
  }
}
