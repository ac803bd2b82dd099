// People pass huge lengths for "as far as it goes". Only the part of a cast near a body may count towards the bound.
import { expectClose, place } from '../../support/scenes.js';
import { box, plate } from '../../support/shapes.js';
import { compose, rotation, translation } from '../../support/transforms.js';
import { expect, testBackends } from '../harness/index.js';

const LENGTHS = [1e3, 1e6, 1e9, 1e12, 1e15];
const CUBE = box();

const KINDS = {
  'a sphere': { options: { radius: 0.5 } },
  'a margin': { castMargin: 0.5 },
  'an inexact sphere': { options: { radius: 0.5, exact: false }, bound: 1e-3 },
  'a sphere and a sliding body': { options: { radius: 0.5, moving: true }, previous: translation(0, 0, 0.25) },
  'a sphere and a turning body': { options: { radius: 0.5, moving: true }, previous: rotation([1, 0, 0], 1e-9) },
};

for (const [name, { options = {}, castMargin, previous, bound = 1e-5 }] of Object.entries(KINDS)) {
  // Along x: past the cube's edge with a gap of 0.5 and of 0.01, into its face, and onto its edge.
  const heights = [2, 1.51, 0.2, 1.3];
  const at = (x: number) => heights.flatMap((y) => [x, y, 0.1]);
  const addCube = (world) =>
    world.setTransform(place(world, { shape: CUBE, castMargin }), translation(0, 0, 0), previous);
  const expectTouches = (hits, label: string) => {
    expect([...hits.query], label).to.eql([2, 3]);
    expectClose(hits.point, [-1, 0.2, 0.1, -1, 1, 0.1], bound, label);
    expectClose(hits.normal, [-1, 0, 0, -0.8, 0.6, 0], 10 * bound, label);
  };

  testBackends(`${name}: the same touches however far the cast goes on`, async (world) => {
    addCube(world);
    for (const length of LENGTHS) {
      const hits = await world.castSegments({ start: at(-5), end: at(length), ...options });
      expectTouches(hits, `to ${length}`);
      expectClose(
        hits.fraction.map((fraction) => fraction * (length + 5)),
        [3.5, 3.6],
        bound,
        `to ${length}`,
      );
    }
    expect(world.stats.rechecked).to.equal(0);
  });

  if (options.exact === false) continue;
  testBackends(`${name}: the same touches however far away the cast starts`, async (world) => {
    addCube(world);
    for (const length of LENGTHS.slice(0, -1)) {
      expectTouches(
        await world.castSegments({ start: at(-length), end: at(0.7 * length), ...options }),
        `from ${length}`,
      );
    }
    expect([...(await world.castSegments({ start: at(-1e15), end: at(1e15), ...options })).query]).to.eql([2, 3]);
  });
}

testBackends('a long slanting sphere cast keeps its gap, from near and from far', async (world) => {
  place(world, { shape: CUBE });
  // The line x + y = 2 + d runs d / √2 from the cube's edge. All of these ends are whole in float64.
  for (const [from, to] of [
    [8, 2 ** 48],
    [2 ** 48, 2 ** 48],
  ]) {
    const at = (x: number) => [0.75, 0.6875].flatMap((d) => [x + 2 + d, -x, 0]);
    const hits = await world.castSegments({ start: at(-from), end: at(to), radius: 0.5 });
    expect([...hits.query]).to.eql([1]);
    expectClose(hits.point, [1, 1, 0], 1e-6);
  }
});

testBackends('long segments find the nearest of many bodies', async (world) => {
  const sheet = plate(50, 100);
  const ids = Array.from({ length: 12 }, (_, i) =>
    place(world, { shape: sheet, transform: compose(translation(0, 0, 12 - i), rotation([0, 0, 1], i)) }),
  );
  for (const exact of [true, false]) {
    for (const length of LENGTHS) {
      const hits = await world.castSegments({
        start: [0.3, 0.4, 0, 90, 0, 0],
        end: [0.3, 0.4, length, 90, 0, length],
        exact,
      });
      expect([...hits.body], `to ${length}`).to.eql([ids.at(-1)]);
      expectClose(hits.point, [0.3, 0.4, 1], 1e-4, `to ${length}`);
      if (!exact) expect(hits.rechecked).to.equal(0);
    }
  }
});
