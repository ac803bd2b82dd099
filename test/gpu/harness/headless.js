// Runs bundled suites in this process, which is Node or Deno. Started by ../run.js and by the kit.
import process from 'node:process';
import { pathToFileURL } from 'node:url';

const [name, folder, pattern, ...suites] = process.argv.slice(2);
/** `no-wasm` runs the tests of `cpu`, on the JavaScript filter. */
const runtime = name === 'no-wasm' ? 'cpu' : name;
if (name === 'no-wasm') delete globalThis.WebAssembly;
const urlOf = (name) => pathToFileURL(`${folder}/${name}.js`).href;

async function findWebGpu() {
  if (runtime === 'cpu') return undefined;
  if (runtime === 'deno') return navigator.gpu;
  const { create, globals } = await import('webgpu');
  Object.assign(globalThis, globals);
  return create([]);
}

const { Host, reportSuites } = await import(urlOf('runner'));
const host = new Host(runtime, await findWebGpu(), Boolean(process.env.OCTOHIT_BRIEF));
process.exit(
  await reportSuites(host, { suites, pattern, urlOf: (suite) => urlOf(`${suite}.suite`), print: console.log }),
);
