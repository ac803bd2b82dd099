import { MAX_PAIRS, MAX_RESULTS } from '../base/limits.js';
import type { CastBatch, PairBatch, PointBatch } from '../scene/batches.js';
import type { GpuCastQuery } from '../scene/query-types.js';
import type { Scene, Snapshot } from '../scene/scene.js';
import { largestBinding } from './buffers.js';
import { DeviceUnavailable, type DeviceLink } from './device-link.js';
import { Forecast } from './forecast.js';
import {
  HEADER,
  MODES,
  MOST_THREADS,
  NONE,
  PAIR_RECORD_WORDS,
  PAIR_WORDS,
  QUEUE_WORDS,
  RECORD_WORDS,
  type Params,
} from './layout.js';
import { threadsPerEntry, type Program } from './programs.js';
import { MOST_INPUT_BYTES, uploadCasts, uploadPoints } from './query-input.js';
import type { Workspace } from './workspace.js';

/** What the kernels found for the queries from `from` to `to`. Without records, they are left to the CPU. */
export interface Findings {
  from: number;
  to: number;
  records: Uint32Array | undefined;
}

/** A batch of casts or points, as far as the dispatches differ. */
interface QueryJob {
  name: string;
  snapshot: Snapshot;
  program: Program;
  upload: (workspace: Workspace, from: number, to: number) => Params;
  recordsSoFar: number;
}

export const SEGMENT_BYTES = 32;
export const HIT_BYTES = 48;

/** Queries for each read-back. */
const MOST_PER_READ = 2 ** 20;
/** With no more bodies than this, queueing the casts first costs more than it saves. */
const FEW_BODIES = 8;
/** Beyond every distance that the limits on coordinates allow, and its square still fits float32. */
const FARTHEST = 2 ** 58;
/** Bytes of a buffer that are kept for its header. */
const HEADER_ROOM = 64;

/** Sends queries to the kernels, and repeats those that outgrow their buffers. */
export class GpuBackend {
  readonly link: DeviceLink;
  private readonly forecast = new Forecast();
  private readonly room: number;

  constructor(link: DeviceLink) {
    this.link = link;
    this.room = largestBinding(link.device) - HEADER_ROOM;
  }

  castSegments(snapshot: Snapshot, batch: CastBatch): Promise<Findings[]> {
    const { marginCount, movingCount } = snapshot.scene();
    const spheres = batch.hasRadius || marginCount > 0;
    const program: Program = {
      name: 'castSegments',
      spheres,
      moving: batch.moving && movingCount > 0,
      exact: batch.exact,
    };
    return this.runQueries(batch.count, {
      name: `${batch.mode} ${batch.hasRadius}`,
      snapshot,
      program,
      upload: ({ input }, from, to) => ({ ...uploadCasts(input, batch, from, to), mode: MODES[batch.mode] }),
      recordsSoFar: 0,
    });
  }

  findNear(name: 'findClosestPoints' | 'findContainers', snapshot: Snapshot, batch: PointBatch): Promise<Findings[]> {
    return this.runQueries(batch.count, {
      name,
      snapshot,
      program: { name, spheres: false, moving: false, exact: true },
      upload: ({ input, mirror }, from, to) => {
        if (name === 'findContainers') mirror.meshes.addFacings();
        return { ...uploadPoints(input, batch, from, to), within: asLimit(batch.maxDistance) };
      },
      recordsSoFar: 0,
    });
  }

