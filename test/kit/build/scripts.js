// The kit's JavaScript, with every package but Dawn and Jolt bundled in.
import { spawnSync } from 'node:child_process';
import { cpSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { findRelease } from '../../bench/release.js';
import { bundleSuites, listSuites } from '../../gpu/harness/bundle.js';
import { fromRoot } from '../../tools/paths.js';

/** A build for each program, so that the benchmark and the release share no module and no compiled code. */
const bundle = (input, outDir) =>
  build({
    configFile: fromRoot('vite.config.ts'),
    logLevel: 'error',
    ssr: { noExternal: true, external: ['webgpu', 'jolt-physics'] },
    build: {
      ssr: input,
      outDir,
      target: 'node20',
      copyPublicDir: false,
      rolldownOptions: { output: { entryFileNames: 'main.js' } },
    },
  });

/** Its threads load its file by name, so it can't be bundled. Node needs only the build with SIMD. */
function copyJolt(folder) {
  for (const file of ['package.json', 'LICENSE', 'dist/jolt-physics.multithread.wasm-compat.js']) {
    const path = `node_modules/jolt-physics/${file}`;
    cpSync(fromRoot(path), join(folder, path));
  }
}

function describeCommit() {
  const { stdout } = spawnSync('git', ['describe', '--always', '--dirty'], { cwd: fromRoot('.'), encoding: 'utf8' });
  return stdout?.trim() || 'unknown';
}

export async function addScripts(folder) {
  const suites = listSuites();
  renameSync(await bundleSuites(suites), join(folder, 'suites'));
  // The suites were bundled from it, and hold their own copy.
  rmSync(join(folder, 'suites/package'), { recursive: true });

  const release = await findRelease();
  const programs = {
    launcher: fromRoot('test/kit/launcher/main.js'),
    probe: fromRoot('test/kit/launcher/probe.js'),
    conformance: fromRoot('test/gpu/harness/headless.js'),
    bench: fromRoot('test/bench/main.ts'),
    ...(release && { release }),
  };
  for (const [name, input] of Object.entries(programs)) await bundle(input, join(folder, name));
  copyJolt(folder);

  const manifest = { type: 'module', commit: describeCommit(), suites, hasRelease: Boolean(release) };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
}
