// One call of every batch query, for the tests that must hold for all of them.
import { boxShape, capsuleShape, type World } from 'octohit';
import { expectSameAnswer, plain } from './agreement.js';
import { Random } from './random.js';
import { once, ORIGIN, randomBodies } from './reference-body.js';
import { randomShield } from './reference-casts.js';

export function randomInputs(random: Random, count: number, reach = 4) {
  const points = () => Float64Array.from({ length: 3 * count }, () => random.between(-reach, reach));
  return {
    start: points(),
    end: points(),
    radii: Float32Array.from({ length: count }, () => 0.3 * random.next()),
    mask: Array.from({ length: count }, () => random.pick([0xffffffff, 3, 0x80000001])),
  };
}
export type Inputs = ReturnType<typeof randomInputs>;

interface Query {
  ask(world: World, inputs: Inputs): Promise<unknown>;
  /** The fields that every backend must give alike, where that is not all of them. */
  fields?: string[];
  tolerance?: number;
}

const casting = (options, fields?: string[]): Query => ({
  ask: (world, inputs) => world.castSegments({ ...inputs, ...options }),
  fields,
});

export const QUERIES: Record<string, Query> = {
  'closest casts': casting({ marginMask: 0 }),
  'any casts': casting({ marginMask: 0, mode: 'any' }, ['query']),
  'all casts': casting({ marginMask: 0, mode: 'all' }),
  'sphere casts': { ask: (world, inputs) => world.castSegments({ ...inputs, radius: inputs.radii }) },
  'moving casts': casting({ moving: true }),
  'hull casts': casting({ shape: boxShape([0.2, 0.1, 0.05]), rotation: [0.5, -0.5, 0.1, 0.7], marginMask: 0 }),
  'blocking casts': casting({ radius: 0.05, blocking: true, marginMask: 0 }),
  contacts: { ask: (world) => world.findContacts(), fields: ['bodyA', 'bodyB'] },
  intersections: { ask: (world) => world.findIntersections(), fields: ['bodyA', 'bodyB', 'trianglePairs', 'segments'] },
  impacts: { ask: (world) => world.findImpacts(), fields: ['bodyA', 'bodyB', 'fraction'], tolerance: 1e-4 },
  clearances: { ask: (world) => world.findClearances({ within: 0.5 }), fields: ['bodyA', 'bodyB', 'kind', 'distance'] },
  'closest points': { ask: (world, { start, mask }) => world.findClosestPoints({ points: start, mask }) },
  containers: { ask: (world, { start, mask }) => world.findContainers({ points: start, mask }) },
  overlaps: {
    ask: (world, { start, mask, radii }) =>
      world.findOverlaps({ points: start, mask, radius: radii, shape: capsuleShape(0.1, 0.6) }),
  },
};
export const QUERY_NAMES = Object.keys(QUERIES);

/** Compares two results of the named query. Either may have been made plain. */
export function expectSameResult(name: string, actual, expected, label = name): void {
  const { fields, tolerance } = QUERIES[name];
  const essential = (result) => (fields ? plain(result).map((row) => fields.map((field) => row[field])) : result);
  expectSameAnswer(essential(actual), essential(expected), label, tolerance);
}

/** Calls every query at once, or only the first `count`. */
export const askAll = (world: World, inputs: Inputs, count?: number) =>
  QUERY_NAMES.slice(0, count).map((name) => QUERIES[name].ask(world, inputs));

export async function expectSameResults(actual: Promise<unknown>[], expected: Promise<unknown>[]): Promise<void> {
  const [results, wanted] = await Promise.all([Promise.all(actual), Promise.all(expected)]);
  wanted.forEach((result, i) => expectSameResult(QUERY_NAMES[i], results[i], result));
}

const crowd = once(() => {
  const random = new Random(91);
  return randomBodies(random, { count: 10, reach: 2, moving: true, options: () => randomShield(random) });
});

/** Fills new worlds alike, with bodies on which every query finds something, and returns the ids. */
export const addCrowd = (...worlds: World[]) => worlds.map((world) => ORIGIN.populate(world, crowd()))[0];
