import { swarmStep } from '../../src/addons/swarm/step-query.js';
import { APPLY_PATCH, APPLY_PATCH_TO_ONE, PLAN, REFIT_MESHES } from '../../src/backends/gpu/pipelines.js';
import { ALL_QUERIES } from '../../src/queries/index.js';

export { Pipelines } from '../../src/backends/gpu/pipelines.js';

const ofQueries = [...Object.values(ALL_QUERIES), swarmStep].flatMap(({ kernels }) => kernels);

export const EVERY_KERNEL = [...new Set([...ofQueries, PLAN, APPLY_PATCH, APPLY_PATCH_TO_ONE, REFIT_MESHES])];
