import { boxShape, capsuleShape, sphereShape, type ConvexShape, type Overlaps, type World } from 'octohit';
import { pointToTriangle, windingNumber } from '../../support/distances.js';
import { Random, type Point } from '../../support/random.js';
import { ORIGIN, randomBodies, ReferenceBody, STAGES, type Stage } from '../../support/reference-body.js';
import { HULLS, LATTICE_HULLS, latticeTurn, randomTurn } from '../../support/reference-hulls.js';
import { ReferenceHull, seenFrom, type Quaternion } from '../../support/reference-hulls.js';
import { expectClose, place } from '../../support/scenes.js';
import {
  box,
  mergeShapes,
  plate,
  pointAt,
  pointsOf,
  rock,
  shapeOf,
  torus,
  transformShape,
} from '../../support/shapes.js';
import type { Shape } from '../../support/shapes.js';
import { compose, identity, randomLossless, rotation, scaling, translation } from '../../support/transforms.js';
import { add, dot, length, subtract, times } from '../../support/vectors.js';
import { expect, expectRejection, test, testBackends } from '../harness/index.js';

const HEAVY = { heavy: true };
const SEED = 0;
const COUNT = 16;
/** 10⁻⁷ of an extent of about 10. */
const BOUND = 1e-6;

interface Placement {
  point: Point;
  rotation: Quaternion;
  radius: number;
}

const entriesOf = (overlaps: Overlaps) =>
  Array.from(overlaps.query, (query, i) => ({
    query,
    body: overlaps.body[i],
    triangle: overlaps.triangle[i],
    point: pointAt(overlaps.point, i),
    normal: pointAt(overlaps.normal, i),
    depth: overlaps.depth[i],
  }));

const insideOut = ({ positions, indices }: Shape) => shapeOf(positions, indices.toReversed());

/** Returns the check of a world, which it leaves empty. The first `closedCount` bodies are closed. */
function bruteForce(shape: ConvexShape, bodies: ReferenceBody[], closedCount: number, placements: Placement[]) {
  const reference = new ReferenceHull(shape);
  const expected = placements.flatMap(({ point, rotation, radius }, query) => {
    const [hull, reach] = [reference.turned(rotation), radius + reference.radius];
    return bodies.flatMap(({ surface }, body) => {
      const seen = surface.map((corners) => seenFrom(point, corners));
      const isInside = body < closedCount && windingNumber(hull.points[0], seen) !== 0;
      const isFar = (corners: Point[]) => !isInside && pointToTriangle(hull.center, corners) > hull.reach + reach + 0.1;
      const gaps = seen.map((corners) => (isFar(corners) ? Infinity : hull.gapTo(corners)));
      const least = Math.min(...gaps);
      return isInside || least <= reach + 1e-13 ? [{ query, body, hull, reach, seen, gaps, least, isInside }] : [];
    });
  });

  return async (world: World, stage: Stage, title: string) => {
    const ids = stage.populate(world, bodies);
    const overlaps = await world.findOverlaps({
      shape: reference.scaled(stage.scale),
      points: stage.pack(placements.map(({ point }) => point)),
      rotation: placements.flatMap(({ rotation }) => rotation),
      radius: placements.map(({ radius }) => radius * stage.scale),
    });
    for (const id of ids) world.removeBody(id);
    const entries = entriesOf(overlaps);
    expect(
      entries.map(({ query, body }) => `${query} ${ids.indexOf(body)}`),
      title,
    ).to.eql(expected.map(({ query, body }) => `${query} ${body}`));
    expected.forEach(({ query, body, hull, reach, seen, gaps, least, isInside }, i) => {
      const label = `${title}, placement ${query}, body ${body}`;
      const { triangle, normal } = entries[i];
      const point = subtract(stage.fromWorld(entries[i].point), placements[query].point);
      const depth = entries[i].depth / stage.scale;
      const frontOf = (triangle: number) => bodies[body].frontNormal(triangle, 1);
      // A core that goes right through a closed body may leave by the far side.
      const isFarSide = (gap: number, deepest: number) =>
        body < closedCount &&
        gaps[triangle] < BOUND &&
        gap < least + BOUND &&
        dot(frontOf(deepest), frontOf(triangle)) < 0;
      if (!gaps.some(isFarSide)) expect(gaps[triangle], `${label}: the deepest`).to.be.closeTo(least, BOUND);
      expect(pointToTriangle(point, seen[triangle]), `${label}: point`).to.be.at.most(BOUND);
      expect(hull.distanceToPoint(point), `${label}: point`).to.be.closeTo(Math.max(least, 0), BOUND);
      expect(length(normal), `${label}: normal`).to.be.closeTo(1, 1e-12);
      const freed = seenFrom(times(normal, depth), seen[triangle]);
      expect(hull.gapAlong(normal, freed), `${label}: freed by the move`).to.be.closeTo(reach, BOUND);
      if (body >= closedCount || (least > BOUND && !isInside)) {
        expect(depth, `${label}: the least move`).to.be.closeTo(reach - least, BOUND);
      } else if (least > BOUND) {
        expect(depth, `${label}: outward`).to.be.above(reach);
        const height = hull.gapAlong(times(frontOf(triangle), -1), seen[triangle]);
        if (height > least - 1e-12) expectClose(normal, frontOf(triangle), BOUND, `${label}: through the face`);
      } else if (least < -BOUND) expect(dot(normal, frontOf(triangle)), `${label}: outward`).to.be.above(0);
    });
    return expected.length;
  };
}

