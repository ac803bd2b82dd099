// The slips that people make coming from other libraries. Each gets a message that names the cure.
import { buildMesh, createWorld, segmentHitsTriangle, serializeMesh } from 'octohit';
import { boundingBoxOf } from 'octohit/geometry';
import { findVisibleBodies } from 'octohit/visibility';
import { BufferAttribute, InterleavedBuffer, InterleavedBufferAttribute, Matrix4, Vector3 } from 'three';
import { pairsOf } from '../../support/scenes.js';
import { box } from '../../support/shapes.js';
import { identity, translation } from '../../support/transforms.js';
import { warningsOf } from '../../support/warnings.js';
import { expect, expectRejection, test, testBackends } from '../harness/index.js';

const IN_NODE = { heavy: true };
const CUBE = buildMesh(box());

testBackends(
  "three's vectors, matrices and attributes are told how to become numbers",
  async (world) => {
    const body = world.addBody(CUBE);
    const [vector, matrix, attribute] = [new Vector3(), new Matrix4(), new BufferAttribute(new Float32Array(9), 3)];
    const interleaved = new InterleavedBufferAttribute(new InterleavedBuffer(new Float32Array(18), 6), 3, 0);
    for (const [call, cure] of [
      [() => world.castSegment(vector, [0, 0, 1]), /^start .*\.toArray\(\)/],
      [() => segmentHitsTriangle([0, 0, 0], [0, 0, 1], [vector, vector, vector]), /^triangle\[0\] .*\.toArray\(\)/],
      [() => world.setTransform(body, matrix), /^transform .*\.elements/],
      [() => world.setTransform(body, identity(), matrix), /^previous .*\.elements/],
      [() => world.addBody(CUBE, { transform: matrix }), /^transform .*\.elements/],
      [() => findVisibleBodies(world, matrix), /^viewProjection .*\.elements/],
      [() => buildMesh({ positions: attribute }), /^positions .*\.array/],
      [() => buildMesh({ positions: interleaved }), /^positions .*\.array.*stride/],
      [() => buildMesh({ positions: attribute.array, indices: attribute }), /^indices .*\.array/],
      [() => boundingBoxOf(attribute), /^positions .*\.array/],
    ]) {
      expect(call, String(call)).to.throw(TypeError, cure);
    }
    await expectRejection(world.castSegments({ start: vector, end: vector }), /^start .*\.toArray\(\)/);
    await expectRejection(world.findContainers({ points: attribute }), /^points .*\.array/);
    await expectRejection(world.findContainers({ points: [vector, vector, vector] }), /^points\[0\] .*flat array/);
  },
  IN_NODE,
);

testBackends(
  'a mesh that was copied, saved or not awaited, and a world that was not awaited, are told the cure',
  (world) => {
    expect(() => world.addBody(structuredClone(CUBE))).to.throw(TypeError, /postMessage.*serializeMesh/);
    expect(() => serializeMesh(structuredClone(CUBE))).to.throw(TypeError, /postMessage/);
    expect(() => world.addBody(serializeMesh(CUBE))).to.throw(TypeError, /open these bytes with deserializeMesh/);
    expect(() => world.addBody(Promise.resolve(CUBE))).to.throw(TypeError, /await/);
    expect(() => findVisibleBodies(createWorld({ backend: 'cpu' }), identity())).to.throw(
      TypeError,
      /await createWorld/,
    );
  },
  IN_NODE,
);

async function expectOneWarning(pattern: RegExp, call: () => unknown): Promise<void> {
  const warnings = await warningsOf(async () => [await call(), await call()]);
  expect(warnings, String(call)).to.have.length(1);
  expect(warnings[0]).to.match(pattern);
}

testBackends(
  'arguments that are passed over go on being passed over, with one warning',
  async (world) => {
    const away = translation(50, 0, 0);
    await expectOneWarning(/addBody.*\{ transform/, () => world.addBody(CUBE, away));
    await expectOneWarning(/updateBody.*setTransform/, () => world.updateBody(1, { transform: away }));
    await expectOneWarning(/addBody.*matrix.*transform/, () => world.addBody(CUBE, { matrix: away }));
    for (const method of ['findContacts', 'findIntersections', 'findImpacts']) {
      await expectOneWarning(new RegExp(`${method}.*\\{ bodies`), async () => {
        expect(pairsOf(await world[method]([1]))).to.have.length(6);
      });
    }
  },
  IN_NODE,
);

testBackends(
  'right calls get no warning',
  async (world) => {
    const warnings = await warningsOf(async () => {
      const body = world.addBody(buildMesh({ ...box(), index: 3 }), { transform: identity(), position: [0, 0, 0] });
      world.updateBody(body, { layers: 2, transform: undefined });
      await world.findContacts({ bodies: [body] });
    });
    expect(warnings).to.eql([]);
  },
  IN_NODE,
);

test(
  'buildMesh warns once of a field called index',
  () =>
    expectOneWarning(/buildMesh.*index.*indices/, () => {
      expect(buildMesh({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], index: [0, 1, 2, 2, 1, 0] }).triangleCount).to.equal(
        1,
      );
    }),
  { runtimes: ['cpu', 'dawn'] },
);
