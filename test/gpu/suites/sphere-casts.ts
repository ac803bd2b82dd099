import { buildMesh } from 'octohit';
import { expectClose } from '../../support/scenes.js';
import { Random } from '../../support/random.js';
import { BOUND_AT_REST, FAR_AWAY, once, randomBodies, STAGES } from '../../support/reference-body.js';
import { CastReference, randomCasts, randomShield } from '../../support/reference-casts.js';
import { box, plate, shapeOf } from '../../support/shapes.js';
import { compose, identity, rotation, scaling, transformPoint, translation } from '../../support/transforms.js';
import { subtract, unit } from '../../support/vectors.js';
import { expect, testBackends } from '../harness/index.js';

const reference = once(() => {
  const random = new Random(31);
  // The bodies move, which casts without `moving` must not see.
  const bodies = randomBodies(random, { count: 9, reach: 1.5, moving: true, options: () => randomShield(random) });
  return new CastReference(bodies, randomCasts(random, 500, 2.7, bodies.length), false, 8 * BOUND_AT_REST);
});

for (const stage of STAGES) {
  testBackends(
    `spheres and margins agree with brute force, ${stage.name}`,
    async (world) => {
      expect(reference().touches.filter((touches) => touches.length).length).to.be.within(100, 250);
      await reference().expectWorldToAgree(world, stage);
    },
    { heavy: stage !== FAR_AWAY },
  );
}

testBackends('a sphere stops on a face, an edge and a corner where Pythagoras says', async (world) => {
  world.addBody(buildMesh(shapeOf([0, 0, 0, 20, 0, 0, 0, 20, 0])));
  const [face, edge, corner, below, ...others] = await world.castSegments({
    start: [5, 5, 20, 5, -3, 20, -2.4, -3.2, 20, 5, 5, -10, 5, -5.001, 20],
    end: [5, 5, 0, 5, -3, 0, -2.4, -3.2, 0, 5, 5, 10, 5, -5.001, -20],
    radius: 5,
  });
  expect(others).to.eql([]);
  for (const [hit, fraction, point, normal] of [
    [face, 0.75, [5, 5, 0], [0, 0, 1]],
    [edge, 0.8, [5, 0, 0], [0, -0.6, 0.8]],
    [corner, 0.85, [0, 0, 0], [-0.48, -0.64, 0.6]],
    [below, 0.25, [5, 5, 0], [0, 0, -1]],
  ] as const) {
    expect(hit.fraction).to.be.closeTo(fraction, BOUND_AT_REST);
    expectClose(hit.point, point, 20 * BOUND_AT_REST, 'point');
    expectClose(hit.normal, normal, 4 * BOUND_AT_REST, 'normal');
    expect(hit.backFace).to.equal(hit === below);
  }
});

testBackends('radii and margins are in world units on a body stretched a millionfold unevenly', async (world) => {
  const half = [1000, 1, 0.001];
  world.addBody(buildMesh(box()), { transform: scaling(-half[0], half[1], half[2]), castMargin: 0.5 });
  const start = half.flatMap((side, axis) => half.map((_, i) => (i === axis ? side + 4 : 0)));
  const end = half.flatMap((side, axis) => half.map((_, i) => (i === axis ? side : 0)));
  for (const exact of [true, false]) {
    const hits = await world.castSegments({ start, end, radius: 1.5, exact });
    expectClose(hits.fraction, [0.5, 0.5, 0.5], (2000 * BOUND_AT_REST) / 4, 'fractions');
    expect([...hits.backFace]).to.eql([0, 0, 0]);
  }
});