  async castBuffers(scene: Scene, query: GpuCastQuery): Promise<void> {
    const { segments, hits, count, mask = NONE, marginMask = NONE } = query;
    const program: Program = {
      name: 'castBuffers',
      spheres: true,
      moving: !!query.moving && scene.movingCount > 0,
      exact: false,
    };
    // A multiple of 256 records, so that each binding starts at an aligned offset.
    const perBinding = Math.floor(this.room / HIT_BYTES / 256) * 256;
    const isSound = await this.link.send((workspace) => {
      workspace.useScene(scene);
      for (let from = 0; from < count; from += perBinding) {
        const part = (buffer: GPUBuffer, stride: number): Required<GPUBufferBinding> => {
          const records = Math.min(perBinding, Math.floor(buffer.size / stride) - from);
          return { buffer, offset: from * stride, size: records * stride };
        };
        const length = Math.min(perBinding, count - from);
        workspace.openOn(part(segments, SEGMENT_BYTES), part(hits, HIT_BYTES), Math.min(length, MOST_THREADS));
        encodeQueries(workspace, program, scene, length, { mask, marginMask });
        workspace.submit();
      }
    });
    if (!isSound) throw new Error('the GPU failed in an earlier call, so these hits may be wrong: cast again');
  }

  /** Resolves to the pairs' records, or to undefined if they are left to the CPU. */
  async findPairs(snapshot: Snapshot, batch: PairBatch): Promise<Uint32Array | undefined> {
    const { kind } = batch;
    const moving = kind === 'impacts';
    const program: Program = { name: moving ? 'pairsInMotion' : 'pairsAtRest', spheres: false, moving, exact: true };
    const { input, params } = packFilter(batch, snapshot.bodies.length);
    const seeds = params.end ?? 0;
    const names = ['pairs', 'queue', 'records'].map((part) => `${kind} ${part}`);
    let [pairCapacity, queueCapacity, recordCapacity] = [4, 32, 4].map((share, i) =>
      this.forecast.expect(names[i], seeds, share),
    );
    queueCapacity = Math.max(queueCapacity, Math.min(2 ** 14, this.room / 16));

    for (;;) {
      const workWords = PAIR_WORDS * pairCapacity + QUEUE_WORDS * queueCapacity;
      if (4 * Math.max(workWords, PAIR_RECORD_WORDS * recordCapacity, input.length) > this.room) return undefined;
      const words = await this.tryRead((workspace) => {
        workspace.useScene(snapshot.scene());
        workspace.input.fit(input.byteLength);
        workspace.input.write(0, input);
        workspace.open(workWords, PAIR_RECORD_WORDS * recordCapacity);
        workspace.setParams({ ...params, pairCapacity, queueCapacity, recordCapacity });
        workspace.dispatch(program, 'queuePairs', seeds);
        // Each round either is full or takes the whole queue, which leaves only deeper nodes for the next.
        const fullRounds = Math.floor((queueCapacity * threadsPerEntry(program)) / MOST_THREADS);
        for (let round = 0; round < workspace.mirror.meshes.depth + fullRounds; round++) {
          workspace.submit();
          workspace.dispatchQueued(program, 'searchPairs');
        }
        return workspace.submitRead(PAIR_RECORD_WORDS * recordCapacity);
      });
      if (words === 'unavailable') return undefined;
      if (!words) continue;
      const needs = [HEADER.AT_PAIR_COUNT, HEADER.AT_QUEUED, HEADER.AT_RECORD_COUNT].map((at) => words[at]);
      const [pairs, queued, records] = needs;
      if (pairs > MAX_PAIRS) return undefined;
      if (pairs <= pairCapacity && queued <= queueCapacity && records <= recordCapacity) {
        names.forEach((name, i) => {
          this.forecast.note(name, seeds, needs[i]);
        });
        return recordsOf(words, PAIR_RECORD_WORDS);
      }
      pairCapacity = Math.max(pairCapacity, pairs);
      // Nodes that found no room had no chance to queue their children.
      if (queued > queueCapacity) queueCapacity = 3 * queued;
      recordCapacity = Math.max(recordCapacity, Math.ceil(1.5 * records));
    }
  }

  private async runQueries(count: number, job: QueryJob): Promise<Findings[]> {
    const perRead = Math.min(MOST_PER_READ, Math.floor(this.room / MOST_INPUT_BYTES));
    const runs: Promise<Findings[]>[] = [];
    for (let from = 0; from < count; from += perRead) {
      const length = Math.min(perRead, count - from);
      runs.push(this.runPart(job, from, from + length, this.forecast.expect(job.name, length, 1)));
    }
    return (await Promise.all(runs)).flat();
  }

