// What the world and the backends know of a query. Neither of them knows any query by name.

import type { Warnings } from '../base/warnings.js';
import type { Scene, SceneView } from '../scene/scene.js';
import type { Filters, Kernel } from './filters.js';

/** What checking a call may need of the world. */
export interface Caller {
  /** The method that was called. */
  readonly name: string;
  readonly scene: Scene;
  readonly warnings: Warnings;
  readonly runsOnCallersDevice: boolean;
}

/** What a filter left of the items from `from` to `to`. Without records, they are all left to the CPU. */
export interface Findings {
  from: number;
  to: number;
  records: Uint32Array | undefined;
  /** If set, the records of each slice of so many items come before those of the next. */
  slice?: number;
}

export interface Recorded extends Findings {
  records: Uint32Array;
}

export interface Solved<Result> {
  result: Result;
  /** How many casts, points or pairs the filter left to the CPU, in whole or in part. */
  rechecked: number;
}

/** A query's descriptor. A batch is a call's input once it is checked and copied. */
export interface Query<Input, Batch, Result> {
  read(input: Input, caller: Caller): Batch;
  /** Every kernel that `filter` may ask for. */
  readonly kernels: readonly Kernel[];
  /** Has the GPU rule out what it can. */
  filter(batch: Batch, scene: SceneView, filters: Filters): Promise<Findings[]>;
  /** The exact answer: from a filter's findings, or without any by searching the scene. It keeps nothing of `scene`. */
  solve(batch: Batch, scene: SceneView, findings: Findings[] | undefined): Solved<Result>;
}
