// Single pairs of shapes that float arithmetic tends to get wrong, at three scales and in both orders.
import { exactFirstTouch, exactTrianglesMeet, hasArea } from '../../support/oracle.js';
import { expectSameLines, place, queryOf } from '../../support/scenes.js';
import { pointsOf, shapeOf } from '../../support/shapes.js';
import { readSharedJson } from '../../support/shared-data.js';
import { expect, testBackends } from '../harness/index.js';

const SCALES = [2 ** -16, 1, 2 ** 16];
const LAYER_COUNT = 32;

/** The gap between float32 numbers from 1 to 2. */
const ULP = 2 ** -23;
const FLOOR = [0, 0, 0, 4, 0, 0, 0, 4, 0];
/** In the plane x + y + z = 3, which no axis is normal to. */
const SLOPE = [3, 0, 0, 0, 3, 0, 0, 0, 3];

const TRIANGLE_CASES = [
  ['a vertex on the face', SLOPE, [1, 1, 1, 2, 2, 2, 3, 1, 2], true],
  ['a vertex one step above the face', SLOPE, [1, 1, 1 + ULP, 2, 2, 2, 3, 1, 2], false],
  ['a vertex one step through the face', SLOPE, [1, 1, 1 - ULP, 2, 2, 2, 3, 1, 2], true],
  ['a vertex on the plane, beside the face', FLOOR, [3, 3, 0, 1, 1, 2, 1, 0, 2], false],
  ['a vertex on the plane and the others across it', FLOOR, [5, 1, 0, 1, 1, 1, 1, 1, -1], true],
  ['a vertex on an edge', FLOOR, [2, 2, 0, 5, 5, 1, 5, 5, -1], true],
  ['one shared vertex', SLOPE, [3, 0, 0, 5, 1, 0, 5, 0, 1], true],
  ['one shared edge', SLOPE, [3, 0, 0, 0, 3, 0, 0, 0, -7], true],
  ['edges that cross at a point', FLOOR, [1, 0, 1, 1, 0, -1, 1, -3, 0], true],
  ['edges that pass a step apart', FLOOR, [1, -ULP, 1, 1, -ULP, -1, 1, -3, 0], false],
  ['an edge lying on the face', SLOPE, [1, 1, 1, 2, 0.5, 0.5, 4, 4, 4], true],
  ['nearly coplanar and crossing', SLOPE, [1, 1, 1 + ULP, 1.5, 0.5, 1 - ULP, 0.5, 1.5, 1 + ULP], true],
  ['nearly coplanar and apart', SLOPE, [1, 1, 1 + ULP, 1.5, 0.5, 1 + 2 * ULP, 0.5, 1.5, 1 + ULP], false],
  ['coplanar, one inside the other', SLOPE, [1, 1, 1, 1.5, 0.5, 1, 1, 0.5, 1.5], true],
  ['coplanar, crossing with no vertex inside', SLOPE, [-1, 2, 2, 2, -1, 2, 2, 2, -1], true],
  ['coplanar and apart, with overlapping boxes', FLOOR, [3, 3, 0, 4, 1, 0, 1, 4, 0], false],
  ['coplanar, with edges in line but apart', FLOOR, [5, -1, 0, 6, -2, 0, 6, 3, 0], false],
  ['identical', SLOPE, SLOPE, true],
  ['collapsed to a segment through the face', FLOOR, [1, 1, 1, 1, 1, 1, 1, 1, -1], true],
  ['collapsed to a point on the face', FLOOR, [1, 1, 0, 1, 1, 0, 1, 1, 0], true],
  ['a sliver through the face', FLOOR, [1, 1, 9, 1 + ULP, 1, 9, 1, 1, -9], true],
  ['tiny, through a huge one', [-4096, -4096, 0, 4096, 0, 0, 0, 4096, 0], [1, 1, ULP, 1, 1 + ULP, 0, 1, 1, -ULP], true],
].map(([name, a, b, hit]) => ({ name, a, b, hit }));

