import { buildMesh } from 'octohit';
import { Random } from '../../support/random.js';
import { BOUND_IN_MOTION, once, randomBodies, STAGES } from '../../support/reference-body.js';
import { ImpactReference } from '../../support/reference-pairs.js';
import { expectClose, pairsOf } from '../../support/scenes.js';
import { box, plate, sphere, torus } from '../../support/shapes.js';
import { compose, identity, rotation, translation } from '../../support/transforms.js';
import { length } from '../../support/vectors.js';
import { expect, testBackends } from '../harness/index.js';

const reference = once(() => {
  const bodies = randomBodies(new Random(51), { count: 16, reach: 3, moving: true });
  return new ImpactReference(bodies, 8 * BOUND_IN_MOTION);
});

for (const stage of STAGES) {
  testBackends(`impacts agree with finely sampled poses, ${stage.name}`, async (world) => {
    expect(reference().pairs.filter(({ time }) => time > 0 && time <= 1).length).to.be.within(20, 100);
    await reference().expectWorldToAgree(world, stage);
  });
}

testBackends('two thin rods, clear at both ends of the step, cross in between', async (world) => {
  const [a, b] = [box(2, 0.001, 0.001), box(0.001, 2, 0.001)].map((rod) => world.addBody(buildMesh(rod)));
  world.setTransform(a, translation(0, 0.5, 3), translation(0, 0.5, -1));
  world.setTransform(b, translation(1, 0, -4), translation(1, 0, 2));
  expect(await world.findContacts()).to.eql([]);
  const [impact] = await world.findImpacts();
  const time = (3 - 0.002) / 10;
  expect(impact.fraction).to.be.within(time - BOUND_IN_MOTION, time + 1e-9);
  expectClose(impact.point, [1, 0.5, 0.2], 0.003, 'point');
  expectClose(impact.normal, [0, 0, 1], 1e-3, 'normal');
});

for (const lengths of [1, 100, 10_000]) {
  testBackends(`a head-on pair at ${lengths} body lengths a step`, async (world) => {
    for (const shape of [box(0.5), sphere(0.5)]) {
      const [a, b] = [world.addBody(buildMesh(shape)), world.addBody(buildMesh(shape))];
      const [from, to] = [0.5 + 0.3 * lengths, 0.5 - 0.7 * lengths];
      world.setTransform(a, translation(0, 0, to), translation(0, 0, from));
      world.setTransform(b, translation(0, 0, -to), translation(0, 0, -from));
      const [impact] = await world.findImpacts();
      expect(impact).to.include({ bodyA: a, bodyB: b });
      expect(impact.fraction).to.be.within(0.3 - BOUND_IN_MOTION, 0.3 + 1e-12);
      expect(impact.point[2]).to.be.closeTo(0, BOUND_IN_MOTION * (lengths + 1));
      expect(impact.normal[2]).to.be.below(-0.98);
      world.removeBody(a);
      world.removeBody(b);
    }
  });
}

testBackends('an open plate lands flat on another, from the front or from behind', async (world) => {
  const [floor, lid] = [plate(2, 4), plate(1, 3)].map((shape) => world.addBody(buildMesh(shape)));
  for (const side of [1, -1]) {
    world.setTransform(lid, compose(translation(0.3, 0, -side), rotation([0, 0, 1], 1)), translation(0, 0, 3 * side));
    const [impact] = await world.findImpacts();
    expect(impact).to.include({ bodyA: floor, bodyB: lid });
    expect(impact.fraction).to.be.within(0.75 - BOUND_IN_MOTION, 0.75 + 1e-12);
    expectClose(impact.normal, [0, 0, side], 1e-3, 'normal');
  }
});

