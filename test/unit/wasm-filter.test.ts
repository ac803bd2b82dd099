// The WebAssembly filter rounds to float32, and the JavaScript one does not. Neither may drop what the solver would find,
// so their answers must be the same to the last bit, most of all where things only just touch.
import { describe, expect, it } from 'vitest';
import { plain } from '../support/agreement.js';
import { loadEngine } from '../support/cpu-filters.js';
import { Random } from '../support/random.js';
import { box, plate, rock, shapeOfTriangles, soup, sphere, transformShape, trianglesOf } from '../support/shapes.js';
import { compose, identity, randomAffine, randomRigid, rotation, scaling, translation } from '../support/transforms.js';
import { mix } from '../support/vectors.js';

const [wasm, js] = [await loadEngine(true), await loadEngine(false)];
const SEEDS = Number(process.env.OCTOHIT_SEEDS ?? 1);
const ITEMS = 150;

/** Triangles that run the whole length of a tube, aslant. */
function slantedPipe(random: Random) {
  const rim = (i: number, z: number) => [0.1 * Math.cos((i * Math.PI) / 200), 0.1 * Math.sin((i * Math.PI) / 200), z];
  const strips = Array.from({ length: 400 }, (_, i) => [
    [rim(i, -1), rim(i + 1, -1), rim(i, 1)],
    [rim(i + 1, -1), rim(i + 1, 1), rim(i, 1)],
  ]);
  return transformShape(shapeOfTriangles(strips.flat()), rotation([1, 1, random.next()], 1));
}

const SHAPES = [
  (random) => rock(random, 1, 7),
  (random) => soup(random, 60),
  (random) => transformShape(soup(random, 60), compose(randomRigid(random, 0), scaling(1, 1e-6, 1e-6))),
  (random) => transformShape(plate(1, 6), randomRigid(random, 0)),
  () => plate(1, 6),
  () => box(1, 0.5, 0.01),
  () => sphere(0.05, 5),
  slantedPipe,
];

/** The unit of the meshes, that of the world, how many of those it lies from the origin, and a body's pose near there. */
const SETTINGS = {
  rigid: [1, 1, 0, (random) => randomRigid(random, 1)],
  'not turned': [1, 1, 0, (random) => translation(...random.latticePoint(2).map((x) => x / 2))],
  affine: [1, 1, 0, (random) => randomAffine(random, 1)],
  flattened: [1, 1, 0, (random) => compose(randomRigid(random, 1), scaling(1, 1e-4, 3))],
  'far from the origin': [1, 1, 1e7, (random) => randomRigid(random, 1)],
  'tiny meshes, scaled up': [1e-9, 1, 0, (random) => randomAffine(random, 1)],
  'huge meshes, scaled down': [1e12, 1, 0, (random) => randomAffine(random, 1)],
  tiny: [1e-10, 1e-10, 0, (random) => randomRigid(random, 1)],
  'too tiny for float32': [1e-20, 1e-20, 0, (random) => randomRigid(random, 1)],
  huge: [1e12, 1e12, 0, (random) => randomRigid(random, 1)],
};

/** Points come back as columns. */
function rowsOf(result) {
  if (Array.isArray(result)) return result;
  const { query, body, triangle, distance, point } = result;
  return query.map((_, i) => ({
    query: query[i],
    body: body[i],
    triangle: triangle?.[i],
    distance: distance?.[i],
    point: point?.slice(3 * i, 3 * i + 3),
  }));
}

async function makeScene(random: Random, [meshUnit, unit, distance, poseOf]) {
  const toWorld = compose(scaling(unit), translation(distance, -distance, distance));
  const bodies = SHAPES.filter(() => random.next() < 0.7).map((make) => {
    const pose = compose(toWorld, poseOf(random), scaling(1 / meshUnit));
    const step = compose(
      scaling(meshUnit),
      translation(...random.point(0.2)),
      rotation(random.direction(), 0.1),
      scaling(1 / meshUnit),
    );
    const previous = compose(pose, random.next() < 0.5 ? step : identity());
    return { shape: transformShape(make(random), scaling(meshUnit)), pose, previous };
  });
  // Sheets that lie flush or parallel, so that their triangles all but tie.
  const [sheet, sheetPose] = [transformShape(plate(1, 4), scaling(meshUnit)), bodies[0].pose];
  for (const lift of [0.3, 0.3, 0.31]) {
    const pose = compose(sheetPose, translation(...[random.next(), random.next(), lift].map((x) => x * meshUnit)));
    bodies.unshift({ shape: sheet, pose, previous: pose });
  }
  const worlds = [];
  for (const { createWorld, buildMesh } of [wasm, js]) {
    const world = await createWorld({ backend: 'cpu' });
    for (const { shape, pose, previous } of bodies)
      world.setTransform(world.addBody(buildMesh(shape), { transform: pose }), pose, previous);
    worlds.push(world);
  }
  const triangles = bodies.map(({ shape, pose }) => trianglesOf(shape, pose));
  const anywhere = () => random.point(2).map((x, axis) => unit * x + toWorld[12 + axis]);
  function onSurface() {
    const [a, b, c] = random.pick(random.pick(triangles));
    return mix(mix(a, b, random.pick([0, 1, random.next()])), c, random.pick([0, 0, random.next()]));
  }
  /** Asks both, and returns the answer. */
  function compare(name: string, input, essential = (row) => row) {
    const [actual, expected] = worlds.map((world) => rowsOf(plain(world.immediate[name](input))));
    expect(actual.map(essential), name).toEqual(expected.map(essential));
    return expected;
  }
  return { worlds, unit, anywhere, onSurface, compare };
}

