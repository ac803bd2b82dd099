// The parts of a world that answer or act at once: `immediate`, `getTransform` and `setMesh`.
import { buildMesh, NO_BODY, type World } from 'octohit';
import { plain } from '../../support/agreement.js';
import { spyingWorld } from '../../support/device-spy.js';
import { addCrowd, askAll, expectSameResults, QUERY_NAMES, randomInputs } from '../../support/every-query.js';
import { Random } from '../../support/random.js';
import { expectClose, pairsOf } from '../../support/scenes.js';
import { box, plate, rock, sphere, transformShape } from '../../support/shapes.js';
import { identity, randomAffine, scaling, translation } from '../../support/transforms.js';
import { expect, expectRejection, test, testBackends } from '../harness/index.js';

const CUBE = buildMesh(box());
/** Down from z = 10 to 0, so that a surface at height z is hit at the fraction 1 - z / 10. */
const castDown = (x = 0.3, options = {}) => ({ start: [x, 0.1, 10], end: [x, 0.1, 0], ...options });

/** Expects the queued and the immediate cast to hit `body` at `height`, or without those, nothing. */
async function expectTop(world: World, query, body?: number, height?: number): Promise<void> {
  for (const hits of [world.immediate.castSegments(query), await world.castSegments(query)]) {
    expect([...hits.body]).to.eql(body ? [body] : []);
    expectClose(hits.fraction, body ? [1 - height / 10] : [], 1e-4, 'fraction');
  }
}

testBackends('every immediate query returns its answer, not a promise', (world) => {
  // The third cube slides from x = 10 into the second, whose side at x = 2.5 it reaches after 6.5 of its 7 units.
  const [a, b, c] = [0, 1.5, 3].map((x) => world.addBody(CUBE, { transform: translation(x, x / 10, x / 20) }));
  world.setTransform(c, translation(3, 0.3, 0.15), translation(10, 0.3, 0.15));
  const { immediate } = world;
  const meeting = [
    [a, b],
    [b, c],
  ];

  const hits = immediate.castSegments(castDown());
  expectClose([...hits.body, ...hits.fraction, ...hits.point], [a, 0.9, 0.3, 0.1, 1], 1e-9, 'cast');
  const nearest = immediate.findClosestPoints({ points: [-4, 0.5, 0.2] });
  expectClose([...nearest.body, ...nearest.distance, ...nearest.point], [a, 3, -1, 0.5, 0.2], 1e-9, 'nearest');
  expect([...immediate.findContainers({ points: [0.7, 0, 0, 9, 9, 9] }).body]).to.eql([a, b]);
  expect(pairsOf(immediate.findContacts())).to.eql(meeting);
  expect(pairsOf(immediate.findIntersections({ exclude: [[b, a]] }))).to.eql([[b, c]]);
  const impacts = immediate.findImpacts();
  expect(pairsOf(impacts)).to.eql(meeting);
  expectClose([impacts[0].fraction, impacts[1].fraction], [0, 6.5 / 7], 1e-3, 'impacts');
  const [, apart] = immediate.findClearances({ within: 1.1, bodies: [a] });
  expect(apart).to.include({ bodyA: a, bodyB: c, kind: 'apart' });
  expect(apart.distance).to.be.closeTo(1, 1e-9);
});

testBackends('immediate queries give the answers of the queued ones, while those are pending', async (world) => {
  const ids = addCrowd(world);
  const random = new Random(211);
  const inputs = randomInputs(random, 200);
  const moments = [0, 1, 2].map(() => {
    const [queued, atOnce] = [askAll(world, inputs), askAll(world.immediate, inputs)];
    world.removeBody(ids.pop());
    world.addBody(buildMesh(rock(random, 1, 4)));
    world.setTransform(random.pick(ids), randomAffine(random, 2));
    return { queued, atOnce };
  });
  // The immediate results are first read here, after the changes.
  for (const { queued, atOnce } of moments) await expectSameResults(atOnce, queued);
  plain(moments[0].atOnce).forEach((result, i) => expect(result.count ?? result.length, QUERY_NAMES[i]).to.be.above(0));
});

