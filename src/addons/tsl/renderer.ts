// All that the add-on takes from three.js beyond its public API.

import { REVISION, type BufferAttribute, type NodeBuilder, type WebGPURenderer } from 'three/webgpu';
import { describe } from '../../base/describe.js';

/** The oldest release that the tests have passed on. r180 can't dispose of an attribute. */
const OLDEST_REVISION = 184;

interface Backend {
  isWebGPUBackend?: boolean;
  device?: GPUDevice;
  get?: (attribute: BufferAttribute) => { buffer?: GPUBuffer };
}

/**
 * The device that a renderer draws with, for `createWorld({ device })`. It initialises the renderer if need be, and
 * rejects if that has to draw with WebGL.
 */
export async function deviceOf(renderer: WebGPURenderer): Promise<GPUDevice> {
  checkRenderer(renderer);
  await renderer.init();
  return backendOf(renderer).device;
}

export function backendOf(renderer: WebGPURenderer): Required<Backend> {
  checkRenderer(renderer);
  if (!renderer.hasInitialized()) throw new Error('the renderer is not initialised: await renderer.init() first');
  const backend = renderer.backend as Backend;
  if (!backend.isWebGPUBackend) {
    throw new Error('octohit/tsl needs WebGPU, but the renderer draws with WebGL: there is none, or forceWebGL is set');
  }
  if (!backend.device) throw lacks('renderer.backend.device');
  if (!backend.get) throw lacks('renderer.backend.get');
  return backend as Required<Backend>;
}

/** three.js has no public way to take a GPUBuffer. It makes none for an attribute whose entry here has one. */
export function lendBuffer(renderer: WebGPURenderer, attribute: BufferAttribute, buffer: GPUBuffer): void {
  backendOf(renderer).get(attribute).buffer = buffer;
}

/**
 * three.js skips the bindings of an unchanged object whose material has no nodes of its own. Such a material can still
 * get a query from a light's `shadowNode` or the scene's fog, and would be left with the buffers of an older world.
 */
export function keepRefreshed(builder: NodeBuilder): void {
  const { observer } = builder as { observer?: { hasNode?: boolean } | null };
  // Compute has none.
  if (observer === null) return;
  if (observer?.hasNode === undefined) throw lacks('builder.observer.hasNode');
  observer.hasNode = true;
}

function checkRenderer(renderer: unknown): void {
  if (parseInt(REVISION) < OLDEST_REVISION) {
    throw new Error(`octohit/tsl needs three.js r${OLDEST_REVISION} or later, but this is r${REVISION}`);
  }
  const { isWebGPURenderer, isWebGLRenderer } = (renderer ?? {}) as Record<string, unknown>;
  if (isWebGPURenderer) return;
  const found = isWebGLRenderer ? 'a WebGLRenderer' : describe(renderer);
  throw new TypeError(`renderer is ${found}, but must be a WebGPURenderer from 'three/webgpu'`);
}

function lacks(name: string): Error {
  return new Error(`octohit/tsl does not work with three.js r${REVISION}, which has no ${name}`);
}
