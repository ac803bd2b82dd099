import { buildMesh, type BodyOptions, type Mesh, type World } from 'octohit';
import { plain } from '../../support/agreement.js';
import { addCrowd, askAll, expectSameResult, QUERIES, QUERY_NAMES, randomInputs } from '../../support/every-query.js';
import { Random } from '../../support/random.js';
import { smallShapes } from '../../support/reference-body.js';
import { randomShield } from '../../support/reference-casts.js';
import { expectClose, pairsOf } from '../../support/scenes.js';
import { box, plate, rock, transformShape } from '../../support/shapes.js';
import { compose, randomAffine, randomRigid, translation } from '../../support/transforms.js';
import { expect, testBackends, type TestContext } from '../harness/index.js';

testBackends('each of 100 calls in flight gets the answer of its own moment', async (world) => {
  const [start, end, transform] = [new Float32Array(6), new Float64Array(6), new Float64Array(16)];
  const ignore = new Uint32Array(2);
  const lift = world.addBody(buildMesh(plate(200, 2)));
  let floor = 0;
  const calls = Array.from({ length: 100 }, (_, step) => {
    // A new mesh takes the place of the last, and may take its memory.
    if (floor) world.removeBody(floor);
    floor = world.addBody(buildMesh(transformShape(plate(200, 1 + (step % 5)), translation(0, 0, -step))));
    transform.set(translation(0, 0, step + 1));
    world.setTransform(lift, transform);
    // The first cast comes down on a seam, which is the kind that the CPU rechecks later.
    start.set([step, step, 128, 0.3, step + 0.1, 128]);
    end.set([step, step, -128, 0.3, step + 0.1, -128]);
    ignore[1] = lift;
    const call = { bodies: [lift, floor], hits: world.castSegments({ start, end, ignore }) };
    for (const input of [start, end, transform, ignore]) input.fill(0);
    return call;
  });
  world.removeBody(lift);
  world.removeBody(floor);
  for (const [step, { bodies, hits: pending }] of calls.entries()) {
    const hits = await pending;
    expect([...hits.body], `call ${step}`).to.eql(bodies);
    expectClose(hits.fraction, [(127 - step) / 256, (128 + step) / 256], 1e-6, `call ${step}`);
    expectClose(hits.point, [step, step, step + 1, 0.3, step + 0.1, -step], 1e-4, `call ${step}`);
    expectClose(hits.localPoint, [step, step, 0, 0.3, step + 0.1, -step], 1e-4, `call ${step}`);
  }
});

testBackends('filters are read at the call', async (world) => {
  const mesh = buildMesh(box());
  const [a, b, c] = [0, 0.5, 1].map((at) => world.addBody(mesh, { transform: translation(at, at, at) }));
  for (const method of ['findContacts', 'findIntersections', 'findImpacts', 'findClearances']) {
    const filter = { bodies: [a], exclude: [[a, b]], within: 1 };
    const pending = world[method](filter);
    filter.bodies[0] = b;
    filter.exclude[0][1] = c;
    expect(pairsOf(await pending), method).to.eql([[a, c]]);
  }
});

testBackends('results first read long afterwards, even after destroy(), are those of their call', async (world, t) => {
  const cpu = await t.world('cpu');
  const ids = addCrowd(world, cpu);
  const random = new Random(101);
  const inputs = randomInputs(random, 300);
  const expected = plain(await Promise.all(askAll(cpu, inputs)));
  const results = await Promise.all(askAll(world, inputs));
  for (let round = 0; round < 4; round++) {
    for (const input of Object.values(inputs)) input.reverse();
    world.removeBody(ids.pop());
    world.addBody(buildMesh(rock(random, 2, 4)));
    for (const id of ids) world.setTransform(id, randomAffine(random, 3));
    for (const id of ids) world.updateBody(id, randomShield(random));
    await Promise.all(askAll(world, randomInputs(random, 300)));
  }
  world.destroy();
  QUERY_NAMES.forEach((name, i) => {
    expect(expected[i].count ?? expected[i].length, name).to.be.above(0);
    expectSameResult(name, results[i], expected[i]);
  });
});

testBackends('writing into one field of a result changes no other field and no other result', async (world) => {
  addCrowd(world);
  const query = { ...randomInputs(new Random(102), 100), marginMask: 0 };
  const [first, second] = await Promise.all([world.castSegments(query), world.castSegments(query)]);
  for (const field of ['query', 'body', 'triangle', 'fraction', 'point', 'localPoint', 'normal', 'backFace']) {
    expect(first[field], field).to.eql(second[field]).and.equal(first[field]);
    first[field].fill(0);
  }
  expectSameResult('closest casts', second, await world.castSegments(query));
});