testBackends('an immediate result is the caller’s own: later calls and its input leave it alone', (world) => {
  const body = world.addBody(CUBE);
  const query = { start: Float64Array.of(0.3, 0.1, 10), end: Float64Array.of(0.3, 0.1, 0) };
  const hits = world.immediate.castSegments(query);
  query.start[0] = query.end[0] = -0.6;
  world.setTransform(body, translation(0, 0, 2));
  expectClose(world.immediate.castSegments(query).point, [-0.6, 0.1, 3], 1e-9, 'the later call');
  world.castSegment([0, 5, 2], [0, 0, 2]);
  world.destroy();
  expectClose([...hits.fraction, ...hits.point, ...hits.normal], [0.9, 0.3, 0.1, 1, 0, 0, 1], 1e-9, 'the first call');
});

test('immediate queries ask nothing of the device, and leave its copy of the scene to be brought up to date', async (t) => {
  const { world, spy } = await spyingWorld(t);
  const body = world.addBody(CUBE);
  await expectTop(world, castDown(), body, 1);
  world.setTransform(body, translation(5, 0, 2));
  const counts = await spy.measure(() => askAll(world.immediate, randomInputs(new Random(212), 50)));
  expect(counts).to.include({ created: 0, bytesUploaded: 0, submitCalls: 0, readBacks: 0 });
  await expectTop(world, castDown(5), body, 3);
  expect(world.backend).to.equal('gpu');
});

testBackends('immediate queries throw what the queued ones reject with', async (world) => {
  const body = world.addBody(CUBE);
  const { immediate } = world;
  const expectSameError = async (method: string, query, pattern: RegExp) => {
    const { constructor, message } = await expectRejection(world[method](query), pattern);
    expect(() => immediate[method](query), method).to.throw(constructor, message);
  };
  await expectSameError('castSegments', undefined, /query/);
  await expectSameError('castSegments', castDown(NaN), /start\[0\]/);
  await expectSameError('castSegments', castDown(0, { mode: 'nearest' }), /mode/);
  await expectSameError('findClosestPoints', { points: [0, 0, 0], maxDistance: -1 }, /maxDistance/);
  await expectSameError('findContainers', { points: [0, Infinity, 0] }, /points\[1\]/);
  await expectSameError('findContacts', { bodies: [body, NaN] }, /bodies\[1\]/);
  await expectSameError('findIntersections', { exclude: [[body]] }, /exclude\[0\]/);
  await expectSameError('findImpacts', { bodies: body }, /bodies/);
  await expectSameError('findClearances', { within: NaN }, /within/);
  await expectTop(world, castDown(), body, 1);

  world.destroy();
  await expectSameError('castSegments', castDown(), /destroyed/);
  await expectSameError('findContacts', {}, /destroyed/);
});

testBackends('getTransform gives back the very numbers that were set, and for a moving body its end', (world) => {
  const random = new Random(213);
  const expectTransform = (body: number, expected) => {
    expect(world.getTransform(body)).to.be.instanceOf(Float64Array);
    expectClose(world.getTransform(body), expected, 0, 'transform');
  };
  const [far, single, end] = [randomAffine(random, 1e6), Float32Array.from(randomAffine(random, 9)), scaling(0.1)];
  const [a, b] = [world.addBody(CUBE), world.addBody(CUBE, { transform: far })];
  expectTransform(a, identity());
  expectTransform(b, far);
  world.setTransform(a, single);
  world.setTransform(b, end, translation(1, 2, 3));
  world.updateBody(a, { castMargin: 1 });
  expectTransform(a, single);
  expectTransform(b, end);
  world.setTransforms([b, a], [...far, ...end]);
  expect(() => world.setTransforms([a, b], [...far, ...scaling(0)])).to.throw();
  expectTransform(a, end);
  expectTransform(b, far);
});

testBackends('getTransform returns a copy', async (world) => {
  const body = world.addBody(CUBE, { transform: translation(0, 0, 2) });
  const [kept, spoiled] = [world.getTransform(body), world.getTransform(body)];
  spoiled.fill(0);
  expectClose(world.getTransform(body), translation(0, 0, 2), 0, 'after a copy was changed');
  await expectTop(world, castDown(), body, 3);
  world.setTransform(body, identity());
  expectClose(kept, translation(0, 0, 2), 0, 'after the body moved');
});

