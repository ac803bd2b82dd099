// A seeded battle, flown once by a swarm and once by hand with `castSegments`.
import { buildMesh, type World } from 'octohit';
import { createSwarm, type Swarm, type SwarmHits } from 'octohit/swarm';
import { Random, type Point } from './random.js';
import { smallShapes } from './reference-body.js';
import { compose, rotation, translation } from './transforms.js';

export interface Battle {
  acceleration?: Point;
  /** Where it is fought, and the time at which it begins. */
  offset?: Point;
  begins?: number;
  /** How long the first shots have flown by then. */
  age?: number;
  spheres?: boolean;
  moving?: boolean;
  bodies?: number;
}

const STEPS = 24;
const REACH = 3.5;

function script(battle: Battle) {
  const { acceleration = [0, 0, 0], offset = [0, 0, 0], age = 0, spheres, moving = true, bodies = 12 } = battle;
  const random = new Random(301);
  const shapes = smallShapes(random);
  const ships = Array.from({ length: bodies }, () => ({
    shape: random.pick(shapes),
    options: { layers: random.pick([1, 2, 4]), castMargin: spheres ? random.pick([0, 0.2]) : 0 },
    at: random.point(REACH - 1),
    drift: random.point(1),
    axis: random.direction(),
  }));
  const poseAt = ({ at, drift, axis }, time: number) =>
    compose(translation(...at.map((x, i) => offset[i] + x + drift[i] * time)), rotation(axis, 1 + time));
  /** So that they are among the ships after `flown`. */
  const volley = (count: number, flown: number) =>
    Array.from({ length: count }, () => {
      const [position, velocity] = [random.point(REACH), random.point(12)];
      return {
        position: position.map((x, i) => offset[i] + x - (velocity[i] - (acceleration[i] * flown) / 2) * flown),
        velocity: velocity.map((v, i) => v - acceleration[i] * flown),
        lifetime: flown + random.pick([Infinity, 0.01, 0.3, 0.77]),
        radius: spheres ? random.pick([0, 0.15]) : 0,
        mask: random.pick([0xffffffff, 3]),
        ignore: random.integer(0, bodies),
        marginMask: random.pick([0xffffffff, 1]),
        tag: random.integer(0, 2 ** 32 - 1),
      };
    });
  let clock = 0;
  const veterans = volley(age ? 600 : 0, age);
  const steps = Array.from({ length: STEPS }, (_, step) => {
    const [from, dt] = [clock, step === 7 ? 0 : random.between(0.01, 0.1)];
    clock += dt;
    const poses = ships.map((ship) => (moving ? [poseAt(ship, clock), poseAt(ship, from)] : [poseAt(ship, 0)]));
    return { dt, poses, shots: volley(step % 3 ? 40 : 300, 0), removed: [0, 1, 2].map(() => random.integer(1, 1500)) };
  });
  return { ships, veterans, steps };
}

function addShips(world: World, ships): number[] {
  return ships.map(({ shape, options }) => world.addBody(buildMesh(shape), options));
}

function launch(swarm: Swarm, shots): void {
  if (shots.length === 0) return;
  swarm.launch(Object.fromEntries(Object.keys(shots[0]).map((key) => [key, shots.flatMap((shot) => shot[key])])));
}

export function rowsOf(hits: SwarmHits) {
  const vector = (column, i: number) => [...column.subarray(3 * i, 3 * i + 3)];
  return Array.from(hits.projectile, (projectile, i) => ({
    projectile,
    tag: hits.tag[i],
    body: hits.body[i],
    fraction: hits.fraction[i],
    point: vector(hits.point, i),
    localPoint: vector(hits.localPoint, i),
  }));
}

/** The hits of each step, with up to `inFlight` steps pending. The world must be new. */
export async function flySwarm(
  world: World,
  battle: Battle,
  inFlight: number,
  beforeStep = (step: number): unknown => step,
) {
  const { acceleration, begins = 0, age = 0 } = battle;
  const { ships, veterans, steps } = script(battle);
  const swarm = createSwarm(world, { acceleration });
  await swarm.step(begins - age);
  launch(swarm, veterans);
  await swarm.step(age);
  const ids = addShips(world, ships);
  const results: Promise<SwarmHits>[] = [];
  for (const [step, { dt, poses, shots, removed }] of steps.entries()) {
    await results[step - inFlight];
    beforeStep(step);
    poses.forEach(([pose, previous], i) => world.setTransform(ids[i], pose, previous));
    launch(swarm, shots);
    swarm.remove(removed);
    results.push(swarm.step(dt));
  }
  return (await Promise.all(results)).map(rowsOf);
}

export function flyByHand(world: World, battle: Battle) {
  const { acceleration = [0, 0, 0], begins = 0, age = 0 } = battle;
  const { ships, veterans, steps } = script(battle);
  const ids = addShips(world, ships);
  let [time, fired] = [begins, 0];
  const launched = (shots, born: number) => shots.map((shot) => ({ ...shot, born, id: ++fired }));
  let flying = launched(veterans, begins - age);
  const placesAt = (when: number) =>
    flying.flatMap(({ position, velocity, born }) =>
      position.map((x, i) => x + velocity[i] * (when - born) + 0.5 * acceleration[i] * (when - born) ** 2),
    );
  return steps.map(({ dt, poses, shots, removed }) => {
    poses.forEach(([pose, previous], i) => world.setTransform(ids[i], pose, previous));
    flying = [...flying, ...launched(shots, time)].filter(({ id }) => !removed.includes(id));
    const options = ['radius', 'mask', 'ignore', 'marginMask'].map((key) => [key, flying.map((shot) => shot[key])]);
    const query = { start: placesAt(time), end: placesAt(time + dt), ...Object.fromEntries(options), moving: true };
    const hits = [...world.immediate.castSegments(query)]
      .map(({ query, body, fraction, point, localPoint }) => ({
        shot: flying[query],
        body,
        fraction,
        point,
        localPoint,
      }))
      .filter(({ shot, fraction }) => time + fraction * dt <= shot.born + shot.lifetime);
    time += dt;
    flying = flying.filter((shot) => shot.born + shot.lifetime > time && !hits.some((hit) => hit.shot === shot));
    return hits.map(({ shot, ...hit }) => ({ projectile: shot.id, tag: shot.tag, ...hit }));
  });
}
