// Brute force for casts with a radius, a margin or motion, and the check of an answer against it.
import { expect } from 'chai';
import type { CastHit, CastHits, CastQuery, World } from 'octohit';
import { pointToTriangle } from './distances.js';
import { expectClose } from './scenes.js';
import { firstTouch, REFERENCE_LEAD } from './motion.js';
import type { Point, Random } from './random.js';
import { ReferenceBody, type Stage } from './reference-body.js';
import { cross, distance, dot, length, mix, subtract, times, unit } from './vectors.js';

export interface Cast {
  start: Point;
  end: Point;
  radius: number;
  mask: number;
  marginMask: number;
  /** An index into the bodies, or -1. */
  ignore: number;
}
interface Touch {
  body: number;
  triangle: number;
  time: number;
}
type Hit = CastHit & { query: number };

const ALL = 0xffffffff;

/** Long, short, axis-parallel and zero-length casts within `reach`. Every fourth has no radius. */
export function randomCasts(random: Random, count: number, reach: number, bodyCount: number): Cast[] {
  return Array.from({ length: count }, (_, i) => {
    const [start, far] = [random.point(reach), random.point(reach)];
    const end = random.pick<Point>([far, far, far, mix(start, far, 0.1), [far[0], start[1], start[2]], start]);
    return {
      start,
      end,
      radius: i % 4 ? random.pick([0.001, 0.1, 0.6]) * random.next() : 0,
      mask: random.pick([ALL, ALL, 1, 0x80000002]),
      marginMask: random.pick([ALL, 0, 1, 0x80000000]),
      ignore: random.integer(-1, bodyCount - 1),
    };
  });
}

export const randomShield = (random: Random) => ({
  layers: random.pick([1, 2, 3, 0x80000000]),
  castMargin: random.pick([0, 0, 0.05, 0.3]),
});

export class CastReference {
  /** For each cast, every triangle that it touches, earliest first. */
  readonly touches: Touch[][];
  /** The bodies as the casts see them. */
  private readonly seen: ReferenceBody[];

  constructor(
    readonly bodies: ReferenceBody[],
    readonly casts: Cast[],
    private readonly moving: boolean,
    private readonly bound: number,
  ) {
    const still = ({ shape, transform, options }: ReferenceBody) =>
      new ReferenceBody(shape, transform, undefined, options);
    this.seen = moving ? bodies : bodies.map(still);
    this.touches = casts.map((cast) => this.touchesOf(cast));
  }

  touchesOf(cast: Cast): Touch[] {
    return this.seen.flatMap((_, body) => this.touchesOfBody(cast, body)).sort((a, b) => a.time - b.time);
  }

  private query(stage: Stage, ids: number[]): CastQuery {
    const { casts, moving } = this;
    return {
      start: stage.pack(casts.map((cast) => cast.start)),
      end: stage.pack(casts.map((cast) => cast.end)),
      radius: casts.map((cast) => cast.radius * stage.scale),
      mask: casts.map((cast) => cast.mask),
      marginMask: casts.map((cast) => cast.marginMask),
      ignore: casts.map((cast) => ids[cast.ignore] ?? 0),
      moving,
    };
  }

  /** Fills an empty world, then casts in every mode, with `exact` both ways, and one at a time. */
  async expectWorldToAgree(world: World, stage: Stage): Promise<void> {
    const ids = stage.populate(world, this.bodies);
    const query = this.query(stage, ids);
    for (const mode of ['closest', 'any', 'all'] as const) {
      for (const exact of [true, false]) {
        this.expectHits(
          await world.castSegments({ ...query, mode, exact }),
          stage,
          ids,
          mode,
          `${mode}, exact ${exact}`,
        );
      }
    }
    const singly = this.casts.flatMap(({ start, end, mask, marginMask }, i) => {
      const options = { radius: query.radius[i], ignore: query.ignore[i], mask, marginMask, moving: this.moving };
      const hit = world.castSegment(stage.toWorld(start), stage.toWorld(end), options);
      return hit ? [{ ...hit, query: i }] : [];
    });
    this.expectHits(singly, stage, ids, 'closest', 'castSegment');
  }

