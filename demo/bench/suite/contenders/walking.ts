// The game's side of a walk, which is the same for every controller: input, gravity, and a record of the paths.
import { DoubleSide, Ray, Vector3 } from 'three';
import type { Runner, WalkAnswer, WalkJob } from '../types.js';
import { surveyOf } from '../walk-scene.js';

export const STEP_TIME = 1 / 60;
export const GRAVITY = -9.81;

/** One library's characters. */
export interface Walkers {
  /** Puts each at its start, with no memory of an earlier walk. */
  restart(): void;
  /** Moves one for a step at this velocity, writes where its feet are to `feet`, and says whether it is on the ground. */
  move(character: number, velocity: Vector3, feet: Vector3): boolean;
  dispose?(): void;
}

/** `paths` holds the feet of all characters at the start, and then after each step. */
function summarize(
  { scene, gait, start, input }: WalkJob,
  paths: Float32Array,
  groundedSteps: Uint32Array,
): WalkAnswer {
  const [survey, count] = [surveyOf(scene.shapes[0]), start.length / 3];
  const [covered, escaped] = [new Float64Array(count), new Uint8Array(count)];
  const [ray, travel] = [new Ray(), new Vector3()];
  for (let character = 0; character < count; character++) {
    let asked = 0;
    for (const [step, velocities] of input.entries()) {
      const from = 3 * (step * count + character);
      travel.fromArray(paths, from + 3 * count).sub(ray.origin.fromArray(paths, from));
      asked += STEP_TIME * Math.hypot(velocities[2 * character], velocities[2 * character + 1]);
      covered[character] += Math.hypot(travel.x, travel.z);
      ray.origin.y += gait.height / 2;
      ray.direction.copy(travel).normalize();
      if (travel.lengthSq() > 0 && survey.raycastFirst(ray, DoubleSide, 0, travel.length())) escaped[character] = 1;
    }
    covered[character] /= asked;
  }
  const grounded = Float64Array.from(groundedSteps, (steps) => steps / input.length);
  return { kind: 'walk', covered, grounded, escaped };
}

export function walking(job: WalkJob, walkers: Walkers): Runner {
  const { start, input } = job;
  const count = start.length / 3;
  const paths = new Float32Array(start.length * (input.length + 1));
  paths.set(start);
  const [fall, groundedSteps] = [new Float64Array(count), new Uint32Array(count)];
  const [velocity, feet] = [new Vector3(), new Vector3()];
  return {
    reset() {
      fall.fill(0);
      groundedSteps.fill(0);
      walkers.restart();
      return Promise.resolve();
    },
    run() {
      let written = start.length;
      for (const velocities of input) {
        for (let character = 0; character < count; character++, written += 3) {
          fall[character] += GRAVITY * STEP_TIME;
          velocity.set(velocities[2 * character], fall[character], velocities[2 * character + 1]);
          if (walkers.move(character, velocity, feet)) {
            fall[character] = 0;
            groundedSteps[character]++;
          }
          feet.toArray(paths, written);
        }
      }
    },
    answer: () => summarize(job, paths, groundedSteps),
    dispose: () => walkers.dispose?.(),
  };
}