  private async runPart(job: QueryJob, from: number, to: number, wanted: number): Promise<Findings[]> {
    const mostRecords = Math.floor(this.room / (4 * RECORD_WORDS));
    const recordCapacity = Math.min(wanted, mostRecords);
    const words = await this.tryRead((workspace) => {
      const scene = job.snapshot.scene();
      workspace.useScene(scene);
      const params = job.upload(workspace, from, to);
      workspace.open(Math.min(to - from, MOST_THREADS), RECORD_WORDS * recordCapacity);
      encodeQueries(workspace, job.program, scene, to - from, { ...params, recordCapacity });
      return workspace.submitRead(RECORD_WORDS * recordCapacity);
    });
    if (words === 'unavailable') return [{ from, to, records: undefined }];
    if (!words) return this.runPart(job, from, to, wanted);
    const need = words[HEADER.AT_RECORD_COUNT];
    // Records are candidates, not results, so only the CPU can tell whether there are too many of those.
    if (job.recordsSoFar + need > MAX_RESULTS) return [{ from, to, records: undefined }];
    this.forecast.note(job.name, to - from, need);
    if (need <= recordCapacity) {
      job.recordsSoFar += need;
      return [{ from, to, records: recordsOf(words, RECORD_WORDS) }];
    }
    if (need <= mostRecords) return this.runPart(job, from, to, need);
    if (to - from === 1) return [{ from, to, records: undefined }];
    const middle = (from + to) >> 1;
    const share = Math.ceil(0.6 * need);
    return [...(await this.runPart(job, from, middle, share)), ...(await this.runPart(job, middle, to, share))];
  }

  private async tryRead(encode: Parameters<DeviceLink['read']>[0]): Promise<Uint32Array | undefined | 'unavailable'> {
    try {
      return await this.link.read(encode);
    } catch (error) {
      if (error instanceof DeviceUnavailable) return 'unavailable';
      throw error;
    }
  }
}

/** Leaves the last slice's commands unsubmitted. */
function encodeQueries(workspace: Workspace, program: Program, scene: Scene, count: number, params: Params): void {
  const isCast = program.name.startsWith('cast');
  const queues = isCast && scene.tree.bodyCount > FEW_BODIES;
  for (let first = 0; first < count; first += MOST_THREADS) {
    const length = Math.min(MOST_THREADS, count - first);
    if (first > 0) workspace.submit();
    workspace.setParams({ ...params, first, end: first + length, queueCapacity: queues ? length : 0 });
    workspace.dispatch(program, queues ? 'queueCasts' : isCast ? 'searchCasts' : 'searchPoints', length);
    if (queues) workspace.dispatchQueued(program, 'searchCasts');
  }
}

/** The excluded pairs of ids, sorted, then the seeds, each with a zero so that one search serves both. */
function packFilter(
  { kind, seeds, excluded, within }: PairBatch,
  bodyCount: number,
): { input: Uint32Array<ArrayBuffer>; params: Params } {
  const byId = (a: number, b: number): number => a - b;
  const words = [...excluded.keys()]
    .sort(byId)
    .flatMap((a) => [...(excluded.get(a) ?? [])].sort(byId).flatMap((b) => [a, b]));
  const params: Params = {
    excludedCount: words.length / 2,
    seedsAt: seeds ? words.length : NONE,
    end: seeds?.length ?? bodyCount,
    mode: kind === 'contacts' ? MODES.any : kind === 'intersections' ? MODES.all : MODES.closest,
    within: kind === 'impacts' ? 1 : asLimit(within),
  };
  for (const seed of seeds ?? []) words.push(seed, 0);
  return { input: new Uint32Array(words), params };
}

function asLimit(distance: number): number {
  return Math.min(distance * (1 + 2 ** -23), FARTHEST);
}

function recordsOf(words: Uint32Array, recordWords: number): Uint32Array {
  return words.subarray(HEADER.HEADER_WORDS, HEADER.HEADER_WORDS + words[HEADER.AT_RECORD_COUNT] * recordWords);
}
