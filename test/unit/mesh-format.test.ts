import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { buildMesh, createWorld, deserializeMesh, serializeMesh, type Mesh } from 'octohit';
import { describe, expect, test } from 'vitest';
import { expectSameAnswer } from '../support/agreement.js';
import { skinned } from '../support/deforming.js';
import { askAll, QUERY_NAMES, randomInputs } from '../support/every-query.js';
import { Random } from '../support/random.js';
import { box, mergeShapes, rock, shapeOf, soup, torus } from '../support/shapes.js';
import { identity, translation } from '../support/transforms.js';

// From docs/mesh-format.md.
const AT = { version: 4, checksum: 8, length: 12, triangleCount: 16, nodeCount: 20, offset: 24, triangles: 48 };
const [TRIANGLE_BYTES, NODE_BYTES, INNER_SLOT] = [40, 8, 255];

const POINT = shapeOf(new Array(9).fill(0.5));
const SAMPLE = mergeShapes([POINT, rock(new Random(1), 2, 4), box(0.5), POINT]);
const sample = () => new Uint8Array(serializeMesh(buildMesh(SAMPLE)));
const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer);

/** Makes the length and the checksum right again, so that the checks behind them are reached. */
function sealed(bytes: Uint8Array): Uint8Array {
  viewOf(bytes).setUint32(AT.length, bytes.length, true);
  viewOf(bytes).setUint32(AT.checksum, crc32(bytes.subarray(AT.length)), true);
  return bytes;
}

/** Every query, on the mesh brought to the origin while a ring moves through it. */
async function answersOf(mesh: Mesh, [x, y, z] = [0, 0, 0]) {
  const world = await createWorld({ backend: 'cpu' });
  world.addBody(mesh, { transform: translation(-x, -y, -z) });
  world.setTransform(world.addBody(buildMesh(torus(1.5, 0.3, 5, 3))), identity(), translation(5, 1, 0));
  return Promise.all(askAll(world, randomInputs(new Random(2), 30, 2)));
}

describe('a round trip', () => {
  test.each([
    ['a closed mesh with zero-area triangles', SAMPLE, [0, 0, 0]],
    ['loose triangles', soup(new Random(3), 5000, 2, 0.2), [0, 0, 0]],
    [
      'float64 far from the origin',
      { ...SAMPLE, positions: Array.from(SAMPLE.positions, (x) => x + 1e9) },
      [1e9, 1e9, 1e9],
    ],
    ['no triangles', { positions: [] }, [0, 0, 0]],
    ['no area', POINT, [0, 0, 0]],
  ])('keeps %s', async (_, geometry, center) => {
    const mesh = buildMesh(geometry);
    const bytes = serializeMesh(mesh);
    const copy = deserializeMesh(bytes);
    expect(copy).toEqual(mesh);
    expect(Buffer.from(serializeMesh(copy)).equals(Buffer.from(bytes))).toBe(true);
    new Uint8Array(bytes).fill(0);
    expectSameAnswer(await answersOf(copy, center), await answersOf(mesh, center), 'answers', 0);
  });

  test('takes a view at any offset, and survives a transfer', () => {
    const mesh = buildMesh(SAMPLE);
    const bytes = serializeMesh(mesh);
    const padded = Uint8Array.of(9, ...new Uint8Array(bytes), 9);
    expect(deserializeMesh(padded.subarray(1, -1))).toEqual(mesh);
    expect(deserializeMesh(new DataView(padded.buffer, 1, bytes.byteLength))).toEqual(mesh);
    expect(deserializeMesh(structuredClone(bytes, { transfer: [bytes] }))).toEqual(mesh);
    expect(new Uint8Array(serializeMesh(mesh))).toEqual(padded.slice(1, -1));
  });
});

// Never write this file again: it stands for the files that users have saved. It holds one zero-area triangle, then
// for each i from 0 to 99 the triangle (i, 0, i), (i + 1, 0, i), (i, 1, i), all moved by 1e9 + 0.5 along every axis.
test('the stored version-1 file opens and answers', async () => {
  const bytes = readFileSync(new URL('mesh-version-1.bin', import.meta.url));
  expect(bytes.readUint32LE(AT.version)).toBe(1);
  const mesh = deserializeMesh(bytes);
  const far = (...point: number[]) => point.map((x) => x + 1e9 + 0.5);
  expect(mesh).toMatchObject({ triangleCount: 101, boundingBox: { min: far(0, 0, 0), max: far(100, 1, 99) } });
  const world = await createWorld({ backend: 'cpu' });
  world.addBody(mesh);
  for (let i = 0; i < 100; i++) {
    const hit = world.castSegment(far(i + 0.25, 0.25, 128), far(i + 0.25, 0.25, -128));
    expect(hit).toMatchObject({ triangle: i + 1, fraction: (128 - i) / 256, backFace: false });
  }
});

