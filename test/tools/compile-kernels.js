// Usage: node test/tools/compile-kernels.js [LABEL]
//
// Compiles every kernel whose label matches the regular expression, one after another and under its own name, and
// prints each label. Run it inside a tool that reports on the shaders that a driver is given, and that tool's rows
// come in the order of the labels. docs/performance.md, "Registers", has the method.
import { create, globals } from 'webgpu';
import { loadConfigFromFile, runnerImport } from 'vite';
import { fromRoot } from './paths.js';

// Not through a runner, which would be closed by the time that a plugin imports its compiler.
const { config } = await loadConfigFromFile({ command: 'serve', mode: 'development' }, fromRoot('vite.config.ts'));
const { module } = await runnerImport(fromRoot('test/support/every-kernel.ts'), { plugins: config.plugins });

Object.assign(globalThis, globals);
// Exported so that it stays alive: Dawn crashes if it is collected.
export const gpu = create(['enable-dawn-features=disable_symbol_renaming']);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('Dawn found no adapter: set VK_ICD_FILENAMES to the manifest of a Vulkan driver');
const device = await adapter.requestDevice();

const pattern = new RegExp(process.argv[2] ?? '');
for (const kernel of module.EVERY_KERNEL.filter(({ label }) => pattern.test(label))) {
  await module.Pipelines.of(device).compile([kernel]);
  console.log(kernel.label);
}
device.destroy();
