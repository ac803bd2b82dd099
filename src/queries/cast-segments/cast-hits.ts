// What the caller gets from a cast. Most callers read only a few of the columns, so the geometry waits until asked for.

import { copyDoubles } from '../../base/arrays.js';
import { findCornerWeights } from '../../geometry/corner-weights.js';
import { vec3At } from '../../geometry/vectors.js';
import type { Bodies } from '../../scene/bodies.js';
import { Body } from '../../scene/body.js';
import type { SceneView } from '../../scene/scene.js';
import type { HitList } from '../items/hit-list.js';
import { lazyColumns } from '../items/lazy-columns.js';
import { CastContact } from './cast-contact.js';
import { CastTest, SEGMENT } from './cast-test.js';
import { Cast } from './cast.js';
import type { CastBatch } from './read.js';
import type { CastHit, CastHits } from './types.js';

const GEOMETRY = ['point', 'localPoint', 'normal', 'backFace', 'faceNormal', 'barycentric'] as const;
type HitGeometry = Pick<CastHits, (typeof GEOMETRY)[number]>;

const withGeometry = lazyColumns<HitGeometry>(GEOMETRY);
const cast = /* @__PURE__ */ new Cast();
const test = /* @__PURE__ */ new CastTest(cast);
const contact = /* @__PURE__ */ new CastContact(test);
const reader = /* @__PURE__ */ new Body();
/** A triangle and a point on it, in own space. */
const own = /* @__PURE__ */ new Float64Array(12);
const weights = /* @__PURE__ */ new Float64Array(3);

export function publishCastHits(hits: HitList, batch: CastBatch, bodies: Bodies, rechecked: number): CastHits {
  const columns = { ...hits.publish(bodies), fraction: hits.value.slice(0, hits.count) };
  const bodiesHit = bodies.extract(hits.body.subarray(0, hits.count));
  const result = withGeometry({ ...columns, rechecked, [Symbol.iterator]: eachHit }, () =>
    describeAll(hits, batch, bodiesHit),
  );
  return result;

  function* eachHit(): Generator<CastHit & { query: number }> {
    const { point, localPoint, normal, backFace, faceNormal, barycentric }: HitGeometry = result;
    for (let i = 0; i < columns.count; i++) {
      yield {
        query: columns.query[i],
        body: columns.body[i],
        triangle: columns.triangle[i],
        fraction: columns.fraction[i],
        point: vec3At(point, 3 * i),
        localPoint: vec3At(localPoint, 3 * i),
        normal: vec3At(normal, 3 * i),
        backFace: backFace[i] === 1,
        faceNormal: vec3At(faceNormal, 3 * i),
        barycentric: vec3At(barycentric, 3 * i),
      };
    }
  }
}

/** The first entry of `hits`. */
export function publishCastHit(hits: HitList, batch: CastBatch, { bodies, revision }: SceneView): CastHit {
  // One call after another mostly hits the same body.
  reader.resume(bodies, hits.body[0], revision);
  describe(hits, 0, batch, bodies);
  const { id, mesh } = reader;
  reader.clear();
  return {
    body: id,
    triangle: mesh.numberOf(hits.triangle[0]),
    fraction: hits.value[0],
    point: vec3At(contact.point, 0),
    localPoint: vec3At(contact.localPoint, 0),
    normal: vec3At(contact.normal, 0),
    backFace: contact.isBack,
    faceNormal: vec3At(contact.separation.face, 0),
    barycentric: vec3At(weights, 0),
  };
}

function describeAll(hits: HitList, batch: CastBatch, bodies: Bodies): HitGeometry {
  const [point, localPoint, normal, faceNormal, barycentric] = Array.from(
    { length: 5 },
    () => new Float64Array(3 * hits.count),
  );
  const backFace = new Uint8Array(hits.count);
  for (let i = 0; i < hits.count; i++) {
    describe(hits, i, batch, bodies);
    backFace[i] = +contact.isBack;
    copyDoubles(contact.point, 0, point, 3 * i, 3);
    copyDoubles(contact.localPoint, 0, localPoint, 3 * i, 3);
    copyDoubles(contact.normal, 0, normal, 3 * i, 3);
    copyDoubles(contact.separation.face, 0, faceNormal, 3 * i, 3);
    copyDoubles(weights, 0, barycentric, 3 * i, 3);
  }
  reader.clear();
  return { point, localPoint, normal, backFace, faceNormal, barycentric };
}

/** Fills in `contact` and `weights`. */
function describe(hits: HitList, i: number, batch: CastBatch, bodies: Bodies): void {
  const body = reader.load(bodies, hits.body[i]);
  const triangle = hits.triangle[i];
  const fraction = hits.value[i];
  cast.load(batch, hits.query[i]);
  if (cast.boundAt(body) === 0 && !cast.seesMove(body) && batch.exact) {
    contact.describeCrossing(body, triangle, fraction);
  } else {
    contact.place(body, triangle, fraction, timeInWindow(body, triangle, fraction, batch.exact));
    const cover = hits.covers?.get(i);
    if (cover) contact.takeNormal(cover);
    else contact.findNormal(body, batch.exact);
  }
  body.mesh.corners(triangle, own, 0);
  copyDoubles(contact.localPoint, 0, own, 9, 3);
  findCornerWeights(own, 0, 9, weights);
  if ((body.mesh.deformable?.rest ?? body.mesh).clockwise) [weights[1], weights[2]] = [weights[2], weights[1]];
}

/** Far along a long cast the fraction is too coarse to place the touch, so there it is found again. */
function timeInWindow(body: Body, triangle: number, fraction: number, exact: boolean): number {
  const { window } = test;
  window.open(cast, body);
  if (window.from === 0) return fraction;
  test.enter(body);
  test.limit = 1;
  const isFound = test.kind !== SEGMENT && test.touches(body, triangle) && (!exact || test.touch.fraction === fraction);
  return isFound ? test.inWindow.fraction : fraction - window.from;
}
