import { buildMesh } from 'octohit';
import type { BodyId } from 'octohit';
import { IcosahedronGeometry, Quaternion, Vector3 } from 'three';
import { ImprovedNoise } from 'three/addons/math/ImprovedNoise.js';
import { plainPaint } from './model.js';
import type { Model } from './model.js';
import { Dice } from './random.js';

export interface Asteroid {
  model: Model;
  position: Vector3;
  orientation: Quaternion;
  scale: number;
  body: BodyId;
}

/** Lumpy, cratered balls of radius about 1. */
export function createRocks(): Model[] {
  const noise = new ImprovedNoise();
  return [1, 2, 3].map((seed) => {
    const dice = new Dice(seed);
    const craters = Array.from({ length: 9 }, () => ({
      at: dice.inCube(1).normalize(),
      size: dice.between(0.25, 0.55),
    }));
    const stretch = dice.inCube(0.25).addScalar(1);
    const positions = new IcosahedronGeometry(1, 6).getAttribute('position').array as Float32Array;
    const paint = plainPaint(positions, 1);
    const point = new Vector3();
    for (let i = 0; i < positions.length; i += 3) {
      const { x, y, z } = point.fromArray(positions, i);
      let height = 1;
      for (const f of [1, 2.3, 5]) height += (0.42 / f) * noise.noise(f * x + 7 * seed, f * y + 3, f * z + 5);
      for (const { at, size } of craters) height -= 0.35 * size * Math.max(0, 1 - (point.distanceTo(at) / size) ** 4);
      point.multiply(stretch).multiplyScalar(height).toArray(positions, i);
      paint[i] = 0.5 * height ** 1.5;
    }
    return { mesh: buildMesh({ positions }), positions, paint };
  });
}

/** Asteroids lie on a spiral, so the field grows outward with the fleets and its centre stays clear. */
export function placeAsteroid(index: number, rocks: Model[], seed: number): Asteroid {
  const dice = new Dice(seed * 7919 + index);
  const distance = 24 * Math.sqrt(index + 3) + dice.around(6);
  const angle = 2.39996 * index + seed;
  const { x, y, z } = dice.inCube(1);
  const scale = 2 + 9 * dice.between(0, 1) ** 3;
  // The large ones lie low, out of the camera's way.
  const height = dice.between(-50, 26 - 4.5 * scale);
  return {
    model: rocks[index % rocks.length],
    position: new Vector3(distance * Math.cos(angle), height, distance * Math.sin(angle)),
    orientation: new Quaternion(x, y, z, dice.around(1)).normalize(),
    scale,
    body: 0,
  };
}
