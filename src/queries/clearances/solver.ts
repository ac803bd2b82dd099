import { leastSquaredIfLevel, Nearest } from '../../geometry/nearest.js';
import type { Vec3 } from '../../geometry/types.js';
import type { Body } from '../../scene/body.js';
import { LINEAR, multiply, TRANSLATION, turnTriangle } from '../../geometry/pose.js';
import type { Clearance } from './types.js';
import { ContactSolver } from '../contacts/solver.js';
import { RestingLens } from '../../search/js/lenses.js';
import { PairSearch, startAtRest } from '../../search/pair-search.js';
import type { PairSolver } from '../pairs/solver.js';
import { Nesting } from './nesting.js';

export class ClearanceSolver implements PairSolver<Clearance> {
  private readonly within: number;
  private a!: Body;
  private b!: Body;
  /** The nearest pair so far. */
  distance = Infinity;
  triangleA = 0;
  triangleB = 0;
  /** No pair of triangles farther apart than this is of interest. */
  private limit = Infinity;
  private readonly contacts = new ContactSolver();
  /** One triangle of each body, in world axes from A's translation. */
  private readonly p = new Float64Array(18);
  private readonly nearest = new Nearest();
  private readonly nesting = new Nesting();
  private readonly pairs = new PairSearch(new RestingLens(), new RestingLens());

  /** With 'any', a search ends at the first pair of triangles that is near enough. */
  constructor(
    within: number,
    private readonly mode: 'closest' | 'any' = 'closest',
  ) {
    this.within = within;
  }

  get key(): number {
    return Math.min(this.contacts.key, this.distance);
  }

  get isDone(): boolean {
    return this.contacts.isDone;
  }

  get hasSearched(): boolean {
    return this.nesting.hasSearched;
  }

  begin(a: Body, b: Body): void {
    this.a = a;
    this.b = b;
    this.nesting.hasSearched = false;
    this.distance = Infinity;
    this.limit = this.within + a.slack + b.slack;
    this.contacts.begin(a, b);
  }

  search(): void {
    if (this.mode === 'any') return this.searchAny();
    this.contacts.search();
    if (this.contacts.key > 0) this.searchNearest();
  }

  consider(triangleA: number, triangleB: number): void {
    this.contacts.consider(triangleA, triangleB);
    if (this.contacts.key === 0) return;
    this.placeA(triangleA);
    this.placeB(triangleB);
    this.measure(triangleA, triangleB);
  }

  finish(): Clearance | undefined {
    const { a, b, nesting } = this;
    const contact = this.contacts.finish();
    if (contact) {
      const { bodyA, bodyB, point, triangleA, triangleB } = contact;
      return { bodyA, bodyB, kind: 'meeting', distance: 0, pointA: point, pointB: [...point], triangleA, triangleB };
    }
    const kind = nesting.hasPartInside(a, b) ? 'a-inside-b' : nesting.hasPartInside(b, a) ? 'b-inside-a' : 'apart';
    if (this.distance === Infinity) {
      if (kind === 'apart') return undefined;
      this.limit = Infinity;
      this.searchNearest();
    }
    this.placeA(this.triangleA);
    this.placeB(this.triangleB);
    this.nearest.findBetween(this.p, 0, 9);
    const pointAt = (point: Float64Array): Vec3 =>
      [0, 1, 2].map((axis) => point[axis] + a.pose[TRANSLATION + axis]) as Vec3;
    return {
      bodyA: a.id,
      bodyB: b.id,
      kind,
      distance: kind === 'apart' ? Math.min(this.distance, this.within) : this.distance,
      pointA: pointAt(this.nearest.onFirst),
      pointB: pointAt(this.nearest.onSecond),
      triangleA: a.mesh.numbers[this.triangleA],
      triangleB: b.mesh.numbers[this.triangleB],
    };
  }

  private searchAny(): void {
    const { a, b, pairs } = this;
    startAtRest(pairs, a, b, this.limit);
    while (this.key === Infinity && pairs.next(a, b)) this.consider(pairs.triangleA, pairs.triangleB);
  }

  private searchNearest(): void {
    const { a, b, pairs } = this;
    startAtRest(pairs, a, b, this.limit);
    for (; pairs.nextNearer(a, b, this); pairs.limit = this.limit) {
      this.placeA(pairs.triangleA);
      this.placeB(pairs.triangleB);
      this.measure(pairs.triangleA, pairs.triangleB);
    }
  }

  private placeA(triangle: number): void {
    this.a.mesh.corners(triangle, this.p, 0);
    turnTriangle(this.a.pose, this.p);
  }

  private placeB(triangle: number): void {
    const { a, b, p } = this;
    const { pose } = b;
    const { pose: viewpoint } = a;
    b.mesh.corners(triangle, p, 9);
    for (let at = 9; at < 18; at += 3) {
      multiply(pose, LINEAR, p, at, at);
      for (let axis = 0; axis < 3; axis++) p[at + axis] += pose[TRANSLATION + axis] - viewpoint[TRANSLATION + axis];
    }
  }

  private measure(triangleA: number, triangleB: number): void {
    const { a, b } = this;
    if (!this.ranksFirst(Math.sqrt(leastSquaredIfLevel(this.p, 0, 9)), triangleA, triangleB)) return;
    this.nearest.findBetween(this.p, 0, 9);
    const distance = Math.sqrt(this.nearest.squaredDistance);
    if (!this.ranksFirst(distance, triangleA, triangleB)) return;
    this.distance = distance;
    this.limit = Math.min(this.limit, distance + a.slack + b.slack);
    this.triangleA = triangleA;
    this.triangleB = triangleB;
  }

  private ranksFirst(distance: number, triangleA: number, triangleB: number): boolean {
    if (distance !== this.distance) return distance < this.distance && distance <= this.limit;
    const { a, b } = this;
    const order =
      a.mesh.numbers[triangleA] - a.mesh.numbers[this.triangleA] ||
      b.mesh.numbers[triangleB] - b.mesh.numbers[this.triangleB];
    return order < 0;
  }
}
