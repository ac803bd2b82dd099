import { mkdirSync, mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build, loadConfigFromFile } from 'vite';
import { fromRoot } from '../../tools/paths.js';

export function listSuites(pattern = '') {
  return readdirSync(fromRoot('test/gpu/suites'))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => basename(file, '.ts'))
    .filter((suite) => new RegExp(pattern).test(suite));
}

/** The suites run the package as it is published. */
async function buildPackage(outDir) {
  await build({ configFile: fromRoot('vite.package.config.ts'), logLevel: 'error', build: { outDir } });
  return [
    { find: /^octohit$/, replacement: join(outDir, 'index.js') },
    { find: /^octohit\/(\w+)$/, replacement: join(outDir, '$1/index.js') },
  ];
}

/** Writes plain JavaScript that every runtime can load, and returns the new folder that holds it. */
export async function bundleSuites(suites) {
  mkdirSync(fromRoot('.cache'), { recursive: true });
  const outDir = mkdtempSync(fromRoot('.cache/conformance-'));
  const entries = suites.map((suite) => [`${suite}.suite`, fromRoot(`test/gpu/suites/${suite}.ts`)]);
  const { config } = await loadConfigFromFile({ command: 'build', mode: 'production' }, fromRoot('vite.config.ts'));
  await build({
    configFile: false,
    base: './',
    plugins: config.plugins,
    resolve: { alias: await buildPackage(join(outDir, 'package')) },
    root: fromRoot('test'),
    logLevel: 'error',
    worker: { format: 'es' },
    build: {
      outDir,
      minify: false,
      sourcemap: true,
      // Stack traces need only the positions, and the sources would add 2 MB to the kit.
      rolldownOptions: { output: { sourcemapExcludeSources: true } },
      target: 'es2022',
      lib: {
        entry: { runner: fromRoot('test/gpu/harness/runner.ts'), ...Object.fromEntries(entries) },
        formats: ['es'],
      },
    },
  });
  writeFileSync(join(outDir, 'index.html'), '<!doctype html><title>Conformance</title><link rel="icon" href="data:,">');
  return outDir;
}
