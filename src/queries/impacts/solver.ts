import { Nearest } from '../../geometry/nearest.js';
import { Orbits } from '../../geometry/orbits.js';
import { Touch } from '../../geometry/segment-triangle.js';
import { trianglesMeet } from '../../geometry/triangle-triangle.js';
import type { Vec3 } from '../../geometry/types.js';
import type { Body } from '../../scene/body.js';
import { derive, INVERSE, multiply, POSE_SIZE } from '../../geometry/pose.js';
import type { Contact } from '../contacts/types.js';
import type { Impact } from './types.js';
import { Advance, wholeStep, type Stretch } from '../../geometry/advance.js';
import { findPairTimes } from './pair-times.js';
import { dotProduct, scaled, vec3At } from '../../geometry/vectors.js';
import { describeContact, type Side } from '../contacts/solver.js';
import { MovingLens } from '../../search/js/lenses.js';
import { PairSearch } from '../../search/pair-search.js';
import type { PairSolver } from '../pairs/solver.js';

/** A direction between nearest points that is this close to a face's normal is that normal, but for rounding. */
const ALONG_FACE = 1 - 1e-10;

export class ImpactSolver implements PairSolver<Impact> {
  /** The earliest touch so far. */
  key = Infinity;
  protected a!: Body;
  protected b!: Body;
  protected stretch!: Stretch;
  private triangleA = 0;
  private triangleB = 0;
  protected readonly touch = new Touch();
  private readonly nearest = new Nearest();
  protected readonly advance = new Advance(this.touch, this.nearest);
  /** B's corners against A's faces, and the other way round. */
  private readonly pastA = new Orbits();
  private readonly pastB = new Orbits();
  /** The two triangles at the earliest touch. */
  private readonly placed = new Float64Array(18);
  private readonly pairs = new PairSearch(new MovingLens(), new MovingLens());
  private readonly times = new Float64Array(2);
  private readonly poses = [new Float64Array(POSE_SIZE), new Float64Array(POSE_SIZE)];
  private readonly point = new Float64Array(6);

  get isDone(): boolean {
    return this.key === 0;
  }

  begin(a: Body, b: Body): void {
    this.a = a;
    this.b = b;
    this.key = Infinity;
    this.advance.prepare(a.motion, b.motion, 0, (this.stretch = wholeStep(a.motion, b.motion)));
    this.pastA.prepare(a.motion, b.motion, 2 * this.advance.loosest);
    this.pastB.prepare(b.motion, a.motion, 2 * this.advance.loosest);
  }

  search(): void {
    const { a, b, pairs, times } = this;
    const { ontoA, ontoB } = pairs;
    if (!findPairTimes(a, b, times)) return;
    const [first, last] = times;
    const pieces = Math.max(
      MovingLens.countPieces(a.motion, b.motion, first, last),
      MovingLens.countPieces(b.motion, a.motion, first, last),
    );
    const duration = (last - first) / pieces;
    for (let piece = 0, from = first; piece < pieces && from < this.key; piece++, from += duration) {
      ontoA.focus(b.motion, b.mesh, a, from, from + duration, 2 * this.advance.loosest);
      ontoB.focus(a.motion, a.mesh, b, from, from + duration, 2 * this.advance.loosest);
      pairs.limit = ontoA.limitAt(this.key);
      pairs.start(a, b);
      while (this.key > 0 && pairs.next(a, b)) {
        this.consider(pairs.triangleA, pairs.triangleB);
        pairs.limit = ontoA.limitAt(this.key);
      }
    }
  }

  consider(triangleA: number, triangleB: number): void {
    if (this.key === 0) return;
    if (this.touches(triangleA, triangleB) && this.touch.fraction < this.key) this.keep(triangleA, triangleB);
  }

  /** Makes the touch at hand the earliest. */
  protected keep(triangleA: number, triangleB: number): void {
    this.key = this.touch.fraction;
    this.triangleA = triangleA;
    this.triangleB = triangleB;
    this.placed.set(this.advance.placed);
  }

  finish(): Impact | undefined {
    const { advance, point, placed, nearest, key: fraction } = this;
    if (fraction > 1) return undefined;
    nearest.findBetween(placed, 0, 9);
    nearest.findDirection();
    const distance = Math.sqrt(nearest.squaredDistance);
    const meets = trianglesMeet(placed, 0, 9, point);
    for (let i = 0; i < 3; i++) point[i] = meets ? (point[i] + point[3 + i]) / 2 : nearest.onFirst[i];
    const [a, b] = [
      this.sideAt(this.a, this.triangleA, this.poses[0]),
      this.sideAt(this.b, this.triangleB, this.poses[1]),
    ];
    multiply(a.pose, INVERSE, point, 0, 0);
    const contact = describeContact(a, b, point);
    const normal =
      meets || distance < advance.tolerance / 8
        ? shortestPush(a, b, contact)
        : snapToFace(contact, vec3At(nearest.direction, 0));
    return Object.assign(contact, { fraction, normal });
  }

  protected touches(triangleA: number, triangleB: number): boolean {
    const { a, b, advance } = this;
    a.mesh.corners(triangleA, advance.own, 0);
    b.mesh.corners(triangleB, advance.own, 9);
    if (this.pastA.keepClear(advance.own, triangleA, 0, 9) || this.pastB.keepClear(advance.own, triangleB, 9, 0))
      return false;
    advance.limit = Math.min(this.key, 1);
    return advance.touches(a.motion, b.motion);
  }

  private sideAt(body: Body, triangle: number, pose: Float64Array): Side {
    body.motion.mapAt(this.key, pose);
    derive(pose);
    return { body, triangle, pose };
  }
}

/** For bodies that start out meeting: of the two faces' normals and their opposites, the one with the shortest push. */
function shortestPush(a: Side, b: Side, { normalA, normalB, localPointA, localPointB }: Contact): Vec3 {
  const opposite = (normal: Vec3): Vec3 => scaled(normal, -1);
  const pushes = [
    ...[normalA, opposite(normalA)].map((normal) => ({ normal, depth: boxReach(b, localPointB, opposite(normal)) })),
    ...[opposite(normalB), normalB].map((normal) => ({ normal, depth: boxReach(a, localPointA, normal) })),
  ];
  return pushes.reduce((best, push) => (push.depth < best.depth ? push : best)).normal;
}

/** How far the body's box goes beyond one of its own points, along a world direction. */
function boxReach({ body: { mesh }, pose }: Side, from: Vec3, way: Vec3): number {
  return from.reduce((reach, coordinate, axis) => {
    const rate = dotProduct(way, [pose[axis], pose[3 + axis], pose[6 + axis]]);
    return reach + rate * (mesh.box[rate > 0 ? 3 + axis : axis] + mesh.offset[axis] - coordinate);
  }, 0);
}

function snapToFace({ normalA, normalB }: Contact, direction: Vec3): Vec3 {
  const face = [normalA, normalB].find((normal) => Math.abs(dotProduct(normal, direction)) > ALONG_FACE);
  return face ? scaled(face, Math.sign(dotProduct(face, direction))) : direction;
}
