import type { ContenderName } from './types.js';

/** How one contender's answer differs from that of the workload's first contender. */
export interface Comparison {
  /** Casts, pairs of triangles or pairs of bodies. */
  compared: number;
  missing: number;
  extra: number;
  /** Found by both, but on another body or at another distance. */
  different: number;
  /** Whether the answers are close enough for the time to count. */
  counts: boolean;
}

/** What one call asks of the device. Unlike times, these carry over from a software adapter to hardware. */
export interface DeviceCounts {
  bytesUp: number;
  bytesDown: number;
  readBacks: number;
  dispatches: number;
  /** Buffers, bind groups, pipelines and shader modules. */
  objectsCreated: number;
  /** Milliseconds inside compute passes, where the device has timestamp queries. */
  kernelTime?: number;
}

/** What octohit's kernels did in one call. */
export interface WorkCounts {
  nodes: number;
  triangles: number;
  bodies: number;
}

/** How a controller's characters fared. The first two are means, of shares. */
export interface WalkSummary {
  covered: number;
  grounded: number;
  escaped: number;
}

export interface Timing {
  /** Milliseconds a call, one for each round. */
  samples: number[];
  median: number;
  mainThread?: number;
}

export interface ContenderResult {
  contender: ContenderName;
  /** Why there are no figures. */
  error?: string;
  /** Hits, or pairs. */
  found?: number;
  walked?: WalkSummary;
  comparison?: Comparison;
  timing?: Timing;
  rechecked?: number;
  bytesPerTriangle?: number;
  /** JavaScript heap allocated in a call, where the runtime tells. Typed arrays' contents lie outside it. */
  heapBytes?: number;
  device?: DeviceCounts;
  work?: WorkCounts;
}

export interface WorkloadResult {
  workload: string;
  description: string;
  /** Casts in a call; 0 for other kinds of work. */
  casts: number;
  /** Bodies whose transforms are set before those casts. */
  movedBodies: number;
  posedVertices: number;
  rounds: number;
  contenders: ContenderResult[];
}

export interface TargetResult {
  target: string;
  /** Left out when the run lacks a workload or a contender that it needs. */
  value?: number;
  goal: 'at least' | 'at most';
  limit: number;
  met?: boolean;
}

export interface AdapterSummary {
  name: string;
  software: boolean;
}

export interface Report {
  platform: string;
  adapter?: AdapterSummary;
  meshes: string;
  size: number;
  workloads: WorkloadResult[];
  targets: TargetResult[];
}

export const CONTENDER_LABELS: Record<ContenderName, string> = {
  'octohit-cpu': 'octohit CPU',
  'octohit-gpu': 'octohit GPU',
  'bvh-cpu': 'three-mesh-bvh CPU',
  'bvh-gpu': 'three-mesh-bvh WebGPU',
  rapier: 'Rapier',
  jolt: 'Jolt',
  'release-cpu': 'release CPU',
  'release-gpu': 'release GPU',
};

export const isOctohit = (name: ContenderName): boolean => name.startsWith('octohit');

/** Another library: neither the current code nor its release. */
export const isPeer = (name: ContenderName): boolean => !isOctohit(name) && !name.startsWith('release');

/** A contender's median time, or NaN if it didn't run or its answers were too far off to count. */
export function countedTime(result: ContenderResult | undefined): number {
  return result?.timing && result.comparison?.counts !== false ? result.timing.median : NaN;
}

/** The release's time over ours on the same backend, in all and on the main thread. NaN where either has none. */
export function speedOverRelease(
  name: ContenderName,
  workload: WorkloadResult | undefined,
): { total: number; mainThread: number } {
  const find = (wanted: string): ContenderResult | undefined =>
    workload?.contenders.find(({ contender }) => isOctohit(name) && contender === wanted);
  const [ours, release] = [find(name), find(name.replace('octohit', 'release'))];
  const total = countedTime(release) / countedTime(ours);
  const mainThread = (release?.timing?.mainThread ?? NaN) / (ours?.timing?.mainThread ?? NaN);
  return { total, mainThread: Number.isNaN(total) ? NaN : mainThread };
}

export function disagreements({ missing, extra, different }: Comparison): number {
  return missing + extra + different;
}
