// Bad input gets an error that names the argument and the index, and changes nothing.
import { buildMesh, createWorld, NO_BODY } from 'octohit';
import { pairsOf, populate } from '../../support/scenes.js';
import { box } from '../../support/shapes.js';
import { identity, scaling, shear, translation } from '../../support/transforms.js';
import { expect, expectRejection, test, testBackends } from '../harness/index.js';

const BOX = box();
const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const CASTS = { start: [0.2, 0.1, 9, 9, 0.7, 0.6], end: [0.2, 0.1, -9, -9, 0.7, 0.6] };
const AWAY = translation(100, 0, 0);
const NODE_ONLY = { runtimes: ['cpu', 'dawn'] };

/** Makes each bad call on a world of two bodies and a removed one, and checks that the world answers as before. */
async function expectRefusals(world, makeCalls, refuse) {
  const scene = [0, 0.5, 1].map((offset) => ({ shape: BOX, transform: translation(offset, offset, offset) }));
  const [a, b, removed] = populate(world, scene);
  world.removeBody(removed);
  const observe = async () => [
    [...(await world.castSegments({ ...CASTS, mode: 'all', mask: 1 }))],
    pairsOf(await world.findContacts()),
  ];
  const before = await observe();
  expect(before.map((results) => results.length)).to.deep.equal([8, 1]);
  for (const [call, pattern] of makeCalls({ a, b, removed })) {
    await refuse(call, pattern);
    expect(await observe(), `after ${call}`).to.deep.equal(before);
  }
}

const throws = (call, pattern) => expect(call, String(call)).to.throw(Error, pattern);
const rejects = (call, pattern) => expectRejection(call(), pattern);

test(
  'buildMesh refuses bad geometry',
  () => {
    const building = (geometry, options) => () => buildMesh({ positions: TRIANGLE, ...geometry }, options);
    throws(building({ positions: TRIANGLE.with(4, NaN) }), /positions\[4\].*NaN/);
    throws(building({ positions: TRIANGLE.with(8, -Infinity) }), /positions\[8\].*Infinity/);
    throws(building({ positions: TRIANGLE.with(3, 1e300) }), /positions/);
    throws(building({ positions: TRIANGLE.slice(1) }), /positions/);
    throws(building({ positions: TRIANGLE.slice(3) }), /positions/);
    throws(building({ positions: undefined }), /positions/);
    throws(building({ indices: [0, 1, 2, 0, 3, 1] }), /indices\[4\].*\b3\b/);
    throws(building({ indices: [0, -1, 2] }), /indices\[1\]/);
    throws(building({ indices: [0, 1, 1.5] }), /indices\[2\]/);
    throws(building({ indices: [0, 1, 2, 0] }), /indices/);
    throws(building({ stride: 2 }), /stride/);
    throws(building({ offset: -1 }), /offset/);
    throws(building({}, { leafSize: NaN }), /leafSize/);
    throws(building({}, { maxDepth: -1 }), /maxDepth/);
  },
  NODE_ONLY,
);

test(
  'createWorld rejects an unknown backend',
  () => rejects(() => createWorld({ backend: 'tpu' }), /backend/),
  NODE_ONLY,
);

testBackends('bad transforms are refused', (world) => {
  const mesh = buildMesh(BOX);
  const flattened = shear(2, 0, 0).with(1, 0.5);
  const calls = ({ a, b }) => [
    [() => world.addBody(mesh, { transform: identity().with(13, NaN) }), /transform\[13\]/],
    [() => world.addBody(mesh, { transform: scaling(1, 0, 1) }), /transform/],
    [() => world.setTransform(a, AWAY.with(5, Infinity)), /transform\[5\]/],
    [() => world.setTransform(a, flattened), /transform/],
    [() => world.setTransform(a, AWAY.with(11, -1)), /transform/],
    [() => world.setTransform(a, AWAY.subarray(1)), /transform/],
    [() => world.setTransform(a, AWAY, scaling(0)), /previous/],
    [() => world.setTransforms([a, b], AWAY), /transforms/],
    [() => world.setTransforms([a, b], [...AWAY, ...AWAY.with(2, NaN)]), /transforms\[18\]/],
    [() => world.setTransforms([a, b], [...AWAY, ...flattened]), /transforms.*\b(1|16)\b/],
    [() => world.setTransforms([a, b], [...AWAY, ...AWAY], AWAY), /previous/],
  ];
  return expectRefusals(world, calls, throws);
});

testBackends('removed bodies and bad body options are refused', (world) => {
  const calls = ({ a, removed }) => [
    [() => world.removeBody(removed), new RegExp(`body.*\\b${removed}\\b`)],
    [() => world.removeBody(NO_BODY), /body/],
    [() => world.updateBody(removed, { layers: 2 }), /body/],
    [() => world.setTransform(removed, AWAY), /body/],
    [() => world.setTransforms([a, removed], [...AWAY, ...AWAY]), /bodies\[1\]/],
    [() => world.addBody(BOX), /mesh/],
    [() => world.addBody(buildMesh(BOX), { layers: NaN }), /layers/],
    [() => world.updateBody(a, { layers: 2, castMargin: -1 }), /castMargin/],
    [() => world.castSegment([0, NaN, 0], [1, 1, 1]), /start\[1\]/],
    [() => world.castSegment([0, 0, 0], [1, 1]), /end/],
  ];
  return expectRefusals(world, calls, throws);
});

testBackends('bad queries reject, and never throw', (world) => {
  const casting = (changes) => () => world.castSegments({ ...CASTS, ...changes });
  const calls = ({ a, b }) => [
    [casting({ start: CASTS.start.with(4, NaN) }), /start\[4\]/],
    [casting({ end: Float32Array.from(CASTS.end).with(5, Infinity) }), /end\[5\]/],
    [casting({ end: CASTS.end.slice(3) }), /end/],
    [casting({ start: [0, 0, 0, 0], end: [1, 1, 1, 1] }), /start/],
    [casting({ start: undefined }), /start/],
    [casting({ count: 3 }), /count|start/],
    [casting({ count: -1 }), /count/],
    [casting({ count: 1.5 }), /count/],
    [casting({ mask: [1] }), /mask/],
    [casting({ mask: [1, NaN] }), /mask\[1\]/],
    [casting({ ignore: [a] }), /ignore/],
    [casting({ ignore: [a, NaN] }), /ignore\[1\]/],
    [casting({ mode: 'nearest' }), /mode/],
    [() => world.castSegments(), /query/],
    [() => world.findContacts({ bodies: [a, NaN] }), /bodies\[1\]/],
    [() => world.findContacts({ bodies: a }), /bodies/],
    [() => world.findIntersections({ exclude: [[a, b], [a]] }), /exclude\[1\]/],
  ];
  return expectRefusals(world, calls, rejects);
});

testBackends('a bad coordinate is found anywhere in a large batch of float32', async (world) => {
  const length = 3 * 4099;
  const start = new Float32Array(length);
  for (const at of [0, 3, 6143, 6144, 12_287, 12_288, length - 1]) {
    for (const bad of [NaN, -Infinity, -1.0001e15]) {
      const refusal = await world.castSegments({ start, end: start.with(at, bad) }).catch((error) => error);
      expect(refusal.message).to.include(`end[${at}]`);
    }
  }
  const end = start.with(0, -1e15).with(length - 1, NaN);
  expect(await world.castSegments({ start, end, count: 4098 })).to.include({ count: 0 });
});
