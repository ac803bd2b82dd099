// What a segment cast reports, on scenes whose answers can be worked out on paper.
import { NO_BODY } from 'octohit';
import { expectClose, place, populate, queryOf, reversed } from '../../support/scenes.js';
import { box, mergeShapes, plate, pointAt, shapeOf, transformShape } from '../../support/shapes.js';
import { compose, rotation, scaling, shear, translation } from '../../support/transforms.js';
import { expect, testBackends } from '../harness/index.js';

const TOLERANCE = 1e-10;
/** Faces +z. Triangle 0 is where x > y. */
const PLATE = plate();
const downAt = (x, y) => [
  [x, y, 10],
  [x, y, -10],
];
const DOWN = downAt(0.5, 0.25);
const platesAt = (heights) => heights.map((z) => ({ shape: PLATE, transform: translation(0, 0, z) }));

/** The batch, in each mode, and the single cast all give this one hit. */
async function expectOnlyHit(world, segment, { fraction, point, localPoint = point, normal, ...exactFields }) {
  const found = [world.castSegment(...segment)];
  for (const mode of ['closest', 'any', 'all']) {
    for (const exact of [true, false]) found.push(...(await world.castSegments(queryOf([segment], { mode, exact }))));
  }
  expect(found).to.have.length(7);
  for (const hit of found) {
    expect(hit).to.include(exactFields);
    expect(hit.fraction).to.be.closeTo(fraction, TOLERANCE);
    expectClose(hit.point, point, TOLERANCE, 'point');
    expectClose(hit.localPoint, localPoint, TOLERANCE, 'localPoint');
    expectClose(hit.normal, normal, TOLERANCE, 'normal');
  }
}

async function bodiesHit(world, segments, options) {
  const { query, body } = await world.castSegments(queryOf(segments, { mode: 'all', ...options }));
  return segments.map((_, i) => [...body].filter((_, hit) => query[hit] === i));
}

testBackends('a hit from the front and from the back', async (world) => {
  const body = place(world, { shape: PLATE, transform: translation(0, 0, 5) });
  const hit = { body, triangle: 0, point: [0.5, 0.25, 5], localPoint: [0.5, 0.25, 0] };
  await expectOnlyHit(world, DOWN, { ...hit, fraction: 0.25, normal: [0, 0, 1], backFace: false });
  await expectOnlyHit(world, reversed(DOWN), { ...hit, fraction: 0.75, normal: [0, 0, -1], backFace: true });
});

testBackends("mirroring does not change which side is a mesh's back", async (world) => {
  const body = place(world, { shape: PLATE, transform: scaling(-1, 1, 1) });
  const hit = { fraction: 0.5, point: [0.5, 0.25, 0], normal: [0, 0, 1] };
  await expectOnlyHit(world, DOWN, { ...hit, triangle: 1, localPoint: [-0.5, 0.25, 0], backFace: false });
  world.setTransform(body, scaling(1, 1, -1));
  await expectOnlyHit(world, DOWN, { ...hit, triangle: 0, backFace: true });
});

testBackends('the normal is square to the face under shear and uneven scale', async (world) => {
  // The plate's point (x, y, 0) goes to (2x + 1.5y, 0, 4y), and then, sheared, into the plane y = 0.75z.
  const upright = compose(shear(0, 0.375, 0), rotation([1, 0, 0], Math.PI / 2), scaling(2, 4, 7));
  place(world, { shape: PLATE, transform: compose(shear(0, 0, 0.75), upright) });
  const segment = [
    [1.375, -1.25, 1],
    [1.375, 6.75, 1],
  ];
  const point = [1.375, 0.75, 1];
  const normal = [0, -0.8, 0.6];
  await expectOnlyHit(world, segment, { fraction: 0.25, point, localPoint: [0.5, 0.25, 0], normal, backFace: false });
});

testBackends('touching at either end, at a point or within the plane is a hit', async (world) => {
  place(world, { shape: shapeOf([0, 0, 0, 4, 0, 0, 0, 4, 0]) });
  const point = [1, 1, 0];
  await expectOnlyHit(world, [[1, 2, 3], point], { fraction: 1, point, normal: [0, 0, 1] });
  await expectOnlyHit(world, [point, [1, 2, 3]], { fraction: 0, point, normal: [0, 0, -1] });
  await expectOnlyHit(world, [point, point], { fraction: 0, point, normal: [0, 0, 1] });
  const inPlane = world.castSegments(queryOf([[[-3, 1, 0], point]]));
  const [{ fraction, normal }] = await inPlane;
  expectClose([fraction, ...normal], [0.75, 0, 0, 1], TOLERANCE);
});

testBackends('only surfaces are hit, and only between the two ends', async (world) => {
  place(world, { shape: box(20) });
  expect((await world.castSegments(queryOf([DOWN]))).count).to.equal(0);
  expect(world.castSegment(...DOWN)).to.equal(null);
});

testBackends('hits come by query, then by fraction, and misses leave no entry', async (world) => {
  const [middle, low, high] = populate(world, platesAt([0, -5, 5]));
  const segments = [DOWN, downAt(3, 3), reversed(DOWN)];
  const all = await world.castSegments(queryOf(segments, { mode: 'all' }));
  expect([...all.query]).to.deep.equal([0, 0, 0, 2, 2, 2]);
  expect([...all.body]).to.deep.equal([high, middle, low, low, middle, high]);
  expectClose(all.fraction, [0.25, 0.5, 0.75, 0.25, 0.5, 0.75], TOLERANCE);
  expect(await bodiesHit(world, segments, { mode: undefined })).to.deep.equal([[high], [], [low]]);
  const any = await bodiesHit(world, segments, { mode: 'any' });
  expect(any.map((bodies) => bodies.length)).to.deep.equal([1, 0, 1]);
});

