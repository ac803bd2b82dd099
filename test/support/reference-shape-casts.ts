// Brute force for casts of convex shapes, and the check of an answer against it.
import { expect } from 'chai';
import type { CastHit, CastQuery, World } from 'octohit';
import { pointToTriangle } from './distances.js';
import type { Point, Random } from './random.js';
import { randomBodies, ReferenceBody, type Stage } from './reference-body.js';
import { randomShield } from './reference-casts.js';
import { latticeTurn, randomTurn, ReferenceHull, seenFrom } from './reference-hulls.js';
import type { Quaternion, TurnedHull } from './reference-hulls.js';
import { expectClose } from './scenes.js';
import { box, plate } from './shapes.js';
import { randomLossless } from './transforms.js';
import { add, distance, dot, length, mix, subtract, times } from './vectors.js';

export interface ShapeCast {
  start: Point;
  end: Point;
  radius: number;
  rotation: Quaternion;
}
type Hit = CastHit & { query: number };

/** Poses are sampled at multiples of this, which include the times at which shapes on a lattice graze. */
const TICK = 2 ** -10;
/** The promised shares of the extent, for bodies and travels that come to about 10. */
const [BOUND_AT_REST, BOUND_IN_MOTION] = [1e-6, 1e-5];

export function randomScene(random: Random, count: number, moving = false) {
  const bodies = randomBodies(random, { count: 3, reach: 1.2, moving, options: () => randomShield(random) });
  const casts = Array.from({ length: count }, (): ShapeCast => {
    const [start, far] = [random.point(2.5), random.point(1.5)];
    const end = random.pick<Point>([far, far, far, mix(start, far, 0.2), [far[0], start[1], start[2]], start]);
    return { start, end, radius: random.pick([0, 0, 0.001, 0.2]), rotation: randomTurn(random) };
  });
  return { bodies, casts };
}

export function latticeScene(random: Random, count: number, moving = false) {
  const bodies = [box(), plate(1, 2)].map((shape) => {
    const transform = randomLossless(random, 1);
    return new ReferenceBody(shape, transform, moving ? transform.with(12, transform[12] + 1) : undefined);
  });
  const casts = Array.from({ length: count }, (): ShapeCast => {
    const start = times(random.latticePoint(5), 0.5);
    const end = add(start, times(random.latticePoint(1), random.pick([0, 1, 2, 4])));
    return { start, end, radius: random.pick([0, 0, 0.5]), rotation: latticeTurn(random) };
  });
  return { bodies, casts };
}

export class ShapeCastReference {
  /** For each cast, the triangles that it is seen to touch, and the first sampled time at which it does. */
  readonly touches: { body: number; triangle: number; time: number }[][];
  readonly bound: number;
  private readonly turned: TurnedHull[];

  constructor(
    readonly hull: ReferenceHull,
    readonly bodies: ReferenceBody[],
    readonly casts: ShapeCast[],
    readonly moving = false,
  ) {
    this.bound = moving ? BOUND_IN_MOTION : BOUND_AT_REST;
    this.turned = casts.map(({ rotation }) => hull.turned(rotation));
    this.touches = casts.map((_, query) => bodies.flatMap((_, body) => this.touchesOf(query, body)));
  }

  query(stage: Stage): CastQuery {
    const { casts, moving } = this;
    return {
      start: stage.pack(casts.map((cast) => cast.start)),
      end: stage.pack(casts.map((cast) => cast.end)),
      radius: casts.map((cast) => cast.radius * stage.scale),
      rotation: casts.flatMap((cast) => cast.rotation),
      shape: this.hull.scaled(stage.scale),
      moving,
    };
  }

  /** Casts in every mode, and leaves the world empty again. */
  async expectWorldToAgree(world: World, stage: Stage, title: string): Promise<void> {
    const ids = stage.populate(world, this.bodies);
    for (const mode of ['closest', 'any', 'all'] as const) {
      const hits = [...(await world.castSegments({ ...this.query(stage), mode }))];
      const seen = hits.map((hit) => ({ ...hit, body: ids.indexOf(hit.body), point: stage.fromWorld(hit.point) }));
      this.expectHits(seen, mode, `${title}, ${stage.name}, ${mode}`);
    }
    for (const id of ids) world.removeBody(id);
  }

