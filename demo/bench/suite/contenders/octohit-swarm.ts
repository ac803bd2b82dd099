// A frame of a battle: move the ships, launch, step, and take the hits.
import type { Combat } from 'octohit/combat';
import type { createSwarm } from 'octohit/swarm';
import { pairKey, type Flock, type Runner, type SwarmJob } from '../types.js';
import type { Stage } from './octohit-stage.js';

const STEP = 1 / 60;

function fleetMover(stage: Stage, { frames }: SwarmJob): (call: number) => void {
  stage.fill();
  return (call) => frames && stage.world.setTransforms(stage.ids, frames[call % 2], frames[(call + 1) % 2]);
}

function answerOf(
  stage: Stage,
  projectiles: ArrayLike<number>,
  bodies: ArrayLike<number>,
): ReturnType<Runner['answer']> {
  const placeOf = stage.placeFinder();
  return { kind: 'pairs', pairs: new Map(Array.from(projectiles, (id, i) => [pairKey(id, placeOf(bodies[i])), 0])) };
}

export function swarming(stage: Stage, job: SwarmJob, create: typeof createSwarm): Runner {
  const moveFleet = fleetMover(stage, job);
  const swarm = create(stage.world);
  swarm.launch(job.flying);
  let found: { projectile: Float64Array; body: Uint32Array };
  return {
    async run(call) {
      stage.time(() => {
        moveFleet(call);
        swarm.launch(job.volleys[call % job.volleys.length]);
      });
      found = await stage.query(() => swarm.step(STEP));
    },
    answer: () => answerOf(stage, found.projectile, found.body),
  };
}

/** A version without swarms ignores that option, and uses its pool. */
export function fighting(stage: Stage, job: SwarmJob, Battle: typeof Combat): Runner {
  const moveFleet = fleetMover(stage, job);
  const weapon = { shieldDamage: 1, hullDamage: 1, lifetime: 1 };
  const combat = new Battle(stage.world, { weapons: [weapon], precision: 'float32', swarm: true });
  const shot = { weapon, position: [0.5, 0.5, 0.5], velocity: [0.5, 0.5, 0.5], lifetime: 0.5 };
  function fire({ position, velocity, lifetime }: Flock): void {
    for (let i = 0; i < lifetime.length; i++) {
      for (let axis = 0; axis < 3; axis++) {
        shot.position[axis] = position[3 * i + axis];
        shot.velocity[axis] = velocity[3 * i + axis];
      }
      shot.lifetime = lifetime[i];
      combat.fire(shot);
    }
  }
  fire(job.flying);
  let hits: ReturnType<typeof combat.poll> = [];
  return {
    async run(call) {
      stage.time(() => {
        moveFleet(call);
        fire(job.volleys[call % job.volleys.length]);
        combat.step(STEP);
      });
      // `resolve` would apply the hits where they can't be timed.
      while (combat.pending > 0) {
        await stage.query(() => new Promise((resume) => setTimeout(resume)));
        hits = stage.time(() => combat.poll());
      }
    },
    answer: () =>
      answerOf(
        stage,
        hits.map((hit) => hit.projectile),
        hits.map((hit) => hit.body),
      ),
  };
}