testBackends('a bar that turns 170 degrees strikes a post on the way', async (world) => {
  const bar = world.addBody(buildMesh({ positions: [0, 0, -1, 5, 0, 0, 0, 0, 1] }));
  world.addBody(buildMesh({ positions: [0, 4, 0, 0, 6, -1, -1, 6, 1] }));
  world.setTransform(bar, rotation([0, 0, 1], (170 * Math.PI) / 180), identity());
  const [impact] = await world.findImpacts();
  expect(impact.fraction).to.be.within(90 / 170 - BOUND_IN_MOTION, 90 / 170 + 1e-12);
});

testBackends('near misses stay misses: through a ring, in convoy, and spinning inside a shell', async (world) => {
  const moves = [
    [torus(1, 0.3), rotation([0, 0, 1], 2), identity()],
    [sphere(0.66), translation(0, 0, 9), translation(0, 0, -9)],
    [box(), translation(30, 10, 0), translation(-30, 10, 0)],
    [box(), translation(30, 12.02, 0), translation(-30, 12.02, 0)],
    [sphere(1.1), translation(0, -10, 0), translation(0, -10, 0)],
    [sphere(1), compose(translation(0, -10, 0), rotation([1, 2, 3], 2.9)), translation(0, -10, 0)],
  ] as const;
  for (const [shape, transform, previous] of moves)
    world.setTransform(world.addBody(buildMesh(shape)), transform, previous);
  expect(pairsOf(await world.findImpacts())).to.eql([]);
});

testBackends('a body that starts on a floor, or a little in it, is pushed up wherever it stands', async (world) => {
  const [, crate] = [plate(50, 10), box()].map((shape) => world.addBody(buildMesh(shape)));
  for (const x of [0.3, 20.3, -45]) {
    for (const height of [1, 0.95]) {
      world.setTransform(crate, translation(x, 3.1, height - 0.1), translation(x, 3.1, height));
      expectClose((await world.findImpacts())[0].normal, [0, 0, 1], 0.1, `normal at x = ${x}, z = ${height}`);
    }
  }
});

testBackends('pairs that start out meeting hit at 0, and filters and masks apply', async (world) => {
  const mesh = buildMesh(box());
  const [a, b, c] = [0, 0.5, 1].map((at) => world.addBody(mesh, { transform: translation(at, at, at) }));
  world.setTransform(c, translation(50, 0, 0), translation(1, 1, 1));
  const impacts = await world.findImpacts();
  expect(impacts.map(({ fraction }) => fraction)).to.eql([0, 0, 0]);
  for (const { normal } of impacts) expect(length(normal)).to.be.closeTo(1, 1e-6);
  expect(pairsOf(await world.findImpacts({ bodies: new Set([c, 0]), exclude: [[c, a]] }))).to.eql([[b, c]]);
  expect(await world.findImpacts({ bodies: [] })).to.eql([]);
  world.updateBody(b, { mask: 2 });
  expect(pairsOf(await world.findImpacts())).to.eql([[a, c]]);
});

testBackends('plates that turn together a hair apart never touch, and closing ones touch on time', async (world) => {
  const [, upper] = [0, 1].map(() => world.addBody(buildMesh(plate(1, 4))));
  const turned = compose(translation(1, 2, 3), rotation([0, 0, 1], 1), rotation([1, 1, 0], 1));
  world.setTransform(upper - 1, turned, identity());
  for (const gap of [1e-2, 1e-4, 1e-5]) {
    world.setTransform(upper, compose(turned, translation(0, 0, gap)), translation(0, 0, gap));
    expect(await world.findImpacts(), `gap ${gap}`).to.eql([]);
  }
  // The upper origin goes straight to the mirror of where it would have been, so it crosses the lower plate halfway.
  const tilted = rotation([1, 0, 0], 1);
  world.setTransform(upper - 1, tilted, identity());
  world.setTransform(upper, compose(tilted, translation(0, 0, -0.01)), translation(0, 0, 0.01));
  expect((await world.findImpacts())[0].fraction).to.be.closeTo(0.5, BOUND_IN_MOTION);
});
