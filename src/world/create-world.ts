import { borrowDevice, openDevice } from '../backends/gpu/open-device.js';
import { checkChoice, checkObject } from '../base/checks.js';
import { describe } from '../base/describe.js';
import type { World, WorldOptions } from './types.js';
import { openWorld } from './world.js';

/** Makes an empty world, on the GPU where there is one. */
export async function createWorld(options: WorldOptions = {}): Promise<World> {
  checkOptions(options);
  const { backend = 'auto' } = options;
  if (backend === 'cpu') return openWorld(undefined, options);
  if (options.device) return openWorld(borrowDevice(options.device), options);
  const site = await openDevice(options.gpu, backend === 'gpu').catch((error: unknown) => {
    if (backend === 'gpu') throw error;
    return undefined;
  });
  return openWorld(site, options);
}

function checkOptions(options: WorldOptions): void {
  checkObject('options', options);
  const { backend = 'auto', device, gpu, onDeviceLost } = options;
  checkChoice('backend', backend, ['auto', 'gpu', 'cpu']);
  const checkHas = (name: string, value: unknown, method: string, kind: string): void => {
    if (value !== undefined && typeof (value as Record<string, unknown> | null)?.[method] !== 'function') {
      throw new TypeError(`${name} is ${describe(value)}, but must be ${kind}`);
    }
  };
  checkHas('device', device, 'createBuffer', 'a GPUDevice');
  checkHas('gpu', gpu, 'requestAdapter', 'a GPU, such as navigator.gpu');
  checkHas('onDeviceLost', onDeviceLost, 'call', 'a function');
}
