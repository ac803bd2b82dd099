import type { DeformedMesh } from './deformed-mesh.js';
import { costOf, rebuild } from './rebuild.js';
import type { Scaffold } from './scaffold.js';

/**
 * A tree's cost also follows the shape of the mesh, so a change by this factor only shows that a new tree is worth a
 * try.
 */
const NOTABLE_CHANGE = 1.25;
/** A new tree is kept if it costs less than this share. Giving up the one that all the mesh's bodies share must gain more. */
const WORTH_KEEPING = 0.97;
const WORTH_PARTING = 0.85;
/** A body counts as still after this many turns with the same vertices. */
const STILL_TURNS = 8;

/** Yielded in place of a step's work, to end a turn. */
export const WAIT = 'wait';

/** For each whole scaffold, the costs at which it is known to be about as good as a new one: for a still body, and for one that moves. */
const trials = /* @__PURE__ */ new WeakMap<Scaffold, { still: number[]; moving: number[] }>();

/** In short steps. Returns a better scaffold, if the mesh's own has decayed. */
export function* review(mesh: DeformedMesh): Generator<typeof WAIT | void, Scaffold | undefined> {
  const { vertices, scaffold } = mesh.formForUpkeep;
  const { whole } = scaffold;
  const { restVertices, scaffold: first } = mesh.deformable;
  const tried = trials.get(whole) ?? { still: [yield* costOf(whole, new Float32Array(restVertices))], moving: [] };
  trials.set(whole, tried);
  const cost = yield* costOf(whole, vertices);
  const isAlike = (known: number): boolean => Math.max(cost / known, known / cost) < NOTABLE_CHANGE;
  // A mesh that lies along a line has no cost.
  if (Number.isNaN(cost) || tried.still.some(isAlike)) return;
  for (let turn = 0; turn < STILL_TURNS && !mesh.hasSuccessor; turn++) yield WAIT;
  const state = mesh.hasSuccessor ? 'moving' : 'still';
  if (tried[state].some(isAlike)) return;

  const fresh = yield* rebuild(first.whole, vertices, state);
  const freshCost = yield* costOf(fresh, vertices);
  trials.set(fresh, { still: [], moving: [], [state]: [freshCost] });
  if (freshCost < (whole === first.whole ? WORTH_PARTING : WORTH_KEEPING) * cost) return fresh;
  tried[state].push(cost);
}
