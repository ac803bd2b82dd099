import code from '../../../shaders/queries/cast_segments.wesl?linked';
import pickyCode from '../../../shaders/queries/cast_segments.wesl?PICKY&linked';
import hullCode from '../../../shaders/queries/cast_segments.wesl?PICKY&HULLS&STORED_STACKS&linked';
import capsuleCode from '../../../shaders/queries/cast_segments.wesl?PICKY&HULLS&CAPSULES&linked';
import movingCapsuleCode from '../../../shaders/queries/cast_segments.wesl?PICKY&HULLS&CAPSULES&STORED_STACKS&linked';
import { POINT } from '../../geometry/convex/core.js';
import type { Vec3Like } from '../../geometry/types.js';
import type { SceneView } from '../../scene/scene.js';
import { defineKernel, type Kernel } from '../filters.js';
import { HitList } from '../items/hit-list.js';
import { solveItems } from '../items/settle.js';
import type { Findings, Query } from '../query.js';
import { publishCastHit, publishCastHits } from './cast-hits.js';
import { castInput } from './input.js';
import { isPicky, readCast, readCasts, type CastBatch } from './read.js';
import { CastSolver } from './solver.js';
import type { CastHit, CastHits, CastOptions, CastQuery } from './types.js';

const [SPHERES, MOVING, EXACT] = [1, 2, 4];

const queue = defineKernel('castSegments', code, 'queueCasts');
/** By the sum of what a batch needs, so that plain casts carry no other code. */
const searches = /* @__PURE__ */ Array.from({ length: 8 }, (_, needs) =>
  defineKernel('castSegments', code, 'searchCasts', {
    SPHERES: Math.sign(needs & SPHERES),
    MOVING: Math.sign(needs & MOVING),
    EXACT: Math.sign(needs & EXACT),
  }),
);
// For a `side` or `blocking`, and for capsules and other hulls with or without those: among bodies at rest, then in motion.
const pickySearches = [specialSearch('picky', pickyCode, 0), specialSearch('picky', pickyCode, 1)];
const capsuleSearches = [
  specialSearch('capsule', capsuleCode, 0),
  specialSearch('moving capsule', movingCapsuleCode, 1, true),
];
const hullSearches = [specialSearch('hull', hullCode, 0, true), specialSearch('hull', hullCode, 1, true)];

/* @__NO_SIDE_EFFECTS__ */
function specialSearch(name: string, text: string, MOVING: number, storesStacks = false): Kernel {
  return { ...defineKernel(`${name} casts`, text, 'searchCasts', { MOVING }), storesStacks };
}

/** Kept between calls, since they cost more to make than a single cast does. */
const solver = /* @__PURE__ */ new CastSolver();
const singleHit = /* @__PURE__ */ new HitList(1);

/** Returns how many casts a filter left to the CPU. */
export function solveCasts(hits: HitList, batch: CastBatch, scene: SceneView, findings?: Findings[]): number {
  try {
    return solveItems(solver.open(batch, scene, hits), batch.count, batch.mode, findings);
  } finally {
    solver.close();
  }
}

export const castSegments: Query<CastQuery, CastBatch, CastHits> = {
  read: readCasts,
  kernels: [queue, ...searches, ...pickySearches, ...capsuleSearches, ...hullSearches],
  filter(batch, { marginCount, movingCount }, filters) {
    const spheres = batch.hasRadius || marginCount > 0 || filters.hasPrisms ? SPHERES : 0;
    const moving = batch.moving && movingCount > 0 ? MOVING : 0;
    const shaped = batch.hull.isSegment ? capsuleSearches : hullSearches;
    const special = batch.hull !== POINT ? shaped : isPicky(batch) ? pickySearches : undefined;
    return filters.eachItem({
      name: `casts ${batch.mode} ${batch.hasRadius} ${!special}`,
      count: batch.count,
      queue,
      search: special?.[Math.sign(moving)] ?? searches[spheres + moving + (batch.exact ? EXACT : 0)],
      inputOf: (from, to) => castInput(batch, from, to),
    });
  },
  solve(batch, scene, findings) {
    const hits = new HitList(0);
    const rechecked = solveCasts(hits, batch, scene, findings);
    return { result: publishCastHits(hits, batch, scene.bodies, rechecked), rechecked };
  },
};

export function castSegment(start: Vec3Like, end: Vec3Like, options: CastOptions, scene: SceneView): CastHit | null {
  const batch = readCast(start, end, options);
  singleHit.count = 0;
  singleHit.covers?.clear();
  solveCasts(singleHit, batch, scene);
  return singleHit.count > 0 ? publishCastHit(singleHit, batch, scene) : null;
}
