import { APPLY_PATCH, PLAN } from '../../src/backends/gpu/pipelines.js';
import { ALL_QUERIES } from '../../src/queries/index.js';

export { Pipelines } from '../../src/backends/gpu/pipelines.js';

export const EVERY_KERNEL = [
  ...new Set([...Object.values(ALL_QUERIES).flatMap(({ kernels }) => kernels), PLAN, APPLY_PATCH]),
];
