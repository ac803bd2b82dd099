import { summarizeWalk } from './compare-walks.js';
import { compareAnswers, countFound } from './compare.js';
import { describeJob } from './describe-job.js';
import { DeviceProbe } from './device-probe.js';
import { isPeer, type ContenderResult, type DeviceCounts, type WorkCounts, type WorkloadResult } from './results.js';
import { triangleCount } from './shapes.js';
import type { Answer, Contender, GpuContender, Job, Runner, Workload } from './types.js';

export interface MeasureOptions {
  /** In order: the first that answers is the reference for the others. */
  contenders: Contender[];
  device: GPUDevice | undefined;
  rounds: number;
  /** Whether to take the counts, in untimed calls after the timed ones. */
  counts: boolean;
  /** Bytes of JavaScript heap allocated during a call, in a runtime that tells. */
  measureHeap?: ((call: () => Promise<void> | void) => Promise<number>) | undefined;
  onProgress: (share: number, activity: string) => void;
}

/** Calls before the first that is measured: code is compiled, and buffers grow to fit each frame. */
const WARM_UP_CALLS = 3;
const PROBED_CALLS = 3;

/** Filling a new world has no steady state to reach or to count, and takes the release many seconds. */
const hasSteadyState = (job: Job): boolean => job.kind !== 'add';

