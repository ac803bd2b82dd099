import { MAX_RESULTS, MAX_TRIANGLE_NUMBER, tooManyResults } from '../../base/limits.js';
import { facingAxis, orient2, orient3 } from '../../geometry/predicates.js';
import { MISS, segmentTriangleFraction } from '../../geometry/segment-triangle.js';
import { trianglesMeet } from '../../geometry/triangle-triangle.js';
import type { Mesh } from '../../index.js';
import { meshData } from '../../mesh/public-mesh.js';
import { Body } from '../../scene/body.js';
import { RestingLens } from '../../search/js/lenses.js';
import { PairSearch, startAtRest } from '../../search/pair-search.js';
import { BodyRegistry } from '../../world/body-registry.js';

const SECOND = 9;
const meeting = /* @__PURE__ */ new Float64Array(6);

/** Pairs of triangles, two numbers each and sorted, that have more in common than a shared vertex or edge. Exact. */
export function findSelfIntersections(mesh: Mesh): Uint32Array {
  const data = meshData(mesh);
  if (data.isEmpty) return new Uint32Array(0);
  const registry = new BodyRegistry(() => undefined);
  registry.add(data, {});
  const body = new Body().load(registry.scene.bodies, 0);
  const pairs = new PairSearch(new RestingLens(), new RestingLens());
  const p = new Float64Array(18);
  const ranks: number[] = [];
  for (startAtRest(pairs, body, body, 0); pairs.next(body, body);) {
    const [first, second] = [data.numbers[pairs.triangleA], data.numbers[pairs.triangleB]];
    if (first >= second) continue;
    data.corners(pairs.triangleA, p, 0);
    data.corners(pairs.triangleB, p, SECOND);
    if (overlap(p) && ranks.push(first * MAX_TRIANGLE_NUMBER + second) > MAX_RESULTS) throw tooManyResults();
  }
  const sorted = new Float64Array(ranks).sort();
  return new Uint32Array(2 * ranks.length).map((_, i) =>
    i % 2 ? sorted[i >> 1] % MAX_TRIANGLE_NUMBER : sorted[i >> 1] / MAX_TRIANGLE_NUMBER,
  );
}

/** Whether two triangles with area share a point that is not one of their common corners, nor between two. */
function overlap(p: Float64Array): boolean {
  // Corners go by their offsets, so those of a triangle add up to a known sum.
  let [shared, inFirst, inSecond] = [0, 0, 0];
  for (let a = 0; a < SECOND; a += 3) {
    for (let b = 0; b < SECOND; b += 3) {
      if (p[a] !== p[SECOND + b] || p[a + 1] !== p[SECOND + b + 1] || p[a + 2] !== p[SECOND + b + 2]) continue;
      shared++;
      inFirst += a;
      inSecond += b;
    }
  }
  if (shared === 0) return trianglesMeet(p, 0, SECOND, meeting);
  // What they share is convex, so if it goes on from the corner it reaches the far edge of one of them.
  if (shared === 1) return farEdgeMeets(p, 0, inFirst, SECOND) || farEdgeMeets(p, SECOND, inSecond, 0);
  return shared === 3 || isFolded(p, 9 - inFirst, SECOND + 9 - inSecond);
}

function farEdgeMeets(p: Float64Array, triangle: number, corner: number, other: number): boolean {
  return segmentTriangleFraction(p, triangle + ((corner + 3) % 9), triangle + ((corner + 6) % 9), other) !== MISS;
}

/** For triangles with a common edge, by their other corners: whether one lies on the other. */
function isFolded(p: Float64Array, ofFirst: number, ofSecond: number): boolean {
  const [from, to, axis] = [(ofFirst + 3) % 9, (ofFirst + 6) % 9, facingAxis(p, 0)];
  return (
    orient2(p, from, to, ofFirst, axis) === orient2(p, from, to, ofSecond, axis) && orient3(p, 0, 3, 6, ofSecond) === 0
  );
}
