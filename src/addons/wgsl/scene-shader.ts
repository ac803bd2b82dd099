import { checkInteger, checkObject, outOfRange } from '../../base/checks.js';
import type { World } from '../../world/types.js';
import { code } from './code.js';
import type { SceneShader, SceneShaderOptions } from './types.js';
import { callersDevice, WorldCopy } from './world-copy.js';

/** Queries inside the caller's own compute and fragment shaders. The world must run on the caller's `device`. */
export function createSceneShader(world: World, options: SceneShaderOptions): SceneShader {
  const device = callersDevice(
    world,
    "createSceneShader needs a world that runs on the caller's device",
    'pass a working `device` to createWorld',
  );
  checkObject('options', options, 'an object with a group');
  const { group } = options;
  const { maxBindGroups } = device.limits;
  checkInteger('group', group, 0);
  if (group >= maxBindGroups) throw outOfRange('group', group, `below the device's maxBindGroups of ${maxBindGroups}`);
  return new WorldShader(new WorldCopy(world, device), group);
}

class WorldShader implements SceneShader {
  readonly code: string;
  readonly layout: GPUBindGroupLayout;
  readonly #copy: WorldCopy;

  constructor(copy: WorldCopy, group: number) {
    this.code = `${code.replaceAll('@group(0)', `@group(${group})`)}\n`;
    this.layout = copy.layout;
    this.#copy = copy;
  }

  update(): GPUBindGroup {
    return this.#copy.update().group;
  }

  destroy(): void {
    this.#copy.end('the scene shader has been destroyed');
  }
}
