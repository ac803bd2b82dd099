// What the suite needs from Node in place of a browser.

import { readdirSync } from 'node:fs';
import { constants, setPriority } from 'node:os';
import { summarizeAdapter } from '../../demo/bench/suite/adapter.js';

/** Dawn crashes if the object that its devices came from is collected. */
const keptAlive: GPU[] = [];

export async function openDawn(adapterName?: string): Promise<GPU> {
  const { create, globals } = await import('webgpu');
  const gpu = create([
    'disable-dawn-features=timestamp_quantization',
    ...(adapterName ? [`adapter=${adapterName}`] : []),
  ]);
  keptAlive.push(gpu);

  // three.js looks for these. It draws no frames here, so none is ever scheduled.
  Object.assign(globalThis, globals, { self: globalThis, requestAnimationFrame: () => 0, cancelAnimationFrame() {} });
  Object.defineProperty(globalThis, 'navigator', { value: { gpu, userAgent: 'Node.js' }, configurable: true });
  return gpu;
}

const threads = () => (process.platform === 'linux' ? readdirSync('/proc/self/task').map(Number) : []);

/**
 * A software adapter's threads would push the main thread off its core as it submits, and their work would count as its
 * time. So the threads that `open` starts for one give way.
 */
export async function withYieldingThreads(open: () => Promise<GPUDevice>): Promise<GPUDevice> {
  const before = threads();
  const device = await open();
  if (!summarizeAdapter(device.adapterInfo).software) return device;
  for (const id of threads()) if (!before.includes(id)) setPriority(id, constants.priority.PRIORITY_LOW);
  return device;
}
