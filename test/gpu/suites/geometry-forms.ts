// Every form of geometry that buildMesh takes gives the same answers.
import { buildMesh } from 'octohit';
import { bruteForceTouches } from '../../support/brute-force.js';
import { Random } from '../../support/random.js';
import { expectClose, expectSameLines, hitLine, listHits, queryOf } from '../../support/scenes.js';
import { pointsOf, rock, shapeOf, trianglesOf } from '../../support/shapes.js';
import { expect, test, testBackends } from '../harness/index.js';

const random = new Random(6);
const ROCK = rock(random, 100, 6);
/** Whole numbers from -100 to 100, which every signed array holds. */
const SHAPE = shapeOf(ROCK.positions.map(Math.round), ROCK.indices);
const { positions, indices } = SHAPE;
const SEGMENTS = Array.from({ length: 100 }, () => [random.point(120), random.point(120)]);
const FAR = 2 ** 40;

const interleaved = Float32Array.from(pointsOf(positions).flatMap((vertex) => [NaN, NaN, ...vertex, 7, 7]));
const quantised = (Kind, shift = 0) => ({
  positions: Kind.from(positions, (x) => x + shift),
  indices,
  normalized: true,
});

/** Each form, and where it puts the coordinate x of SHAPE. */
const FORMS = {
  'plain arrays': [{ positions: [...positions], indices: [...indices] }],
  '8-bit indices': [{ positions, indices: Uint8Array.from(indices) }],
  '16-bit indices': [{ positions, indices: Uint16Array.from(indices) }],
  'no indices': [{ positions: trianglesOf(SHAPE).flat(2) }],
  interleaved: [{ positions: interleaved, indices, stride: 7, offset: 2 }],
  'interleaved, cut off after the last position': [
    { positions: interleaved.subarray(0, -2), indices, stride: 7, offset: 2 },
  ],
  integers: [{ positions: Int16Array.from(positions), indices }],
  'normalised Int8': [quantised(Int8Array), (x) => x / 127],
  'normalised Int16': [quantised(Int16Array), (x) => x / 32767],
  'normalised Uint8': [quantised(Uint8Array, 100), (x) => (x + 100) / 255],
  'normalised, in a subclass': [quantised(class Bytes extends Uint8Array {}, 100), (x) => (x + 100) / 255],
  'normalised Uint16': [quantised(Uint16Array, 100), (x) => (x + 100) / 65535],
  'float64 far from the origin': [{ positions: Float64Array.from(positions, (x) => x + FAR), indices }, (x) => x + FAR],
};

function expectedHits() {
  return bruteForceTouches([{ shape: SHAPE }], SEGMENTS).flatMap((touches, query) =>
    touches.map(({ triangle }) => hitLine(query, 0, triangle)),
  );
}

async function hitsOn(world, mesh, map = (x) => x) {
  const body = world.addBody(mesh);
  const segments = SEGMENTS.map((ends) => ends.map((end) => end.map(map)));
  const hits = await world.castSegments(queryOf(segments, { mode: 'all' }));
  world.removeBody(body);
  return listHits(hits, [body]);
}

testBackends('each form gives the hits of brute force, and is neither changed nor kept', async (world) => {
  const expected = expectedHits();
  for (const [name, [original, map]] of Object.entries(FORMS)) {
    const geometry = structuredClone(original);
    const mesh = buildMesh(geometry);
    expect(geometry, name).to.deep.equal(original);
    geometry.positions.fill(0);
    geometry.indices?.fill(0);
    expectSameLines(await hitsOn(world, mesh, map), expected, name);
  }
});

testBackends('build options never change an answer', async (world) => {
  const expected = expectedHits();
  for (const options of [{ leafSize: 1 }, { leafSize: 1000 }, { maxDepth: 1 }, { maxDepth: 1000, leafSize: 1 }]) {
    expectSameLines(await hitsOn(world, buildMesh(SHAPE, options)), expected, JSON.stringify(options));
  }
});

testBackends('triangles without area keep their numbers', async (world) => {
  const mesh = buildMesh({ positions: [0, 0, 0, 4, 0, 0, 0, 4, 0], indices: [0, 0, 0, 0, 1, 1, 0, 1, 2] });
  expect(mesh.triangleCount).to.equal(3);
  world.addBody(mesh);
  const hits = await world.castSegments({ start: [0, 0, 1], end: [0, 0, -1], mode: 'all' });
  expect([...hits.triangle]).to.deep.equal([2]);
});

test(
  'a mesh knows its size and bounds',
  () => {
    const vertices = pointsOf(positions);
    const extreme = (pick) => [0, 1, 2].map((axis) => pick(...vertices.map((vertex) => vertex[axis])));
    for (const [name, [geometry, map = (x) => x]] of Object.entries(FORMS)) {
      const { triangleCount, boundingBox, boundingSphere } = buildMesh(geometry);
      const rounding = (map(200) - map(0)) * 2 ** -23;
      expect(triangleCount, name).to.equal(indices.length / 3);
      expectClose(boundingBox.min, extreme(Math.min).map(map), rounding, name);
      expectClose(boundingBox.max, extreme(Math.max).map(map), rounding, name);
      const reach = vertices.map((vertex) => Math.hypot(...vertex.map((x, i) => map(x) - boundingSphere.center[i])));
      expect(boundingSphere.radius / Math.max(...reach), name).to.be.within(1 - 1e-6, 1.01);
    }
    const withUnusedVertex = buildMesh({ positions: [9, 9, 9, 0, 0, 0, 1, 0, 0, 0, 2, 0], indices: [1, 2, 3] });
    expect(withUnusedVertex.boundingBox).to.deep.equal({ min: [0, 0, 0], max: [1, 2, 0] });
  },
  { runtimes: ['cpu', 'dawn'] },
);
