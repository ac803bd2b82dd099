import { MAX_PAIRS, tooManyPairs } from '../base/limits.js';
import type { PairBatch } from '../scene/batches.js';
import type { Body } from '../scene/body.js';
import type { Scene } from '../scene/scene.js';
import { SLIDING_TOUCH } from './advance.js';
import { GapProbe } from './gap-probe.js';
import { findOverlapTimes } from './overlap-times.js';
import { DONE, Walk } from './walk.js';

/** The broad phase: the pairs that pass the filters and whose bounds are near enough, lower id first, in order. */
export function findBodyPairs({ tree, bodies }: Scene, batch: PairBatch): [Body, Body][] {
  const seeds = batch.seeds && new Set(batch.seeds);
  const probe = new GapProbe();
  const walk = new Walk(probe);
  const pairs: [Body, Body][] = [];
  probe.limit = batch.within;
  for (const body of seeds ? Array.from(seeds, (index) => bodies.at(index)) : bodies) {
    if (body.mesh.solidCount === 0) continue;
    body.writeBounds(probe.box, 0);
    probe.widen(4 * SLIDING_TOUCH * body.sphere[3], tree.box);
    walk.start();
    for (let index = walk.next(tree.nodes); index !== DONE; index = walk.next(tree.nodes)) {
      const other = bodies.at(index);
      // A pair of two seeds is found from both.
      if (other.id <= body.id && (seeds?.has(index) ?? true)) continue;
      const [a, b] = body.id < other.id ? [body, other] : [other, body];
      if ((a.layers & b.mask) === 0 || (b.layers & a.mask) === 0 || batch.excluded.get(a.id)?.has(b.id)) continue;
      if (!(batch.kind === 'impacts' ? findPairTimes(a, b, times) : spheresAreWithin(a, b, batch.within))) continue;
      if (pairs.push([a, b]) > MAX_PAIRS) throw tooManyPairs();
    }
  }
  return pairs.sort((p, q) => p[0].id - q[0].id || p[1].id - q[1].id);
}

const times = /* @__PURE__ */ new Float64Array(2);
const sphereA = /* @__PURE__ */ new Float64Array(7);
const sphereB = /* @__PURE__ */ new Float64Array(7);

/** Writes the first and the last time at which the bodies' bounding spheres may overlap, or returns false. */
export function findPairTimes(a: Body, b: Body, out: Float64Array): boolean {
  a.writeSweptSphere(sphereA);
  b.writeSweptSphere(sphereB);
  return findOverlapTimes(sphereA, sphereB, out);
}

function spheresAreWithin({ sphere: a }: Body, { sphere: b }: Body, within: number): boolean {
  return Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2) <= (a[3] + b[3] + within) * 1.001;
}
