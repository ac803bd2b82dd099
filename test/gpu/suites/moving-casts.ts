import { buildMesh } from 'octohit';
import { expectClose } from '../../support/scenes.js';
import { Random } from '../../support/random.js';
import { BOUND_IN_MOTION, FAR_AWAY, once, randomBodies, STAGES } from '../../support/reference-body.js';
import { CastReference, randomCasts, randomShield } from '../../support/reference-casts.js';
import { box, plate, rock } from '../../support/shapes.js';
import { compose, identity, rotation, scaling, translation } from '../../support/transforms.js';
import { mix } from '../../support/vectors.js';
import { expect, testBackends } from '../harness/index.js';

const DEGREE = Math.PI / 180;
const turned = (degrees: number) => rotation([0, 0, 1], degrees * DEGREE);

const reference = once(() => {
  const random = new Random(41);
  const bodies = randomBodies(random, { count: 9, reach: 1.5, moving: true, options: () => randomShield(random) });
  return new CastReference(bodies, randomCasts(random, 400, 2.7, bodies.length), true, 8 * BOUND_IN_MOTION);
});

for (const stage of STAGES) {
  testBackends(
    `moving casts agree with finely sampled poses, ${stage.name}`,
    async (world) => {
      expect(reference().touches.filter((touches) => touches.length).length).to.be.within(70, 170);
      await reference().expectWorldToAgree(world, stage);
    },
    { heavy: stage !== FAR_AWAY },
  );
}

testBackends('a thin plate sweeps across a still point', async (world) => {
  const wall = world.addBody(buildMesh(plate()));
  world.setTransform(wall, translation(0, 0, 7), translation(0, 0, -3));
  const points = [0.3, 0.2, 0, 1.01, 0, 0];
  const query = { start: points, end: points, moving: true };
  const [hit, ...others] = await world.castSegments(query);
  expect(others).to.eql([]);
  expect(hit).to.include({ query: 0, body: wall, backFace: false });
  expect(hit.fraction).to.be.within(0.3 - BOUND_IN_MOTION, 0.3 + 1e-12);
  expectClose(hit.point, [0.3, 0.2, 0], 10 * BOUND_IN_MOTION, 'point');
  expectClose(hit.localPoint, [0.3, 0.2, 0], 10 * BOUND_IN_MOTION, 'localPoint');
  expectClose(hit.normal, [0, 0, 1], 1e-6, 'normal');

  expect((await world.castSegments({ ...query, moving: false })).count, 'without `moving`').to.equal(0);
  expect((await world.castSegments(query)).count, 'until the next call').to.equal(1);
  world.setTransform(wall, translation(0, 0, 7));
  expect((await world.castSegments(query)).count, 'at rest again').to.equal(0);
});

testBackends('a blade turns 170 degrees through a shot', async (world) => {
  // Upright, from 1 to 5 along x. Its tip swings far outside the box around its first and last poses.
  const blade = world.addBody(buildMesh({ positions: [1, 0, -1, 5, 0, -1, 5, 0, 1, 1, 0, -1, 5, 0, 1, 1, 0, 1] }));
  const shots = [3, 45, 85, 120, 167, 173, 265, -3];
  const at = (z: number) =>
    shots.flatMap((angle) => [4.9 * Math.cos(angle * DEGREE), 4.9 * Math.sin(angle * DEGREE), z]);
  for (const [from, to] of [
    [0, 170],
    [170, 0],
  ]) {
    world.setTransform(blade, turned(to), turned(from));
    const hits = await world.castSegments({ start: at(-0.9), end: at(0.9), moving: true });
    expect([...hits.query]).to.eql([0, 1, 2, 3, 4]);
    for (const { query, fraction, localPoint } of hits) {
      const time = (shots[query] - from) / (to - from);
      expect(fraction).to.be.within(time - BOUND_IN_MOTION, time + 1e-12);
      expectClose(localPoint, [4.9, 0, 1.8 * time - 0.9], 10 * BOUND_IN_MOTION, 'localPoint');
    }
  }
  // From 100 to 260 degrees, however the angles are written, the short way passes 180.
  world.setTransform(blade, turned(-100), turned(100));
  expect([...(await world.castSegments({ start: at(0), end: at(0), moving: true })).query]).to.eql([3, 4, 5]);
});

