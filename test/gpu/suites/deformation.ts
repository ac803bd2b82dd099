// Bodies with their own vertices answer as meshes built from those do.
import { buildMesh, deserializeMesh, serializeMesh, type World } from 'octohit';
import { createSwarm } from 'octohit/swarm';
import { expectSameAnswer, plain } from '../../support/agreement.js';
import { randomJoints, skinned, skinVertices, unwelded, type Skinned } from '../../support/deforming.js';
import { expectSameResult, QUERIES, QUERY_NAMES, randomInputs } from '../../support/every-query.js';
import { Random } from '../../support/random.js';
import { queryOf } from '../../support/scenes.js';
import { box, mergeShapes, plate, pointsOf, rock, shapeOf, soup, sphere } from '../../support/shapes.js';
import { compose, randomAffine, randomRigid, rotation, translation } from '../../support/transforms.js';
import { mix } from '../../support/vectors.js';
import { expect, test, testBackends, type TestContext } from '../harness/index.js';

const NO_AREA = shapeOf([0, 0, 0, 0.5, 0.5, 0.5, 1, 1, 1, 0.3, 0, 0, 0.3, 0, 0, 0.3, 0, 0]);
const withSkin = (shape: Skinned) => buildMesh(shape, { skin: shape });

/** A search in time stops anywhere within its bound, by steps that depend on the size of the body's box. */
const timesOf = (hits) => plain(hits).map(({ query, body, fraction }) => [query, body, fraction]);

/** Each gives a body's next vertices, and sets them. */
const CHANGES: ((world: World, body: number, shape: Skinned, random: Random) => Float32Array)[] = [
  ...[6, 6, 6, 4, 0].map((firstHidden) => (world, body, shape, random) => {
    const matrices = randomJoints(random, 0.5, firstHidden);
    world.setJoints(body, matrices);
    return skinVertices(shape, matrices);
  }),
  ...[
    (value, random) => value + random.between(-0.1, 0.1),
    (_, random) => random.between(-1, 1),
    (value) => Math.round(2 * value) / 2,
    (value) => value + 3,
  ].map((move) => (world, body, shape, random) => {
    const positions = Array.from(shape.positions, (value) => move(value, random));
    world.setVertices(body, positions);
    return Float32Array.from(positions);
  }),
];

async function deformAndAsk(world: World, t: TestContext, seed: number, rounds: number, midway?: () => void) {
  const random = new Random(seed);
  const shapes = [rock(random, 1, 6), unwelded(sphere(1, 4)), plate(1, 5), mergeShapes([soup(random, 30), NO_AREA])];
  const kinds = shapes.map((bare, i) => {
    const shape = skinned(bare, random);
    return { shape, mesh: i % 2 ? deserializeMesh(serializeMesh(withSkin(shape))) : withSkin(shape) };
  });
  const bodies = Array.from({ length: 12 }, (_, i) => {
    const { shape, mesh } = kinds[i % kinds.length];
    const options = { transform: random.pick([randomRigid, randomAffine])(random, 3), castMargin: i % 5 ? 0 : 0.1 };
    const previous = i % 3 ? undefined : compose(translation(1, 0, 0), options.transform, rotation([1, 0, 0], 0.2));
    const id = world.addBody(mesh, options);
    world.setTransform(id, options.transform, previous);
    return { id, shape, mesh, options, previous, positions: shape.positions };
  });
  const checks: (() => Promise<void>)[] = [];
  const found = new Set<string>();
  for (let round = 0; round < rounds; round++) {
    const fresh = await t.world('cpu');
    for (const body of bodies) {
      const chance = random.next();
      if (chance < 0.5) body.positions = random.pick(CHANGES)(world, body.id, body.shape, random);
      else if (chance < 0.55) {
        world.setMesh(body.id, body.mesh);
        body.positions = body.shape.positions;
      }
      fresh.addBody(buildMesh({ ...body.shape, positions: body.positions }), body.options);
      fresh.setTransform(body.id, body.options.transform, body.previous);
    }
    for (const name of [QUERY_NAMES[round % QUERY_NAMES.length], random.pick(QUERY_NAMES)]) {
      const inputs = randomInputs(random, random.pick([30, 200]));
      const [actual, expected] = [world, fresh].map((asked) => QUERIES[name].ask(asked, inputs));
      checks.push(async () => {
        const wanted = plain(await expected);
        const label = `seed ${seed}, round ${round}: ${name}`;
        if (name === 'moving casts') expectSameAnswer(timesOf(await actual), timesOf(wanted), label, 1e-6);
        else expectSameResult(name, await actual, wanted, label);
        if ((wanted.count ?? wanted.length) > 0) found.add(name);
      });
    }
    if (round === rounds >> 1) midway?.();
    if (random.next() < 0.3) for (const check of checks.splice(0, random.integer(1, 8))) await check();
  }
  for (const check of checks) await check();
  expect([...found]).to.have.members(QUERY_NAMES);
}

