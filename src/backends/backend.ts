import type { MeshData } from '../mesh/mesh-data.js';
import type { Kernel, Resident } from '../queries/filters.js';
import type { Query } from '../queries/query.js';

/** Where one scene's queries run. A world swaps one for another when it loses its device. */
export interface Backend {
  readonly kind: 'gpu' | 'cpu';
  readonly adapterInfo: GPUAdapterInfo | undefined;
  readonly runsOnCallersDevice: boolean;
  /** Answers for the scene as it is at the call. */
  run<Batch, Result>(query: Query<never, Batch, Result>, batch: Batch): Result | Promise<Result>;
  prepare(kernels: readonly Kernel[]): void | Promise<void>;
  /** Brings a resident's copy on the caller's device up to date, and returns its parts. Undefined on any other. */
  share(resident: Resident): Required<GPUBufferBinding>[] | undefined;
  /** Frees a resident's copy. */
  evict(resident: Resident): void;
  /** What would not fit if the scene had one more body with this mesh, or had it in place of a body's `replaced`. */
  findMisfit(mesh: MeshData, replaced: MeshData | undefined): string | undefined;
  /** Frees everything once its pending calls are done. */
  close(): void;
}
