// Every sample file, held to the triangle count and the bounds in the README beside it.
import { Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptDecoder } from 'meshoptimizer';
import { createWorld } from 'octohit';
import { addDocument } from 'octohit/gltf';
import { addObject } from 'octohit/three';
import { DoubleSide, Mesh } from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { expect, test } from 'vitest';
import { hasSharedData, NO_SHARED_DATA, readShared } from '../../support/shared-data.js';
import { loadInThree, sameInDocument } from './gltf-in-three.js';
import { boundsOf, expectCastsAgree, meshCountOf, sameInThree, sizeOf, triangleCountOf } from './raycaster.js';

const INSTANCED = 'formats/24_gpu_instancing.gltf';
/** three's loader gives no mesh for an object that mixes points, lines and faces. */
const UNREAD_BY_THREE = 'formats/obj-points-lines-faces.obj';

async function listed(folder: string) {
  const rows = new TextDecoder()
    .decode(await readShared(`${folder}/README.md`))
    .split('\n')
    .filter((line) => line.startsWith('| `'));
  return rows.map((row) => {
    const [, file, , , triangles, bounds] = row.split('|').map((cell) => cell.trim());
    const [min, max] = [...bounds.matchAll(/\((.*?)\)/g)].map(([, numbers]) => numbers.split(',').map(Number));
    return {
      path: `${folder}/${file.replaceAll('`', '')}`,
      triangles: Number(triangles.replaceAll(',', '')),
      min,
      max,
    };
  });
}

const files = hasSharedData ? [...(await listed('formats')), ...(await listed('meshes'))] : [];
const isGltf = ({ path }) => /\.gl(b|tf)$/.test(path);
const io = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.ERROR))
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({ 'draco3d.decoder': await draco.createDecoderModule(), 'meshopt.decoder': MeshoptDecoder });
const onDisk = (path: string) => `${process.env.OCTOHIT_DATA}/${path}`;

async function expectAsListed(file, add, root, isSame) {
  const world = await createWorld({ backend: 'cpu' });
  const binding = add(world);
  expect(triangleCountOf(binding)).toBe(file.triangles);
  if (file.triangles === 0) return;
  const size = sizeOf(file);
  const found = await boundsOf(world, size);
  // The README gives four digits.
  const near = (value: number) =>
    expect.toSatisfy(
      (actual: number) => Math.abs(actual - value) <= 5e-4 * Math.abs(value) + 1e-5 * size,
      `near ${value}`,
    );
  expect(found).toEqual({ min: file.min.map(near), max: file.max.map(near) });
  expectCastsAgree(world, root, found, isSame(binding), file.triangles > 20_000 ? 40 : 150);
}

test('the READMEs list the files', ({ skip }) => {
  skip(!hasSharedData, NO_SHARED_DATA);
  expect([files.filter(isGltf).length, files.length]).toEqual([27, 50]);
});

test.for(files.filter(isGltf))('$path, through both adapters', async (file) => {
  const document = await io.read(onDisk(file.path));
  // three decodes Draco only in a browser's worker, so it gets that one file decoded.
  const compression = document
    .getRoot()
    .listExtensionsUsed()
    .find(({ extensionName }) => extensionName.includes('draco'));
  const addToWorld = (world) => addDocument(world, document);
  compression?.dispose();
  const root = await loadInThree(compression ? await io.writeJSON(document) : await io.readAsJSON(onDisk(file.path)));
  await expectAsListed(file, addToWorld, root, sameInDocument);
  await expectAsListed(file, (world) => addObject(world, root), root, sameInThree);
  if (file.triangles > 20_000) return;
  await expectAsListed(file, (world) => addDocument(world, document, { animate: true }), root, sameInDocument);
  await expectAsListed(file, (world) => addObject(world, root, { animate: true }), root, sameInThree);
});

test.for(files.filter((file) => !isGltf(file) && file.path !== UNREAD_BY_THREE))(
  "$path, through three's loader",
  async (file) => {
    const bytes = Uint8Array.from(await readShared(file.path));
    const root = file.path.endsWith('.obj')
      ? new OBJLoader().parse(new TextDecoder().decode(bytes))
      : new Mesh(new (file.path.endsWith('.stl') ? STLLoader : PLYLoader)().parse(bytes.buffer));
    root.traverse(({ material = [] }) => [material].flat().forEach((each) => (each.side = DoubleSide)));
    await expectAsListed(file, (world) => addObject(world, root), root, sameInThree);
  },
);

test('1,899 instances are 1,899 bodies of one mesh', async ({ skip }) => {
  skip(!hasSharedData, NO_SHARED_DATA);
  const world = await createWorld({ backend: 'cpu' });
  const root = await loadInThree(await io.readAsJSON(onDisk(INSTANCED)));
  for (const binding of [addDocument(world, await io.read(onDisk(INSTANCED))), addObject(world, root)]) {
    const sizes = binding.bodies.map((body) => binding.sourceOf(body).mesh.triangleCount);
    expect(sizes.filter((size) => size === 4032)).toHaveLength(1899);
    expect([sizes.length, meshCountOf(binding)]).toEqual([1900, 2]);
  }
});
