import { createWorld, type CastHit } from 'octohit';
import { addObject } from 'octohit/three';
import {
  CylinderGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  Raycaster,
  SphereGeometry,
  Vector2,
  Vector3,
} from 'three/webgpu';
import { Runner } from '../models/runner.js';
import { find, show } from '../page.js';
import { createStage } from '../stage.js';

const [RUNNERS, VOLLEY, MOST_MARKS] = [14, 300, 150];

const { device, scene, camera, orbit, run } = await createStage(0x1a2233, 6);
orbit([0, 3.4, 8], [0, 0.6, 0]);
const ground = new Mesh(new CylinderGeometry(5, 5, 0.2, 64), new MeshLambertMaterial({ color: 0x5a6678 })).translateY(
  -0.1,
);
ground.receiveShadow = true;
const runners = Array.from({ length: RUNNERS }, (_, i) => new Runner(i / RUNNERS));
const crowd = new Group().add(...runners);
scene.add(ground, crowd);

const world = await createWorld({ device });
// With `animate`, each sync follows the skeletons. The runners share one mesh, and nothing is built again.
const binding = addObject(world, crowd, {
  animate: true,
  filter: (object) => object === crowd || object instanceof Runner,
});

/** A triangle and the weights of its corners name a place on the skin, in any pose. */
const marks: { mesh: Mesh; runner: Runner; triangle: number; weights: Vector3 }[] = [];
const paint = new Mesh(new SphereGeometry(0.04, 8, 6), new MeshBasicMaterial({ color: 0xfff27a }));
let [shots, hits, time] = [0, 0, 0];

function mark({ body, triangle, barycentric }: CastHit): void {
  const mesh = (marks.length === MOST_MARKS && marks.shift()?.mesh) || paint.clone();
  const runner = binding.sourceOf(body)?.object as Runner;
  marks.push({ mesh, runner, triangle, weights: new Vector3(...barycentric) });
  runner.add(mesh);
  hits++;
  show('last hit', Runner.partOf(triangle));
}

function follow({ mesh, runner, triangle, weights }: (typeof marks)[number]): void {
  const corners = runner.geometry.index?.array.subarray(3 * triangle, 3 * triangle + 3) ?? [];
  mesh.position.setScalar(0);
  corners.forEach((vertex, i) =>
    mesh.position.addScaledVector(runner.getVertexPosition(vertex, new Vector3()), weights.getComponent(i)),
  );
}

function aim(x: number, y: number): number[] {
  const raycaster = new Raycaster();
  raycaster.setFromCamera(new Vector2(x, y), camera);
  return raycaster.ray.at(100, new Vector3()).toArray();
}

find('canvas').onclick = ({ clientX, clientY }) => {
  const end = aim((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight);
  const hit = world.castSegment(camera.position.toArray(), end);
  if (hit) mark(hit);
  shots++;
};

find('#volley').onclick = async () => {
  const start = Array.from({ length: VOLLEY }, () => camera.position.toArray()).flat();
  const end = Array.from({ length: VOLLEY }, () => aim(1.4 * Math.random() - 0.7, 0.8 * Math.random() - 0.4)).flat();
  // The runners go on meanwhile, and the shots meet them as they were at the call.
  for (const hit of await world.castSegments({ start, end })) mark(hit);
  shots += VOLLEY;
};

run((dt) => {
  time += dt;
  runners.forEach((runner, i) => {
    const [radius, way] = i % 3 ? [3.6, 1] : [1.8, -1];
    const angle = (2 * Math.PI * i) / RUNNERS + (1.6 * way * time) / radius;
    runner.position.set(radius * Math.sin(angle), 0, radius * Math.cos(angle));
    runner.rotation.y = angle + (way * Math.PI) / 2;
    runner.stride(6 * time + i);
  });
  binding.sync();
  marks.forEach(follow);
  show('backend', world.backend);
  show('shots', shots);
  show('hits', hits);
});
