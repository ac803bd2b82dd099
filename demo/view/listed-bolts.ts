import type { SwarmView } from 'octohit/swarm';
import { Vector3 } from 'three/webgpu';
import { brightnessOf, FADE_TIME, LOOKS } from './bolts.js';
import type { Sprites } from './sprites.js';

/** Each costs the main thread time in every frame, and more than this would only be a glare. */
const MAX_LISTED = 200_000;

const [tip, streak] = [new Vector3(), new Vector3()];

/** Draws a swarm that has no buffers on the renderer's device. */
export function drawListedBolts(swarm: SwarmView, sprites: Sprites): void {
  const { count, position, velocity, lifetime, tag } = swarm.list();
  // The first of the list would all be of one age.
  const stride = Math.ceil(count / MAX_LISTED);
  const brightness = brightnessOf(count / stride);
  for (let i = 0; i < count; i += stride) {
    const { colour, strokes } = LOOKS[tag[i]];
    const fade = brightness * Math.min(1, lifetime[i] / FADE_TIME);
    tip.fromArray(position, 3 * i);
    for (const { radius, gain, trail } of strokes) {
      sprites.shine(tip, radius, colour, gain * fade, streak.fromArray(velocity, 3 * i).multiplyScalar(-trail));
    }
  }
}
