// A mesh that meets a sheet of no thickness edge-on, just where its own triangles share edges.
import type { World } from 'octohit';
import { Random, type Point } from '../../support/random.js';
import { moved, quad } from '../../support/rooms.js';
import { expectClose, place } from '../../support/scenes.js';
import { box, mergeShapes, plate, sphere, transformShape, type Shape } from '../../support/shapes.js';
import { identity, randomRigid, rotation, transformPoint, translation } from '../../support/transforms.js';
import { expect, testBackends } from '../harness/index.js';

/** In the plane z = 0, from x = 1 on. */
const SHEET = moved(plate(3, 2), 4, 0, 0);
const slab = (x: number, y: number, z: number, at: Point) => moved(box(x, y, z), ...at);
const wall = (low: number, high: number) =>
  quad([0.5, -0.5, low], [0.5, 0.5, low], [0.5, 0.5, high], [0.5, -0.5, high]);

/** Each with how far ahead of its origin it is first cut. */
const CUT: Record<string, [Shape, number]> = {
  'a crate of two halves': [
    mergeShapes([slab(0.5, 0.5, 0.25, [0, 0, 0.25]), slab(0.5, 0.5, 0.25, [0, 0, -0.25])]),
    0.5,
  ],
  'a ball, at its equator': [sphere(0.5, 4), 0.5],
  'a box, at an edge': [transformShape(box(0.5), rotation([0, 1, 0], Math.PI / 4)), Math.SQRT1_2],
  'an open wall of two strips': [mergeShapes([wall(-0.5, 0), wall(0, 0.5)]), 0.5],
  'a step, at its tread': [
    mergeShapes([slab(0.5, 0.5, 0.25, [0, 0, -0.25]), slab(0.2, 0.5, 0.25, [-0.1, 0, 0.25])]),
    0.1,
  ],
};

const legs = [-3.25, 3.25].map((y) => slab(0.5, 0.25, 0.5, [0, y, -0.25]));
const FREE: Record<string, Shape> = {
  'a crate on top': slab(0.5, 0.5, 0.5, [0, 0, 0.5]),
  'a crate of two halves beside it': moved(CUT['a crate of two halves'][0], 0, 3.5, 0),
  'a bridge over it': mergeShapes([slab(0.5, 3.5, 0.25, [0, 0, 0.25]), ...legs]),
  'a clamp on its side': mergeShapes([slab(0.5, 1, 0.25, [0, 2.5, 0.25]), legs[1], slab(0.5, 1, 0.1, [0, 2.5, -0.6])]),
};

/** Runs `check` with the scene level, and turned with the turn baked into its vertices. The sheet is the larger body. */
async function inFrames(world: World, shape: Shape, check): Promise<void> {
  const random = new Random(151);
  for (const frame of [identity(), randomRigid(random, 0), randomRigid(random, 0)]) {
    const ids = [SHEET, shape].map((each) => place(world, { shape: transformShape(each, frame) }));
    const inFrame = (point: Point) => transformPoint(frame, point);
    const go = (from: Point, to: Point) => {
      world.setTransform(ids[1], translation(...inFrame(to)), translation(...inFrame(from)));
      return world.findImpacts({ blocking: true });
    };
    await check(go, inFrame);
    for (const id of ids) world.removeBody(id);
  }
}

for (const [name, [shape, ahead]] of Object.entries(CUT)) {
  testBackends(`${name} is stopped by a sheet, and can back away`, (world) =>
    inFrames(world, shape, async (go, inFrame) => {
      for (const z of [0, 1e-9, -1e-8, 1e-7, -3e-7, 1e-6, -3e-6]) {
        // A sheet that is sunk in a tread by rounding alone passes under the step: see docs/limits.md.
        if (name.includes('step') && z > 1e-9) continue;
        const [impact] = await go([-1, 0.3, z], [3, 0.3, z]);
        expect(impact?.fraction, `at a height of ${z}`).to.be.closeTo((2 - ahead) / 4, 1e-5);
        if (z === 0) expectClose(impact.normal, inFrame([-1, 0, 0]), 1e-4, 'the normal');
      }
      const touching: Point = [1 - ahead, 0.3, 0];
      expect((await go(touching, [3, 0.3, 0]))[0]?.fraction, 'pushing on').to.be.within(0, 1e-5);
      expect(await go(touching, [-1, 0.3, 0]), 'backing away').to.eql([]);
      expect(await go(touching, [1 - ahead, -1, 0]), 'sliding along its edge').to.eql([]);
    }),
  );
}

for (const [name, shape] of Object.entries(FREE)) {
  testBackends(`${name} slides along a sheet`, (world) =>
    inFrames(world, shape, async (go) => {
      for (const from of [-1, 2]) expect(await go([from, 0, 0], [9, 0, 0]), `from ${from}`).to.eql([]);
    }),
  );
}

testBackends('a crate that is sunk just as far as a loop of its edges slides over seams', (world) =>
  inFrames(world, mergeShapes([slab(0.5, 0.5, 0.5, [0, 0, 0.5]), slab(0.5, 0.5, 0.01, [0, 0, -0.01])]), async (go) => {
    expect(await go([2, 1, 0], [6, -1, 0])).to.eql([]);
  }),
);

testBackends(
  'a sunk mesh slides with a loop of its edges along the hidden sides of a floor of blocks',
  async (world) => {
    const places = [-2, -1, 0, 1, 2];
    place(world, { shape: mergeShapes(places.flatMap((x) => places.map((y) => slab(0.5, 0.5, 0.5, [x, y, -0.5])))) });
    const halves = [-0.25, 0.25].map((y) => slab(0.5, 0.25, 0.5, [0, y, 0.5]));
    for (const shape of [mergeShapes(halves), moved(sphere(0.5, 8), 0, 0, 0.5)]) {
      const rider = place(world, { shape });
      world.setTransform(rider, translation(-1.2, 0.5, -0.001), translation(0.3, 0.5, -0.001));
      expect(await world.findImpacts({ blocking: true })).to.eql([]);
      world.removeBody(rider);
    }
  },
);

testBackends('a card leaves a two-sided sheet either way', async (world) => {
  place(world, { shape: mergeShapes([SHEET, { ...SHEET, indices: SHEET.indices.toReversed() }]) });
  const card = place(world, { shape: plate(0.5) });
  for (const z of [1, -1]) {
    world.setTransform(card, translation(3, 1, z), translation(3, 1, 0));
    expect(await world.findImpacts({ blocking: true }), `toward ${z}`).to.eql([]);
  }
});

testBackends('a card that is modelled aslant is stopped by the edge of a block', async (world) => {
  place(world, { shape: box(2) });
  const card = place(world, { shape: quad([-0.5, -0.5, -0.5], [0.5, -0.5, 0.5], [0.5, 0.5, 0.5], [-0.5, 0.5, -0.5]) });
  world.setTransform(card, identity(), translation(-5, 0, -5));
  expect((await world.findImpacts({ blocking: true }))[0]?.fraction).to.be.closeTo(0.5, 1e-8);
});