testBackends('marginMask picks the shields that stop each cast, and updateBody changes them', async (world) => {
  const ship = world.addBody(buildMesh(box()), { layers: 0b110, castMargin: 2 });
  const distancesFromHull = async () => {
    const hits = await world.castSegments({
      start: [9, 0.2, 0.1, 9, 0.2, 0.1, 9, 0.2, 0.1],
      end: [1, 0.2, 0.1, 1, 0.2, 0.1, 1, 0.2, 0.1],
      marginMask: [0b010, 0b001, 0],
    });
    for (const hit of hits) expectClose(hit.point, [1, 0.2, 0.1], 10 * BOUND_AT_REST, 'point on the hull');
    return hits.fraction.map((fraction) => 8 * (1 - fraction));
  };
  expectClose(await distancesFromHull(), [2, 0, 0], 10 * BOUND_AT_REST);
  world.updateBody(ship, { layers: 0b001 });
  expectClose(await distancesFromHull(), [0, 2, 0], 10 * BOUND_AT_REST);
  world.updateBody(ship, { castMargin: 7 });
  expectClose(await distancesFromHull(), [0, 7, 0], 10 * BOUND_AT_REST);
  // A shot that passes far outside the hull's own bounds.
  expect((await world.castSegments({ start: [-20, 7.5, 0], end: [20, 7.5, 0] })).count).to.equal(1);
  world.updateBody(ship, { castMargin: 0 });
  expectClose(await distancesFromHull(), [0, 0, 0], 10 * BOUND_AT_REST);
});

testBackends('a sphere that starts touching gets the nearest triangle of any body', async (world) => {
  const mesh = buildMesh(plate(4, 8));
  const ids = [0.9, -0.5, 0.2, 0.7].map((z) => world.addBody(mesh, { transform: translation(0, 0, z) }));
  for (const exact of [true, false]) {
    const start = [0.3, 0.1, 0, 0.3, 0.1, 0];
    const hits = await world.castSegments({ start, end: [0.3, 0.1, 0, 0, 0, -5], radius: 1, exact });
    expect([...hits.body]).to.eql([ids[2], ids[2]]);
    expect([...hits.fraction]).to.eql([0, 0]);
    for (const hit of hits) expectClose(hit.point, [0.3, 0.1, 0.2], 8 * BOUND_AT_REST, 'point');
    for (const hit of hits) expectClose(hit.normal, [0, 0, -1], BOUND_AT_REST, 'normal');
  }
});

testBackends('only surfaces are hit: a sphere inside a box touches nothing until it reaches a wall', async (world) => {
  world.addBody(buildMesh(box()));
  const hits = await world.castSegments({
    start: new Float32Array(9),
    end: new Float32Array(9),
    radius: [0.99, 1, 50],
  });
  expect([...hits.query]).to.eql([1, 2]);
  expect([...hits.backFace]).to.eql([1, 1]);
});

testBackends('on the flat seams of a floor the normal is the floor’s', async (world) => {
  const floor = world.addBody(buildMesh(plate(8, 16)));
  const random = new Random(32);
  for (const transform of [identity(), compose(translation(1e6, 0, 5), rotation([1, 2, 3], 0.7))]) {
    world.setTransform(floor, transform);
    const start: number[] = [];
    const end: number[] = [];
    for (let i = 0; i < 600; i++) {
      // The sphere lands on a vertex, a straight seam or a diagonal one: steeply, at a glance, or from within it.
      const [x, y] = random.latticePoint(4);
      const [seamX, seamY] = random.pick([0, 1, 2, 3].map((kind) => [0.5 * (kind & 1), 0.5 * (kind >> 1)]));
      const [slideX, slideY] = random.point(3);
      const [drop, height] = random.pick([1, 0.01, 0].map((drop) => [drop, drop ? 0.5 : 0.49]));
      start.push(...transformPoint(transform, [x + seamX - slideX, y + seamY - slideY, height + drop]));
      end.push(...transformPoint(transform, [x + seamX + slideX, y + seamY + slideY, height - drop]));
    }
    const up = unit(subtract(transformPoint(transform, [0, 0, 1]), transformPoint(transform, [0, 0, 0])));
    for (const exact of [true, false]) {
      const hits = await world.castSegments({ start, end, radius: 0.5, exact });
      expect(hits.count).to.equal(600);
      for (const hit of hits) expectClose(hit.normal, up, 1e-4, `normal of cast ${hit.query}, exact ${exact}`);
    }
  }
});
