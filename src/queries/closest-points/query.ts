import code from '../../../shaders/queries/closest_points.wesl?linked';
import { defineKernel } from '../filters.js';
import { pointInput, readPoints, type PointBatch } from '../items/read-points.js';
import { solveItems } from '../items/settle.js';
import type { PointQuery } from '../items/types.js';
import type { Query } from '../query.js';
import { ClosestPointSolver } from './solver.js';
import type { PointHits } from './types.js';

const search = defineKernel('findClosestPoints', code, 'searchPoints');

export const findClosestPoints: Query<PointQuery & { maxDistance?: number | undefined }, PointBatch, PointHits> = {
  read: (query) => readPoints(query, query?.maxDistance ?? Infinity),
  kernels: [search],
  filter: (batch, _, filters) =>
    filters.eachItem({
      name: 'closest points',
      count: batch.count,
      search,
      inputOf: (from, to) => pointInput(batch, from, to),
    }),
  solve(batch, scene, findings) {
    const solver = new ClosestPointSolver().open(batch, scene);
    const rechecked = solveItems(solver, batch.count, 'closest', findings);
    return { result: solver.publish(), rechecked };
  },
};