  private expectHits(answer: CastHits | Hit[], stage: Stage, ids: number[], mode: string, title: string): void {
    const hits = [...answer].map((hit) => ({ ...hit, body: ids.indexOf(hit.body), point: stage.fromWorld(hit.point) }));
    expect(hits, `${title}: order`).to.eql([...hits].sort((a, b) => a.query - b.query || a.fraction - b.fraction));
    this.casts.forEach((cast, i) => {
      const label = `${title}, cast ${i}`;
      const [own, touches] = [hits.filter((hit) => hit.query === i), this.touches[i]];
      for (const hit of own) this.expectTrueHit(cast, hit, label);
      const keyOf = ({ body, triangle }) => (mode === 'all' ? `body ${body}, triangle ${triangle}` : 'the cast');
      const fractions = new Map(own.map((hit) => [keyOf(hit), hit.fraction]));
      expect(fractions.size, `${label}: hits listed once`).to.equal(own.length);
      for (const touch of touches) {
        const latest = mode === 'any' ? 1 : touch.time + REFERENCE_LEAD;
        expect(fractions.get(keyOf(touch)) ?? Infinity, `${label}: first touch of ${keyOf(touch)}`).to.be.at.most(
          latest,
        );
      }
      if (mode === 'closest' && touches[0]?.time === 0) this.expectCloseest(cast, own[0], touches, label);
    });
  }

  /** The radius and the margin together, or undefined if the cast passes through the body. */
  private reachOf(cast: Cast, body: number): number | undefined {
    const { layers = 1, castMargin = 0 } = this.seen[body].options;
    if (body === cast.ignore || !(layers & cast.mask)) return undefined;
    return cast.radius + (layers & cast.marginMask ? castMargin : 0);
  }

  private touchesOfBody(cast: Cast, body: number): Touch[] {
    const reach = this.reachOf(cast, body);
    if (reach === undefined) return [];
    const { motion, triangles } = this.seen[body];
    const closing = distance(subtract(cast.end, cast.start), motion.travel);
    const touches = triangles.map((moving, triangle) => {
      const gapAt = (time: number) => {
        const center = mix(cast.start, cast.end, time);
        const rough = distance(center, moving.center.at(time)) - moving.radius - reach;
        return rough > moving.radius ? rough : pointToTriangle(center, moving.at(time)) - reach;
      };
      return { body, triangle, time: firstTouch(gapAt, closing + moving.speed) };
    });
    return touches.filter(({ time }) => time <= 1);
  }

  private expectTrueHit(cast: Cast, hit: Hit, label: string): void {
    const { bound } = this;
    const { fraction, point } = hit;
    const [body, reach] = [this.seen[hit.body], this.reachOf(cast, hit.body)];
    expect(reach, `${label}: a body that the cast may hit`).to.be.a('number');
    expect(fraction, label).to.be.within(0, 1);
    const [center, triangle] = [mix(cast.start, cast.end, fraction), body.triangles[hit.triangle]];
    const away = pointToTriangle(center, triangle.at(fraction));
    expect(away, `${label}: distance at the hit`).to.be.within(fraction ? reach - bound : 0, reach + bound);
    expect(distance(center, point), `${label}: the point is the nearest`).to.be.closeTo(away, bound);
    expect(pointToTriangle(hit.localPoint, triangle.local), `${label}: localPoint`).to.be.at.most(bound);
    const path = body.motion.pathOf(hit.localPoint);
    expectClose(point, path.at(fraction), bound, `${label}: point`);
    expect(length(hit.normal), `${label}: normal`).to.be.closeTo(1, 1e-6);

    const front = body.frontNormal(hit.triangle, fraction);
    let outward = subtract(center, point);
    if (reach > 0) {
      // So that flat seams don't snag, the face's normal stands wherever its plane is as near as the triangle itself.
      const isFaceNormal = length(cross(hit.normal, front)) < 1e-9;
      if (isFaceNormal) expect(dot(outward, hit.normal), `${label}: height over the face`).to.be.closeTo(away, bound);
      else expectClose(times(hit.normal, away), outward, bound, `${label}: normal`);
    } else {
      const moment = 1e-6;
      outward = subtract(subtract(mix(cast.start, cast.end, fraction - moment), path.at(fraction - moment)), outward);
    }
    const side = dot(unit(outward), front);
    if (Math.abs(side) < 0.01 || (reach > 0 && away < bound)) return;
    expect(hit.backFace, `${label}: backFace`).to.equal(side < 0);
    if (reach === 0) expectClose(hit.normal, times(front, Math.sign(side)), 1e-4, `${label}: face normal`);
  }

  /** Of the triangles that a sphere starts on, it gets the nearest. */
  private expectCloseest(cast: Cast, hit: Hit, touches: Touch[], label: string): void {
    const away = ({ body, triangle }) => pointToTriangle(cast.start, this.seen[body].triangles[triangle].at(0));
    const rivals = touches.filter(({ time }) => time === 0);
    expect(away(hit), `${label}: the nearest at the start`).to.be.at.most(Math.min(...rivals.map(away)) + this.bound);
  }
}
