// The release that the current code is held against, built from the repository's history.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '../tools/paths.js';

const COMMIT = '68cf98a';
const MODULE = fromRoot(`.cache/release-${COMMIT}.mjs`);

/** Builds the package with the commit's own configuration and plugins, and today's node_modules. */
async function buildIn(folder) {
  const run = (command, args, cwd = folder) => execFileSync(command, args, { cwd, stdio: 'pipe' });
  run('git', ['archive', '--output', join(folder, 'source.tar'), COMMIT], fromRoot('.'));
  console.error(`Building the release, commit ${COMMIT}. Later runs reuse it.`);
  run('tar', ['-xf', 'source.tar']);
  run(process.execPath, [fromRoot('node_modules/vite/bin/vite.js'), 'build', '--config', 'vite.package.config.ts']);

  // The current code runs as one bundle. Left as many modules, the release would pay for every call between them.
  writeFileSync(join(folder, 'index.js'), "export * from './dist/index.js'; export * from './dist/combat/index.js';");
  const { build } = await import('vite');
  await build({
    configFile: false,
    root: folder,
    logLevel: 'error',
    build: { ssr: join(folder, 'index.js'), outDir: 'bundle', target: 'node20' },
  });
  return join(folder, 'bundle/index.js');
}

/** The path of the release as one module. Without it, as in a shallow clone, says why and returns undefined. */
export async function findRelease() {
  if (existsSync(MODULE)) return MODULE;
  const folder = mkdtempSync(fromRoot('.cache/release-'));
  try {
    renameSync(await buildIn(folder), MODULE);
    return MODULE;
  } catch (error) {
    const reason = String(error.stderr ?? error.message).trim();
    console.error(`The release, commit ${COMMIT}, isn't available, so the benchmark goes on without it: ${reason}`);
    return undefined;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