testBackends('calls to the same method settle in call order, whether large, empty or refused', async (world) => {
  addCrowd(world);
  const random = new Random(103);
  const settled: string[] = [];
  const counts = [5000, 1, 0, -1, 700, 1];
  const calls = counts.flatMap((count, i) => {
    const inputs = randomInputs(random, 5000);
    const filter = { bodies: count > 1 ? undefined : [], within: count };
    return Object.entries({
      castSegments: { ...inputs, count, mode: i ? 'closest' : 'all' },
      findClosestPoints: { points: inputs.start, count },
      findContainers: { points: inputs.start, count },
      findContacts: filter,
      findIntersections: filter,
      findImpacts: filter,
      findClearances: { ...filter, within: Math.min(count, 0.5) },
    }).map(([method, query]) => {
      const note = () => settled.push(`${method} ${i}`);
      return world[method](query).then(note, note);
    });
  });
  await Promise.all(calls);
  const byMethod = settled.toSorted((a, b) => a.split(' ')[0].localeCompare(b.split(' ')[0]));
  expect(byMethod).to.eql(settled.toSorted((a, b) => a.localeCompare(b)));
});

interface ModelBody extends BodyOptions {
  mesh: Mesh;
  transform: Float64Array;
  previous?: Float64Array;
}

/** What a world with no history says: one made for this call from the model's list of bodies. */
async function askModel(t: TestContext, model: Map<number, ModelBody>, name: string, inputs) {
  const bodies = [...model].map(([id, body]) => ({ id, ...body }));
  const world = await t.world('cpu');
  const names = new Map<number, number>();
  for (const { id, mesh, previous, ...options } of bodies) {
    const body = world.addBody(mesh, options);
    world.setTransform(body, options.transform, previous);
    names.set(body, id);
  }
  const rename = (key, value) =>
    !/^body/.test(key) ? value : (value.map?.((id) => names.get(id)) ?? names.get(value));
  return JSON.parse(JSON.stringify(plain(await QUERIES[name].ask(world, inputs))), rename);
}

/** Changes that are made to a world and to its model alike. */
function randomEdits(random: Random, world: World, model: Map<number, ModelBody>) {
  const meshes = smallShapes(random).map((shape) => buildMesh(shape));
  const anyBody = () => random.pick([...model.keys()]);
  const pose = () => randomAffine(random, random.pick([4, 4, 4, 1000]));
  const add = () => {
    const mesh = random.next() < 0.3 ? buildMesh(rock(random, 1, random.integer(2, 8))) : random.pick(meshes);
    const options = { transform: pose(), ...randomShield(random) };
    model.set(world.addBody(mesh, options), { mesh, ...options });
  };
  const remove = () => {
    const id = anyBody();
    world.removeBody(id);
    model.delete(id);
  };
  const move = () => {
    const [id, transform] = [anyBody(), pose()];
    const previous = random.pick([undefined, compose(randomRigid(random, 1), transform)]);
    world.setTransform(id, transform, previous);
    Object.assign(model.get(id), { transform, previous });
  };
  const moveAll = () => {
    for (const body of model.values()) Object.assign(body, { transform: pose(), previous: undefined });
    world.setTransforms(
      [...model.keys()],
      [...model.values()].flatMap(({ transform }) => [...transform]),
    );
  };
  const update = () => {
    const [id, options] = [anyBody(), random.pick([randomShield(random), { mask: random.pick([1, 2, 0xffffffff]) }])];
    world.updateBody(id, options);
    Object.assign(model.get(id), options);
  };
  const refuse = () => {
    expect(() => world.setTransforms([anyBody(), 0], [...pose(), ...pose()])).to.throw();
  };
  const replaceAll = () => {
    while (model.size) remove();
    for (let count = random.pick([0, 1, 9, 30]); count > 0; count--) add();
  };
  const usual = [add, add, add, remove, remove, move, move, move, moveAll, update, refuse];
  return () => (!model.size ? add : random.next() < 0.05 ? replaceAll : random.pick(usual))();
}

for (const seed of [1, 2, 3]) {
  testBackends(
    `random operations, seed ${seed}: every answer is that of a world with no history`,
    async (world, t) => {
      const random = new Random(seed);
      const model = new Map<number, ModelBody>();
      const edit = randomEdits(random, world, model);
      const calls: Promise<void>[] = [];
      for (let step = 0; step < 100; step++) {
        for (let edits = random.integer(0, 4); edits > 0; edits--) edit();
        const [name, inputs] = [random.pick(QUERY_NAMES), randomInputs(random, random.pick([1, 65, 200]))];
        const answers = [QUERIES[name].ask(world, inputs), askModel(t, model, name, structuredClone(inputs))];
        for (const input of Object.values(inputs)) input.fill(0);
        calls.push(
          Promise.all(answers).then(([actual, expected]) =>
            expectSameResult(name, actual, expected, `${name} at step ${step}`),
          ),
        );
        // Failures are reported below, all calls having settled.
        const settled = Promise.allSettled(calls.slice(-1));
        if (random.next() < 0.1) await settled;
      }
      await Promise.all(calls);
    },
    { heavy: seed > 1 },
  );
}
