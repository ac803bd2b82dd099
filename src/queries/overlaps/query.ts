import code from '../../../shaders/queries/overlaps.wesl?HULLS&linked';
import { defineKernel } from '../filters.js';
import { Columns } from '../items/columns.js';
import { HitList } from '../items/hit-list.js';
import { lazyColumns } from '../items/lazy-columns.js';
import { solveItems } from '../items/settle.js';
import type { Query } from '../query.js';
import { addHull, addRadii } from '../shapes/input.js';
import { DEPTHS, findDepths } from './depths.js';
import { readOverlaps, type OverlapBatch } from './read.js';
import { OverlapSolver } from './solver.js';
import type { OverlapQuery, Overlaps } from './types.js';

const search = defineKernel('findOverlaps', code, 'searchPoints');
const withDepths = lazyColumns<ReturnType<typeof findDepths>>(DEPTHS);
/** Kept between calls, since it costs more to make than a character's query does. */
const solver = /* @__PURE__ */ new OverlapSolver();

export const findOverlaps: Query<OverlapQuery, OverlapBatch, Overlaps> = {
  read: readOverlaps,
  kernels: [search],
  filter: (batch, _, filters) =>
    filters.eachItem({
      name: 'overlaps',
      count: batch.count,
      search,
      needsEnclosures: true,
      inputOf(from, to) {
        const input = new Columns(batch, batch.points, from, to);
        addRadii(input, batch);
        addHull(input, batch);
        return input;
      },
    }),
  solve(batch, scene, findings) {
    const hits = new HitList(4);
    try {
      const rechecked = solveItems(solver.open(batch, scene, hits), batch.count, 'all', findings);
      const { count, query, body } = hits.publish(scene.bodies);
      // The usual answer to a trigger or a character, which is not worth putting off.
      if (count === 0) return { result: { count, query, body, ...findDepths(hits, batch, scene.bodies) }, rechecked };
      const found = scene.bodies.extract(hits.body.subarray(0, count));
      return { result: withDepths({ count, query, body }, () => findDepths(hits, batch, found)), rechecked };
    } finally {
      solver.close();
    }
  },
};
