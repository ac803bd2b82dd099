// A clockwise mesh has the other front, and still names its corners in the caller's order.
import crc32 from 'crc-32';
import { buildMesh, createWorld, deserializeMesh, serializeMesh } from 'octohit';
import { expect, test } from 'vitest';

const positions = [0, 0, 0, 4, 0, 0, 0, 4, 0];
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 9));
const cases = [false, true].flatMap((deformable) =>
  [false, true].flatMap((saved) => [undefined, [0, 1, 2]].map((indices) => ({ deformable, saved, indices }))),
);

test.each(cases)('front and weights: %j', async ({ deformable, saved, indices }) => {
  const built = buildMesh({ positions, indices, clockwise: true }, { deformable });
  const mesh = saved ? deserializeMesh(serializeMesh(built)) : built;
  expect(new Uint8Array(serializeMesh(mesh))).toEqual(new Uint8Array(serializeMesh(built)));
  const world = await createWorld({ backend: 'cpu' });
  const body = world.addBody(mesh);
  const [start, end] = [Float64Array.of(2, 1, 1), Float64Array.of(2, 1, -1)];
  const expected = { backFace: true, faceNormal: near([0, 0, -1]), localPoint: near([2, 1, 0]) };
  expect(world.castSegment(start, end)).toMatchObject({ ...expected, barycentric: near([0.25, 0.5, 0.25]) });
  if (!deformable) {
    expect(() => world.setVertices(body, positions)).toThrow(/deformable/);
    return;
  }
  world.setVertices(body, [0, 0, 0, 4, 0, 0, 0, 8, 0]);
  const moved = { ...expected, barycentric: near([0.375, 0.5, 0.125]) };
  expect(world.castSegment(start, end)).toMatchObject(moved);
  expect([...(await world.castSegments({ start, end }))]).toMatchObject([moved]);
});

test('a flag that is no flag, in the geometry or in a file', () => {
  expect(() => buildMesh({ positions, clockwise: 'yes' as never })).toThrow(/clockwise/);
  const bytes = Buffer.from(serializeMesh(buildMesh({ positions, clockwise: true })));
  expect([bytes[4], ...bytes.subarray(-8)]).toEqual([2, 0, 0, 0, 0, 0, 0, 3, 0]);
  for (const flags of [0, 1, 2, 4, 7]) {
    bytes[bytes.length - 2] = flags;
    bytes.writeInt32LE(crc32.buf(bytes.subarray(12)), 8);
    expect(() => deserializeMesh(bytes)).toThrow(/damaged/);
  }
});
