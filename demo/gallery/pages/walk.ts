import { createWorld, type Vec3 } from 'octohit';
import { Character } from 'octohit/character';
import { addObject } from 'octohit/three';
import { BoxGeometry, Mesh, MeshLambertMaterial, SphereGeometry, Vector3 } from 'three/webgpu';
import { createControls } from '../first-person.js';
import { createYard } from '../models/yard.js';
import { show } from '../page.js';
import { createStage } from '../stage.js';

const [SPEED, JUMP_SPEED, GRAVITY, EYE_HEIGHT] = [5, 6.5, 18, 1.6];
const [GRENADE_RADIUS, THROW_SPEED, BOUNCE, GRIP, MOST_GRENADES] = [0.12, 11, 0.45, 0.5, 30];

const { device, scene, camera, run } = await createStage(0x9cc4ec, 22);
const world = await createWorld({ device });
const yard = createYard();
const lift = new Mesh(new BoxGeometry(3, 0.3, 3), new MeshLambertMaterial({ color: 0xf2b134 }));
lift.castShadow = lift.receiveShadow = true;
scene.add(yard, lift);
addObject(world, yard);
const moving = addObject(world, lift);

const player = new Character(world, { radius: 0.35, height: 1.8, position: [1.5, 0, 12] });
const controls = createControls(camera, throwGrenade);
let [rising, time] = [0, 0];

const grenades: { mesh: Mesh; velocity: Vector3 }[] = [];
const grenade = new Mesh(new SphereGeometry(GRENADE_RADIUS, 16, 8), new MeshLambertMaterial({ color: 0xe5362b }));
grenade.castShadow = true;

function throwGrenade(): void {
  const mesh = (grenades.length === MOST_GRENADES && grenades.shift()?.mesh) || grenade.clone();
  mesh.position.copy(camera.position);
  grenades.push({
    mesh,
    velocity: camera.getWorldDirection(new Vector3()).multiplyScalar(THROW_SPEED).add({ x: 0, y: 3, z: 0 }),
  });
  scene.add(mesh);
}

/** `blocking` passes over the ground that a grenade rolls along, so it needs no nudge. */
function fly(position: Vector3, velocity: Vector3, dt: number): void {
  velocity.y -= GRAVITY * dt;
  for (let bounce = 0; bounce < 4; bounce++) {
    const end = position.clone().addScaledVector(velocity, dt);
    const hit = world.castSegment(position.toArray(), end.toArray(), { radius: GRENADE_RADIUS, blocking: true });
    position.lerp(end, hit?.fraction ?? 1);
    if (!hit) return;
    dt *= 1 - hit.fraction;
    const normal = new Vector3(...hit.normal);
    const impact = -velocity.dot(normal);
    velocity.addScaledVector(normal, impact).setLength(Math.max(0, velocity.length() - GRIP * impact));
    if (impact > 2) velocity.addScaledVector(normal, BOUNCE * impact);
  }
}

run((dt) => {
  lift.position.set(-9.6, 1.5 - 1.4 * Math.cos((time += dt) / 2), -6.5);
  moving.sync();

  if (player.ground) rising = controls.takeJump() ? JUMP_SPEED : 0;
  rising -= GRAVITY * dt;
  const { x, z } = controls.heading();
  const travel: Vec3 = [x * SPEED * dt, rising * dt, z * SPEED * dt];
  if (player.move(travel).hits.some(({ normal }) => normal[1] < -0.7)) rising = Math.min(rising, 0);
  camera.position.fromArray(player.position).y += EYE_HEIGHT;
  for (const { mesh, velocity } of grenades) fly(mesh.position, velocity, dt);

  show('backend', world.backend);
  show('height', player.position[1].toFixed(1));
  show('grenades', grenades.length);
  show('at rest', grenades.filter(({ velocity }) => velocity.length() < 0.01).length);
});
