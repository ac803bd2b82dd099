// Ordinary input that has a cliff for a plain search: symmetric motion, loose pieces, ties, grazes, large or long triangles.
// The answers come from geometry or brute force, and the costs are counts.
import { boxShape, buildMesh, type World } from 'octohit';
import { createSwarm } from 'octohit/swarm';
import { DeviceProbe } from '../../../demo/bench/suite/device-probe.js';
import { awkwardSegments } from '../../support/awkward-scenes.js';
import { bruteForceTouches } from '../../support/brute-force.js';
import { surfaceToSurface } from '../../support/distances.js';
import { Random, type Point } from '../../support/random.js';
import { BOUND_IN_MOTION, once, ReferenceBody, STAGES } from '../../support/reference-body.js';
import { CastReference, randomCasts } from '../../support/reference-casts.js';
import { expectSameLines, hitLine, listHits, pairsOf, place, pointAlong } from '../../support/scenes.js';
import { expectClose, populate, queryOf, type Segment } from '../../support/scenes.js';
import {
  box,
  mergeShapes,
  plate,
  shapeOf,
  shapeOfTriangles,
  sphere,
  transformShape,
  trianglesOf,
  type Shape,
} from '../../support/shapes.js';
import { compose, identity, randomAffine, randomLossless, randomRigid } from '../../support/transforms.js';
import { rotation, scaling, transformPoint, translation } from '../../support/transforms.js';
import { add, subtract } from '../../support/vectors.js';
import { expect, test, testBackends, type TestContext } from '../harness/index.js';