testBackends(
  'after any deformations, each query equals that on meshes built afresh',
  (world, t) => deformAndAsk(world, t, 1, 56),
  { runtimes: ['dawn', 'firefox'] },
);

test(
  'and so it does across a lost device',
  async (t) => {
    const device = await t.device();
    const world = await t.world('gpu', { device });
    await world.prepare(['castSegments']);
    await deformAndAsk(world, t, 2, 28, () => device.destroy());
    expect(world.backend).to.equal('cpu');
  },
  { heavy: true },
);

testBackends('nothing leaks at the seams of a closed skinned mesh', async (world) => {
  const random = new Random(3);
  const shape = skinned(unwelded(sphere(1, 7)), random);
  const body = world.addBody(withSkin(shape));
  for (let pose = 0; pose < 6; pose++) {
    const matrices = randomJoints(random, 0.25);
    world.setJoints(body, matrices);
    const vertices = pointsOf(skinVertices(shape, matrices));
    const inside = vertices.reduce((mean, vertex, i) => mix(mean, vertex, 1 / (i + 1)));
    const targets = vertices.flatMap((vertex, i) => [vertex, mix(vertex, vertices[i - (i % 3) + ((i + 1) % 3)], 0.5)]);
    const query = queryOf(targets.map((target) => [inside, mix(inside, target, 8)]));
    for (const exact of [true, false])
      expect((await world.castSegments({ ...query, exact })).count).to.equal(targets.length);
    expect([...(await world.findContainers({ points: [...inside, 0, 0, 9] })).query]).to.eql([0]);
  }
});

testBackends('a triangle is hit while it has area, and only then', async (world) => {
  const [open, shut] = [
    [0, 0, 0, 2, 0, 0, 0, 2, 0],
    [0, 0, 0, 2, 0, 0, 1, 0, 0],
  ];
  const body = world.addBody(buildMesh({ positions: shut, firstTriangle: 7 }, { deformable: true }));
  for (const positions of [open, shut, open, new Array(9).fill(0)]) {
    world.setVertices(body, positions);
    for (const exact of [true, false]) {
      const hits = await world.castSegments({ start: [0, 0, 1], end: [0, 0, -1], exact });
      expect([...hits.triangle]).to.eql(positions === open ? [7] : []);
    }
  }
});

testBackends('bodies of one mesh have their own vertices, and a result keeps those that it saw', async (world) => {
  const mesh = buildMesh(box(), { deformable: true });
  const bodies = [0, 10].map((x) => world.addBody(mesh, { transform: translation(x, 0, 0) }));
  const grown = box(2).positions;
  world.setVertices(bodies[1], grown);
  grown.fill(NaN);
  const pending = world.castSegments({ start: [0, 0.5, 9, 10, 0.5, 9], end: [0, 0.5, 0, 10, 0.5, 0] });
  for (const size of [3, 4, 5]) {
    for (const body of bodies) world.setVertices(body, box(size).positions);
    expect(world.castSegment([0, 0.5, 9], [0, 0.5, 0]).point[2]).to.be.closeTo(size, 1e-12);
    await pending;
  }
  expectSameAnswer((await pending).localPoint, [0, 0.5, 1, 0, 0.5, 2]);
});

