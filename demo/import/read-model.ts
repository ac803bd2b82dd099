import type { Object3D } from 'three';
import { readGlb } from './glb.js';
import { readObj } from './obj.js';
import { readPly } from './ply.js';
import { readStl } from './stl.js';

const READERS = new Map<string, (bytes: ArrayBuffer) => Object3D | Promise<Object3D>>([
  ['glb', readGlb],
  ['obj', readObj],
  ['stl', readStl],
  ['ply', readPly],
]);

/** An error's message names the cause, in words that follow "Can't use <file>:". */
export async function readModel(file: File): Promise<Object3D> {
  const read = READERS.get(file.name.slice(file.name.lastIndexOf('.') + 1).toLowerCase());
  if (!read) throw new Error('it is not a GLB, OBJ, STL or PLY file');
  if (file.size === 0) throw new Error('it is empty');
  return read(await file.arrayBuffer());
}
