import type { PairSolver, Solver } from '../cpu/solver.js';
import type { Traffic } from '../gpu/buffers.js';
import type { Stopwatch } from '../gpu/device-link.js';
import type { Findings, GpuBackend } from '../gpu/gpu-backend.js';
import type { CastMode, PairBatch } from '../scene/batches.js';
import type { Snapshot } from '../scene/scene.js';
import { searchPairs, searchQueries, settlePairs, settleQueries } from './settle.js';

/** A batch of casts or points, as far as running it differs. */
export interface QueryPlan<Result, Own extends Solver> {
  count: number;
  mode: CastMode;
  onGpu(gpu: GpuBackend): Promise<Findings[]>;
  createSolver(): Own;
  publish(solver: Own, rechecked: number): Result;
}

/** Runs checked queries on the backend in use, in order, and keeps the totals. */
export class QueryRunner {
  gpu: GpuBackend | undefined;
  readonly totals: Traffic & { mainThreadTime: number; rechecked: number } = {
    mainThreadTime: 0,
    bytesUploaded: 0,
    bytesReadBack: 0,
    readBacks: 0,
    dispatches: 0,
    rechecked: 0,
  };
  /** For each method, when its last call has settled. */
  private readonly tails = new Map<string, Promise<unknown>>();
  private pending = 0;
  private readonly onIdle: (() => void)[] = [];
  private isTiming = false;

  readonly time: Stopwatch = (work) => {
    if (this.isTiming) return work();
    this.isTiming = true;
    const start = performance.now();
    try {
      return work();
    } finally {
      this.totals.mainThreadTime += performance.now() - start;
      this.isTiming = false;
    }
  };

  /** Starts a call at once, and settles it after the method's earlier calls. Whatever `start` throws is a rejection. */
  inOrder<Result>(method: string, start: () => Promise<Result>): Promise<Result> {
    const work = new Promise<Result>((resolve) => {
      resolve(this.time(start));
    });
    const turn = Promise.allSettled([this.tails.get(method), work]);
    const result = turn.then(() => work);
    this.pending++;
    // Not chained to `result`, whose rejection is the caller's to handle, and whose value must not be kept.
    const tail = turn.then(() => {
      if (--this.pending === 0) for (const callback of this.onIdle.splice(0)) callback();
    });
    this.tails.set(method, tail);
    return result;
  }

  whenIdle(callback: () => void): void {
    if (this.pending === 0) callback();
    else this.onIdle.push(callback);
  }

  async runQueries<Result, Own extends Solver>(snapshot: Snapshot, plan: QueryPlan<Result, Own>): Promise<Result> {
    const findings = this.gpu && (await plan.onGpu(this.gpu));
    return this.time(() => {
      const solver = plan.createSolver();
      let rechecked = 0;
      if (findings) for (const part of findings) rechecked += settleQueries(solver, snapshot, part, plan.mode);
      else searchQueries(solver, snapshot, 0, plan.count);
      this.totals.rechecked += rechecked;
      return plan.publish(solver, rechecked);
    });
  }

  async runPairs<Result>(snapshot: Snapshot, batch: PairBatch, solver: PairSolver<Result>): Promise<Result[]> {
    const { gpu } = this;
    const records = gpu && (await gpu.findPairs(snapshot, batch));
    const { results, rechecked } = this.time(() =>
      records ? settlePairs(solver, snapshot, batch, records) : searchPairs(solver, snapshot, batch),
    );
    if (gpu) this.totals.rechecked += rechecked;
    return results;
  }
}
