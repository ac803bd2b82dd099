import code from '../../../shaders/queries/scene_shader.wesl?ALONE&embedded&EXACT=false&MOVING=false&linked';
import { listenForLoss } from '../../backends/gpu/device-loss.js';
import { reasonOf } from '../../backends/gpu/faults.js';
import { GpuBackend } from '../../backends/gpu/gpu-backend.js';
import { APPLY_PATCH, Pipelines, REFIT_MESHES } from '../../backends/gpu/pipelines.js';
import { checkInteger, checkObject, outOfRange } from '../../base/checks.js';
import type { World } from '../../world/types.js';
import { engineOf } from '../../world/world.js';
import { createLayout } from './layout.js';
import { SceneCopy } from './scene-copy.js';
import type { SceneShader, SceneShaderOptions } from './types.js';

/** Queries inside the caller's own compute and fragment shaders. The world must run on the caller's `device`. */
export function createSceneShader(world: World, options: SceneShaderOptions): SceneShader {
  const { backend } = engineOf(world);
  if (!(backend instanceof GpuBackend && backend.runsOnCallersDevice)) {
    const place = backend.kind === 'cpu' ? 'the CPU' : 'a device of its own';
    throw new Error(
      `createSceneShader needs a world that runs on the caller's device, but this one runs on ${place}: pass a working \`device\` to createWorld`,
    );
  }
  const { device } = backend.site;
  checkObject('options', options, 'an object with a group');
  const { group } = options;
  const { maxBindGroups } = device.limits;
  checkInteger('group', group, 0);
  if (group >= maxBindGroups) throw outOfRange('group', group, `below the device's maxBindGroups of ${maxBindGroups}`);
  return new WorldShader(world, device, group);
}

interface Living {
  world: World;
  copy: SceneCopy;
  stopListening: () => void;
}

class WorldShader implements SceneShader {
  readonly code: string;
  readonly layout: GPUBindGroupLayout;
  /** Or why it has ended. */
  #state: Living | string;
  /** For the next `update` to throw. */
  #failure: Error | undefined;

  constructor(world: World, device: GPUDevice, group: number) {
    this.code = `${code.replaceAll('@group(0)', `@group(${group})`)}\n`;
    this.layout = createLayout(device);
    const { meter, warnings } = engineOf(world);
    const pipelines = Pipelines.of(device);
    const copy = new SceneCopy({ device, meter }, this.layout, (cause) => {
      pipelines.forgetHasty();
      this.#failure = new Error(`the GPU failed to upload a scene shader's world: ${reasonOf(cause)}`, { cause });
      // There may be no next update to throw it.
      warnings.warn(this.#failure.message);
    });
    this.#state = { world, copy, stopListening: listenForLoss(device, () => this.#end('the GPU device was lost')) };
    // If this is refused, the upload that needs the kernel tries again, and fails aloud.
    pipelines.compile([APPLY_PATCH, REFIT_MESHES]).catch(() => undefined);
  }

  update(): GPUBindGroup {
    const state = this.#state;
    if (typeof state === 'string') throw new Error(state);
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

  destroy(): void {
    this.#end('the scene shader has been destroyed');
  }

  #end(reason: string): void {
    const state = this.#state;
    this.#state = reason;
    if (typeof state === 'string') return;
    state.stopListening();
    state.copy.release();
  }
}