testBackends('getTransform and setMesh refuse what is no body or mesh, and change nothing', async (world) => {
  const removed = world.addBody(CUBE);
  world.removeBody(removed);
  // This one may take the removed body's storage.
  const body = world.addBody(CUBE, { transform: scaling(4) });
  const small = buildMesh(box(0.5));
  for (const call of [(id) => world.getTransform(id), (id) => world.setMesh(id, small)]) {
    expect(() => call(removed)).to.throw(RangeError, new RegExp(`body.*\\b${removed}\\b.*removed`));
    for (const id of [NO_BODY, body + 1, NaN, undefined]) expect(() => call(id), String(id)).to.throw(Error, /body/);
  }
  for (const mesh of [box(), undefined]) expect(() => world.setMesh(body, mesh)).to.throw(TypeError, /mesh/);
  await expectTop(world, castDown(), body, 4);

  world.destroy();
  expect(() => world.getTransform(body)).to.throw(/destroyed/);
  expect(() => world.setMesh(body, small)).to.throw(/destroyed/);
});

testBackends('setMesh refuses a mesh that the transform scales past the limit, as addBody does', (world) => {
  const [huge, transform] = [buildMesh(box(1e10)), scaling(1e10)];
  expect(() => world.addBody(huge, { transform })).to.throw(RangeError, /limit/);
  const [ending, starting] = [world.addBody(CUBE, { transform }), world.addBody(CUBE)];
  world.setTransform(starting, identity(), transform);
  for (const body of [ending, starting]) expect(() => world.setMesh(body, huge)).to.throw(RangeError, /limit/);
  expect(world.castSegment([0.3, 0.1, 10], [0.3, 0.1, 0]).fraction).to.be.closeTo(0.9, 1e-9);
});

testBackends('setMesh changes one body’s shape: to a wider, a smaller, an empty and a shared one', async (world) => {
  const [body, other] = [0, 50].map((x) => world.addBody(CUBE, { transform: translation(x, 0, 2) }));
  // Enough bodies for a tree, whose boxes must follow.
  for (let y = 10; y < 200; y += 10) world.addBody(CUBE, { transform: translation(0, y, 0) });
  await expectTop(world, castDown(20));
  world.setMesh(body, buildMesh(box(30, 1, 4)));
  await expectTop(world, castDown(20), body, 6);
  world.setMesh(body, buildMesh(box(0.5)));
  await expectTop(world, castDown(20));
  await expectTop(world, castDown(), body, 2.5);
  world.setMesh(body, buildMesh({ positions: [] }));
  await expectTop(world, castDown());
  await expectTop(world, castDown(50), other, 3);
  for (let times = 0; times < 2; times++) world.setMesh(body, CUBE);
  world.removeBody(other);
  await expectTop(world, castDown(), body, 3);
});

testBackends('setMesh keeps the body’s id, transform, layers, mask and margin', async (world) => {
  const transform = translation(0, 0, 2);
  const body = world.addBody(CUBE, { transform, layers: 2, mask: 4, castMargin: 0.5 });
  const [, met] = [1, 4].map((layers) => world.addBody(CUBE, { layers, transform: translation(3.5, 0.2, 2) }));
  world.setMesh(body, buildMesh(box(3)));
  expectClose(world.getTransform(body), transform, 0, 'transform');
  await expectTop(world, castDown(0.3, { mask: 2 }), body, 5.5);
  await expectTop(world, castDown(0.3, { mask: 1 }));
  expect(pairsOf(await world.findContacts({ bodies: [body] }))).to.eql([[body, met]]);
});

testBackends('setMesh keeps the body’s motion', async (world) => {
  const [body, wall] = [0, 10].map((x) => world.addBody(CUBE, { transform: translation(x, 0.2, 0.1) }));
  world.setTransform(body, translation(20, 0, 0), identity());
  const impactTime = async () => (await world.findImpacts({ bodies: [wall] }))[0].fraction;
  expect(await impactTime()).to.be.closeTo(8 / 20, 1e-3);
  world.setMesh(body, buildMesh(box(3)));
  expect(await impactTime()).to.be.closeTo(6 / 20, 1e-3);
  // Only the new mesh reaches this point, and only on the way.
  const point = [7, 2.5, 0.3];
  const hits = await world.castSegments({ start: point, end: point, radius: 0.25, moving: true });
  expectClose([...hits.body, ...hits.fraction], [body, 3.75 / 20], 1e-3, 'moving cast');
});

