// Meshes and cases that are not part of the repository, from the folder that OCTOHIT_DATA names.
import { Skip } from './skip.js';

// In a browser, the harness serves the folder and says where.
const folder = globalThis.sharedDataUrl ?? globalThis.process?.env.OCTOHIT_DATA;

export const hasSharedData = Boolean(folder);
export const NO_SHARED_DATA = 'needs the shared data: set OCTOHIT_DATA';

/** Reads a file such as 'meshes/spot.obj'. Without the folder, it skips a conformance test. */
export async function readShared(path: string): Promise<Uint8Array<ArrayBuffer>> {
  if (!folder) throw new Skip(NO_SHARED_DATA);
  if (!globalThis.sharedDataUrl) {
    return new Uint8Array(process.getBuiltinModule('node:fs').readFileSync(`${folder}/${path}`));
  }
  const response = await fetch(folder + path);
  if (!response.ok) throw new Error(`${path} is missing from OCTOHIT_DATA`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function readSharedJson(path: string) {
  return JSON.parse(new TextDecoder().decode(await readShared(path)));
}
