/** The one device that the engine and the renderer share. */
export interface Gpu {
  device: GPUDevice;
  name: string;
  /** The CPU is standing in for a GPU. */
  software: boolean;
  lost: boolean;
}

/** Undefined without WebGPU. */
export async function openGpu(): Promise<Gpu | undefined> {
  try {
    const adapter = await navigator.gpu.requestAdapter({ powerPreference: 'high-performance' });
    if (!adapter) return undefined;
    const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
    const name = description || `${vendor} ${architecture}`.trim() || 'unnamed adapter';
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const requiredFeatures = (['timestamp-query'] as const).filter((feature) => adapter.features.has(feature));
    const device = await adapter.requestDevice({
      requiredFeatures,
      requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
    });
    const software = isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|basic render/i.test(name);
    const gpu = { device, name, software, lost: false };
    void device.lost.then(() => (gpu.lost = true));
    return gpu;
  } catch {
    return undefined;
  }
}
