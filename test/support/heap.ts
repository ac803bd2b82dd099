// JavaScript memory, in Node. Its modules are fetched late, so that suites which use these still load in a browser.

/** Left out are the profiler itself, and Node's timers: Dawn polls through them for as long as it waits. */
function allocatedByModules({ callFrame, selfSize, children }, calledByModule = false): number {
  if (callFrame.url === 'node:inspector') return 0;
  const counts = calledByModule || callFrame.url.startsWith('file:');
  return children.reduce((sum, child) => sum + allocatedByModules(child, counts), counts ? selfSize : 0);
}

/** Bytes allocated during `call`, garbage included, as V8's sampling profiler estimates them. */
export async function measureHeap(call: () => Promise<void> | void): Promise<number> {
  const { Session } = process.getBuiltinModule('node:inspector/promises');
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

/** What is still in use once the garbage is gone. Needs --expose-gc. */
export async function liveMemory(): Promise<{ buffers: number; total: number }> {
  // What freshly optimised code held, and the buffers that a collection finds, are released only some turns later.
  for (let turn = 0; turn < 10; turn++) {
    globalThis.gc();
    await new Promise((resume) => setTimeout(resume));
  }
  const usage = process.memoryUsage();
  return { buffers: usage.arrayBuffers, total: usage.heapUsed + usage.arrayBuffers };
}

/** The same as `measureHeap`, with the contents of typed arrays, as far as they outlast `call` uncollected. */
export async function measureAllocation(call: () => Promise<void>): Promise<number> {
  const before = await liveMemory();
  let buffers = 0;
  const heap = await measureHeap(async () => {
    await call();
    buffers = process.memoryUsage().arrayBuffers - before.buffers;
  });
  return heap + Math.max(0, buffers);
}
