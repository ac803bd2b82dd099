import { trianglesMeet } from '../../geometry/triangle-triangle.js';
import type { Body } from '../../scene/body.js';
import { relativeMap, toOwn, toWorld, TRANSLATION, type Pose } from '../../geometry/pose.js';
import type { Contact } from './types.js';
import { vec3At } from '../../geometry/vectors.js';
import { faceNormal } from '../../mesh/face-normal.js';
import { RestingLens } from '../../search/js/lenses.js';
import { PairSearch, startAtRest } from '../../search/pair-search.js';
import type { PairSolver } from '../pairs/solver.js';

/** A triangle of a body at some pose. */
export interface Side {
  body: Body;
  pose: Pose;
  triangle: number;
}

const scratch = /* @__PURE__ */ new Float64Array(9);
const normal = /* @__PURE__ */ new Float64Array(3);

/** `point` starts with the point in A's own space. */
export function describeContact(a: Side, b: Side, point: ArrayLike<number>): Contact {
  for (let axis = 0; axis < 3; axis++) scratch[axis] = point[axis];
  toWorld(a.pose, scratch, 0, 3);
  toOwn(b.pose, scratch, 3, 6);
  const [normalA, normalB] = [a, b].map(({ body, triangle, pose }) => {
    faceNormal(body.mesh, triangle, pose, normal);
    return vec3At(normal, 0);
  });
  return {
    bodyA: a.body.id,
    bodyB: b.body.id,
    triangleA: a.body.mesh.numbers[a.triangle],
    triangleB: b.body.mesh.numbers[b.triangle],
    point: vec3At(scratch, 3),
    normalA,
    normalB,
    localPointA: vec3At(scratch, 0),
    localPointB: vec3At(scratch, 6),
  };
}

/** Finds a pair of triangles that meet. */
export class ContactSolver implements PairSolver<Contact> {
  /** 0 once nothing more is wanted. */
  key = Infinity;
  protected a!: Body;
  protected b!: Body;
  /** The last pair that met, and where, in A's own space. */
  protected triangleA = -1;
  protected triangleB = -1;
  protected readonly meeting = new Float64Array(6);
  private readonly point = new Float64Array(3);
  /** From B's own space to A's. */
  private readonly map = new Float64Array(12);
  /** One of A's triangles and one of B's, in A's own space. */
  private readonly p = new Float64Array(18);
  private carried = -1;
  private readonly pairs = new PairSearch(new RestingLens(), new RestingLens());

  get isDone(): boolean {
    return this.key === 0;
  }

  begin(a: Body, b: Body): void {
    this.a = a;
    this.b = b;
    this.key = Infinity;
    this.triangleA = this.carried = -1;
    relativeMap(b.pose, a.pose, this.map);
  }

  search(): void {
    const { a, b, pairs } = this;
    startAtRest(pairs, a, b, 0);
    while (this.key > 0 && pairs.next(a, b)) this.consider(pairs.triangleA, pairs.triangleB);
  }

  consider(triangleA: number, triangleB: number): void {
    if (this.key === 0) return;
    if (triangleB !== this.carried) this.carry(triangleB);
    this.a.mesh.corners(triangleA, this.p, 0);
    if (trianglesMeet(this.p, 0, 9, this.meeting)) this.record(triangleA, triangleB);
  }

  finish(): Contact | undefined {
    const { a, b } = this;
    if (this.triangleA < 0) return undefined;
    return describeContact(
      { body: a, pose: a.pose, triangle: this.triangleA },
      { body: b, pose: b.pose, triangle: this.triangleB },
      this.point,
    );
  }

  /** Called for each pair that meets, with `meeting` filled in. */
  protected record(triangleA: number, triangleB: number): void {
    this.witness(triangleA, triangleB);
    this.key = 0;
  }

  protected witness(triangleA: number, triangleB: number): void {
    this.triangleA = triangleA;
    this.triangleB = triangleB;
    for (let axis = 0; axis < 3; axis++) this.point[axis] = (this.meeting[axis] + this.meeting[3 + axis]) / 2;
  }

  private carry(triangleB: number): void {
    const { p, map } = this;
    this.carried = triangleB;
    this.b.mesh.corners(triangleB, p, 9);
    for (let at = 9; at < 18; at += 3) {
      const x = p[at],
        y = p[at + 1],
        z = p[at + 2];
      for (let i = 0; i < 3; i++)
        p[at + i] = map[3 * i] * x + map[3 * i + 1] * y + map[3 * i + 2] * z + map[TRANSLATION + i];
    }
  }
}