testBackends(
  'a swarm hits the vertices of each step',
  async (world) => {
    const body = world.addBody(buildMesh(box(), { deformable: true }));
    const swarm = createSwarm(world);
    const first = swarm.launch({ position: [0.1, 0.2, 9, 2.5, 0.2, 4], velocity: [0, 0, -2, 0, 0, -1], lifetime: 9 });
    const steps = [1, 3, 4].map((size) => {
      world.setVertices(body, box(size).positions);
      return swarm.step(size === 1 ? 0.5 : 1.1);
    });
    const hits = await Promise.all(steps);
    expect(hits.map(({ projectile }) => [...projectile])).to.eql([[], [first + 1], [first]]);
    expectSameAnswer(hits[2].point, [0.1, 0.2, 4]);
    swarm.destroy();
  },
  { runtimes: ['dawn'] },
);

testBackends('a call that is refused leaves the body as it was', async (world) => {
  const shape = skinned(sphere(1, 4), new Random(4));
  const [body, rigid, bare] = [withSkin(shape), buildMesh(shape), buildMesh(shape, { deformable: true })].map(
    (mesh, i) => world.addBody(mesh, { transform: translation(9 * i, 0, 0) }),
  );
  const joints = new Array(6).fill([...translation(0, 0, 2)]).flat();
  world.setJoints(body, joints);
  const refusals: [() => void, RegExp][] = [
    [() => world.setVertices(body, [1, 2, 3]), /^positions has 3 numbers, but must have 78/],
    [() => world.setVertices(body, shape.positions.with(40, NaN)), /^positions\[40\] is NaN/],
    [() => world.setVertices(body, Float64Array.from(shape.positions).with(4, 1e40)), /^positions\[4\] is 1e\+40/],
    [() => world.setVertices(body, [...shape.positions].with(5, '1')), /^positions\[5\] is .*must be a number/],
    [() => world.setVertices(body, undefined), /^positions is undefined/],
    [() => world.setVertices(rigid, shape.positions), /^body 2 has a rigid mesh/],
    [() => world.setVertices(99, shape.positions), /does not exist/],
    [() => world.setJoints(rigid, joints), /^body 2 has a rigid mesh/],
    [() => world.setJoints(bare, joints), /has no skin/],
    [() => world.setJoints(body, joints.slice(1)), /^matrices has 95 numbers/],
    [() => world.setJoints(body, joints.slice(16)), /names joint 5, but matrices has only 5/],
    [() => world.setJoints(body, joints.with(29, NaN)), /^matrices\[29\] is NaN/],
    [() => world.setJoints(body, joints.with(19, 2)), /joint 1 that is not column-major/],
    [() => world.setJoints(body, joints.with(10, -1e15).with(14, 1e15)), /past the limit/],
  ];
  for (const [call, message] of refusals) expect(call).to.throw(message);
  const hits = await world.castSegments({ start: [0, 0, 9], end: [0, 0, 0] });
  expect(hits.point[2]).to.be.closeTo(3, 1e-6);
});

test(
  'a skin is checked where it counts',
  () => {
    const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0, NaN, NaN, NaN];
    const weights = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, NaN, 0, 0, 0];
    const joints = weights.map((weight) => (weight === 1 ? 0 : -1));
    const build = (skin) => () => buildMesh({ positions, indices: [0, 1, 2] }, { skin });
    expect(build({ joints, weights })().triangleCount).to.equal(1);
    expect(build({ joints: joints.with(4, 1.5), weights })).to.throw(/^skin.joints\[4\] is 1.5/);
    expect(build({ joints: joints.with(4, 65536), weights })).to.throw(/^skin.joints\[4\] is 65536/);
    expect(build({ joints, weights: weights.with(8, 255) })).to.throw(/^skin.weights\[8\] is 255/);
    expect(build({ joints, weights: weights.with(1, -0.1) })).to.throw(/^skin.weights\[1\] is -0.1/);
    expect(build({ joints, weights: weights.slice(4) })).to.throw(/^skin.weights has 12 numbers, but must have 16/);
    expect(build({ weights })).to.throw(/^skin.joints is undefined/);
    expect(build(null)).to.throw(/^skin is null/);
    expect(() => buildMesh(box(), { deformable: 'yes' })).to.throw(/^deformable is/);
  },
  { runtimes: ['cpu', 'dawn'] },
);