/** One contender on one job. */
interface Entry {
  job: Job;
  contender: Contender;
  result: ContenderResult;
  runner?: Runner;
  /** See `Workload`. */
  patience: number;
  calls: number;
  times: number[];
  mainThreadTimes: number[];
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** A contender that fails is reported and left out of the later steps; the others go on. */
async function attempt(entry: Entry, step: () => Promise<void>): Promise<void> {
  if (entry.result.error !== undefined) return;
  try {
    await step();
  } catch (error) {
    entry.result = { contender: entry.contender.name, error: error instanceof Error ? error.message : String(error) };
  }
}

const callOnce = (entry: Entry): Promise<void> | void => entry.runner?.run(entry.calls++);

type References = Map<Job, { answer: Answer; ours: boolean }>;

async function prepareAndCheck(entry: Entry, device: GPUDevice | undefined, references: References): Promise<void> {
  const { job, contender, result } = entry;
  entry.runner = await contender.prepare(job, device as GPUDevice);
  await entry.runner.reset?.();
  const deadline = performance.now() + entry.patience;
  await callOnce(entry);
  const answer = entry.runner.answer();
  if (answer.kind === 'build') {
    if (answer.bytes && job.kind === 'build') result.bytesPerTriangle = answer.bytes / triangleCount(job.shape);
    return;
  }
  if (answer.kind === 'walk') result.walked = summarizeWalk(answer);
  else result.found = countFound(answer);
  if (answer.kind === 'cast' && answer.rechecked !== undefined) result.rechecked = answer.rechecked;

  const ours = !isPeer(contender.name);
  const reference = references.get(job);
  if (reference) result.comparison = compareAnswers(job, reference.answer, answer, ours && reference.ours);
  // Peers write each run into the same arrays.
  else references.set(job, { answer: structuredClone(answer), ours });
  while (hasSteadyState(job) && entry.calls < WARM_UP_CALLS && performance.now() < deadline) {
    await entry.runner.reset?.();
    await callOnce(entry);
  }
}

async function timeOnce(entry: Entry): Promise<void> {
  if (entry.times.reduce((sum, time) => sum + time, 0) > entry.patience) return;
  await entry.runner?.reset?.();
  const began = performance.now();
  await callOnce(entry);
  entry.times.push(performance.now() - began);
  entry.result.timing = { samples: entry.times, median: median(entry.times) };
  if (entry.contender.runsOn === 'gpu' && entry.runner?.mainThreadTime) {
    entry.mainThreadTimes.push(entry.runner.mainThreadTime());
    entry.result.timing.mainThread = median(entry.mainThreadTimes);
  }
}

/** Sets the contender up again on a watched device, and gives the counts of some calls in the steady state. */
async function probe(
  contender: GpuContender,
  job: Job,
  deviceProbe: DeviceProbe,
  { warmUp, watched }: { warmUp: number; watched: number },
): Promise<{ device: DeviceCounts; work: WorkCounts }[]> {
  const runner = await contender.prepare(job, deviceProbe.device);
  try {
    const calls = [];
    for (let call = 0; call < warmUp + watched; call++) {
      await runner.reset?.();
      calls.push(await deviceProbe.watch(() => runner.run(call)));
    }
    return calls.slice(warmUp);
  } finally {
    await runner.dispose?.();
    deviceProbe.dispose();
  }
}

async function takeCounts(entry: Entry, { device, measureHeap }: MeasureOptions): Promise<void> {
  const { job, contender, result } = entry;
  const callTime = median(entry.times);
  const ours = !isPeer(contender.name);
  if (measureHeap && ours && job.kind === 'cast') result.heapBytes = await measureHeap(() => callOnce(entry));
  if (contender.runsOn !== 'gpu' || !device || !hasSteadyState(job)) return;

  const hurried = callTime * (WARM_UP_CALLS + PROBED_CALLS) > entry.patience;
  const steady = hurried ? { warmUp: 1, watched: 1 } : { warmUp: WARM_UP_CALLS, watched: PROBED_CALLS };
  const calls = (await probe(contender, job, new DeviceProbe(device, false), steady)).map((call) => call.device);
  // The worst call stands for each count, and the middle one for the time.
  result.device = calls[0];
  for (const key of Object.keys(calls[0]) as (keyof DeviceCounts)[]) {
    const values = calls.map((call) => call[key] ?? NaN);
    result.device[key] = key === 'kernelTime' ? median(values) : Math.max(...values);
  }
  if (!ours || hurried) return;
  const [{ work }] = await probe(contender, job, new DeviceProbe(device, true), { warmUp: 2, watched: 1 });
  if (work.nodes + work.triangles + work.bodies > 0) result.work = work;
}

/** Compares the contenders' answers, then times them all in turn, round after round. */
export async function measureJobs(
  jobs: Record<string, Job>,
  options: MeasureOptions & Required<Pick<Workload, 'patience'>>,
): Promise<WorkloadResult[]> {
  const { contenders, device, rounds, patience, counts, onProgress } = options;
  const entries = Object.values(jobs).flatMap((job) =>
    contenders
      .filter((contender) => contender.supports(job) && (contender.runsOn === 'cpu' || device))
      .map((contender): Entry => ({
        job,
        contender,
        result: { contender: contender.name },
        patience,
        calls: 0,
        times: [],
        mainThreadTimes: [],
      })),
  );

  const steps = entries.length * (WARM_UP_CALLS + rounds + Number(counts));
  let stepsDone = 0;
  async function forEach(
    order: Entry[],
    activity: string,
    cost: number,
    step: (entry: Entry) => Promise<void>,
  ): Promise<void> {
    for (const entry of order) {
      onProgress(stepsDone / steps, activity);
      await attempt(entry, () => step(entry));
      stepsDone += cost;
    }
  }

  const references: References = new Map();
  await forEach(entries, 'comparing answers', WARM_UP_CALLS, (entry) => prepareAndCheck(entry, device, references));
  for (let round = 0; round < rounds; round++) {
    // Every other round runs backwards, so that nobody always inherits the same neighbour's garbage.
    await forEach(round % 2 ? entries.toReversed() : entries, `round ${round + 1} of ${rounds}`, 1, timeOnce);
  }
  if (counts) await forEach(entries, 'counting', 1, (entry) => takeCounts(entry, options));
  for (const { runner } of entries) await runner?.dispose?.();

  return Object.entries(jobs).map(([workload, job]) => ({
    workload,
    ...describeJob(job),
    rounds,
    contenders: entries.filter((entry) => entry.job === job).map((entry) => entry.result),
  }));
}
