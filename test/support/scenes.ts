// Short ways to fill a world, cast at it and compare what comes back.
import { expect } from 'chai';
import { buildMesh, type BodyOptions, type CastHits, type CastQuery, type Intersection, type World } from 'octohit';
import { pointsOf, type Shape } from './shapes.js';
import { mix } from './vectors.js';

export interface Placed extends BodyOptions {
  shape: Shape;
  transform?: ArrayLike<number>;
}
export type Segment = [start: number[], end: number[]];

const meshes = new WeakMap();

/** Adds a body. Bodies of the same shape share a mesh. */
export function place(world: World, { shape, ...options }: Placed): number {
  if (!meshes.has(shape)) meshes.set(shape, buildMesh(shape));
  return world.addBody(meshes.get(shape), options);
}

export const populate = (world: World, scene: Placed[]) => scene.map((placed) => place(world, placed));

export const queryOf = (segments: Segment[], options?: Partial<CastQuery>): CastQuery => ({
  start: Float64Array.from(segments.flatMap(([start]) => start)),
  end: Float64Array.from(segments.flatMap(([, end]) => end)),
  ...options,
});

export const reversed = ([start, end]: Segment): Segment => [end, start];

export const pointAlong = ([start, end]: Segment, fraction: number) => mix(start, end, fraction);

/** One line for each hit, with bodies numbered by their place in `bodies`, so that two worlds can be compared. */
export function listHits(hits: CastHits, bodies: number[]): string[] {
  const numbers = new Map(bodies.map((body, i) => [body, i]));
  return Array.from(hits.query, (query, i) => hitLine(query, numbers.get(hits.body[i]), hits.triangle[i]));
}

export const hitLine = (query: number, body: number, triangle: number) =>
  `cast ${query} hits body ${body} triangle ${triangle}`;

/** The same for each pair of meeting triangles. */
export function listIntersections(intersections: Intersection[], bodies: number[]): string[] {
  return intersections.flatMap(({ bodyA, bodyB, trianglePairs: pairs }) =>
    Array.from({ length: pairs.length / 2 }, (_, i) =>
      meetingLine(bodies.indexOf(bodyA), bodies.indexOf(bodyB), pairs[2 * i], pairs[2 * i + 1]),
    ),
  );
}

export const meetingLine = (bodyA: number, bodyB: number, triangleA: number, triangleB: number) =>
  `bodies ${bodyA} and ${bodyB} meet at triangles ${triangleA} and ${triangleB}`;

/** Like a deep comparison, but a failure names the first lines that differ. */
export function expectSameLines(actual: string[], expected: string[], label = 'results'): void {
  const lacking = (lines: string[], others: Set<string>) => lines.filter((line) => !others.has(line)).slice(0, 5);
  expect(lacking(expected, new Set(actual)).join('; '), `${label}: missing`).to.equal('');
  expect(lacking(actual, new Set(expected)).join('; '), `${label}: unexpected`).to.equal('');
  expect(actual.length, `${label}: count`).to.equal(expected.length);
  const first = actual.findIndex((line, i) => line !== expected[i]);
  if (first >= 0) expect.fail(`${label}: out of order: "${actual[first]}" stands where "${expected[first]}" belongs`);
}

export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>, tolerance: number, label = '') {
  expect(actual.length, label).to.equal(expected.length);
  if (!Array.from(actual).every((value, i) => Math.abs(value - expected[i]) <= tolerance)) {
    expect.fail(`${label}: expected [${Array.from(actual)}] within ${tolerance} of [${Array.from(expected)}]`);
  }
}

/** The two ends of each of an intersection's segments. */
export function segmentsOf({ segments }: Intersection): Segment[] {
  const ends = pointsOf(segments);
  return ends.flatMap((start, i) => (i % 2 ? [] : [[start, ends[i + 1]]]));
}

export const pairsOf = (results: { bodyA: number; bodyB: number }[]) =>
  results.map(({ bodyA, bodyB }) => [bodyA, bodyB]);