function randomCase(make: (random: Random) => ConvexShape, seed: number) {
  const random = new Random(seed);
  const kinds = [rock(random, 1.2, 3), box(1, 0.9, 0.8), torus(0.9, 0.5, 5, 4), plate(1, 2, (x, y) => x * y)];
  const bodies = kinds.map((shape, i) => randomBodies(random, { count: 2, reach: 1, shapes: [shape] })[(seed + i) % 2]);
  const placements = Array.from({ length: 2 * COUNT }, () => ({
    point: random.point(1.8),
    rotation: randomTurn(random),
    radius: random.pick([0, 0, 0.2]),
  }));
  return bruteForce(make(random), bodies, 3, placements);
}

function latticeCase(make: (random: Random) => ConvexShape, seed: number) {
  const random = new Random(seed);
  const bodies = [box(), plate(1, 2)].map((shape) => new ReferenceBody(shape, randomLossless(random, 1)));
  const placements = Array.from({ length: COUNT }, () => ({
    point: times(random.latticePoint(4), 0.5),
    rotation: latticeTurn(random),
    radius: random.pick([0, 0, 0.5]),
  }));
  return bruteForce(make(random), bodies, 1, placements);
}

const checks = new Map<string, ReturnType<typeof bruteForce>>();
for (const [kind, hulls, makeCase] of [
  ['at random', { sphere: () => sphereShape(0.1), point: () => sphereShape(0), ...HULLS }, randomCase],
  ['on a lattice', { sphere: () => sphereShape(0.5), ...LATTICE_HULLS }, latticeCase],
] as const) {
  Object.entries(hulls).forEach(([name, make], i) => {
    const title = `${name} ${kind}`;
    testBackends(
      `overlaps equal brute force: ${title}`,
      async (world) => {
        if (!checks.has(title)) checks.set(title, makeCase(make, SEED + i));
        const stage = makeCase === latticeCase ? ORIGIN : STAGES[(SEED + i) % STAGES.length];
        expect(await checks.get(title)(world, stage, stage.name), 'overlaps').to.be.above(3);
      },
      { heavy: name !== 'capsule' },
    );
  });
}

/** Each reaches 0.5 above and below its origin. */
const PROBES = [
  sphereShape(0.5),
  { points: [0, 0, -0.3, 0, 0, 0.3], radius: 0.2 },
  { points: [0, 0, -0.5, 0, 0, 0.5] },
  boxShape([0.2, 0.3, 0.5]),
];

/** Closed, with a top of many triangles at z = 0. */
function slab(thickness: number): Shape {
  const face = plate(4, 16);
  const turns = [0, 1, 2, 3].map((quarter) => rotation([1, 0, 0], (quarter * Math.PI) / 2));
  turns.push(rotation([0, 1, 0], Math.PI / 2), rotation([0, 1, 0], -Math.PI / 2));
  const cube = mergeShapes(
    turns.map((turn) => transformShape(face, compose(turn.map(Math.round), translation(0, 0, 4)))),
  );
  return transformShape(cube, compose(scaling(1, 1, thickness / 8), translation(0, 0, -4)));
}

