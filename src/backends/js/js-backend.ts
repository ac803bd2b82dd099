import type { Query } from '../../queries/query.js';
import type { Scene } from '../../scene/scene.js';
import type { Backend } from '../backend.js';

/** No filter but the solvers' own walks. It answers before it returns, so it pins nothing. */
export class JsBackend implements Backend {
  readonly kind = 'cpu';
  readonly adapterInfo = undefined;
  readonly runsOnCallersDevice = false;

  constructor(private readonly scene: Scene) {}

  run<Batch, Result>(query: Query<never, Batch, Result>, batch: Batch): Result {
    const view = this.scene.view();
    return this.scene.upkeep.after(() => query.solve(batch, view, undefined).result);
  }

  prepare(): void {}

  share(): undefined {}

  evict(): void {}

  findMisfit(): undefined {}

  close(): void {}
}
