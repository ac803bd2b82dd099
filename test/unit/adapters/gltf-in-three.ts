import type { JSONDocument } from '@gltf-transform/core';
import { MeshoptDecoder } from 'meshoptimizer';
import { locateTriangle } from 'octohit/gltf';
import { DoubleSide, MeshBasicMaterial } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

/** A file's scene by three's own loader, with double-sided materials. Node can neither fetch files nor decode images. */
export async function loadInThree({ json, resources }: JSONDocument) {
  const material = new MeshBasicMaterial({ side: DoubleSide });
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register((parser) => {
    parser.loadBuffer = (index: number) =>
      Promise.resolve(Uint8Array.from(resources[json.buffers[index].uri ?? '@glb.bin']).buffer);
    return { name: 'from memory' };
  });
  const meshes = json.meshes.map((mesh) => ({
    ...mesh,
    primitives: mesh.primitives.map((primitive) => ({ ...primitive, material: undefined })),
  }));
  const { scene } = await loader.parseAsync(JSON.stringify({ ...json, meshes }), '');
  scene.traverse((object) => {
    if (object.isMesh) object.material = material;
  });
  scene.updateMatrixWorld(true);
  return scene;
}

/** For `expectCastsAgree`: the same instance, and the same triangle of its primitive. */
export const sameInDocument = (binding) => (ours, theirs) => {
  const { object, instance } = binding.sourceOf(ours.body);
  return instance === theirs.instanceId && locateTriangle(object, ours.triangle).triangle === theirs.faceIndex;
};
