import code from '../../../shaders/queries/containers.wesl?linked';
import { defineKernel } from '../filters.js';
import { pointInput, readPoints, type PointBatch } from '../items/read-points.js';
import { solveItems } from '../items/settle.js';
import type { PointQuery } from '../items/types.js';
import type { Query } from '../query.js';
import { ContainerSolver } from './solver.js';
import type { Containers } from './types.js';

const search = defineKernel('findContainers', code, 'searchPoints');

export const findContainers: Query<PointQuery, PointBatch, Containers> = {
  read: (query) => readPoints(query, 0),
  kernels: [search],
  filter: (batch, _, filters) =>
    filters.eachItem({
      name: 'containers',
      count: batch.count,
      search,
      needsEnclosures: true,
      inputOf: (from, to) => pointInput(batch, from, to),
    }),
  solve(batch, scene, findings) {
    const solver = new ContainerSolver().open(batch, scene);
    const rechecked = solveItems(solver, batch.count, 'all', findings);
    return { result: solver.publish(), rechecked };
  },
};