testBackends('a half turn goes one way or the other', async (world) => {
  const bar = world.addBody(buildMesh(box(3, 0.01, 1)));
  world.setTransform(bar, scaling(-1, -1, 1), identity());
  const hits = await world.castSegments({ start: [0, 2, 0], end: [0, 2, 0], moving: true });
  expect(hits.fraction[0]).to.be.closeTo(Math.acos(0.005) / Math.PI, BOUND_IN_MOTION);
});

testBackends('a mirrored body that only grows reaches a still point', async (world) => {
  const balloon = world.addBody(buildMesh(box()));
  world.setTransform(balloon, compose(turned(90), scaling(-5, 1, 1)), compose(turned(90), scaling(-1, 1, 1)));
  const [hit] = await world.castSegments({ start: [0.5, 4, 0], end: [0.5, 4, 0], moving: true });
  expect(hit.fraction).to.be.closeTo(0.75, 3 * BOUND_IN_MOTION);
  expect(hit.backFace).to.equal(false);
  expectClose(hit.localPoint, [-1, -0.5, 0], 10 * BOUND_IN_MOTION, 'localPoint');
  expectClose(hit.normal, [0, 1, 0], 1e-6, 'normal');
});

testBackends('a shot that flies beside a fast body never hits it, and a slightly faster one does', async (world) => {
  const ship = world.addBody(buildMesh(box()));
  world.setTransform(ship, translation(100, 0, 0), identity());
  const start = [0, 1.05, 0, -3, 0.2, 0.1, 0, 0, 0];
  const hits = await world.castSegments({ start, end: [100, 1.05, 0, 101, 0.2, 0.1, 100, 0, 0], moving: true });
  expect([...hits.query]).to.eql([1]);
  expect(hits.fraction[0]).to.be.closeTo(0.5, (100 * BOUND_IN_MOTION) / 4);
});

testBackends('poses of opposite handedness are refused and change nothing', async (world) => {
  const body = world.addBody(buildMesh(box()));
  const away = translation(50, 0, 0);
  expect(() => world.setTransform(body, away, scaling(-1, 1, 1))).to.throw(/previous/);
  expect(() => world.setTransforms([body, body], [...away, ...away], [...away, ...scaling(-1)])).to.throw(/previous/);
  const hits = await world.castSegments({ start: [3, 0, 0], end: [-1, 0, 0], moving: true });
  expect(hits.fraction[0]).to.be.closeTo(0.5, BOUND_IN_MOTION);
});

for (const stage of STAGES) {
  testBackends(`no cast leaks through the seams of a moving closed body, ${stage.name}`, async (world) => {
    const random = new Random(42);
    const shapes = [rock(random, 1, 4), box()];
    for (const body of randomBodies(random, { count: 8, reach: 3, moving: true, shapes })) {
      const [id] = stage.populate(world, [body]);
      const { motion } = body;
      const inside = motion.pathOf([0, 0, 0]).at(0);
      // Each cast leaves the middle, and is on a vertex or an edge's midpoint at its own time in the step.
      const seams = body.triangles.flatMap(({ local: [a, b] }) => [a, mix(a, b, 0.5)]);
      const times = seams.map(() => random.pick([body.previous ? 1 : 0.999, 0.5, random.between(0.05, 0.999)]));
      const ends = seams.map((seam, i) => mix(inside, motion.pathOf(seam).at(times[i]), 1 / times[i]));
      for (const mode of ['closest', 'any', 'all'] as const) {
        const query = { start: stage.pack(ends.map(() => inside)), end: stage.pack(ends), moving: true, mode };
        const hits = await world.castSegments({ ...query, exact: id % 2 === 0 });
        const leaks = times.filter((time, i) => {
          const first = hits.query.indexOf(i);
          return first < 0 || (mode !== 'any' && hits.fraction[first] > time + 1e-6);
        });
        expect(leaks, `${mode} casts at body ${id}`).to.eql([]);
      }
      world.removeBody(id);
    }
  });
}