// Never write this file again either. Its mesh has the vertices (i, 0, 0) and (i, 1, 0) for each i from 0 to 20, then
// one that is not used. Each square between them is two triangles, and a last triangle (0, 0, 1) repeats a vertex.
// Numbers start at 5. Vertex 2i and the next follow joint 0 by 1 - i / 32, and joint 2 by i / 32.
test('the stored version-2 file opens, and takes vertices and joints', async () => {
  const bytes = readFileSync(new URL('mesh-version-2.bin', import.meta.url));
  expect(bytes.readUint32LE(AT.version)).toBe(2);
  const world = await createWorld({ backend: 'cpu' });
  const body = world.addBody(deserializeMesh(bytes));
  const expectHeights = (heightAt: (x: number) => number) => {
    for (let i = 0; i < 20; i++) {
      const { triangle, point } = world.castSegment([i + 0.75, 0.25, 128], [i + 0.75, 0.25, -128]);
      expect([triangle, point[2]]).toEqual([5 + 2 * i, heightAt(i + 0.75)]);
    }
  };
  expectHeights(() => 0);
  world.setJoints(body, [...identity(), ...identity(), ...translation(0, 0, 16)]);
  expectHeights((x) => x / 2);
  world.setVertices(body, Array.from({ length: 43 }, (_, vertex) => [vertex >> 1, vertex & 1, 3]).flat());
  expectHeights(() => 3);
});

describe('a deformable mesh', () => {
  const shape = skinned(SAMPLE, new Random(5));

  test.each([
    ['with a skin', shape, { skin: shape }],
    ['without one', shape, { deformable: true }],
    ['without triangles', { positions: [] }, { skin: { joints: [], weights: [] } }],
  ])('%s is saved as version 2, and again to the same bytes', (_, geometry, options) => {
    const bytes = new Uint8Array(serializeMesh(buildMesh(geometry, options)));
    expect([bytes[AT.version], sample()[AT.version]]).toEqual([2, 1]);
    expect(new Uint8Array(serializeMesh(deserializeMesh(bytes)))).toEqual(bytes);
  });

  test('with any word of its own part changed gives an error, or a mesh that can be posed', async () => {
    const original = new Uint8Array(serializeMesh(buildMesh(shape, { skin: shape })));
    const own = AT.triangles + TRIANGLE_BYTES * viewOf(original).getUint32(AT.triangleCount, true);
    const [random, world] = [new Random(6), await createWorld({ backend: 'cpu' })];
    const outcomes = { refused: 0, posed: 0 };
    for (let at = own; at < original.length; at += 4) {
      const bytes = original.slice();
      viewOf(bytes).setUint32(at, random.pick([0, 1, 5, 2 ** 30, 2 ** 32 - 1]), true);
      try {
        const body = world.addBody(deserializeMesh(sealed(bytes)));
        world.setVertices(body, shape.positions);
        expect(world.castSegment([0.1, 0.2, 9], [0.1, 0.2, 0])).not.toBeNull();
        world.removeBody(body);
        outcomes.posed++;
      } catch (error) {
        expect(error.message, `byte ${at}`).toMatch(/^bytes holds a damaged mesh/);
        outcomes.refused++;
      }
    }
    expect(Math.min(outcomes.refused, outcomes.posed)).toBeGreaterThan(100);
  });
});