const SOLIDS: Record<string, [Shape, number[], ArrayLike<number>?]> = {
  'a block': [box(4, 4, 4), [0.499, 0.2, -0.1, -0.6, -1.5], translation(0, 0, -4)],
  'a fine floor': [slab(8), [0.499, 0.2, -0.1, -0.6, -1.5]],
  'a mirrored floor': [slab(8), [0.2, -0.1, -1.5], scaling(-1, 1, 1)],
  'a floor that is inside out': [insideOut(slab(8)), [0.2, -0.1, -1.5]],
  'a thin slab': [slab(1 / 64), [0.499, 0.2, 0.05]],
  'the floor of a cavity': [mergeShapes([box(9), insideOut(box(4))]), [0.2, -0.1, -1.5], translation(0, 0, 4)],
};
for (const [name, [shape, heights, transform = identity()]] of Object.entries(SOLIDS)) {
  testBackends(
    `the way out of ${name} is up`,
    async (world) => {
      const random = new Random(SEED + 20);
      place(world, { shape, transform });
      for (const [probe, shape] of PROBES.entries()) {
        const spot = () => random.pick([random.point(1.5), times(random.latticePoint(6), 0.25)]);
        const points = heights.flatMap((z) => Array.from({ length: COUNT / 4 }, () => spot().with(2, z)));
        const entries = entriesOf(await world.findOverlaps({ shape, points: points.flat() }));
        expect(entries.length).to.equal(points.length);
        entries.forEach(({ normal, depth }, i) =>
          expectClose([...normal, depth], [0, 0, 1, 0.5 - points[i][2]], 1e-9, `probe ${probe} at ${points[i]}`),
        );
      }
    },
    HEAVY,
  );
}

testBackends('a box that rests or is sunk at a ledge, or at its corner, leaves by the top', async (world) => {
  place(world, { shape: box() });
  const spots = [-1, 0, 1].flatMap((x) => [-1, 0, 1].map((y) => [x, 0.9 * y]));
  for (const sink of [0, 0.01]) {
    const points = spots.flatMap((spot) => [...spot, 1.5 - sink]);
    const { normal, depth } = await world.findOverlaps({ shape: boxShape([0.3, 0.3, 0.5]), points });
    expectClose(
      depth,
      spots.map(() => sink),
      1e-12,
      'depths',
    );
    expectClose(
      normal,
      spots.flatMap(() => [0, 0, 1]),
      1e-12,
      'normals',
    );
  }
});

testBackends(
  'a few moves take a sphere out from beneath a sharp groove',
  async (world) => {
    const { positions, indices } = slab(8);
    const grooved = pointsOf(positions).flatMap(([x, y, z]) => [x, y, x === 0 && z === 0 && Math.abs(y) < 4 ? -2 : z]);
    place(world, { shape: shapeOf(grooved, indices) });
    for (const x of [-0.2, -0.1, 0, 0.1, 0.2]) {
      let points = [x, 0.1, -2.3];
      for (let moves = 0; moves < 4; moves++) {
        const { count, normal, depth } = await world.findOverlaps({ shape: sphereShape(0.01), points });
        if (count) points = add(points, times(normal, depth[0]));
      }
      expect(world.immediate.findContainers({ points }).count, `from x = ${x}`).to.equal(0);
    }
  },
  HEAVY,
);

testBackends('a closed body is solid, but not in its cavity, and an open one is only a surface', async (world) => {
  const open = shapeOf(box(2).positions, box(2).indices.slice(3));
  const shapes = [box(2), open, mergeShapes([box(3), insideOut(box(1))]), insideOut(box(2))];
  const [solid, , hollow, reversed] = shapes.map((shape) => place(world, { shape }));
  const speck = place(world, { shape: box(0.01), transform: translation(0, 0, 20) });
  const { query, body } = await world.findOverlaps({
    shape: boxShape([0.2, 0.2, 0.2]),
    points: [0, 0, 0, 1.5, 0, 0, 0, 0, 20.1, 0, 0, 10],
  });
  expect([...query]).to.eql([0, 0, 1, 1, 1, 2]);
  expect([...body]).to.eql([solid, reversed, solid, hollow, reversed, speck]);
});

