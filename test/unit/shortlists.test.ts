// Long batches among several bodies get a list of bodies for each cast, in WebAssembly alone. No list may lack a body
// that its cast can hit.
import { expect, test } from 'vitest';
import { loadEngine } from '../support/cpu-filters.js';
import { Random } from '../support/random.js';
import { box, shapeOf } from '../support/shapes.js';
import { compose, scaling, translation } from '../support/transforms.js';
import { add, times } from '../support/vectors.js';

const engines = [await loadEngine(true), await loadEngine(false)];
const COUNT = 6000;
const HALF = 0.25;

/** The unit, how many of those the world lies from the origin, and how far it reaches along each axis. */
const WORLDS = {
  'a cube': [1, 0, [30, 30, 30]],
  'a sheet': [1, 0, [30, 0, 30]],
  'a row': [1, 0, [0, 0, 300]],
  'far from the origin': [1, 2 ** 30, [30, 30, 30]],
  tiny: [2 ** -30, 0, [30, 30, 30]],
  'too tiny for float32': [2 ** -48, 0, [30, 30, 30]],
  huge: [2 ** 38, 0, [30, 30, 30]],
};

test.each(Object.entries(WORLDS))(
  'casts that only just touch a body hit it: %s',
  async (_, [unit, distance, reach]) => {
    const random = new Random(1);
    const inWorld = (point) => times(add(point, [distance, -distance, distance]), unit);
    const poseAt = (place) => compose(translation(...inWorld(place)), scaling(unit));
    const anyPlace = () => random.point().map((x, axis) => Math.round(8 * x * reach[axis]) / 8);
    const worlds = await Promise.all(engines.map((engine) => engine.createWorld({ backend: 'cpu' })));
    const ids = worlds.map((world, i) => {
      const mesh = engines[i].buildMesh(box(HALF));
      return Array.from({ length: 40 }, () => world.addBody(mesh));
    });

    // Each kind has the bodies in new places, so masks that outlived them would show.
    for (const kind of ['segment', 'sphere', 'capsule', 'margin', 'moving']) {
      const places = ids[0].map(anyPlace);
      worlds.forEach((world, i) =>
        places.forEach((place, body) => {
          world.updateBody(ids[i][body], { castMargin: kind === 'margin' ? 2 * unit : 0 });
          world.setTransform(ids[i][body], poseAt(place), poseAt(add(place, [0, 0, kind === 'moving' ? 3 : 0])));
        }),
      );
      const [start, end] = [[], []];
      for (let i = 0; i < COUNT; i++) {
        const [axis, sign] = [random.integer(0, 2), 2 * random.integer(0, 1) - 1];
        const outward = [0, 0, 0].with(axis, sign);
        const extent = { sphere: 2, margin: 2, capsule: axis === 1 ? 2.5 : 0.5 }[kind] ?? 0;
        // Most are far from any body, or the masks would be set aside.
        const touch = i % 4 > 0 ? anyPlace().map((x) => x + 400) : places[random.integer(0, places.length - 1)];
        const last = add(touch, times(outward, HALF + extent));
        const way = random.point(2 ** random.integer(-3, 6)).map((x) => Math.round(8 * x) / 8);
        const ends = [add(last, way.with(axis, sign * (Math.abs(way[axis]) + 1))), last].map(inWorld);
        if (kind !== 'moving' && random.next() < 0.5) ends.reverse();
        start.push(...ends[0]);
        end.push(...ends[1]);
      }
      const options = {
        sphere: { radius: 2 * unit },
        capsule: { shape: { points: [0, -2 * unit, 0, 0, 2 * unit, 0], radius: unit / 2 } },
        moving: { moving: true },
      }[kind];
      const [sieved, plain] = worlds.map((world) => world.immediate.castSegments({ start, end, ...options }));
      const hitCasts = new Set(sieved.query);
      for (let i = 0; i < COUNT; i += 4) if (!hitCasts.has(i)) expect.fail(`${kind} ${i} was to touch at one end`);
      for (const column of ['query', 'body', 'triangle', 'fraction'])
        expect(sieved[column].join(), `${kind}: ${column}`).toBe(plain[column].join());
    }
    for (const world of worlds) world.destroy();
  },
);

// Either side of a whole group and of a whole region, and the most that the masks take.
test.each([2, 64, 65, 700, 4096, 4097, 16_384])('each of %i bodies is hit by the casts aimed at it', async (count) => {
  const [engine] = engines;
  const random = new Random(count);
  const world = await engine.createWorld({ backend: 'cpu' });
  const [mesh, empty] = [box(HALF), shapeOf([])].map((shape) => engine.buildMesh(shape));
  const bodies = Array.from({ length: count }, (_, i) => {
    // Bodies without area have indices too, but are not in the tree.
    if (i % 50 === 0) world.addBody(empty);
    const site = (i * 7919) % 32 ** 3;
    const place = [site % 32, (site >> 5) % 32, site >> 10].map((x) => 2 * x);
    return { place, id: world.addBody(mesh, { transform: translation(...place) }) };
  });
  const targets = Array.from({ length: 3 * count + 1000 }, (_, i) => bodies[i % count]);
  const start = targets.flatMap(({ place }) => add(place, [0, 0, 0].with(random.integer(0, 2), 4 * HALF)));
  const hits = world.immediate.castSegments({ start, end: targets.flatMap(({ place }) => place) });
  expect(hits.body.join()).toBe(targets.map(({ id }) => id).join());
  expect(new Set(hits.fraction)).toEqual(new Set([0.75]));
  world.destroy();
});

test.each([{}, { radius: 0.3 }, { mode: 'all' }, { mode: 'any' }, { mask: 1 }, { moving: true }])(
  'lists of every length give what the body tree does: %j',
  async (options) => {
    const [sieved, plain] = await Promise.all(
      engines.map(async (engine) => {
        const random = new Random(2);
        const world = await engine.createWorld({ backend: 'cpu' });
        const mesh = engine.buildMesh(box(0.5));
        // Heaps of one to seven bodies, some in the very same place.
        const heaps = Array.from({ length: 200 }, () => random.point(40));
        const ids = heaps.flatMap((heap, i) =>
          Array.from({ length: 1 + (i % 7) }, () => {
            const transform = translation(...add(heap, times(random.latticePoint(1), 0.75)));
            const id = world.addBody(mesh, { transform, layers: random.pick([1, 2]) });
            if (random.next() < 0.1) world.setTransform(id, compose(translation(1, 0, 0), transform), transform);
            return id;
          }),
        );
        // Rods stretch the groups' boxes, so that a cast meets many groups but few bodies.
        for (let i = 0; i < 150; i++) {
          const sizes = [1, 1, 1].with(i % 3, 80);
          world.addBody(mesh, { transform: compose(translation(...random.point(40)), scaling(...sizes)) });
        }
        const start = Array.from({ length: COUNT }, (_, i) =>
          i % 3 > 0 ? random.point(40) : add(random.pick(heaps), random.point(2)),
        ).flat();
        const end = start.map((x, i) => x + random.between(-2, 2) * (i % 300 < 3 ? 40 : 1));
        const ignore = Array.from({ length: COUNT }, () => random.pick(ids));
        const hits = world.immediate.castSegments({ start, end, ignore, ...options });
        world.destroy();
        return hits;
      }),
    );
    expect(plain.count).toBeGreaterThan(COUNT / 20);
    for (const column of options.mode === 'any' ? ['query'] : ['query', 'body', 'triangle', 'fraction'])
      expect(sieved[column].join(), column).toBe(plain[column].join());
  },
);
