import { Character } from 'octohit/character';
import type { Runner, WalkJob } from '../types.js';
import type { Stage } from './octohit-stage.js';
import { STEP_TIME, walking } from './walking.js';

export function walk(stage: Stage, job: WalkJob): Runner {
  const { gait, start } = job;
  stage.fill();
  const travel = new Float64Array(3);
  let characters: Character[] = [];
  return walking(job, {
    restart() {
      characters = Array.from(
        { length: start.length / 3 },
        (_, i) => new Character(stage.world, { ...gait, position: start.subarray(3 * i, 3 * i + 3) }),
      );
    },
    move(index, velocity, feet) {
      const character = characters[index];
      velocity.multiplyScalar(STEP_TIME).toArray(travel);
      character.move(travel);
      feet.fromArray(character.position);
      return character.ground !== undefined;
    },
  });
}
