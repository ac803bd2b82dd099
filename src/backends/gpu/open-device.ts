/** The device that a world runs on. */
export interface GpuSite {
  device: GPUDevice;
  info: GPUAdapterInfo | undefined;
  /** Only for a device of the world's own. Held because Dawn crashes if Node collects it while its device lives. */
  gpu?: GPU;
}

export function borrowDevice(device: GPUDevice): GpuSite {
  return { device, info: device.adapterInfo };
}

const SOFTWARE = /swiftshader|llvmpipe|lavapipe|basic render/i;

export function isSoftware(info: GPUAdapterInfo): boolean {
  return info.isFallbackAdapter || SOFTWARE.test(`${info.architecture} ${info.device} ${info.description}`);
}

/** A device of the world's own, with the adapter's largest buffers. Rejects with the reason if there is none. */
export async function openDevice(given: GPU | undefined, takesSoftware: boolean): Promise<GpuSite> {
  const gpu = given ?? (globalThis as { navigator?: { gpu?: GPU } }).navigator?.gpu;
  if (!gpu) {
    throw new Error(
      "WebGPU is not available: a page needs HTTPS or localhost, and Node needs `gpu: create([])` from 'webgpu'",
    );
  }
  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('WebGPU has no adapter here');
  const { info, limits } = adapter;
  if (!takesSoftware && isSoftware(info)) throw new Error('WebGPU has only a software adapter here');
  const { maxBufferSize, maxStorageBufferBindingSize } = limits;
  const device = await adapter.requestDevice({
    label: 'octohit',
    requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
  });
  return { device, info, gpu };
}
