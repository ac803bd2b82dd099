// Finds a Vulkan driver. Containers often have NVIDIA's libraries but not the manifests that lead to them.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fromKit } from './contents.js';

/** Where Kubernetes mounts the host's driver. */
const NVIDIA = '/usr/local/nvidia';

function writeManifest(name, driver) {
  writeFileSync(fromKit(name), JSON.stringify({ file_format_version: '1.0.0', ICD: driver }));
  return fromKit(name);
}

const throughNvidia = (library) => ({
  source: `the kit's manifest for ${library}`,
  variables: {
    VK_DRIVER_FILES: writeManifest(`${library}.json`, { library_path: library, api_version: '1.3.0' }),
    __EGL_VENDOR_LIBRARY_FILENAMES: writeManifest('egl.json', { library_path: 'libEGL_nvidia.so.0' }),
    LD_LIBRARY_PATH: `${process.env.LD_LIBRARY_PATH}:${NVIDIA}/lib64:${NVIDIA}/lib`,
  },
});

function candidates() {
  const named = process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES;
  if (named) {
    // The programs run in another folder.
    const paths = named.split(':').map((path) => resolve(path));
    return [{ source: named, variables: { VK_DRIVER_FILES: paths.join(':') } }];
  }
  const system = { source: "the system's manifests", variables: {} };
  return [system, throughNvidia('libGLX_nvidia.so.0'), throughNvidia('libEGL_nvidia.so.0')];
}

/**
 * The first driver with a hardware adapter, else the first with any, as `{ adapter, source, variables }` or undefined.
 * `complaints` holds what the loader and Dawn said on the way.
 */
export function findDriver() {
  let driver;
  let complaints = '';
  for (const candidate of candidates()) {
    const { status, signal, stdout, stderr } = spawnSync(process.execPath, [fromKit('probe/main.js')], {
      env: { VK_LOADER_DEBUG: 'error,warn', ...process.env, ...candidate.variables },
      encoding: 'utf8',
      timeout: 60_000,
      killSignal: 'SIGKILL',
    });
    const adapter = status === 0 && JSON.parse(stdout.trim().split('\n').at(-1));
    if (adapter && !adapter.software) return { driver: { ...candidate, adapter }, complaints };
    if (adapter) driver ??= { ...candidate, adapter };
    complaints += `With ${candidate.source}: ${adapter ? adapter.name : (signal ?? 'no adapter')}\n${stderr}\n`;
  }
  return { driver, complaints };
}