const SEGMENT_CASES = [
  ['through an edge', [0, 0, -1, 3, 3, 1], SLOPE, true],
  ['a step outside an edge', [2, 2 + 2 * ULP, 1, 2, 2 + 2 * ULP, -1], FLOOR, false],
  ['a step inside an edge', [2, 2 - ULP, 1, 2, 2 - ULP, -1], FLOOR, true],
  ['through a vertex', [2, -1, -1, 5, 2, 2], SLOPE, true],
  ['ending on the face', [5, 4, 3, 1, 1, 1], SLOPE, true],
  ['ending a step short', [5, 4, 3, 1, 1, 1 + ULP], SLOPE, false],
  ['in the plane, across the face', [-2, 4, 1, 4, -2, 1], SLOPE, true],
  ['in the plane, within the face', [1, 1, 1, 1.5, 0.5, 1], SLOPE, true],
  ['in the plane, past a vertex', [4, -2, 1, 4, 1, -2], SLOPE, false],
  ['in the plane, touching a vertex', [3, -2, 2, 3, 2, -2], SLOPE, true],
  ['along an edge', [-1, 4, 0, 4, -1, 0], SLOPE, true],
  ['in line with an edge, beyond it', [4, -1, 0, 6, -3, 0], SLOPE, false],
  ['parallel, a step above', [-2, 4, 1 + ULP, 4, -2, 1 + ULP], SLOPE, false],
  ['grazing', [-2, 4, 1 + ULP, 4, -2, 1 - ULP], SLOPE, true],
  ['of zero length, on the face', [1, 1, 1, 1, 1, 1], SLOPE, true],
  ['of zero length, a step off', [1, 1, 1 + ULP, 1, 1, 1 + ULP], SLOPE, false],
  ['long, through a sliver', [1, 4096, 1, 1, -4096, 1], [0, 0, 0, 2, ULP, 2, 1, 0, 1 + ULP], true],
  ['through a collapsed triangle', [1, 1, 1, 1, 1, -1], [0, 0, 0, 2, 2, 0, 2, 2, 0], true],
].map(([name, segment, b, hit]) => ({ name, segment, b, hit }));

/** Each case at each scale, as given and with its triangles swapped or its segment reversed. */
function variantsOf(cases) {
  return SCALES.flatMap((scale) =>
    [false, true].flatMap((swapped) =>
      cases.map(({ name, a, segment, b, hit }, index) => {
        const [first, second] = [a ?? segment, b].map((numbers) => pointsOf(numbers.map((value) => value * scale)));
        return {
          label: `${name ?? `case ${index}`} at scale ${scale}${swapped ? ', swapped' : ''}`,
          shapes: !swapped ? [first, second] : a ? [second, first] : [first.toReversed(), second],
          // A mesh never reports a triangle without area.
          hit: hit && hasArea(second) && (!a || hasArea(first)),
        };
      }),
    ),
  );
}

/** Cases stay at their own coordinates, and layers keep those of one group from meeting each other. */
async function expectAnswers(world, cases, answerGroup) {
  const variants = variantsOf(cases);
  expect(variants).to.not.be.empty;
  for (let first = 0; first < variants.length; first += LAYER_COUNT) {
    const group = variants.slice(first, first + LAYER_COUNT);
    const bodies = [];
    const add = (triangle, i) => {
      bodies.push(place(world, { shape: shapeOf(triangle.flat()), layers: 1 << i, mask: 1 << i }));
    };
    const expected = group.filter(({ hit }) => hit).map(({ label }) => label);
    for (const found of await answerGroup(group, add, bodies)) {
      expectSameLines(
        Array.from(found, (i) => group[i].label),
        expected,
      );
    }
    for (const body of bodies) world.removeBody(body);
  }
}

function expectTriangleAnswers(world, cases) {
  return expectAnswers(world, cases, async (group, add, bodies) => {
    group.forEach(({ shapes }, i) => shapes.forEach((triangle) => add(triangle, i)));
    const results = await Promise.all([world.findContacts(), world.findIntersections()]);
    return results.map((pairs) => pairs.map(({ bodyA }) => bodies.indexOf(bodyA) / 2));
  });
}

function expectSegmentAnswers(world, cases) {
  return expectAnswers(world, cases, async (group, add) => {
    group.forEach(({ shapes }, i) => add(shapes[1], i));
    const segments = group.map(({ shapes }) => shapes[0]);
    const mask = group.map((_, i) => 1 << i);
    const batches = ['closest', 'any', 'all'].map((mode) => world.castSegments(queryOf(segments, { mask, mode })));
    const singles = segments.flatMap(([start, end], i) => (world.castSegment(start, end, { mask: mask[i] }) ? i : []));
    return [...(await Promise.all(batches)).map((hits) => hits.query), singles];
  });
}

testBackends('close pairs of triangles', (world) => {
  for (const { name, a, b, hit } of TRIANGLE_CASES) {
    expect(exactTrianglesMeet(pointsOf(a), pointsOf(b)), `the oracle on ${name}`).to.equal(hit);
  }
  return expectTriangleAnswers(world, TRIANGLE_CASES);
});

testBackends('close segments', (world) => {
  for (const { name, segment, b, hit } of SEGMENT_CASES) {
    expect(exactFirstTouch(...pointsOf(segment), pointsOf(b)) !== null, `the oracle on ${name}`).to.equal(hit);
  }
  return expectSegmentAnswers(world, SEGMENT_CASES);
});

testBackends('the shared cases that other libraries got wrong', async (world) => {
  const cases = await readSharedJson('cases/reported.json');
  const [triangles, segments] = ['a', 'segment'].map((key) => cases.filter((entry) => key in entry));
  await expectTriangleAnswers(world, triangles);
  await expectSegmentAnswers(world, segments);
});

testBackends(
  'the shared lattice pairs',
  async (world) => expectTriangleAnswers(world, await readSharedJson('cases/lattice.json')),
  { heavy: true },
);
