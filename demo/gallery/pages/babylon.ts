import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { CreatePickingRay } from '@babylonjs/core/Culling/ray.core.js';
import { Engine } from '@babylonjs/core/Engines/engine.js';
import { Color4 } from '@babylonjs/core/Maths/math.color.js';
import { Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { CreateSphere } from '@babylonjs/core/Meshes/Builders/sphereBuilder.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createWorld } from 'octohit';
import { addNode } from 'octohit/babylon';
import { openGpu } from '../../gpu.js';
import { createGarden, glowing } from '../models/garden.js';
import { eachFrame, find, show } from '../page.js';

const [BEAMS, RANGE, LAMP] = [1000, 12, new Vector3(0, 1.2, 0)];
const canvas = find<HTMLCanvasElement>('canvas');
const engine = new Engine(canvas, true, { limitDeviceRatio: 2 }, true);
const scene = new Scene(engine);
scene.clearColor = Color4.FromHexString('#0b0f18ff');
// The world does the picking.
scene.skipPointerMovePicking = scene.skipPointerDownPicking = scene.skipPointerUpPicking = true;
const camera = new ArcRotateCamera('camera', -1.4, 0.95, 22, new Vector3(0, -1, 0));
Object.assign(camera, { lowerRadiusLimit: 10, upperRadiusLimit: 40, upperBetaLimit: 1.5 }).attachControl();

const garden = createGarden(scene);
const world = await createWorld({ device: (await openGpu())?.device });
const binding = addNode(world, garden.root, { animate: true });

// These are not under the garden's root, so nothing hits them.
Object.assign(CreateSphere('lamp', { diameter: 0.4, segments: 8 }), { material: glowing('#ffd9de'), position: LAMP });
// A fan of light, with a vertex at the end of each beam and the last at the lamp.
const [rim, colors] = [new Float32Array(3 * BEAMS + 3), new Float32Array(4 * BEAMS + 4).fill(1)];
LAMP.toArray(rim, 3 * BEAMS);
const fan = Object.assign(new Mesh('fan'), { material: glowing('#ff3d5e', 0.8), hasVertexAlpha: true });
fan.setVerticesData('position', rim, true).setVerticesData('color', colors, true);
fan.setIndices(Array.from({ length: BEAMS }, (_, i) => [BEAMS, i, (i + 1) % BEAMS]).flat());
fan.alwaysSelectAsActiveMesh = true;
const sparks = CreateBox('sparks', { size: 0.07 });
Object.assign(sparks, { material: glowing('#ffd9de'), alwaysSelectAsActiveMesh: true });
const places = new Float32Array(16 * BEAMS).map((_, i) => +((i % 16) % 5 === 0));
sparks.thinInstanceSetBuffer('matrix', places, 16, false);
const pin = CreateCylinder('pin', { height: 0.9, diameterTop: 0.35, diameterBottom: 0 });
Object.assign(pin, { material: glowing('#ffffff'), renderingGroupId: 1 });
const turn = (pin.rotationQuaternion = new Quaternion());

let pointer: PointerEvent | undefined;
canvas.onpointermove = canvas.onpointerdown = (event) => (pointer = event);

function pick(): void {
  const ray = pointer && CreatePickingRay(scene, pointer.offsetX, pointer.offsetY, null, camera);
  const hit = ray && world.castSegment(ray.origin.asArray(), ray.origin.add(ray.direction.scale(100)).asArray());
  const source = hit && binding.sourceOf(hit.body);
  show('picked', source ? `${source.object.name} ${source.instance ?? ''}`.trim() : 'nothing');
  show('faceId', hit?.triangle ?? '–');
  pin.isVisible = Boolean(hit);
  if (!hit) return;
  const normal = Vector3.FromArray(hit.faceNormal);
  pin.position.fromArray(hit.point).addInPlace(normal.scale(0.45));
  Quaternion.FromUnitVectorsToRef(Vector3.Up(), normal, turn);
}

const start = new Float32Array(3 * BEAMS).map((_, i) => LAMP.asArray()[i % 3]);
const end = new Float32Array(3 * BEAMS);
let time = 0;
eachFrame(async (dt) => {
  time += dt;
  garden.pose(time);
  binding.sync();

  for (let i = 0; i < BEAMS; i++) {
    const angle = (2 * Math.PI * i) / BEAMS;
    end.set([RANGE * Math.cos(angle), LAMP.y + 0.8 * Math.sin(angle + time / 2), RANGE * Math.sin(angle)], 3 * i);
    colors[4 * i + 3] = 0;
  }
  const { count, query, point, fraction } = await world.castSegments({ start, end });
  rim.set(end);
  for (let i = 0; i < count; i++) {
    rim.set(point.subarray(3 * i, 3 * i + 3), 3 * query[i]);
    colors[4 * query[i] + 3] = 1 - fraction[i];
    places.set(point.subarray(3 * i, 3 * i + 3), 16 * i + 12);
  }
  fan.updateVerticesData('position', rim).updateVerticesData('color', colors);
  sparks.thinInstanceCount = count;
  sparks.thinInstanceBufferUpdated('matrix');
  show('backend', world.backend);
  show('bodies', binding.bodies.length);
  show('beams stopped', count);

  engine.resize();
  // An upright window fits the garden by its width.
  camera.fov = 2 * Math.atan(0.42 * Math.max(1, 1.2 / engine.getAspectRatio(camera)));
  pick();
  engine.beginFrame();
  scene.render();
  engine.endFrame();
});
