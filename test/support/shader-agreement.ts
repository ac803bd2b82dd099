// Whether the answers in a user's shader are the world's own, to within the documented bound.
import { expect } from 'chai';
import { NO_BODY, type World } from 'octohit';
import { pointToTriangle } from './distances.js';
import type { Point } from './random.js';
import { BOUND_AT_REST, type ReferenceBody } from './reference-body.js';
import { expectClose } from './scenes.js';
import { transformPoint } from './transforms.js';
import type { Answer, Question, ShaderHit } from './user-shaders.js';
import { distance, mix } from './vectors.js';

/** The scenes are about 8 across. */
export const BOUND = 8 * BOUND_AT_REST;
export const ZERO = [0, 0, 0];

export const inFloat32 = (point: Point) => point.map(Math.fround) as Point;

/** Returns whether the hit is on the triangle that castSegments names. */
export function expectCastToAgree(
  world: World,
  bodies: ReferenceBody[],
  question: Question,
  hit: ShaderHit,
  label: string,
) {
  const { start, end, radius, mask, ignore } = question;
  const query = { start, end, mask, ignore, marginMask: 0 };
  const [expected] = world.immediate.castSegments({ ...query, radius });
  const nearly = [...world.immediate.castSegments({ ...query, radius: radius + BOUND, mode: 'all' })];
  // The hit comes no earlier than that of a cast that is thicker by the bound, and no later than the true touch.
  const slack = BOUND / distance(start, end);
  expect(hit.fraction, label).to.be.within((nearly[0]?.fraction ?? 1) - slack, (expected?.fraction ?? 1) + slack);
  if (hit.body === NO_BODY) {
    expect([expected, hit.fraction, hit.point, hit.normal], label).to.eql([undefined, 1, end, ZERO]);
    return false;
  }
  const isNearlyHit = nearly.some(({ body, triangle }) => body === hit.body && triangle === hit.triangle);
  expect(isNearlyHit, `${label}: triangle`).to.equal(true);
  expectClose(transformPoint(bodies[hit.body - 1].transform, hit.localPoint), hit.point, BOUND, `${label}: localPoint`);
  if (expected?.body !== hit.body || expected.triangle !== hit.triangle) return false;
  // Along a glancing sphere's path, an error in distance moves the point of touch by its square root.
  expectClose(hit.point, expected.point, Math.sqrt(BOUND), `${label}: point`);
  const reach = distance(mix(start, end, expected.fraction), expected.point);
  expectClose(hit.normal, expected.normal, reach > BOUND ? 2 * Math.sqrt(BOUND / reach) : 1e-3, `${label}: normal`);
  return true;
}

/** Returns whether a surface was in range. */
export function expectNearestToAgree(
  world: World,
  bodies: ReferenceBody[],
  question: Question,
  { nearest }: Answer,
  label: string,
) {
  const { start, maxDistance, mask, ignore } = question;
  const [least = Infinity] = world.immediate.findClosestPoints({ points: start, mask, ignore }).distance;
  if (nearest.body === NO_BODY) {
    expect(least, label).to.be.above(maxDistance);
    expect([nearest.point, nearest.distance, nearest.faceNormal], label).to.eql([start, maxDistance, ZERO]);
    return false;
  }
  const body = bodies[nearest.body - 1];
  expect(nearest.body !== ignore && (body.options.layers & mask) !== 0, `${label}: filters`).to.equal(true);
  expect(nearest.distance, label).to.be.closeTo(least, BOUND).and.at.most(maxDistance);
  expect(distance(nearest.point, start), `${label}: point`).to.be.closeTo(least, BOUND);
  expect(pointToTriangle(nearest.point, body.surface[nearest.triangle]), `${label}: triangle`).to.be.below(BOUND);
  expectClose(nearest.faceNormal, body.frontNormal(nearest.triangle, 1), 1e-4, `${label}: faceNormal`);
  return true;
}
