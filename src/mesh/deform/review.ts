import type { DeformedMesh } from './deformed-mesh.js';
import { costOf, rebuild } from './rebuild.js';
import type { Scaffold } from './scaffold.js';

/**
 * A tree's cost also follows the shape of the mesh, so a change by this factor only shows that a new tree is worth a
 * try. That is kept if it costs less than this share.
 */
const NOTABLE_CHANGE = 1.25;
const WORTH_KEEPING = 0.85;

/** For each whole scaffold, the costs at which it is known to be about as good as a new one. */
const tried = /* @__PURE__ */ new WeakMap<Scaffold, number[]>();

/** In short steps. Returns a better scaffold, if the mesh's own has decayed. */
export function* review({ form, deformable }: DeformedMesh): Generator<void, Scaffold | undefined> {
  const { vertices, scaffold } = form;
  const { whole } = scaffold;
  const costs = tried.get(whole) ?? [yield* costOf(whole, new Float32Array(deformable.restVertices))];
  tried.set(whole, costs);
  const cost = yield* costOf(whole, vertices);
  // A mesh that lies along a line has no cost.
  if (Number.isNaN(cost) || costs.some((known) => Math.max(cost / known, known / cost) < NOTABLE_CHANGE)) return;

  const fresh = yield* rebuild(deformable.scaffold.whole, vertices);
  const freshCost = yield* costOf(fresh, vertices);
  tried.set(fresh, [freshCost]);
  if (freshCost < WORTH_KEEPING * cost) return fresh;
  costs.push(cost);
}