const [X, Y, Z]: Point[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
/** Lies along no axis and in no plane of two. */
const ASKEW = rotation([1, 2, 3], 1);
/** Bodies with these meet the first body, and not each other. */
const APART = { layers: 2, mask: 1 };

/** Open, round the z axis, of triangles that run its whole length. */
function tube(radius: number, sides: number): Shape {
  const at = (side: number, z: number): Point => {
    const angle = (2 * Math.PI * (side % sides)) / sides;
    return [radius * Math.cos(angle), radius * Math.sin(angle), z];
  };
  const strip = (side: number): Point[][] => [
    [at(side, -10), at(side + 1, -10), at(side + 1, 10)],
    [at(side, -10), at(side + 1, 10), at(side, 10)],
  ];
  return shapeOfTriangles(Array.from({ length: sides }, (_, side) => strip(side)).flat());
}

/** A GPU world, and a way to count the nodes and triangles that its kernels visit in a call. */
async function countingWorld(t: TestContext): Promise<[World, (call: () => Promise<void>) => Promise<number>]> {
  const probe = new DeviceProbe(await t.device(), true);
  const countSteps = async (call: () => Promise<void>): Promise<number> => {
    const { nodes, triangles } = (await probe.watch(call)).work;
    t.log(`${nodes} nodes and ${triangles} triangles`);
    return nodes + triangles;
  };
  return [await t.world('gpu', { device: probe.device }), countSteps];
}

testBackends('a shaft and its bore turn clear of each other, whichever of them turns', async (world) => {
  const [bore, shaft] = [10.005, 10].map((radius) => place(world, { shape: tube(radius, 600) }));
  for (const angles of [
    [0, 2],
    [2, 0],
    [-1, 2],
  ]) {
    [bore, shaft].forEach((id, i) => world.setTransform(id, compose(ASKEW, rotation(Z, angles[i])), ASKEW));
    expect(await world.findImpacts(), `turns of ${angles.join(' and ')}`).to.eql([]);
  }
  expect(world.stats.rechecked).to.equal(0);
});

testBackends('balls roll a millimetre above a wide floor, and one that sinks touches on time', async (world) => {
  const random = new Random(1);
  const floor = place(world, { shape: plate(200, 40) });
  const ball = buildMesh(sphere(0.5, 12));
  const roll = (id: number, [x, y]: Point, sinking: number): void => {
    const from = compose(translation(x, y, 0.501), rotation(X, Math.PI / 2));
    world.setTransform(
      id,
      compose(translation(x + 0.8, y, 0.501 - sinking), rotation(Y, Math.PI / 2), rotation(X, Math.PI / 2)),
      from,
    );
  };
  const balls = Array.from({ length: 10 }, () => world.addBody(ball, APART));
  for (const id of balls) roll(id, random.point(190), 0);
  expect(await world.findImpacts()).to.eql([]);
  expect(world.stats.rechecked).to.equal(0);

  // It rolls on its equator, whose corners come lowest at each sixth of the step. The third is 0.2 mm too low.
  roll(balls[3], random.point(190), 0.0024);
  const impacts = await world.findImpacts();
  expect(pairsOf(impacts)).to.eql([[floor, balls[3]]]);
  const { fraction } = impacts[0];
  expect(fraction).to.be.within(0.45, 0.5);
  expect(0.501 - 0.0024 * fraction - 0.5 * Math.cos((Math.PI / 2) * (0.5 - fraction))).to.be.closeTo(0, 1e-6);
});

for (const stage of STAGES) {
  testBackends(`a corner whose orbit dips into a face by a hair touches it, ${stage.name}`, async (world) => {
    const random = new Random(2);
    const cases = Array.from({ length: 96 }, (_, i) => {
      const [time, dip] = [random.between(0.2, 0.8), i % 4 ? 1e-9 : -1e-3];
      const frame = compose(
        translation(8 * (i % 10), 8 * Math.floor(i / 10), 0),
        i % 5 ? randomRigid(random, 1) : identity(),
      );
      const [faceTurn, cornerTurn] = random.pick([
        [0, 2],
        [2, 0],
        [-1, 1.5],
        [2.5, 1],
      ]);
      const slant = random.pick([0, 0.25, -1]);
      const turning = (positions: number[], angle: number, shift: number): ReferenceBody => {
        const at = (moment: number): Float64Array =>
          compose(frame, translation(shift, 0, 0), rotation(Z, angle * (moment - time)));
        return new ReferenceBody(shapeOf(positions), at(1), at(0));
      };
      // Both turn about z, and at `time` the corner (1, 0, 0) is at the face's nearest to that axis.
      const face = turning([1 - slant / 2, -0.5, -0.5, 1 - slant / 2, 0.5, -0.5, 1 + slant / 2, 0, 0.5], faceTurn, 0);
      const corner = turning([1, 0, 0, 0.5, 0.25, 0, 0.5, 0, 0.125], cornerTurn, dip);
      return { time, dip, bodies: i % 3 ? [face, corner] : [corner, face] };
    });
    const ids = stage.populate(
      world,
      cases.flatMap(({ bodies }) => bodies),
    );
    const impacts = await world.findImpacts();
    cases.forEach(({ time, dip }, i) => {
      const impact = impacts.find(({ bodyA }) => bodyA === ids[2 * i]);
      if (dip < 0) expect(impact, `case ${i}`).to.equal(undefined);
      else expect(impact?.fraction, `case ${i}`).to.be.within(time - Math.sqrt(BOUND_IN_MOTION), time);
    });
  });
}

testBackends('a search that creeps along a turning edge is not late', async (world) => {
  // The blade's edge is on its axis and all but touches the point, and its distance from the origin makes steps short.
  const [far, gap] = [2 ** 20, 1e-6];
  const blade = place(world, { shape: shapeOf([0, 0, far, 0, 0, far + 1, 0, -1, far + 0.5]) });
  world.setTransform(blade, rotation(Z, 3), identity());
  const point = [gap, 0, far + 0.5];
  const hits = await world.castSegments({ start: point, end: point, moving: true });
  // The blade's face comes round to the point after a quarter of a turn.
  expect(hits.count).to.equal(1);
  expect(hits.fraction[0]).to.be.within(0, Math.PI / 2 / 3);
});

testBackends('of many loose pieces, the one inside a prop is found', async (world) => {
  const random = new Random(3);
  const centres = Array.from({ length: 900 }, (_, i): Point => [
    2 * (i % 30),
    2 * Math.floor(i / 30),
    random.between(-1, 1),
  ]);
  const transform = randomAffine(random, 5);
  const pieces = centres.map((centre) => transformShape(box(0.1), translation(...centre)));
  const rubble = place(world, { shape: mergeShapes(pieces), transform });
  const prop = buildMesh(box(0.3));
  const expected = Array.from({ length: 60 }, (_, i) => {
    const [x, y, z] = random.pick(centres);
    const holds = i % 2 === 0;
    const pose = compose(transform, translation(holds ? x : x + 1, y, z), rotation(random.direction(), i));
    return { bodyA: rubble, bodyB: world.addBody(prop, { transform: pose, ...APART }), holds };
  }).filter(({ holds }) => holds);
  const found = await world.findClearances({ within: 0 });
  expect(pairsOf(found)).to.eql(pairsOf(expected));
  for (const { kind } of found) expect(kind).to.equal('a-inside-b');
});

testBackends('parallel plates read back little, however many of their triangles tie', async (world) => {
  const mesh = buildMesh(plate(32, 64));
  const [, upper] = [0, 5].map((z) => world.addBody(mesh, { transform: translation(0, 0, z) }));
  // Every number is exact, so all pairs tie and the lowest triangles are named.
  expect((await world.findClearances({ within: 10 }))[0]).to.include({ distance: 5, triangleA: 0, triangleB: 0 });
  expect(world.stats.bytesReadBack).to.be.below(500_000);

  const { bytesReadBack } = world.stats;
  world.setTransform(upper, identity());
  expect(await world.findContacts()).to.have.length(1);
  expect(world.stats.bytesReadBack - bytesReadBack).to.be.below(500_000);
});

testBackends('among thousands of ties, one corner that is nearer by a rounding is found', async (world) => {
  const dent = 2 ** -40;
  const shape = plate(32, 64, (x, y) => (x === 20 && y === 9 ? dent : 0));
  place(world, { shape });
  place(world, { shape: plate(32, 64), transform: translation(0, 0, 4) });
  const [{ distance, pointA }] = await world.findClearances({ within: 10 });
  expect([distance, ...pointA]).to.eql([4 - dent, 20, 9, dent]);
});

testBackends('large spheres that sink slowly onto a fine floor touch it on time', async (world) => {
  const random = new Random(4);
  const [count, radius] = [40, 4];
  place(world, { shape: plate(50, 128) });
  const start = Array.from({ length: count }, () => random.pointInBox([-45, -45, 2e-4], [-40, 45, 1e-3]));
  const end = Array.from({ length: count }, (_, i): Point => [45, random.between(-45, 45), i % 2 ? -2e-4 : 2.5e-5]);
  const raised = (points: Point[]): number[] => points.flatMap(([x, y, z]) => [x, y, z + radius]);
  const hits = await world.castSegments({ start: raised(start), end: raised(end), radius });
  expect([...hits.query]).to.eql([...start.keys()].filter((i) => i % 2));
  for (const { query, fraction } of hits) {
    expect(fraction).to.be.closeTo(start[query][2] / (start[query][2] - end[query][2]), 1e-5);
  }
  // Those that stay above the floor are beyond doubt.
  expect(hits.rechecked).to.be.at.most(count / 2);
});

testBackends(
  'a sphere or a capsule that skims either side of a floor hits where it gets to the plane',
  async (world) => {
    world.addBody(buildMesh(plate(50, 60)));
    const upright = { points: [0, 0, -1, 0, 0, 1], radius: 4 };
    const lastGaps = [-3e-6, -1e-6, -1e-8, 1e-8, 1e-6];
    for (const options of [{ radius: 5 }, { shape: upright }]) {
      for (const side of [1, -1]) {
        const start = lastGaps.flatMap((_, i) => [-40, 7 * i, side * (5 + 1e-6)]);
        const end = lastGaps.flatMap((gap, i) => [40, 3 * i, side * (5 + gap)]);
        const { query, fraction } = await world.castSegments({ start, end, ...options });
        expect([...query]).to.eql([0, 1, 2]);
        // A touch is a gap of 2 × 10⁻¹⁰ here.
        fraction.forEach((found, i) => expect(found).to.be.closeTo(1e-6 / (1e-6 - lastGaps[i]), 4e-4));
      }
    }
  },
);

test('a large sphere that grazes a fine floor visits little that only its box reaches', async (t) => {
  const [world, countSteps] = await countingWorld(t);
  const cells = 200;
  place(world, { shape: plate(50, cells) });
  // So low that its box, with the box's error, reaches a strip of 20 cells from end to end.
  const [start, end] = [-45, 45].map((x) => [x, 0.1, 5.000025]);
  const steps = await countSteps(async () => {
    expect(await world.castSegments({ start, end, radius: 5 })).to.include({ count: 0, rechecked: 0 });
  });
  expect(steps).to.be.below(20 * cells);
});

const TABLE = transformShape(box(6, 6, 0.1), ASKEW);

test('a fine part over a table that lies askew in its mesh is not taken apart', async (t) => {
  const [world, countSteps] = await countingWorld(t);
  const part = sphere(0.5, 48);
  const table = place(world, { shape: TABLE });
  const [, resting] = [0.7, 0.599].map((z) =>
    place(world, { shape: part, transform: compose(ASKEW, translation(z, 1, z)), ...APART }),
  );
  const steps = await countSteps(
    async () => void expect(pairsOf(await world.findContacts())).to.eql([[table, resting]]),
  );
  expect(steps).to.be.below(trianglesOf(part).length);
  expect(world.stats.rechecked).to.equal(0);
});

test('a large triangle in a fine mesh visits only what is near its plane', async (t) => {
  const [world, countSteps] = await countingWorld(t);
  // The speck has so many triangles that the table's mesh is the one that is taken apart.
  const speck = transformShape(sphere(0.01, 100), translation(0, 0, -3));
  const ground = transformShape(plate(8, 64), compose(ASKEW, translation(0, 0, 0.5)));
  place(world, { shape: mergeShapes([TABLE, speck]) });
  place(world, { shape: ground });
  const steps = await countSteps(async () => void expect(await world.findContacts()).to.eql([]));
  expect(steps).to.be.below(trianglesOf(ground).length);
  expect(world.stats.rechecked).to.equal(0);
});

testBackends('distances to a table that lies askew agree with brute force', async (world) => {
  const random = new Random(5);
  const transform = randomAffine(random, 1);
  const part = sphere(0.5, 6);
  place(world, { shape: TABLE, transform });
  const gaps = Array.from({ length: 20 }, () => {
    const pose = compose(
      transform,
      ASKEW,
      translation(...random.pointInBox([-7, -7, 0.3], [7, 7, 2])),
      randomAffine(random, 0),
    );
    place(world, { shape: part, transform: pose, ...APART });
    return surfaceToSurface(trianglesOf(TABLE, transform), trianglesOf(part, pose));
  });
  const found = await world.findClearances({ within: 100 });
  expect(found).to.have.length(gaps.length);
  gaps.forEach((gap, i) => expect(found[i].distance).to.be.closeTo(gap, 1e-9));
});

testBackends('concentric shells are nested, at their true distance, far beyond `within`', async (world) => {
  const shapes = [sphere(1, 12), sphere(1.1, 12)];
  for (const shape of shapes) place(world, { shape });
  const [{ kind, distance }] = await world.findClearances({ within: 0.001 });
  expect(kind).to.equal('a-inside-b');
  expect(distance).to.be.closeTo(surfaceToSurface(trianglesOf(shapes[0]), trianglesOf(shapes[1])), 1e-9);
  expect(world.stats.bytesReadBack).to.be.below(10_000);
});

/** Turns the z axis to a diagonal, where a long triangle's box is largest. */
const DIAGONAL = rotation([-1, 1, 0], Math.acos(Math.sqrt(1 / 3)));
/** 800 triangles, 5 long. Its corners have short mantissas, so that a cast can pass exactly through a seam. */
const slantedPipe = once((): Shape => {
  const { positions, indices } = transformShape(tube(1, 400), compose(DIAGONAL, scaling(0.25)));
  return shapeOf(
    Array.from(positions, (value) => Math.round(value * 2 ** 14) / 2 ** 14),
    indices,
  );
});

for (const isLossless of [true, false]) {
  const cases = once(() => {
    const random = new Random(6);
    const scene = [0, 1].map(() => ({
      shape: slantedPipe(),
      transform: isLossless ? randomLossless(random, 1) : randomAffine(random, 1),
    }));
    // From afar, the rounding of a cast's own numbers outweighs the room that a prism leaves.
    const segments = awkwardSegments(random, scene, 120, isLossless).map((segment, i): Segment =>
      i % 3 ? segment : [pointAlong(segment, -1023), segment[1]],
    );
    return { scene, segments, touches: bruteForceTouches(scene, segments) };
  });

  testBackends(
    `casts at a slanted pipe are exact ${isLossless ? 'on its seams' : 'under any transform'}`,
    async (world) => {
      const { scene, segments, touches } = cases();
      const bodies = populate(world, scene);
      const expected = touches.flatMap((list, query) =>
        list.map(({ body, triangle }) => hitLine(query, body, triangle)),
      );
      const all = await world.castSegments(queryOf(segments, { mode: 'all' }));
      expectSameLines(listHits(all, bodies).toSorted(), expected.toSorted());
      const inexact = await world.castSegments(queryOf(segments, { mode: 'all', exact: false }));
      expect(listHits(inexact, bodies)).to.include.members(expected);

      const closest = await world.castSegments(queryOf(segments));
      expect([...closest.query]).to.eql([...touches.keys()].filter((query) => touches[query].length > 0));
      expect(closest.count).to.be.above(15);
      for (const { query, fraction } of closest) {
        expect(fraction).to.be.closeTo(touches[query][0].fraction, isLossless ? 1e-10 : 1e-6);
      }
    },
  );
}

testBackends('a slanted pipe elsewhere in the world changes no inexact answer', async (world) => {
  place(world, { shape: plate() });
  // It ends on the plate, so a kernel can't tell whether it hits.
  const touch = { start: [0.25, 2, 3], end: [0.5, 0.25, 0], exact: false };
  const queries = [touch, { ...touch, radius: [0] }, { ...touch, radius: 0.25 }];
  const fractions = (): Promise<number[]> =>
    Promise.all(queries.map(async (query) => (await world.castSegments(query)).fraction[0]));
  const alone = await fractions();
  expect(alone[0]).to.equal(1);
  place(world, { shape: slantedPipe(), transform: translation(20, 0, 0) });
  expect(await fractions()).to.eql(alone);
});

const pipeReference = once(() => {
  const random = new Random(7);
  const [resting, moving] = [0, 1].map(() => randomAffine(random, 0.5));
  const before = compose(translation(0.2, -0.1, 0.1), rotation(X, 0.1), moving);
  const bodies = [new ReferenceBody(slantedPipe(), resting), new ReferenceBody(slantedPipe(), moving, before)];
  const casts = randomCasts(random, 24, 1, 0).map((cast) => ({ ...cast, radius: cast.radius / 8, mask: 1 }));
  return new CastReference(bodies, casts, true, 8 * BOUND_IN_MOTION);
});

for (const stage of STAGES) {
  testBackends(`spheres at slanted pipes, one of them moving, agree with brute force, ${stage.name}`, async (world) => {
    expect(pipeReference().touches.filter((touches) => touches.length > 0).length).to.be.above(5);
    await pipeReference().expectWorldToAgree(world, stage);
  });
}

test('a cast across a slanted pipe visits few of the triangles whose boxes it crosses', async (t) => {
  const [world, countSteps] = await countingWorld(t);
  const random = new Random(8);
  const transform = randomAffine(random, 1);
  const pipe = place(world, { shape: slantedPipe(), transform });
  const segments = Array.from({ length: 50 }, (): Segment => {
    const across = compose(transform, DIAGONAL, rotation(Z, random.between(0, 2 * Math.PI)));
    const [aside, along] = [random.between(-0.3, 0.3), random.between(-1, 1)];
    return [transformPoint(across, [-1, aside, along]), transformPoint(across, [1, aside, along])];
  });
  const hitCount = bruteForceTouches([{ shape: slantedPipe(), transform }], segments).filter(([first]) => first).length;
  const expectFewSteps = async (label: string, call: () => Promise<{ count: number }>): Promise<void> => {
    const steps = await countSteps(async () => void expect((await call()).count, label).to.equal(hitCount));
    expect(steps / segments.length, label).to.be.below(trianglesOf(slantedPipe()).length / 8);
  };
  await expectFewSteps('segments', () => world.castSegments(queryOf(segments)));
  await expectFewSteps('spheres', () => world.castSegments(queryOf(segments, { radius: 1e-4 })));
  const swarm = createSwarm(world);
  const velocity = segments.flatMap(([start, end]) => subtract(end, start));
  swarm.launch({ position: queryOf(segments).start, velocity, lifetime: 2 });
  world.setTransform(pipe, transform, compose(translation(1e-4, 0, 0), transform));
  await expectFewSteps('projectiles at a moving pipe', () => swarm.step(1));
});

testBackends(
  'a blocking box on finely cut blocks slides over them, and gets their top normal if it pushes in',
  async (world) => {
    const quarter = Math.PI / 2;
    const turns = [identity(), ...[X, Y].flatMap((axis) => [rotation(axis, quarter), rotation(axis, -quarter)])];
    const block = mergeShapes(turns.map((turn) => transformShape(plate(1, 24), compose(turn, translation(0, 0, 1)))));
    for (const x of [-1, 1]) for (const y of [-1, 1]) place(world, { shape: block, transform: translation(x, y, -1) });
    // Across the seams, and with a side or a corner on them.
    const starts = [-0.5, 0, 0.5].flatMap((x) => [-0.5, 0, 0.5].map((y) => [x, y, 0.5]));
    const going = (way: Point, mode?: 'all') => {
      const segments = starts.map((start): Segment => [start, add(start, way)]);
      return world.castSegments(queryOf(segments, { shape: boxShape([0.5, 0.5, 0.5]), blocking: true, mode }));
    };
    expect((await going([0.4, -0.3, 0], 'all')).count).to.equal(0);
    for (const way of [
      [1, 1, -0.1],
      [-1, 1, -0.1],
      [-1, -1, -1],
    ] as Point[]) {
      const pushed = await going(way);
      expect([...pushed.fraction]).to.eql(starts.map(() => 0));
      expectClose(
        pushed.normal,
        starts.flatMap(() => Z),
        1e-9,
        `a push along ${way}`,
      );
    }
  },
);

testBackends('a blocking sphere that is sunk in a finely cut gutter rolls along it, but not across', async (world) => {
  place(world, { shape: plate(1, 40, (_, y) => 2 - Math.sqrt(4 - y * y)) });
  const start: Point = [-0.2, 0, 1.9];
  const ways: Point[] = [
    [0.5, 0, 0],
    [0.5, 0, 0.1],
    [0.5, 0.1, 0],
  ];
  const segments = ways.map((way): Segment => [start, add(start, way)]);
  const hits = await world.castSegments(queryOf(segments, { radius: 2, blocking: true }));
  expect([...hits].map(({ query, fraction }) => [query, fraction])).to.eql([[2, 0]]);
});