  /** How far the grown shape is from a triangle, or less than 0 by how deep it is in. */
  gapAt(query: number, body: number, triangle: number, time: number): number {
    return this.turned[query].gapTo(this.triangleAt(query, body, triangle, time)) - this.radiusOf(query, body);
  }

  private radiusOf(query: number, body: number): number {
    return this.hull.radius + this.casts[query].radius + (this.bodies[body].options.castMargin ?? 0);
  }

  private triangleAt(query: number, body: number, triangle: number, time: number): Point[] {
    const { start, end } = this.casts[query];
    return seenFrom(mix(start, end, time), this.bodies[body].triangles[triangle].at(time));
  }

  private touchesOf(query: number, body: number) {
    const [{ start, end }, hull, radius] = [this.casts[query], this.turned[query], this.radiusOf(query, body)];
    const closing = distance(subtract(end, start), this.bodies[body].motion.travel);
    return this.bodies[body].triangles.flatMap(({ speed }, triangle) => {
      for (let time = 0; time <= 1;) {
        const corners = this.triangleAt(query, body, triangle, time);
        const rough = pointToTriangle(hull.center, corners) - hull.reach - radius;
        const gap = rough > 0.05 ? rough : hull.distanceTo(corners) - radius;
        if (gap <= 1e-13) return [{ body, triangle, time }];
        time += TICK * Math.max(1, Math.floor(gap / (closing + speed) / TICK));
      }
      return [];
    });
  }

  private expectHits(hits: Hit[], mode: string, title: string): void {
    expect(hits, `${title}: order`).to.eql(hits.toSorted((a, b) => a.query - b.query || a.fraction - b.fraction));
    const keyOf = ({ body, triangle }) => (mode === 'all' ? `body ${body}, triangle ${triangle}` : 'the cast');
    this.touches.forEach((touches, query) => {
      const label = `${title}, cast ${query}`;
      const own = hits.filter((hit) => hit.query === query);
      for (const hit of own) this.expectTrueHit(hit, `${label}, body ${hit.body}, triangle ${hit.triangle}`);
      const fractions = new Map(own.map((hit) => [keyOf(hit), hit.fraction]));
      expect(fractions.size, `${label}: hits listed once`).to.equal(own.length);
      for (const touch of touches) {
        const latest = mode === 'any' ? 1 : touch.time + 1e-9;
        expect(fractions.get(keyOf(touch)) ?? Infinity, `${label}: ${keyOf(touch)}`).to.be.at.most(latest);
      }
      const coreGap = ({ body, triangle }) => this.gapAt(query, body, triangle, 0) + this.radiusOf(query, body);
      for (const touch of mode === 'closest' ? touches.filter(({ time }) => time === 0) : [])
        expect(coreGap(own[0]), `${label}: the deepest at the start`).to.be.at.most(coreGap(touch) + this.bound);
    });
  }

  private expectTrueHit(hit: Hit, label: string): void {
    const { bound } = this;
    const { query, fraction, point, normal } = hit;
    const [{ start, end }, hull, body] = [this.casts[query], this.turned[query], this.bodies[hit.body]];
    const corners = this.triangleAt(query, hit.body, hit.triangle, fraction);
    const gap = hull.gapTo(corners);
    const clear = gap - this.radiusOf(query, hit.body);
    expect(clear, `${label}: gap at the hit`).to.be.within(fraction > 0 ? -bound : -Infinity, bound);
    const seen = subtract(point, mix(start, end, fraction));
    expect(pointToTriangle(seen, corners), `${label}: the point is on the triangle`).to.be.at.most(bound);
    expect(hull.distanceToPoint(seen), `${label}: the point is the nearest`).to.be.closeTo(Math.max(gap, 0), bound);
    expectClose(body.motion.pathOf(hit.localPoint).at(fraction), point, bound, `${label}: localPoint`);
    expect(length(normal), `${label}: normal`).to.be.closeTo(1, 1e-12);
    expect(hull.gapAlong(normal, corners), `${label}: gap along the normal`).to.be.closeTo(gap, bound);
    const facing = dot(normal, body.frontNormal(hit.triangle, fraction));
    if (Math.abs(facing) > 1e-6) expect(hit.backFace, `${label}: backFace`).to.equal(facing < 0);
  }
}
