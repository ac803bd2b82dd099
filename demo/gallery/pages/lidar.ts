import { createWorld } from 'octohit';
import { addObject } from 'octohit/three';
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  CylinderGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  Points,
  PointsMaterial,
} from 'three/webgpu';
import { Runner } from '../models/runner.js';
import { createYard } from '../models/yard.js';
import { find, show } from '../page.js';
import { createStage } from '../stage.js';

const { device, isFast, scene, orbit, run } = await createStage(0x070a12);
const [BEAMS, STEPS, RANGE] = [isFast ? 64 : 40, isFast ? 2048 : 900, 40];
orbit([13, 15, 21], [0, -1, 0]);

const [yard, runner] = [createYard(), new Runner(0.1)];
const scenery = new Group().add(yard, runner);
const dim = new MeshBasicMaterial({ color: 0x33425e, transparent: true, opacity: 0.3, depthWrite: false });
scenery.traverse((object) => object instanceof Mesh && (object.material = dim));
const sensor = new Mesh(new CylinderGeometry(0.25, 0.25, 0.4), new MeshBasicMaterial());
const positions = new BufferAttribute(new Float32Array(3 * BEAMS * STEPS), 3);
const colors = positions.clone();
const cloud = new Points(new BufferGeometry(), new PointsMaterial({ vertexColors: true, sizeAttenuation: false }));
cloud.geometry.setAttribute('position', positions).setAttribute('color', colors);
cloud.frustumCulled = false;
scene.add(scenery, sensor, cloud);

const world = await createWorld({ device });
addObject(world, yard);
const moving = addObject(world, runner, { animate: true });

const beams = Array.from({ length: BEAMS * STEPS }, (_, i) => {
  const pitch = -0.55 + (0.85 * Math.floor(i / STEPS)) / (BEAMS - 1);
  const yaw = (2 * Math.PI * i) / STEPS;
  return [Math.cos(pitch) * Math.cos(yaw), Math.sin(pitch), Math.cos(pitch) * Math.sin(yaw)];
}).flat();
const [start, end] = [new Float32Array(beams.length), new Float32Array(beams.length)];

const toggle = find('#walls');
toggle.onclick = () => (toggle.ariaPressed = String((scenery.visible = !scenery.visible)));

let time = 0;
run(async (dt) => {
  time += dt;
  sensor.position.set(1 + 2 * Math.sin(time / 3), 2.2, 3 + 2 * Math.cos(time / 3));
  runner.position.set(1 + 3.6 * Math.sin(-time / 2), 0, 3 + 3.6 * Math.cos(-time / 2));
  runner.rotation.y = -time / 2 - Math.PI / 2;
  runner.stride(6 * time);
  moving.sync();

  const origin = sensor.position.toArray();
  for (let i = 0; i < beams.length; i++) end[i] = (start[i] = origin[i % 3]) + RANGE * beams[i];
  // Only hits come back, so `point` is the point cloud.
  const { count, point, fraction } = await world.castSegments({ start, end });

  positions.set(point);
  const color = new Color();
  for (let i = 0; i < count; i++) color.setHSL(0.05 + 1.15 * fraction[i], 1, 0.55).toArray(colors.array, 3 * i);
  positions.needsUpdate = colors.needsUpdate = true;
  cloud.geometry.setDrawRange(0, count);
  show('backend', world.backend);
  show('rays', BEAMS * STEPS);
  show('returns', count);
  show('nearest', `${(RANGE * fraction.reduce((a, b) => Math.min(a, b), 1)).toFixed(1)} m`);
});
