import { boxShape, capsuleShape, sphereShape, type CastQuery, type ConvexShape } from 'octohit';
import { Random } from '../../support/random.js';
import { once, ORIGIN, STAGES } from '../../support/reference-body.js';
import { HULLS, LATTICE_HULLS, ReferenceHull } from '../../support/reference-hulls.js';
import { latticeScene, randomScene, ShapeCastReference } from '../../support/reference-shape-casts.js';
import { expectClose, place } from '../../support/scenes.js';
import { box, plate, shapeOfTriangles, sphere } from '../../support/shapes.js';
import { identity, translation } from '../../support/transforms.js';
import { add, times } from '../../support/vectors.js';
import { expect, expectRejection, test, testBackends } from '../harness/index.js';

const HEAVY = { heavy: true };
const SEED = 0;
const COUNT = 10;
/** These are in motion in the default run too. */
const USUAL = ['capsule', 'box', 'sheet', 'row', 'off-origin'];

for (const moving of [false, true]) {
  for (const [kind, hulls, makeScene] of [
    ['at random', HULLS, randomScene],
    ['on a lattice', LATTICE_HULLS, latticeScene],
  ] as const) {
    Object.entries(hulls).forEach(([name, make], i) => {
      const reference = once(() => {
        const random = new Random(SEED + 2 * i + +moving);
        const { bodies, casts } = makeScene(random, COUNT, moving);
        return new ShapeCastReference(new ReferenceHull(make(random)), bodies, casts, moving);
      });
      testBackends(
        `casts ${moving ? 'in motion' : 'at rest'} equal brute force: ${name} ${kind}`,
        async (world) => {
          expect(reference().touches.flat().length, 'touches').to.be.above(5);
          const stage = makeScene === latticeScene ? ORIGIN : STAGES[(SEED + i + 2 * +moving) % STAGES.length];
          await reference().expectWorldToAgree(world, stage, name);
        },
        { heavy: moving || name !== 'capsule', long: moving && !USUAL.includes(name) },
      );
    });
  }

  test(
    `the backends give the same hits ${moving ? 'in motion' : 'at rest'}, to the bit`,
    async (t) => {
      const [cpu, gpu] = [await t.world('cpu'), await t.world('gpu')];
      const random = new Random(SEED + 40);
      const { bodies, casts } = randomScene(random, 3 * COUNT, moving);
      for (const world of [cpu, gpu]) ORIGIN.populate(world, bodies);
      for (const [name, make] of Object.entries(HULLS)) {
        const query: CastQuery = {
          start: casts.flatMap((cast) => cast.start),
          end: casts.flatMap((cast) => cast.end),
          rotation: casts.flatMap((cast) => cast.rotation),
          shape: make(random),
          moving,
        };
        for (const options of [{}, { mode: 'all' }, { blocking: true, exact: false }] as const) {
          const [expected, actual] = await Promise.all(
            [cpu, gpu].map((world) => world.castSegments({ ...query, ...options })),
          );
          expect([...actual], `${name}, ${JSON.stringify(options)}`).to.eql([...expected]);
        }
      }
    },
    HEAVY,
  );
}

test(
  'hulls keep their places in both trees, over more than one submission',
  async (t) => {
    const worlds = [await t.world('cpu'), await t.world('gpu')];
    const random = new Random(SEED + 60);
    const count = 140_000;
    const [start, end] = [new Float32Array(3 * count).fill(50), new Float32Array(3 * count).fill(50)];
    for (let i = 0; i < count; i += 499) {
      start.set(random.point(1.5), 3 * i);
      end.set(random.point(1.5), 3 * i);
    }
    const query = { start, end, shape: boxShape([0.02, 0.03, 0.01]), mode: 'all' } as const;
    // With few bodies a thread takes its own cast, and with many one from a queue.
    for (const added of [2, 60]) {
      for (let i = 0; i < added; i++) {
        const body = { shape: sphere(0.6, 24), transform: translation(...random.point(1)) };
        for (const world of worlds) place(world, body);
      }
      const [expected, actual] = await Promise.all(worlds.map((world) => world.castSegments(query)));
      expect(expected.count).to.be.above(200);
      for (const column of ['query', 'body', 'triangle', 'fraction'] as const)
        expect(actual[column].join(), column).to.equal(expected[column].join());
    }
  },
  HEAVY,
);

testBackends(
  'a capsule hits the shelf that slips between three stacked spheres',
  async (world) => {
    const shelf = place(world, { shape: box(1, 0.01, 1), transform: translation(3, 0.35, 0) });
    const spheres = { start: [0, -0.7, 0, 0, 0, 0, 0, 0.7, 0], end: [4, -0.7, 0, 4, 0, 0, 4, 0.7, 0], radius: 0.3 };
    expect((await world.castSegments(spheres)).count).to.equal(0);
    const shape = capsuleShape(0.3, 2);
    const [hit] = await world.castSegments({ start: [0, 0, 0], end: [4, 0, 0], shape });
    expect(hit.body).to.equal(shelf);
    expectClose([hit.fraction, hit.point[0], ...hit.normal], [1.7 / 4, 2, -1, 0, 0], 1e-9);
    expect({ ...world.castSegment([0, 0, 0], [4, 0, 0], { shape }), query: 0 }).to.eql(hit);
  },
  HEAVY,
);

