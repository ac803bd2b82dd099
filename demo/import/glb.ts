import { LoadingManager, MeshBasicMaterial } from 'three';
import type { Object3D } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { DRACO_GLTF_CONFIG, DRACOLoader } from 'three/addons/loaders/DRACOLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

const LENGTH_OFFSET = 8;
const HEADER_BYTES = LENGTH_OFFSET + 4;

/** Why the loader gave up. Its own words are the last resort, because they seldom name the cause. */
function faultOf(bytes: ArrayBuffer, thrown: unknown): string {
  const start = new TextDecoder().decode(bytes.slice(0, HEADER_BYTES)).trimStart();
  if (start.startsWith('glTF')) {
    const length = bytes.byteLength < HEADER_BYTES ? Infinity : new DataView(bytes).getUint32(LENGTH_OFFSET, true);
    if (bytes.byteLength < length) return 'it is cut short';
  } else if (!start.startsWith('{')) return 'it is not a GLB file';
  // Draco's worker rejects with its message, a plain object.
  return thrown instanceof Error ? thrown.message : 'its compressed geometry is damaged';
}

export async function readGlb(bytes: ArrayBuffer): Promise<Object3D> {
  // A file may name other files, and the page fetches none.
  const selfContained = new LoadingManager().setURLModifier((url) => {
    if (!url.startsWith('data:')) throw new Error(`it needs another file, ${url}`);
    return url;
  });
  const loader = new GLTFLoader(selfContained)
    .setDRACOLoader(new DRACOLoader().setDecoderPath(DRACO_GLTF_CONFIG))
    .setMeshoptDecoder(MeshoptDecoder)
    .register(() => ({ name: 'without-textures', loadMaterial: () => Promise.resolve(new MeshBasicMaterial()) }));
  const { scene, parser } = await loader.parseAsync(bytes, '').catch((cause: unknown) => {
    throw new Error(`it could not be read as GLB (${faultOf(bytes, cause)})`, { cause });
  });
  if (!scene) throw new Error('it has no scene that places its meshes');
  scene.traverse((object) => {
    const source = parser.associations.get(object);
    object.userData.isPrimitive = source?.meshes !== undefined && source.nodes === undefined;
  });
  return scene;
}
