import { boulders, footing, pieces, pipe, plates, rolling, shaft, shells, table } from './slow-scenes.js';
import type { Assets, Job, Workload } from './types.js';

/** The release takes up to half a minute a call here. */
const PATIENCE = 3000;

const slow = (
  jobs: (size: number, assets: Assets) => Promise<Record<string, Job>> | Record<string, Job>,
): Workload => ({
  patience: PATIENCE,
  jobs: async (assets, size) => jobs(size, assets),
});

export const SLOW_WORKLOADS: Record<string, Workload> = {
  table: slow(async (size, assets) => ({ table: table(await assets.wrist(), size) })),
  shells: slow((size) => ({ 'shells x1': shells(20_000 * size), 'shells x10': shells(200_000 * size) })),
  pieces: slow((size) => ({ pieces: pieces(size) })),
  plates: slow((size) => ({ plates: plates(size) })),
  shaft: slow((size) => ({ shaft: shaft(size) })),
  rolling: slow((size) => ({ rolling: rolling(size) })),
  pipe: slow((size) => ({ pipe: pipe(size) })),
  boulders: slow((size) => ({ boulders: boulders(size) })),
  footing: slow((size) => ({
    'footing flat x1': footing(3000 * size, false),
    'footing flat x10': footing(30_000 * size, false),
    'footing rippled x1': footing(3000 * size, true),
    'footing rippled x10': footing(30_000 * size, true),
  })),
};
