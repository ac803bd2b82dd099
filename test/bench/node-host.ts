// What the suite needs from Node in place of a browser.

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
