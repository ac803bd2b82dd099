import { createWorld } from 'octohit';
import { addObject } from 'octohit/three';
import { createSceneNodes } from 'octohit/tsl';
import {
  Fn,
  hash,
  If,
  instancedArray,
  instanceIndex,
  materialColor,
  normalWorld,
  positionWorld,
  reflect,
  uniform,
  vec3,
  vec4,
} from 'three/tsl';
import { Fog, Mesh, MeshLambertNodeMaterial, type MeshLambertMaterial } from 'three/webgpu';
import { createParasol } from '../models/parasol.js';
import { Runner } from '../models/runner.js';
import { createStreaks } from '../models/streaks.js';
import { createYard } from '../models/yard.js';
import { find, notify, show } from '../page.js';
import { createStage } from '../stage.js';

const SKY = 0x232c3a;
const { device, isFast, renderer, scene, orbit, run } = await createStage(SKY);
const COUNT = isFast ? 24_000 : 5000;
orbit([4.6, 3.9, 6.2], [-0.8, 2.3, -6]);

const [yard, runner] = [createYard(), new Runner(0.6)];
runner.add(createParasol());
scene.add(yard, runner).fog = new Fog(SKY, 10, 40);
const world = await createWorld({ device });
addObject(world, yard);
const moving = addObject(world, runner, { animate: true });
show('backend', world.backend);

/** Where each drop is, and the seconds that it has left. */
const places = instancedArray(COUNT, 'vec4');
const rain = world.backend === 'gpu' ? createRain() : undefined;
if (!rain) notify('The rain needs WebGPU, which this browser does not offer.');
find<HTMLButtonElement>('#wet').disabled = !rain;

function createRain(): (dt: number) => void {
  const queries = createSceneNodes(world, renderer);
  // Beside each velocity is the time since the drop bounced, or 0.
  const motions = instancedArray(COUNT, 'vec4');
  const [place, motion] = [places.element(instanceIndex), motions.element(instanceIndex)];
  const [step, seed] = [uniform(0), uniform(0, 'uint')];
  const random = (n: number) => hash(instanceIndex.mul(6).add(seed).add(n));

  const fall = Fn(() => {
    If(place.w.lessThanEqual(0), () => {
      place.assign(
        vec4(
          vec3(random(0), random(1), random(2))
            .mul(vec3(30, 7, 22))
            .add(vec3(-15.5, 7, -15)),
          3,
        ),
      );
      motion.assign(vec4(0.6, -11, 0, 0));
    });
    If(motion.w.greaterThan(0), () => {
      motion.addAssign(vec4(0, step.mul(-12), 0, step));
    });
    // A miss has the cast's end as its point and a zero normal, so the drop flies on.
    const hit = queries.cast(place.xyz, place.xyz.add(motion.xyz.mul(step)));
    place.assign(vec4(hit.point.add(hit.normal.mul(0.01)), place.w.sub(step)));
    If(hit.found, () => {
      place.w.assign(motion.w.equal(0).select(0.4, 0));
      const scatter = vec3(random(3), random(4), random(5)).sub(0.5).mul(1.6);
      motion.assign(vec4(reflect(motion.xyz, hit.normal).mul(0.28).add(scatter), 0.02));
    });
  })().compute(COUNT);
  const hasBounced = motion.w.greaterThan(0);
  const tail = place.xyz.sub(motion.xyz.mul(hasBounced.select(motion.w.min(0.06), 0.05)));
  scene.add(createStreaks(COUNT, place.xyz, tail, hasBounced.select(place.w.mul(6).saturate(), isFast ? 0.14 : 0.3)));

  // The same queries in a material: a surface is dark unless something keeps the rain off it.
  const surface = positionWorld.add(normalWorld.mul(0.02));
  const isDry = queries.isBlocked(surface, surface.add(vec3(-0.6, 11, 0)));
  const colorNode = materialColor.mul(isDry.select(vec3(0.75), vec3(0.2, 0.23, 0.3)));
  const looks = yard.children.map((mesh) => {
    const { color } = (mesh as Mesh).material as MeshLambertMaterial;
    const plain = new MeshLambertNodeMaterial({ color: color.clone().multiplyScalar(0.25) });
    return { mesh: mesh as Mesh, plain, traced: new MeshLambertNodeMaterial({ color, colorNode }) };
  });
  function trace(isOn: boolean): void {
    find('#wet').ariaPressed = String(isOn);
    for (const { mesh, plain, traced } of looks) mesh.material = isOn ? traced : plain;
  }
  find('#wet').onclick = () => trace(find('#wet').ariaPressed !== 'true');
  // A ray for each pixel is too much for a software adapter.
  trace(isFast);
  show('drops', COUNT);

  let casts = 0;
  return (dt) => {
    [step.value, seed.value] = [dt, Math.floor(2 ** 31 * Math.random())];
    queries.update();
    void renderer.compute(fall);
    show('casts', (casts += COUNT));
  };
}

let time = 0;
run((dt) => {
  time += dt;
  runner.position.set(3 * Math.sin(time / 1.5) - 1, 0, -1 + 1.1 * Math.cos(time / 1.5));
  runner.rotation.y = Math.atan2(3 * Math.cos(time / 1.5), -1.1 * Math.sin(time / 1.5));
  runner.stride(7 * time);
  moving.sync();
  rain?.(dt);
});

// For the page's test, which reads the drops back.
export { places, renderer };
