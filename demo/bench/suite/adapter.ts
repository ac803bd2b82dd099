import type { AdapterSummary } from './results.js';

export const requestAdapter = (gpu: GPU): Promise<GPUAdapter | null> =>
  gpu.requestAdapter({ powerPreference: 'high-performance' });

/** One device for every GPU contender, at WebGPU's default limits. */
export async function requestDevice(gpu: GPU): Promise<GPUDevice | undefined> {
  const adapter = await requestAdapter(gpu);
  return adapter?.requestDevice({
    requiredFeatures: adapter.features.has('timestamp-query') ? ['timestamp-query'] : [],
  });
}

export function summarizeAdapter(info: GPUAdapterInfo): AdapterSummary {
  const name = [...new Set([info.vendor, info.architecture, info.device, info.description])].filter(Boolean).join(' ');
  const software = info.isFallbackAdapter || /swiftshader|llvmpipe|lavapipe|software|basic render/i.test(name);
  return { name: name || 'unnamed', software };
}
