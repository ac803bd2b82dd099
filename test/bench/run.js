// `npm run bench`. Node's own flags pass through: `node --cpu-prof test/bench/run.js ...` writes a profile.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fromRoot } from '../tools/paths.js';
import { findLavapipe, findSwiftShader, vulkanEnvironment } from '../tools/vulkan.js';
import { BUNDLE_VARIABLE, namesDriver, NO_ADAPTER, readFlags, refuse, RELEASE_VARIABLE, USAGE } from './flags.js';
import { findRelease } from './release.js';

/** A module runner reaches every import through a getter, which would slow the hot loops. A bundle doesn't. */
async function bundle(outDir) {
  const [entry, script] = [fromRoot('test/bench/main.ts'), join(outDir, 'main.js')];
  if (existsSync(script)) return script;
  const { build } = await import('vite');
  await build({
    configFile: fromRoot('vite.config.ts'),
    logLevel: 'error',
    build: { ssr: entry, outDir, target: 'node20' },
  });
  return script;
}

function driverEnvironment(adapter) {
  const preset = process.env.VK_ICD_FILENAMES;
  const findManifest = {
    lavapipe: () => (preset?.includes('lvp_icd') ? preset : findLavapipe()),
    swiftshader: findSwiftShader,
  };
  const manifest = findManifest[adapter] ? findManifest[adapter]() : adapter;
  if (!manifest || !existsSync(manifest)) {
    refuse(`--adapter is ${adapter}, but that driver wasn't found. Give the path of its manifest, a JSON file.`);
  }
  return { ...vulkanEnvironment(), VK_ICD_FILENAMES: manifest };
}

/** In a new process, since the Vulkan loader's path is read only as one starts. */
function launch(script, release, environment) {
  const args = [...process.execArgv, script, ...process.argv.slice(2)];
  const { status, signal } = spawnSync(process.execPath, args, {
    stdio: 'inherit',
    env: { ...process.env, ...environment, [RELEASE_VARIABLE]: release ?? '' },
  });
  if (signal) console.error(`The benchmark was ended by ${signal}`);
  return status ?? 1;
}

async function benchmark({ adapter }) {
  const driver = namesDriver(adapter) ? driverEnvironment(adapter) : undefined;
  mkdirSync(fromRoot('.cache'), { recursive: true });
  const folder = mkdtempSync(fromRoot('.cache/bench-'));
  try {
    const script = await bundle(process.env[BUNDLE_VARIABLE] || folder);
    const release = await findRelease();
    let status = launch(script, release, driver ?? (process.env.VK_ICD_FILENAMES && vulkanEnvironment()));
    if (status === NO_ADAPTER && adapter === 'auto') {
      console.error('Trying a software adapter.');
      status = launch(script, release, vulkanEnvironment());
    }
    if (status === NO_ADAPTER) console.error('Choose another with --adapter, or do without: --contenders cpu');
    return status;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const flags = readFlags();
if (flags.help) console.log(USAGE);
else process.exitCode = await benchmark(flags);
