// The ways in which a query can put the GPU to work.

import type { IndexSet } from '../base/index-set.js';
import type { Records } from '../base/record.js';
import type { Trials } from '../scene/trials.js';
import type { Params } from './kernel-layout.js';
import type { Findings } from './query.js';

/** One entry point of a linked shader, with values for its overrides. */
export interface Kernel {
  /** The same for kernels that have the same `code`. */
  readonly program: string;
  readonly code: string;
  readonly entryPoint: string;
  readonly switches: Readonly<Record<string, number>>;
  /** Different for each kernel. */
  readonly label: string;
  /** Whether it is linked with STORED_STACKS, and so needs room for them after its records. */
  readonly storesStacks?: boolean;
}

/* @__NO_SIDE_EFFECTS__ */
export function defineKernel(
  program: string,
  code: string,
  entryPoint: string,
  switches: Kernel['switches'] = {},
): Kernel {
  const switchedOn = Object.keys(switches).filter((name) => switches[name]);
  return { program, code, entryPoint, switches, label: ['octohit', program, entryPoint, ...switchedOn].join(' ') };
}

/** What a job uploads: the columns of its input buffer, end to end, and its uniforms. */
export interface JobInput {
  columns: readonly ArrayBufferView<ArrayBuffer>[];
  params: Params;
}

/** Input that stays on the GPU from job to job, a record for each item. */
export interface Resident {
  /** The words of a record: whole rows, and no more than 16. */
  readonly recordSize: number;
  readonly count: number;
  /** The records that have changed since the GPU's copy last emptied this set. */
  readonly changed: IndexSet;
  write(index: number, out: Records, at: number): void;
}

interface ItemKernels {
  count: number;
  search: Kernel;
  /** Picks the items that reach some body, so that `search` has no idle threads. It is left out among few bodies. */
  queue?: Kernel;
}

/** A thread for each cast or point. */
export interface ItemJob extends ItemKernels {
  /** Jobs of one name are expected to need alike much room. */
  name: string;
  /** How many records an item is expected to give, until that has been seen. Default 1. */
  firstGuess?: number;
  needsEnclosures?: boolean;
  /** Is bound in place of the input's columns. Item 0 is then its record `params.residentAt`. */
  resident?: Resident;
  inputOf(from: number, to: number): JobInput;
}

/** A thread for each seed finds its pairs of bodies, and then a pair's octrees are taken apart level by level. */
export interface PairJob {
  name: string;
  seedCount: number;
  queue: Kernel;
  search: Kernel;
  input: JobInput;
  /** The seeds, if they are not the scene's. Each trial's pairs share one limit, so the first that meets stops the rest. */
  placed?: Placed;
}

/** Some trials, whose bodies get the indices after the scene's. */
export interface Placed {
  trials: Trials;
  from: number;
  to: number;
}

/** A thread for each record of the caller's `input`, which writes one of `output`. Nothing is read back. */
export interface BufferJob extends ItemKernels {
  input: GPUBuffer;
  inputBytes: number;
  output: GPUBuffer;
  outputBytes: number;
  params: Params;
}

/** For one version of a scene. */
export interface Filters {
  /** Whether some mesh has prisms, which only the cast kernels with SPHERES look at. */
  readonly hasPrisms: boolean;
  eachItem(job: ItemJob): Promise<Findings[]>;
  eachPair(job: PairJob): Promise<Findings[]>;
  /** Submits before it returns. */
  betweenBuffers(job: BufferJob): Promise<Findings[]>;
}
