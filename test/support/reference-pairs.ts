// Brute force for impacts and clearances, and the checks of a world's answers against it.
import { expect } from 'chai';
import type { Clearance, Impact, World } from 'octohit';
import { pointToTriangle, surfaceToSurface, triangleToTriangle, windingNumber } from './distances.js';
import { firstTouch, REFERENCE_LEAD } from './motion.js';
import type { Point } from './random.js';
import type { ReferenceBody, Stage } from './reference-body.js';
import { expectClose, pairsOf } from './scenes.js';
import { add, distance, dot, length, subtract, times } from './vectors.js';

const everyPair = (items: unknown[]) => items.flatMap((_, a) => [...items.keys()].slice(a + 1).map((b) => ({ a, b })));

function firstImpact(a: ReferenceBody, b: ReferenceBody): number {
  const closing = distance(a.motion.travel, b.motion.travel);
  let first = Infinity;
  for (const one of a.triangles) {
    for (const other of b.triangles) {
      const gapAt = (time: number) => {
        const rough = distance(one.center.at(time), other.center.at(time)) - one.radius - other.radius;
        return rough > 0.1 ? rough : triangleToTriangle(one.at(time), other.at(time));
      };
      first = Math.min(first, firstTouch(gapAt, closing + one.speed + other.speed, Math.min(first, 1)));
    }
  }
  return first;
}

function expectTrueImpact(impact: Impact, [a, b]: ReferenceBody[], stage: Stage, bound: number): void {
  const { fraction, normal } = impact;
  const label = `bodies ${impact.bodyA} and ${impact.bodyB}`;
  const point = stage.fromWorld(impact.point);
  const [pathA, pathB] = [a.motion.pathOf(impact.localPointA), b.motion.pathOf(impact.localPointB)];
  const [onA, onB] = [a.triangles[impact.triangleA].at(fraction), b.triangles[impact.triangleB].at(fraction)];
  expect(triangleToTriangle(onA, onB), `${label}: gap`).to.be.at.most(bound);
  for (const corners of [onA, onB]) expect(pointToTriangle(point, corners), `${label}: point`).to.be.at.most(bound);
  for (const path of [pathA, pathB]) expectClose(path.at(fraction), point, bound, `${label}: local point`);
  expectClose(impact.normalA, a.frontNormal(impact.triangleA, fraction), 1e-6, `${label}: normalA`);
  expectClose(impact.normalB, b.frontNormal(impact.triangleB, fraction), 1e-6, `${label}: normalB`);
  expect(length(normal), `${label}: normal`).to.be.closeTo(1, 1e-6);
  if (fraction === 0) return;

  // A bounce needs a normal along which the two were closing, and along which a push opens the gap.
  const offsetAt = (time: number) => subtract(pathB.at(time), pathA.at(time));
  const closing = dot(subtract(offsetAt(fraction - 1e-6), offsetAt(fraction)), normal);
  expect(closing, `${label}: closing along the normal`).to.be.above(0);
  const push = 4 * bound;
  const pushed = onB.map((corner) => add(corner, times(normal, push)));
  expect(triangleToTriangle(onA, pushed), `${label}: gap after a push`).to.be.above(0.9 * push);
}

export class ImpactReference {
  readonly pairs: { a: number; b: number; time: number }[];

  constructor(
    private readonly bodies: ReferenceBody[],
    private readonly bound: number,
  ) {
    this.pairs = everyPair(bodies).map(({ a, b }) => ({ a, b, time: firstImpact(bodies[a], bodies[b]) }));
  }

  /** Fills an empty world and asks it. */
  async expectWorldToAgree(world: World, stage: Stage): Promise<void> {
    const ids = stage.populate(world, this.bodies);
    const impacts = await world.findImpacts();
    const inOrder: Impact[] = [];
    for (const { a, b, time } of this.pairs) {
      const impact = impacts.find(({ bodyA, bodyB }) => bodyA === ids[a] && bodyB === ids[b]);
      expect(impact?.fraction ?? Infinity, `first touch of ${ids[a]} and ${ids[b]}`).to.be.at.most(
        time && time + REFERENCE_LEAD,
      );
      if (!impact) continue;
      expectTrueImpact(impact, [this.bodies[a], this.bodies[b]], stage, this.bound);
      inOrder.push(impact);
    }
    expect(pairsOf(impacts)).to.eql(pairsOf(inOrder));
  }
}

/** Asserts that the two points lie on the two triangles, `distance` apart. */
export function expectWitnesses(clearance: Clearance, a: Point[][], b: Point[][], stage: Stage, bound: number): void {
  const label = `bodies ${clearance.bodyA} and ${clearance.bodyB}`;
  const [pointA, pointB] = [stage.fromWorld(clearance.pointA), stage.fromWorld(clearance.pointB)];
  expect(pointToTriangle(pointA, a[clearance.triangleA]), `${label}: pointA`).to.be.at.most(bound);
  expect(pointToTriangle(pointB, b[clearance.triangleB]), `${label}: pointB`).to.be.at.most(bound);
  expect(distance(pointA, pointB), label).to.be.closeTo(clearance.distance / stage.scale, bound);
}

/** For bodies that are each one closed part. */
export class ClearanceReference {
  readonly pairs: { a: number; b: number; gap: number; kind: string }[];
  private readonly surfaces: Point[][][];

  constructor(
    private readonly bodies: ReferenceBody[],
    private readonly bound: number,
  ) {
    const surfaces = (this.surfaces = bodies.map((body) => body.surface));
    const isInside = (inner: number, outer: number) => windingNumber(surfaces[inner][0][0], surfaces[outer]) !== 0;
    this.pairs = everyPair(bodies).map(({ a, b }) => {
      const gap = surfaceToSurface(surfaces[a], surfaces[b]);
      const kind = !gap ? 'meeting' : isInside(a, b) ? 'a-inside-b' : isInside(b, a) ? 'b-inside-a' : 'apart';
      return { a, b, gap, kind };
    });
  }

  /** Fills an empty world and asks it for the pairs that meet, that are near, and for all. */
  async expectWorldToAgree(world: World, stage: Stage): Promise<void> {
    const { surfaces, bound } = this;
    const ids = stage.populate(world, this.bodies);
    for (const within of [0, 0.4, 100]) {
      const expected = this.pairs.filter(({ gap, kind }) => gap <= within || kind !== 'apart');
      const found = await world.findClearances({ within: within * stage.scale });
      expect(found.map(({ bodyA, bodyB, kind }) => `${bodyA} ${bodyB} ${kind}`)).to.eql(
        expected.map(({ a, b, kind }) => `${ids[a]} ${ids[b]} ${kind}`),
      );
      expected.forEach(({ a, b, gap }, i) => {
        expect(found[i].distance / stage.scale, `bodies ${ids[a]} and ${ids[b]}`).to.be.closeTo(gap, gap && bound);
        expectWitnesses(found[i], surfaces[a], surfaces[b], stage, bound);
      });
    }
  }
}
