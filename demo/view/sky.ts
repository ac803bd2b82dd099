import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';
import { cameraPosition, mix, normalWorld, positionWorld, texture, varying, vec3, vec4 } from 'three/tsl';
import {
  BackSide,
  DataTexture,
  Group,
  LinearFilter,
  MathUtils,
  Mesh,
  NodeMaterial,
  SphereGeometry,
  Vector3,
} from 'three/webgpu';
import { Dice } from '../simulation/random.js';
import { HAZE, TEAM_COLOURS, WHITE } from './palette.js';
import { Sprites } from './sprites.js';

export const SKY_RADIUS = 6000;
const noise = new ImprovedNoise();

function clouds({ x, y, z }: Vector3, frequency: number, octaves: number): number {
  let sum = 0;
  for (let octave = 0, f = frequency; octave < octaves; octave++, f *= 2.1) {
    sum += 0.58 ** octave * noise.noise(f * x + 11, f * y + 23, f * z + 37);
  }
  return sum;
}

/** A texture for a sphere, from a colour for each direction. */
function paintSphere(width: number, shade: (direction: Vector3, colour: Vector3) => void): DataTexture {
  const height = width / 2;
  const pixels = new Uint8ClampedArray(4 * width * height);
  const [direction, colour] = [new Vector3(), new Vector3()];
  for (let i = 0; i < width * height; i++) {
    const [u, v] = [(i % width) / (width - 1), Math.floor(i / width) / (height - 1)];
    shade(direction.setFromSphericalCoords(1, Math.PI * (1 - v), 2 * Math.PI * (u - 0.25)), colour);
    colour.multiplyScalar(255).toArray(pixels, 4 * i);
  }
  const map = new DataTexture(new Uint8Array(pixels.buffer), width, height);
  return Object.assign(map, { magFilter: LinearFilter, minFilter: LinearFilter, needsUpdate: true });
}

function nebula(): Mesh {
  const [teal, plum] = [new Vector3(0.03, 0.17, 0.27), new Vector3(0.24, 0.07, 0.2)];
  const tone = new Vector3();
  const map = paintSphere(768, (direction, colour) => {
    const band = Math.exp(-5 * (direction.y + 0.3 * direction.x + 0.12) ** 2);
    const density = band * Math.max(0, 0.5 + 0.85 * clouds(direction, 2.4, 5)) ** 2;
    tone.lerpVectors(
      teal,
      plum,
      MathUtils.smoothstep(direction.x + 0.6 * direction.z + clouds(direction, 1.3, 1), -0.4, 0.9),
    );
    colour
      .copy(HAZE)
      .multiplyScalar(0.35 + 0.4 * band)
      .addScaledVector(tone, density);
  });
  const material = Object.assign(new NodeMaterial(), { side: BackSide, depthWrite: false });
  material.fragmentNode = vec4(texture(map).rgb, 1);
  // Drawn after the solids, so that only the pixels they leave are shaded.
  return Object.assign(new Mesh(new SphereGeometry(SKY_RADIUS, 32, 16), material), { renderOrder: 1 });
}

function planet(): Mesh {
  const [deep, pale] = [new Vector3(0.1, 0.2, 0.38), new Vector3(0.42, 0.56, 0.68)];
  const map = paintSphere(384, (direction, colour) => {
    const latitude = direction.y + 0.045 * clouds(direction, 4, 3);
    colour.lerpVectors(deep, pale, 0.5 + 0.8 * clouds(direction.set(0.3, latitude, 0.3), 6, 3));
  });
  const normal = normalWorld.normalize();
  const daylight = normal
    .dot(vec3(-0.85, 0.52, 0))
    .add(0.12)
    .clamp();
  const limb = normal
    .dot(varying(cameraPosition.sub(positionWorld)).normalize())
    .oneMinus()
    .clamp()
    .pow4();
  const ground = texture(map).rgb.mul(daylight.mul(0.8).add(0.05)).add(vec3(HAZE).mul(0.4));
  const material = new NodeMaterial();
  material.fragmentNode = vec4(mix(ground, vec3(0.4, 0.7, 1), limb.mul(daylight.add(0.06))), 1);
  const mesh = new Mesh(new SphereGeometry(0.14 * SKY_RADIUS, 72, 36), material);
  mesh.position.set(0.44, -0.09, -0.9).setLength(0.8 * SKY_RADIUS);
  mesh.rotation.set(0.4, 0, 0.3);
  return mesh;
}

function stars(): Sprites {
  const sprites = new Sprites('glow');
  const dice = new Dice(3);
  for (let i = 0; i < 2500; i++) {
    const colour = WHITE.clone().lerp(dice.pick(TEAM_COLOURS), 0.3);
    const size = SKY_RADIUS * (0.0008 + 0.0022 * dice.between(0, 1) ** 8);
    sprites.shine(dice.inCube(1).setLength(0.98 * SKY_RADIUS), size, colour, dice.between(0.3, 1.5));
  }
  sprites.flush();
  return sprites;
}

export function createSky(): Group {
  return new Group().add(nebula(), planet(), stars());
}
