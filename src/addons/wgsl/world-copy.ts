import { listenForLoss } from '../../backends/gpu/device-loss.js';
import { reasonOf } from '../../backends/gpu/faults.js';
import { GpuBackend } from '../../backends/gpu/gpu-backend.js';
import { APPLY_PATCH, Pipelines, REFIT_MESHES } from '../../backends/gpu/pipelines.js';
import type { World } from '../../world/types.js';
import { engineOf } from '../../world/world.js';
import { createLayout } from './layout.js';
import { SceneCopy, type Shown } from './scene-copy.js';

/** The device that the caller gave to a world. If it runs on none, the error starts with `need` and ends with `cure`. */
export function callersDevice(world: World, need: string, cure: string): GPUDevice {
  const { backend } = engineOf(world);
  if (backend instanceof GpuBackend && backend.runsOnCallersDevice) return backend.site.device;
  const place = backend.kind === 'cpu' ? 'the CPU' : 'a device of its own';
  throw new Error(`${need}, but this one runs on ${place}: ${cure}`);
}

interface Living {
  world: World;
  copy: SceneCopy;
  stopListening: () => void;
}

/** A world's copy for the caller's shaders, from its first upload to whatever ends it. */
export class WorldCopy {
  readonly layout: GPUBindGroupLayout;
  /** Or why it has ended. */
  #state: Living | string;
  /** For the next `update` to throw. */
  #failure: Error | undefined;

  constructor(world: World, device: GPUDevice) {
    this.layout = createLayout(device);
    const { meter, warnings } = engineOf(world);
    const pipelines = Pipelines.of(device);
    const copy = new SceneCopy({ device, meter }, this.layout, (cause) => {
      pipelines.forgetHasty();
      this.#failure = new Error(`the GPU failed to upload a scene shader's world: ${reasonOf(cause)}`, { cause });
      // There may be no next update to throw it.
      warnings.warn(this.#failure.message);
    });
    this.#state = { world, copy, stopListening: listenForLoss(device, () => this.end('the GPU device was lost')) };
    // If this is refused, the upload that needs the kernel tries again, and fails aloud.
    pipelines.compile([APPLY_PATCH, REFIT_MESHES]).catch(() => undefined);
  }

  update(): Shown {
    const state = this.#living();
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
    try {
      const { backend, bodies, meter } = engineOf(state.world);
      if (backend.kind === 'cpu') {
        throw new Error('the world has moved to the CPU: its device was lost, is too small for it or refused a kernel');
      }
      return meter.time(() => state.copy.show(bodies.scene));
    } catch (error) {
      // A caller who goes on with the last bind group must not see a stale world in silence.
      state.copy.release();
      throw error;
    }
  }

  /** Throws the reason if it has ended. */
  checkAlive(): void {
    this.#living();
  }

  end(reason: string): void {
    const state = this.#state;
    this.#state = reason;
    if (typeof state === 'string') return;
    state.stopListening();
    state.copy.release();
  }

  #living(): Living {
    if (typeof this.#state === 'string') throw new Error(this.#state);
    return this.#state;
  }
}
