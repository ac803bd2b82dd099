import { Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import { createWorld } from 'octohit';
import { addObject } from 'octohit/three';
import { readdirSync } from 'node:fs';
import { BackSide, DoubleSide, FrontSide, MeshBasicMaterial } from 'three';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { expect, test } from 'vitest';
import { hasSharedData, NO_SHARED_DATA, readShared } from '../../support/shared-data.js';
import { loadInThree } from './gltf-in-three.js';
import { triangleCountOf } from './raycaster.js';
import { expectPicksAgree } from './same-hits.js';

const onDisk = (path: string) => `${process.env.OCTOHIT_DATA}/${path}`;
const io = new NodeIO().setLogger(new Logger(Logger.Verbosity.ERROR)).registerExtensions(ALL_EXTENSIONS);
const listed = (folder: string, pattern: RegExp) =>
  readdirSync(onDisk(folder))
    .filter((file) => pattern.test(file))
    .map((file) => `${folder}/${file}`);
/** three decodes Draco only in a browser's worker. */
const files = hasSharedData
  ? [...listed('meshes', /\.(glb|obj)$/), ...listed('formats', /^(?!.*draco).*\.gl(b|tf)$/i)]
  : [];

test('there are scenes to pick in', ({ skip }) => {
  skip(!hasSharedData, NO_SHARED_DATA);
  expect(files.length).toBeGreaterThan(25);
});

test.for(files)("raycast gives the Raycaster's hits in %s", async (path) => {
  const root = path.endsWith('.obj')
    ? new OBJLoader().parse(new TextDecoder().decode(await readShared(path)))
    : await loadInThree(await io.readAsJSON(onDisk(path)));
  const materials = [DoubleSide, FrontSide, BackSide].map((side) => new MeshBasicMaterial({ side }));
  root.getObjectsByProperty('isMesh', true).forEach((mesh, i) => (mesh.material = materials[i % 3]));
  const binding = addObject(await createWorld({ backend: 'cpu' }), root);
  const triangles = triangleCountOf(binding);
  // three tests every triangle for every ray.
  const count = triangles > 200_000 ? 12 : triangles > 20_000 ? 25 : 80;
  if (triangles > 0) expectPicksAgree(binding, root, { count, tolerance: 1e-6 });
});