testBackends('calls in flight keep the mesh of their own moment', async (world) => {
  const body = world.addBody(CUBE);
  const calls = Array.from({ length: 30 }, (_, step) => {
    const z = step / 4;
    world.setMesh(body, buildMesh(transformShape(plate(32, 64 - step), translation(0, 0, z))));
    // The second cast lies in the plate's plane, and is searched on the CPU when the mesh has long been replaced.
    return world.castSegments({ start: [0.3, 0.1, 10, -64, -20.3, z], end: [0.3, 0.1, 0, 64, 30.1, z] });
  });
  world.setMesh(body, CUBE);
  for (const [step, hits] of (await Promise.all(calls)).entries()) {
    expect([...hits.body], `call ${step}`).to.eql([body, body]);
    expectClose(hits.fraction, [1 - step / 40, 0.25], 1e-6, `call ${step}`);
    expectClose(hits.localPoint, [0.3, 0.1, step / 4, -32, -7.7, step / 4], 1e-4, `call ${step}`);
  }
});

testBackends('after setMesh every query answers as if the body had been added with that mesh', async (world, t) => {
  const direct = await t.world('cpu');
  addCrowd(world, direct);
  const random = new Random(214);
  const mesh = buildMesh(rock(random, 2, 5));
  const inputs = randomInputs(random, 200);
  const body = world.addBody(CUBE, { castMargin: 0.1 });
  expect(direct.addBody(mesh, { castMargin: 0.1 })).to.equal(body);
  for (const each of [world, direct]) each.setTransform(body, translation(1, 0, 0), translation(-2, 1, 0));
  await Promise.all(askAll(world, inputs));
  world.setMesh(body, mesh);
  await expectSameResults(askAll(world, inputs), askAll(direct, inputs));
});

test('the GPU memory of replaced meshes is used again', async (t) => {
  const { world, spy } = await spyingWorld(t);
  const body = world.addBody(CUBE);
  const heldAfter = async (replacements: number) => {
    for (let i = 0; i < replacements; i++) {
      world.setMesh(body, buildMesh(plate(5, 40, () => i + 1)));
      await expectTop(world, castDown(), body, i + 1);
    }
    return spy.bytesHeld;
  };
  const early = Math.max(await heldAfter(2), await heldAfter(2));
  for (let round = 0; round < 3; round++) expect(await heldAfter(8)).to.be.at.most(early);
});

test(
  'setMesh with a mesh past the device’s limit: an error that names it under gpu, the CPU under auto',
  async (t) => {
    const device = await t.device();
    // A device that claims less than it has spares the test a mesh of millions of triangles.
    const limits = { maxStorageBufferBindingSize: 2 ** 20 };
    for (const name in device.limits) limits[name] ??= device.limits[name];
    Object.defineProperty(device, 'limits', { value: limits });
    const tooLarge = buildMesh(sphere(5, 120));
    const pole = { start: [0, 0, 10], end: [0, 0, 0] };

    const strict = await t.world('gpu', { device });
    const kept = strict.addBody(CUBE);
    expect(() => strict.setMesh(kept, tooLarge)).to.throw(RangeError, /maxStorageBufferBindingSize/);
    await expectTop(strict, pole, kept, 1);
    expect(strict.backend).to.equal('gpu');

    const lenient = await t.world('gpu', { device, backend: 'auto' });
    const body = lenient.addBody(CUBE);
    expect(lenient.backend).to.equal('gpu');
    const pending = expectTop(lenient, pole, body, 1);
    lenient.setMesh(body, tooLarge);
    await Promise.all([pending, expectTop(lenient, pole, body, 5)]);
    expect(lenient.backend).to.equal('cpu');
  },
  { heavy: true },
);