test(
  'a gap is not taken for a touch where two features are all but equally near',
  async (t) => {
    const world = await t.world('cpu');
    // `up` is square to the triangle, and `aslant` to its first edge, which is highest that way.
    const corners = [
      [0, 0, 0],
      [2, -1, 0],
      [-3, 0, 1],
    ];
    const [up, aslant] = [times([1, 2, 3], 14 ** -0.5), times([2, 4, 1], 21 ** -0.5)];
    const shift = [0.25, 0.5, 0.75];
    const body = place(world, { shape: shapeOfTriangles([corners.map((corner) => add(corner, shift))]) });
    world.setTransform(body, identity(), translation(0, 0, -1e-12));
    const random = new Random(SEED + 50);
    for (const [shape, way, foot] of [
      [{ points: [0, 0, 0, ...aslant] }, up, [0.6, -0.3, 0]],
      [sphereShape(1e-7), aslant, [0, 0, 0]],
    ] as [ConvexShape, number[], number[]][]) {
      const above = add(add(foot, shift), times(way, 6e-7));
      const points = Array.from({ length: 100 }, () => add(above, random.point(1e-11))).flat();
      expect((await world.findOverlaps({ shape, points })).count, 'overlaps').to.equal(0);
      for (const moving of [false, true])
        expect(
          (await world.castSegments({ shape, start: points, end: points, moving })).count,
          `moving: ${moving}`,
        ).to.equal(0);
    }
  },
  { runtimes: ['cpu', 'dawn'] },
);

testBackends('the length of a cast adds nothing to its error', async (world) => {
  place(world, { shape: box() });
  // Turned by 45 degrees about z, so that an edge leads and an edge is lowest.
  const rotation = [0, 0, Math.sin(Math.PI / 8), Math.cos(Math.PI / 8)];
  const shapes = [boxShape([0.5, 0.5, 0.5]), { points: [0.5, -0.5, 0, -0.5, 0.5, 0, -0.5, -0.5, 0] }];
  for (const shape of shapes) {
    for (const [from, to] of [
      [-5, 1e15],
      [-1e9, 1e9],
    ]) {
      const heights = [0, 1 + Math.SQRT1_2 - 1e-5, 1 + Math.SQRT1_2 + 1e-5];
      const [start, end] = [from, to].map((x) => heights.flatMap((y) => [x, y, 0]));
      const hits = [...(await world.castSegments({ start, end, shape, rotation }))];
      expect(
        hits.map((hit) => hit.query),
        `from ${from}`,
      ).to.eql([0, 1]);
      const places = hits.map(({ fraction }) => from + fraction * (to - from));
      expectClose(places, [-1 - Math.SQRT1_2, -1 - 1e-5], 1e-6, `from ${from}`);
      expectClose(hits[1].normal, [-Math.SQRT1_2, Math.SQRT1_2, 0], 1e-6, 'normal');
      expectClose(hits[1].point.slice(0, 2), [-1, 1], 1e-6, 'point');
    }
  }
});

testBackends(
  'a shape is read at each call, and never after it',
  async (world) => {
    place(world, { shape: plate(4) });
    const shape = { points: [0, 0, -1, 0, 0, 1], radius: 0 };
    const query = { start: [0, 0, 4], end: [0, 0, 0], shape, rotation: [0, 0, 0, 1] };
    const changes = [
      () => (shape.points[2] = -2),
      () => shape.points.push(1, 0, -3),
      () => (shape.radius = 0.5),
      () => shape.points.fill(0),
      () => shape.points.splice(0, 9, 0, 2, 1),
      () => query.rotation.splice(0, 4, 1, 0, 0, 0),
      () => (shape.points[0] = NaN),
    ];
    const calls = changes.map((change) => [world.castSegments(query), change()] as const);
    const hits = (await Promise.all(calls.map(([call]) => call))).flatMap((hits) => [...hits]);
    expect(hits.map((hit) => hit.point[0]).slice(0, 4)).to.eql([0, 0, 1, 1]);
    expectClose(
      hits.map((hit) => 4 * hit.fraction),
      [3, 2, 1, 0.5, 3.5, 2.5],
      1e-9,
    );
    await expectRejection(world.castSegments(query), /shape\.points\[0\]/);
  },
  HEAVY,
);

testBackends('bad input is named', async (world) => {
  const cases: [object, RegExp][] = [
    [{ shape: null }, /shape/],
    [{ shape: 'capsule' }, /shape/],
    [{ shape: {} }, /shape\.points/],
    [{ shape: { points: [] } }, /shape\.points.* 1 to 64/],
    [{ shape: { points: [0, 0, 0, 1] } }, /shape\.points has 4/],
    [{ shape: { points: Array(3 * 65).fill(1) } }, /shape\.points.* 64/],
    [{ shape: { points: [0, Infinity, 0] } }, /shape\.points\[1\]/],
    [
      {
        shape: {
          points: [
            [0, 0, 0],
            [0, 1, 0],
            [1, 0, 0],
          ],
        },
      },
      /shape\.points\[0\]/,
    ],
    [{ shape: { points: [0, 0, 0], radius: -1 } }, /shape\.radius/],
    [{ shape: { points: [0, 0, 0], radius: '1' } }, /shape\.radius/],
    [{ rotation: [0, 0, 1] }, /rotation/],
    [{ rotation: [0, 0, 0, 0] }, /rotation.*unit/],
    [{ rotation: [0, 0, NaN, 1] }, /rotation\[2\]/],
    [{ side: 'Front' }, /side.*'front'|side.*"front"/],
    [{ blocking: 1 }, /blocking/],
  ];
  for (const [options, pattern] of cases) {
    await expectRejection(world.castSegments({ start: [0, 0, 0], end: [1, 0, 0], ...options }), pattern);
    expect(() => world.castSegment([0, 0, 0], [1, 0, 0], options)).to.throw(pattern);
  }
  await expectRejection(world.findImpacts({ blocking: 'yes' as never }), /blocking/);
  expect(() => sphereShape(-1)).to.throw(/radius/);
  expect(() => capsuleShape(1, 1.5)).to.throw(/height/);
  expect(() => boxShape([1, NaN, 1])).to.throw(/halfSize\[1\]/);
});
