import { summarizeAdapter } from './adapter.js';
import { bvhCpu } from './contenders/bvh-cpu.js';
import { bvhGpu } from './contenders/bvh-gpu.js';
import { jolt } from './contenders/jolt.js';
import { octohitBackends } from './contenders/octohit.js';
import { rapier } from './contenders/rapier.js';
import { measureJobs, type MeasureOptions } from './measure.js';
import { isPeer, type Report, type WorkloadResult } from './results.js';
import { checkTargets } from './targets.js';
import type { Assets, Contender } from './types.js';
import { WITH_PEERS, WORKLOADS } from './workloads.js';

/** The exact one comes first, so that the others' answers are held against it. */
export const CONTENDERS: Contender[] = [...octohitBackends, bvhCpu, bvhGpu, rapier, jolt];

export interface SuiteOptions extends MeasureOptions {
  assets: Assets;
  /** Keys of `WORKLOADS`. */
  workloads: string[];
  size: number;
  /** The runtime and the processor, for the report. */
  platform: string;
  onResult: (result: WorkloadResult) => void;
}

export async function runSuite(options: SuiteOptions): Promise<Report> {
  const { assets, device, size, rounds, platform } = options;
  const workloads: WorkloadResult[] = [];
  for (const [index, name] of options.workloads.entries()) {
    const workload = WORKLOADS[name];
    const hasPeers = WITH_PEERS.includes(name);
    const onProgress = (share: number, activity: string): void =>
      options.onProgress((index + share) / options.workloads.length, `${name}: ${activity}`);
    onProgress(0, 'making the scene');
    const results = await measureJobs(await workload.jobs(assets, size), {
      ...options,
      contenders: options.contenders.filter((contender) => hasPeers || !isPeer(contender.name)),
      rounds: Math.ceil(rounds * (workload.roundsFactor ?? 1)),
      patience: workload.patience ?? Infinity,
      onProgress,
    });
    workloads.push(...results);
    results.forEach(options.onResult);
  }
  const adapter = device && { adapter: summarizeAdapter(device.adapterInfo) };
  return {
    platform,
    ...adapter,
    meshes: assets.description,
    size,
    workloads,
    targets: checkTargets(workloads),
  };
}
