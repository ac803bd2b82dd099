// What the suite needs from Node in place of a browser.
import { Session } from 'node:inspector/promises';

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

/** Left out are the profiler itself, and Node's timers: Dawn polls through them for as long as it waits. */
function allocatedByModules({ callFrame, selfSize, children }, calledByModule = false): number {
  if (callFrame.url === 'node:inspector') return 0;
  const counts = calledByModule || callFrame.url.startsWith('file:');
  return children.reduce((sum, child) => sum + allocatedByModules(child, counts), counts ? selfSize : 0);
}

/** Bytes allocated during `call`, garbage included, as V8's sampling profiler estimates them. */
export async function measureHeap(call: () => Promise<void> | void): Promise<number> {
  const session = new Session();
  session.connect();
  try {
    await session.post('HeapProfiler.startSampling', {
      samplingInterval: 2048,
      includeObjectsCollectedByMajorGC: true,
      includeObjectsCollectedByMinorGC: true,
    });
    await call();
    return allocatedByModules((await session.post('HeapProfiler.stopSampling')).profile.head);
  } finally {
    session.disconnect();
  }
}
