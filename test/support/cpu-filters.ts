// Separate loads of the engine for unit tests, each with a module of its own or with none.
import { vi } from 'vitest';

/** `memories` lists those of the instances that this load has made. With `hasWasm` false it can make none. */
export async function loadEngine(hasWasm: boolean) {
  vi.resetModules();
  const memories: WebAssembly.Memory[] = [];
  vi.doMock('../../src/search/wasm/module.js', async (original) => {
    const { instantiate } = await original();
    return {
      instantiate(imports) {
        if (!hasWasm) throw new WebAssembly.CompileError('forbidden');
        const exports = instantiate(imports);
        memories.push(exports.memory);
        return exports;
      },
    };
  });
  return { ...(await import('octohit')), memories };
}