testBackends('each body is listed once and in order, by mask and ignore, without its margin', async (world) => {
  const shape = rock(new Random(1), 0.4);
  const addBody = (i: number) =>
    place(world, { shape, transform: translation(3 - (i % 7), 0, 0), layers: 1 + (i % 2), castMargin: 50 });
  // New bodies take the rows of removed ones, so rows and ids are in different orders.
  const first = Array.from({ length: 8 }, (_, i) => addBody(i));
  for (const id of first.splice(0, 4)) world.removeBody(id);
  const ids = [...first, ...Array.from({ length: 6 }, (_, i) => addBody(i))];
  const { count, query, body } = await world.findOverlaps({
    shape: capsuleShape(4, 9),
    points: [0, 0, 0, 0, 0, 0, 30, 0, 0, 0, 0, 0],
    mask: [3, 2, 3, 3],
    ignore: [0, 0, 0, ids[0]],
  });
  const lists = [ids, ids.filter((_, i) => i % 2), [], ids.slice(1)];
  expect([...body]).to.eql(lists.flat());
  expect([...query]).to.eql(lists.flatMap((list, i) => list.map(() => i)));
  expect(count).to.equal(lists.flat().length);
});

testBackends('depths that are read late are those of the call', async (world) => {
  const [moved, removed] = [0, 5].map((x) => place(world, { shape: box(), transform: translation(x, 0, 0) }));
  const query = {
    shape: boxShape([0.5, 0.25, 0.25]),
    points: [0, 0, 1.2, 5, 0, 0.5],
    rotation: [0.5, 0.5, 0.5, 0.5],
    radius: [0, 0.1],
  };
  const results = [world.immediate.findOverlaps(query), world.findOverlaps(query)];
  for (const numbers of [query.shape.points, query.points, query.radius]) (numbers as number[]).fill(9);
  query.rotation.fill(-0.5, 0, 3);
  world.setTransform(moved, scaling(3));
  world.removeBody(removed);
  place(world, { shape: plate() });
  await world.findOverlaps(query);
  for (const { body, depth, normal } of await Promise.all(results)) {
    expect([...body]).to.eql([moved, removed]);
    expectClose([...depth, ...normal], [0.05, 0.85, 0, 0, 1, 0, 0, 1], 1e-12);
  }
});

testBackends('bad input is named', async (world) => {
  const good = { shape: sphereShape(1), points: [0, 0, 0, 1, 1, 1] };
  await expectRejection(world.findOverlaps({ ...good, shape: undefined }), /shape/);
  await expectRejection(world.findOverlaps({ ...good, points: [0, NaN, 0] }), /points\[1\]/);
  await expectRejection(world.findOverlaps({ ...good, radius: [1, -1] }), /radius\[1\]/);
  await expectRejection(world.findOverlaps({ ...good, rotation: [0, 0, 0, 1, 0] }), /rotation/);
  expect(() => world.immediate.findOverlaps({ ...good, shape: { points: [] } })).to.throw(/shape\.points/);
  expect((await world.findOverlaps({ ...good, points: [] })).depth).to.have.length(0);
});

test(
  'the backends give the same overlaps, to the bit',
  async (t) => {
    const worlds = [await t.world('cpu'), await t.world('gpu')];
    const random = new Random(SEED + 30);
    const bodies = randomBodies(random, { count: 6, reach: 1.5 });
    for (const world of worlds) ORIGIN.populate(world, bodies);
    for (const [name, make] of Object.entries(HULLS)) {
      const points = Array.from({ length: 4 * COUNT }, () => random.point(2.5));
      const query = { shape: make(random), points: points.flat(), rotation: points.flatMap(() => randomTurn(random)) };
      const [cpu, gpu] = await Promise.all(worlds.map((world) => world.findOverlaps(query)));
      expect(entriesOf(gpu), name).to.eql(entriesOf(cpu));
    }
  },
  HEAVY,
);
