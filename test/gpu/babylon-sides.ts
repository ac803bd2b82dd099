// Runs in the browser: what Babylon really draws of a square, beside what a cast from the camera says of it.
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createWorld } from 'octohit';
import { addNode } from 'octohit/babylon';
import { glowing } from '../../demo/gallery/models/garden.js';

const CHANGES = {
  'as built': () => 0,
  'mirrored node': (mesh) => (mesh.scaling.x = -1),
  'mirrored thin instance': (mesh) => mesh.thinInstanceAdd(Matrix.Scaling(-1, 1, 1)),
  'mesh orientation': (mesh) => (mesh.sideOrientation = 1 - mesh.sideOrientation),
  'material orientation': (mesh) => (mesh.material.sideOrientation = 1 - mesh.sideOrientation),
  'cullBackFaces off': (mesh) => (mesh.material.cullBackFaces = false),
};

export async function compareSides() {
  const engine = new Engine(Object.assign(document.createElement('canvas'), { width: 8, height: 8 }));
  const rows = [];
  for (const useRightHandedSystem of [false, true]) {
    const scene = Object.assign(new Scene(engine), { useRightHandedSystem, clearColor: new Color4(0, 0, 0, 1) });
    const camera = new ArcRotateCamera('camera', Math.PI / 2, Math.PI / 2, 3, Vector3.Zero());
    for (const [name, change] of Object.entries(CHANGES)) {
      const mesh = CreateBox(name, { size: 2 });
      mesh.setIndices(mesh.getIndices().slice(0, 6));
      mesh.material = glowing('#ffffff');
      change(mesh);
      await scene.whenReadyAsync();
      scene.render();
      const isDrawn = (await engine.readPixels(4, 4, 1, 1))[0] > 128;
      const world = await createWorld({ backend: 'cpu' });
      addNode(world, scene);
      const isFront = !world.castSegment(camera.position.asArray(), [0.1, 0.2, 0]).backFace;
      rows.push({ name, useRightHandedSystem, isDrawn, isFront });
      mesh.dispose();
    }
  }
  return rows;
}
