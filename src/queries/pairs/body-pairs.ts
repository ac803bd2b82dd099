import { MAX_PAIRS, tooManyPairs } from '../../base/limits.js';
import { SLIDING_TOUCH } from '../../geometry/advance.js';
import type { Bodies } from '../../scene/bodies.js';
import { Body } from '../../scene/body.js';
import { writeBounds } from '../../scene/body-bounds.js';
import type { SceneView } from '../../scene/scene.js';
import { BodySearch } from '../../search/body-search.js';
import { HALF, ORIGIN } from '../../tree/sweep-probe.js';
import { DONE } from '../../tree/walk.js';
import type { PairBatch } from './read.js';

export type MayMeet = (a: Body, b: Body, within: number) => boolean;

/** Two bodies by their indices, the one with the lower id first. */
export interface BodyPair {
  a: number;
  b: number;
}

export function sortPairs<Pair extends BodyPair>(pairs: Pair[], bodies: Bodies): Pair[] {
  return pairs.sort((p, q) => bodies.idOf(p.a) - bodies.idOf(q.a) || bodies.idOf(p.b) - bodies.idOf(q.b));
}

const box = /* @__PURE__ */ new Float64Array(6);

/** Starts a search of the scene round one of `bodies`, unless that can meet nothing. */
export function startNear(search: BodySearch, scene: SceneView, bodies: Bodies, body: Body): boolean {
  if (body.mesh.isEmpty || body.layers === 0) return false;
  writeBounds(bodies, body.index, box, 0);
  for (let axis = 0; axis < 3; axis++) {
    search.shape[ORIGIN + axis] = (box[axis] + box[3 + axis]) / 2;
    search.shape[HALF + axis] = (box[3 + axis] - box[axis]) / 2 + 4 * SLIDING_TOUCH * body.sphere[3];
  }
  search.startResting(scene, body.mask, body.layers);
  return true;
}

/** `a` has the lower id. */
export function passesFilters(a: Body, b: Body, { excluded }: PairBatch): boolean {
  return (a.layers & b.mask) !== 0 && (b.layers & a.mask) !== 0 && !excluded.get(a.id)?.has(b.id);
}

/** The broad phase: the pairs that pass the filters and whose bounds are near enough, in order. */
export function findBodyPairs(scene: SceneView, batch: PairBatch, mayMeet: MayMeet): BodyPair[] {
  const { bodies } = scene;
  const { seeds, within } = batch;
  const seedSet = seeds && new Set(seeds);
  const search = new BodySearch();
  const [body, other] = [new Body(), new Body()];
  const pairs: BodyPair[] = [];
  search.limit = within;
  for (let seed = 0; seed < (seeds?.length ?? bodies.count); seed++) {
    body.load(bodies, seeds ? seeds[seed] : seed);
    if (!startNear(search, scene, bodies, body)) continue;
    for (let index = search.next(scene); index !== DONE; index = search.next(scene)) {
      // A pair of two seeds is found from both.
      if (bodies.idOf(index) <= body.id && (seedSet?.has(index) ?? true)) continue;
      other.load(bodies, index);
      const a = body.id < other.id ? body : other;
      const b = a === body ? other : body;
      if (!passesFilters(a, b, batch)) continue;
      if (mayMeet(a, b, within) && pairs.push({ a: a.index, b: b.index }) > MAX_PAIRS) throw tooManyPairs();
    }
  }
  return sortPairs(pairs, bodies);
}
