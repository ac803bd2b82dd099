// Pairs of bodies: a broad phase with a thread for each seed, then a round for each level of the octrees.

import { MAX_PAIRS } from '../../base/limits.js';
import type { PairJob } from '../../queries/filters.js';
import { PAIR_RECORD } from '../../queries/kernel-layout.js';
import type { Findings } from '../../queries/query.js';
import { BRISK, ENTRY, HEADER, PAIR, PATIENT, SUBMISSION_STEPS, THREADS_PER_NODE, type Pace } from './layout.js';
import { PLAN } from './pipelines.js';
import type { Runner } from './runner.js';
import type { PendingRead, Workspace } from './workspace.js';

/** What a job is given room for, under the names by which the header says what it needed. */
type Room = Record<'pairs' | 'queued' | 'records' | 'seedSteps', number>;

/** Until a need is seen, this many pairs and records are expected for each seed, up to a sum that costs little. */
const FIRST_GUESS = 4;
const MOST_GUESSED = 2 ** 14;
/** A broad phase that may take no more steps than this shares its submission with the narrow phase. */
const SHORT_BROAD_PHASE = SUBMISSION_STEPS / 8;

export async function runPairs(runner: Runner, job: PairJob): Promise<Findings[]> {
  const { forecast, scene } = runner;
  const { name, seedCount } = job;
  const found = (records?: Uint32Array): Findings[] => [{ from: 0, to: seedCount, records }];
  const guess = Math.min(FIRST_GUESS, MOST_GUESSED / seedCount);
  // A pair that is given up may be two whole meshes, so even one is worth a repeat.
  let pace = forecast.recall(`${name} long`, seedCount) > 0.5 ? PATIENT : BRISK;
  const roomyQueue = Math.min(entriesPerRound(pace), runner.room / 16);
  const room: Room = {
    pairs: forecast.expect(`${name} pairs`, seedCount, guess),
    records: forecast.expect(`${name} records`, seedCount, guess),
    queued: Math.max(forecast.expect(`${name} queued`, seedCount, 0), runner.paysForIdleThreads ? 0 : roomyQueue),
    seedSteps: Math.max(forecast.expect(`${name} seedSteps`, seedCount, 0), BRISK.steps),
  };
  for (;;) {
    const largest = Math.max(
      workWords(room, job),
      PAIR_RECORD.size * room.records,
      job.input.columns[0].byteLength / 4,
    );
    if (4 * largest > runner.room) return found();
    const words = await runner.read([job.queue, job.search, PLAN], (workspace) => {
      workspace.useScene(scene, false, job.placed);
      return encodePairs(workspace, job, room, pace, scene.bodies.count);
    });
    // The kernels' bounds are wider than the CPU's, so only it can tell whether there are too many pairs.
    if (!words || words[HEADER.pairs] > MAX_PAIRS) return found();
    const parts = Object.keys(room) as (keyof Room)[];
    const hasLongThreads = words[HEADER.longThreads] > 0;
    forecast.note(`${name} long`, seedCount, Number(hasLongThreads));
    if (hasLongThreads && pace === BRISK) pace = PATIENT;
    else if (parts.every((part) => words[HEADER[part]] <= room[part])) {
      for (const part of parts) forecast.note(`${name} ${part}`, seedCount, words[HEADER[part]]);
      return found(words.subarray(HEADER.size, HEADER.size + words[HEADER.records] * PAIR_RECORD.size));
    }
    // Work that found no room had no chance to make more.
    room.pairs = Math.max(room.pairs, words[HEADER.pairs]);
    if (words[HEADER.queued] > room.queued)
      room.queued = Math.max(3 * words[HEADER.queued], 3 * room.pairs, roomyQueue);
    room.records = Math.max(room.records, Math.ceil(1.5 * words[HEADER.records]));
    if (words[HEADER.seedSteps] > room.seedSteps) room.seedSteps = 2 * scene.bodies.count + scene.tree.nodes.length;
  }
}

/** The first pairs of a job are no pairs, but hold the limit of a trial each. */
function trialCountOf({ placed }: PairJob): number {
  return placed ? placed.to - placed.from : 0;
}

/** A queue of this many entries can't hold more work than one submission may have. */
function entriesPerRound({ threads }: Pace): number {
  return threads / THREADS_PER_NODE;
}

function workWords({ pairs, queued }: Room, job: PairJob): number {
  return PAIR.size * (pairs + trialCountOf(job)) + ENTRY.size * queued;
}

function encodePairs(workspace: Workspace, job: PairJob, room: Room, pace: Pace, firstPlaced: number): PendingRead {
  const { seedCount, queue, search, input } = job;
  const params = {
    ...input.params,
    ...pace,
    firstPlaced,
    trialCount: trialCountOf(job),
    seedSteps: room.seedSteps,
    pairCapacity: room.pairs + trialCountOf(job),
    queueCapacity: room.queued,
    recordCapacity: room.records,
    threadsPerEntry: THREADS_PER_NODE,
  };
  workspace.open(input.columns, workWords(room, job), PAIR_RECORD.size * room.records);
  workspace.clearQueue();
  const perSubmission = Math.floor(SUBMISSION_STEPS / room.seedSteps);
  for (let first = 0; first === 0 || first < seedCount; first += perSubmission) {
    const end = Math.min(seedCount, first + perSubmission);
    if (first > 0) workspace.submit();
    workspace.setParams({ ...params, first, end });
    workspace.dispatch(queue, end - first);
  }
  if (seedCount * room.seedSteps > SHORT_BROAD_PHASE) workspace.submit();
  // Each round either is full or takes the whole queue, which leaves only deeper nodes for the next.
  const fullRounds = room.queued > entriesPerRound(pace) ? Math.floor(room.queued / entriesPerRound(pace)) : 0;
  const threads = THREADS_PER_NODE * Math.min(room.queued, entriesPerRound(pace));
  for (let round = 0; round < workspace.mirror.depth + fullRounds; round++) {
    if (fullRounds > 0) workspace.submit();
    workspace.dispatchQueued(search, threads);
  }
  return workspace.submitRead(PAIR_RECORD.size * room.records);
}