testBackends('ties go to the lowest body, then the lowest triangle', async (world) => {
  const aside = transformShape(PLATE, translation(5, 0, 0));
  const shape = mergeShapes([aside, ...Array(10).fill(PLATE)]);
  const bodies = populate(world, Array(5).fill({ shape }));
  world.removeBody(bodies.shift());
  bodies.push(place(world, { shape }));
  const diagonal = downAt(0.5, 0.5);

  const [closest] = await world.castSegments(queryOf([diagonal]));
  expect(closest).to.include({ body: bodies[0], triangle: 2 });
  expect(world.castSegment(...diagonal)).to.include({ body: bodies[0], triangle: 2 });
  const all = [...(await world.castSegments(queryOf([diagonal], { mode: 'all' })))];
  const expected = bodies.flatMap((body) => Array.from({ length: 20 }, (_, i) => [body, 2 + i]));
  expect(all.map(({ body, triangle }) => [body, triangle])).to.deep.equal(expected);
});

testBackends('the nearer of two surfaces wins when float32 cannot tell them apart', async (world) => {
  const [, nearer] = populate(world, platesAt([1, 1 + 1e-11, 1 - 1e-11]));
  expect(await bodiesHit(world, [DOWN], { mode: 'closest' })).to.deep.equal([[nearer]]);
});

testBackends('the arrays and the iterator hold the same hits', async (world) => {
  populate(world, platesAt([1, 2]));
  const hits = await world.castSegments(queryOf([DOWN, reversed(downAt(0.25, 0.5))], { mode: 'all' }));
  const lengths = { query: 4, body: 4, triangle: 4, fraction: 4, backFace: 4, point: 12, localPoint: 12, normal: 12 };
  for (const [field, length] of Object.entries(lengths)) expect(hits[field], field).to.have.length(length);
  expect([...hits]).to.deep.equal(
    Array.from({ length: hits.count }, (_, i) => ({
      query: hits.query[i],
      body: hits.body[i],
      triangle: hits.triangle[i],
      fraction: hits.fraction[i],
      point: pointAt(hits.point, i),
      localPoint: pointAt(hits.localPoint, i),
      normal: pointAt(hits.normal, i),
      faceNormal: pointAt(hits.faceNormal, i),
      barycentric: pointAt(hits.barycentric, i),
      backFace: hits.backFace[i] === 1,
    })),
  );
});

testBackends('a mask picks layers, for all casts or for each', async (world) => {
  const layers = [undefined, 0b110, 1 << 31, 0];
  const scene = platesAt([4, 3, 2, 1]).map((placed, i) => ({ ...placed, layers: layers[i] }));
  const [first, second, top] = populate(world, scene);
  expect(await bodiesHit(world, [DOWN])).to.deep.equal([[first, second, top]]);
  expect(await bodiesHit(world, [DOWN, DOWN], { mask: 0b10 })).to.deep.equal([[second], [second]]);
  const mask = [1, 0b101, 2 ** 31, -1, 0];
  const expected = [[first], [first, second], [top], [first, second, top], []];
  expect(await bodiesHit(world, Array(5).fill(DOWN), { mask })).to.deep.equal(expected);
  expect(world.castSegment(...DOWN, { mask: 1 << 31 }).body).to.equal(top);

  world.updateBody(first, { layers: 0b1000 });
  world.updateBody(first, { mask: 0 });
  expect(await bodiesHit(world, [DOWN, DOWN], { mask: [1, 0b1000] })).to.deep.equal([[], [first]]);
});

testBackends('a cast passes through the body it ignores', async (world) => {
  const [removed, near, far] = populate(world, platesAt([3, 2, 1]));
  world.removeBody(removed);
  const closestIgnoring = (ignore) => bodiesHit(world, Array(4).fill(DOWN), { mode: 'closest', ignore });
  expect(await closestIgnoring(near)).to.deep.equal(Array(4).fill([far]));
  expect(await closestIgnoring([near, far, NO_BODY, removed])).to.deep.equal([[far], [near], [near], [near]]);
  expect(world.castSegment(...DOWN, { ignore: near }).body).to.equal(far);
});

testBackends('`count` limits what is read, and any kind of array will do', async (world) => {
  populate(world, platesAt([0]));
  for (const Kind of [Array, Float32Array, Float64Array]) {
    const [start, end] = DOWN.map((point) => Kind.from([...point, ...point, NaN, NaN, NaN]));
    expect([...(await world.castSegments({ start, end, count: 2 })).query]).to.deep.equal([0, 1]);
    expect((await world.castSegments({ start, end, count: 0 })).count).to.equal(0);
  }
});

testBackends('casts follow bodies that are added, moved and removed', async (world) => {
  expect(await bodiesHit(world, [DOWN])).to.deep.equal([[]]);
  const [a, b] = populate(world, platesAt([2, 1]));
  const segments = [DOWN, downAt(50.5, 0.25)];
  expect(await bodiesHit(world, segments)).to.deep.equal([[a, b], []]);
  world.setTransform(a, translation(50, 0, 0));
  expect(await bodiesHit(world, segments)).to.deep.equal([[b], [a]]);
  world.setTransforms([b, a], Float32Array.of(...translation(50, 0, 3), ...translation(50, 0, 1)));
  expect(await bodiesHit(world, segments)).to.deep.equal([[], [b, a]]);

  world.removeBody(b);
  const [c] = populate(world, platesAt([0]));
  expect([a, b, c].map((body) => world.hasBody(body))).to.deep.equal([true, false, true]);
  expect(NO_BODY < a && a < b && b < c, 'ids rise').to.equal(true);
  expect(await bodiesHit(world, segments)).to.deep.equal([[c], [a]]);
});