describe('a clear error for', () => {
  test('a file cut anywhere', () => {
    const bytes = sample();
    for (let length = 0; length < bytes.length; length++) {
      expect(() => deserializeMesh(bytes.subarray(0, length))).toThrow(/cut short/);
    }
  });

  test('a bit flipped in any byte', () => {
    const bytes = sample();
    bytes.forEach((byte, at) => {
      const reason = at < AT.version ? /not an octohit mesh/ : at < AT.triangleCount ? /^bytes / : /damaged/;
      expect(() => deserializeMesh(bytes.with(at, byte ^ (1 << (at % 8))))).toThrow(reason);
    });
  });

  test('a newer file, a longer file, and what is no file or no mesh', () => {
    expect(() => deserializeMesh(sealed(sample().with(AT.version, 3)))).toThrow(/version 3, newer/);
    expect(() => deserializeMesh(Uint8Array.of(...sample(), 0))).toThrow(/^bytes /);
    for (const value of [undefined, null, 'OCTH', [...sample()]])
      expect(() => deserializeMesh(value)).toThrow(/^bytes /);
    expect(() => serializeMesh({ ...buildMesh(SAMPLE) })).toThrow(/^mesh /);
  });

  test('a tree that is a chain of 100,000 nodes', () => {
    const nodes = 100_000;
    const bytes = new Uint8Array(AT.triangles + TRIANGLE_BYTES + NODE_BYTES * nodes);
    bytes.set(
      new Uint8Array(serializeMesh(buildMesh({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] }))).subarray(0, -NODE_BYTES),
    );
    viewOf(bytes).setUint32(AT.nodeCount, nodes, true);
    for (let node = 1; node <= nodes; node++) bytes[bytes.length - NODE_BYTES * node] = node > 1 ? INNER_SLOT : 1;
    expect(() => deserializeMesh(sealed(bytes))).toThrow(/damaged.*levels/);
  });
});

const ODD_NUMBERS = [0, 1, -1, 2 ** 24, 2 ** 31, 1e-45, 1e-30, 1e14, 1.9e15, 3e38, NaN, Infinity];

function mutate(random: Random, bytes: Uint8Array): Uint8Array {
  const view = viewOf(bytes);
  const nodeBytes = NODE_BYTES * view.getUint32(AT.nodeCount, true);
  const slot = () => bytes.length - random.integer(1, nodeBytes);
  const word = () => 4 * random.integer(AT.triangleCount / 4, bytes.length / 4 - 1);
  const swapSlots = ([a, b] = [slot(), slot()]) => ([bytes[a], bytes[b]] = [bytes[b], bytes[a]]);
  const mutations = [
    () => (bytes[random.integer(AT.triangleCount, bytes.length - 1)] = random.integer(0, 255)),
    () => (bytes[slot()] = random.pick([0, 1, 2, 3, 4, INNER_SLOT])),
    () => swapSlots(),
    () => view.setFloat32(word(), random.pick(ODD_NUMBERS), true),
    () => view.setUint32(random.pick([word(), AT.triangleCount, AT.nodeCount]), random.pick(ODD_NUMBERS), true),
    () => view.setFloat64(AT.offset + 8 * random.integer(0, 2), random.pick(ODD_NUMBERS), true),
    () => bytes.copyWithin(word(), word(), word()),
  ];
  for (let count = random.integer(1, 3); count > 0; count--) random.pick(mutations)();
  return random.next() < 0.05 ? bytes.slice(0, word()) : bytes;
}

/** The triangles that a file lists, by their numbers, read as the format's page says. */
function listedTriangles(bytes: Uint8Array): number[] {
  const view = viewOf(bytes);
  const triangles: number[][] = [];
  for (let i = 0, at = AT.triangles; i < view.getUint32(AT.triangleCount, true); i++, at += TRIANGLE_BYTES) {
    triangles[view.getUint32(at + 36, true)] = Array.from(
      { length: 9 },
      (_, k) => view.getFloat32(at + 4 * k, true) + view.getFloat64(AT.offset + 8 * (k % 3), true),
    );
  }
  return triangles.flat();
}

test('a fuzzed file with a valid checksum gives an error, or a mesh that answers for the triangles it lists', async () => {
  const random = new Random(4);
  const original = sample();
  const outcomes = { refused: 0, opened: 0, compared: 0 };
  for (let round = 0; round < 1000; round++) {
    const bytes = sealed(mutate(random, original.slice()));
    let mesh: Mesh;
    try {
      mesh = deserializeMesh(bytes);
    } catch (error) {
      expect(error.message, `round ${round}`).toMatch(/^bytes (holds a damaged mesh|is cut short)/);
      outcomes.refused++;
      continue;
    }
    outcomes.opened++;
    const positions = listedTriangles(bytes);
    const answers = await answersOf(mesh);
    // With other numbers than these, building again would round the triangles or refuse them.
    if (!positions.every((x) => Math.fround(x) === x && Math.abs(x) <= 1e15)) continue;
    const expected = await answersOf(buildMesh({ positions }));
    const allCasts = QUERY_NAMES.indexOf('all casts');
    expectSameAnswer(answers[allCasts], expected[allCasts], `round ${round}`);
    outcomes.compared++;
  }
  expect(Math.min(...Object.values(outcomes))).toBeGreaterThan(150);
});