describe.each(Object.entries(SETTINGS))('both filters give the same answers: %s', (name, setting) => {
  const seeds = Array.from({ length: SEEDS }, (_, i) => 1000 * i + name.length);
  const many = (make) => Array.from({ length: ITEMS }, make);

  it.each(seeds)('to casts and points, with seed %i', async (seed) => {
    const random = new Random(seed);
    const { worlds, unit, anywhere, onSurface, compare } = await makeScene(random, setting);
    const targets = many(onSurface);
    const starts = targets.map((target) =>
      mix(target, random.pick([anywhere, onSurface])(), random.pick([1, 1, 1e-7, 30])),
    );
    const start = starts.flat();
    const end = starts.flatMap((from, i) => mix(from, targets[i], random.pick([1, 2, 2, 1 + 1e-9, 1 - 1e-9])));
    expect(compare('castSegments', { start, end }).length).toBeGreaterThan(ITEMS / 4);
    compare('castSegments', { start, end, mode: 'all' });
    compare('castSegments', { start, end, mode: 'any' }, ({ query }) => query);
    compare('castSegments', { start, end, moving: true, radius: many(() => unit * random.pick([0, 0.05])) });
    compare('castSegments', { start, end, radius: many(() => unit * random.pick([1e-7, 0.01, 0.5])) });
    compare('findContainers', { points: start });
    compare('castSegments', { start, end, side: random.pick(['front', 'back']) });

    // Hulls, and then each just before and at its first touch.
    for (const corners of [2, 5]) {
      const points = Array.from({ length: corners }, () => random.point(0.2 * unit)).flat();
      const rotation = many(() => random.direction()).flatMap((axis) => [...axis.map((x) => 0.6 * x), 0.8]);
      const hull = { shape: { points, radius: unit * random.pick([0, 0.03]) }, rotation };
      const stops = [...end];
      for (const { query, fraction } of compare('castSegments', { start, end, ...hull })) {
        const stop = mix(starts[query], end.slice(3 * query, 3 * query + 3), fraction * random.pick([1, 1 - 1e-9]));
        stops.splice(3 * query, 3, ...stop);
      }
      compare('castSegments', { start, end: stops, ...hull, mode: 'all' });
      compare('findOverlaps', { points: stops, ...hull });
    }

    // Spheres that only just touch: at rest, and in passing.
    const nearest = compare('findClosestPoints', { points: start });
    const radius = nearest.map(({ distance }) => distance);
    expect(compare('castSegments', { start, end: start, radius }).length).toBeGreaterThan(ITEMS / 2);
    const slides = nearest.map(({ point }, i) => {
      const [x, y] = starts[i].map((coordinate, axis) => coordinate - point[axis]);
      return [-y, x, 0];
    });
    const [before, after] = [-1, 1].map((sign) =>
      starts.flatMap((from, i) => from.map((x, axis) => x + sign * slides[i][axis])),
    );
    compare('castSegments', { start: before, end: after, radius, mode: 'all' }, ({ query, body, triangle }) => [
      query,
      body,
      triangle,
    ]);
    for (let i = 0; i < 10; i++)
      expect(compare('findClosestPoints', { points: starts[i], maxDistance: radius[i] })).toHaveLength(1);
    worlds.forEach((world) => world.destroy());
  });

  it.each(seeds)('to pairs, with seed %i', async (seed) => {
    const { worlds, compare } = await makeScene(new Random(seed), setting);
    const pairOf = ({ bodyA, bodyB }) => [bodyA, bodyB];
    const unlessMeeting = (row) => (row.kind === 'meeting' ? pairOf(row) : row);
    compare('findIntersections', {});
    compare('findContacts', {}, pairOf);
    const gaps = compare('findClearances', { within: Infinity }, unlessMeeting).filter(({ kind }) => kind === 'apart');
    for (const { distance } of gaps.slice(0, 3)) compare('findClearances', { within: distance }, unlessMeeting);

    // Each gap is closed, until its two bodies only just touch.
    for (const { bodyB, pointA, pointB } of gaps.slice(0, 3)) {
      const shift = translation(...pointA.map((x, axis) => x - pointB[axis]));
      for (const world of worlds)
        world.setTransform(bodyB, compose(shift, world.getTransform(bodyB)), world.getTransform(bodyB));
      compare('findIntersections', { bodies: [bodyB] });
    }
    const [impacts, expected] = worlds.map((world) => world.immediate.findImpacts());
    expect(impacts.map(pairOf)).toEqual(expected.map(pairOf));
    impacts.forEach(({ fraction }, i) => expect(fraction).toBe(expected[i].fraction));
    worlds.forEach((world) => world.destroy());
  });
});

it('both filters reach as far past maxDistance', async () => {
  const counts = [];
  for (const { createWorld, buildMesh } of [wasm, js]) {
    const world = await createWorld({ backend: 'cpu' });
    world.addBody(buildMesh(plate(1, 4)));
    const countAt = (short) => world.immediate.findClosestPoints({ points: [0, 0, -1], maxDistance: 1 - short }).count;
    counts.push([2 ** -41, 2 ** -39].map(countAt));
  }
  expect(counts).toEqual([
    [1, 0],
    [1, 0],
  ]);
});

it('has used the module on the one side alone', () => {
  expect([wasm.memories.length, js.memories.length]).toEqual([1, 0]);
});
