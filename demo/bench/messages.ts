import type { Report, WorkloadResult } from './suite/results.js';

/** From the page to its worker. */
export interface RunRequest {
  size: number;
  rounds: number;
  useGpu: boolean;
}

/** From the worker to the page. */
export type RunMessage =
  | { type: 'progress'; share: number; activity: string }
  | { type: 'result'; result: WorkloadResult }
  | { type: 'done'; report: Report }
  | { type: 'failed'; reason: string };
