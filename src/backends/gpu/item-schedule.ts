// Casts and points: a thread each, in slices that are short enough for a submission.

import { MAX_RESULTS } from '../../base/limits.js';
import type { BufferJob, ItemJob, Kernel } from '../../queries/filters.js';
import { RECORD, type Params } from '../../queries/kernel-layout.js';
import type { Findings } from '../../queries/query.js';
import type { SceneView } from '../../scene/scene.js';
import type { Binding } from './bind-groups.js';
import { BRISK, HEADER, PATIENT, STACK_WORDS, type Pace } from './layout.js';
import { APPLY_PATCH_TO_ONE, PLAN } from './pipelines.js';
import type { Runner } from './runner.js';
import type { Workspace } from './workspace.js';

/** With no more bodies than this, queueing the items first costs more than it saves. */
const FEW_BODIES = 8;
/** So many records of any size end at an offset at which a binding may start. */
const ALIGNED_RECORDS = 256;
/** If more than this share of the items take long, the GPU gives them more steps. Fewer are left to the CPU. */
const FEW_LONG = 2 ** -10;

export async function runItems(runner: Runner, job: ItemJob): Promise<Findings[]> {
  const { scene, forecast, room } = runner;
  const stackWords = job.search.storesStacks ? STACK_WORDS : 0;
  // Stacks take up to half of the room.
  const itemsPerPart = Math.min(runner.itemsPerPart, Math.floor(room / 2 / (4 * stackWords)));
  const stackBytes = 4 * stackWords * Math.min(itemsPerPart, BRISK.threads);
  const queue = queueFor(job, scene);
  const kernels = [job.search, ...(queue ? [queue, PLAN] : []), ...(job.resident ? [APPLY_PATCH_TO_ONE] : [])];
  const mostRecords = Math.floor((room - stackBytes) / (4 * RECORD.size));
  let recordsSoFar = 0;
  const longName = `${job.name} long`;

  /** Repeats a part that outgrows its buffer, in halves if need be, or that was too much for the brisk pace. */
  async function runPart(from: number, to: number, wanted: number): Promise<Findings[]> {
    const recordCapacity = Math.min(wanted, mostRecords);
    const count = to - from;
    const pace = count <= PATIENT.threads || forecast.recall(longName, count) > FEW_LONG * count ? PATIENT : BRISK;
    const words = await runner.read(kernels, (workspace) => {
      const { columns, params } = job.inputOf(from, to);
      workspace.useScene(scene, job.needsEnclosures);
      const input = job.resident
        ? workspace.copyOf(job.resident).update()[Math.floor(from / itemsPerPart)].buffer
        : columns;
      const threads = Math.min(count, pace.threads);
      workspace.open(input, threads, RECORD.size * recordCapacity + stackWords * threads);
      encodeSlices(workspace, job.search, queue, count, pace, {
        ...params,
        recordCapacity,
        residentAt: from % itemsPerPart,
      });
      return workspace.submitRead(RECORD.size * recordCapacity);
    });
    const need = words?.[HEADER.records] ?? 0;
    // Records are candidates, not results, so only the CPU can tell whether there are too many of those.
    if (!words || recordsSoFar + need > MAX_RESULTS) return [{ from, to, records: undefined }];
    forecast.note(job.name, count, need);
    forecast.note(longName, count, words[HEADER.longThreads]);
    if (pace === BRISK && words[HEADER.longThreads] > FEW_LONG * count)
      return runPart(from, to, Math.max(wanted, need));
    if (need <= recordCapacity) {
      recordsSoFar += need;
      // The other pace's slices divide these.
      return [
        { from, to, records: words.subarray(HEADER.size, HEADER.size + need * RECORD.size), slice: BRISK.threads },
      ];
    }
    if (need <= mostRecords) return runPart(from, to, need);
    if (count === 1) return [{ from, to, records: undefined }];
    const middle = (from + to) >> 1;
    const share = Math.ceil(0.6 * need);
    return [...(await runPart(from, middle, share)), ...(await runPart(middle, to, share))];
  }

  const parts: Promise<Findings[]>[] = [];
  for (let from = 0; from < job.count; from += itemsPerPart) {
    const length = Math.min(itemsPerPart, job.count - from);
    parts.push(runPart(from, from + length, forecast.expect(job.name, length, job.firstGuess ?? 1)));
  }
  // Every part must be over before the version that they share is let go.
  await Promise.allSettled(parts);
  return (await Promise.all(parts)).flat();
}

/** No CPU stands behind these, so their threads have no limit on steps: only their number is bounded. */
export async function runBetweenBuffers({ scene, link, room }: Runner, job: BufferJob): Promise<Findings[]> {
  const perBinding = Math.floor(room / Math.max(job.inputBytes, job.outputBytes) / ALIGNED_RECORDS) * ALIGNED_RECORDS;
  const isSound = await link.send((workspace) => {
    workspace.useScene(scene);
    for (let from = 0; from < job.count; from += perBinding) {
      const part = (buffer: GPUBuffer, stride: number): Binding => {
        const records = Math.min(perBinding, Math.floor(buffer.size / stride) - from);
        return { buffer, offset: from * stride, size: records * stride };
      };
      const length = Math.min(perBinding, job.count - from);
      workspace.openOn(
        part(job.input, job.inputBytes),
        part(job.output, job.outputBytes),
        Math.min(length, BRISK.threads),
      );
      encodeSlices(workspace, job.search, queueFor(job, scene), length, BRISK, job.params);
      workspace.submit();
    }
  });
  if (!isSound) throw new Error('the GPU failed in an earlier call, so these hits may be wrong: cast again');
  return [];
}

function queueFor({ queue }: ItemJob | BufferJob, { tree }: SceneView): Kernel | undefined {
  return tree.bodyCount > FEW_BODIES ? queue : undefined;
}

/** Leaves the last slice's commands unsubmitted. */
function encodeSlices(
  workspace: Workspace,
  search: Kernel,
  queue: Kernel | undefined,
  count: number,
  pace: Pace,
  params: Params,
): void {
  for (let first = 0; first < count; first += pace.threads) {
    const length = Math.min(pace.threads, count - first);
    if (first > 0) workspace.submit();
    workspace.setParams({
      ...params,
      ...pace,
      first,
      end: first + length,
      queueCapacity: queue ? length : 0,
      threadsPerEntry: 1,
    });
    if (queue) workspace.clearQueue();
    workspace.dispatch(queue ?? search, length);
    if (queue) workspace.dispatchQueued(search, length);
  }
}
