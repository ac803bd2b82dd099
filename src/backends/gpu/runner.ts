import type { Kernel } from '../../queries/filters.js';
import type { SceneVersion } from '../../scene/scene.js';
import type { DeviceLink } from './device-link.js';
import type { Forecast } from './forecast.js';
import type { PendingRead, Workspace } from './workspace.js';

/** What a schedule has to run one call with. */
export interface Runner {
  readonly scene: SceneVersion;
  readonly link: DeviceLink;
  readonly forecast: Forecast;
  /** The bytes that a job may have in any one buffer. */
  readonly room: number;
  readonly itemsPerPart: number;
  /** A GPU drops a thread that has no work at once, but SwiftShader takes it through the whole kernel. */
  readonly paysForIdleThreads: boolean;
  /**
   * Submits before it returns, unless a kernel has yet to be compiled. Resolves to the words read back, or to undefined
   * if the GPU can't give them and the CPU must do the work.
   */
  read(kernels: readonly Kernel[], encode: (workspace: Workspace) => PendingRead): Promise<Uint32Array | undefined>;
}
