// `blocking` passes over what a cast or a body rests on, slides along or leaves, and over nothing else.
import { boxShape, sphereShape, type ConvexShape, type World } from 'octohit';
import { pointToSurface } from '../../support/distances.js';
import { Random, type Point } from '../../support/random.js';
import { ORIGIN } from '../../support/reference-body.js';
import { HULLS, LATTICE_HULLS, ReferenceHull } from '../../support/reference-hulls.js';
import { latticeScene, randomScene, ShapeCastReference } from '../../support/reference-shape-casts.js';
import { FLOORS, moved, quad, QUARTERS, RIDERS, Room, spot, TILTS, type Tilt } from '../../support/rooms.js';
import { expectClose, place, queryOf, type Segment } from '../../support/scenes.js';
import { box, mergeShapes, plate, rock, shapeOfTriangles, sphere } from '../../support/shapes.js';
import { transformShape, trianglesOf, type Shape } from '../../support/shapes.js';
import { compose, identity, rotation, transformPoint, translation } from '../../support/transforms.js';
import { add, dot, length, mix, subtract, times } from '../../support/vectors.js';
import { expect, testBackends } from '../harness/index.js';

const HEAVY = { heavy: true };
const SEED = 0;
const COUNT = 6;

async function expectFreeOnFloors(world: World, shape: ConvexShape, tiltsOf: (floor: number) => Tilt[]): Promise<void> {
  const random = new Random(SEED + 1);
  for (const [floor, name] of Object.keys(FLOORS).entries()) {
    for (const tilt of tiltsOf(floor)) {
      const room = new Room(world, FLOORS[name], tilt, random);
      for (const sink of [0, 0.001]) {
        const label = `${name}, ${tilt}, sunk by ${sink}`;
        const starts = Array.from({ length: COUNT }, () => spot(random, 0.5 - sink));
        const going = (end: (start: Point) => Point, mode?: 'all') =>
          room.cast(
            starts.map((start) => [start, end(start)]),
            { shape, mode },
          );
        expect(await going((start) => add(start, [0, 0, 1])), `${label}: rising`).to.eql([]);
        expect(await going(() => spot(random, 0.6)), `${label}: taking off`).to.eql([]);
        expect(await going(() => spot(random, 0.5 - sink), 'all'), `${label}: sliding`).to.eql([]);
        expect(await going((start) => start), `${label}: standing`).to.eql([]);

        const walled = await going(([, y, z]) => [7, random.pick([y, random.between(-5, 5)]), z]);
        const fractions = starts.map(([x]) => (5.5 - x) / (7 - x));
        expectClose(
          walled.map((hit) => hit.fraction),
          fractions,
          1e-5,
          `${label}: the wall`,
        );
        for (const { normal } of walled) expectClose(normal, room.direction([-1, 0, 0]), 1e-5, `${label}: its normal`);

        const pushed = await going((start) => add(start, random.point().with(2, -0.1)));
        expectClose(
          pushed.map((hit) => hit.fraction),
          Array(COUNT).fill(0),
          sink || tilt === 'level' ? 0 : 1e-4,
          `${label}: pushing`,
        );
        for (const { normal } of pushed) expectClose(normal, room.direction([0, 0, 1]), 1e-4, `${label}: its normal`);
      }
      room.remove();
    }
  }
}

for (const [i, [name, shape]] of Object.entries(RIDERS).entries()) {
  testBackends(
    `a ${name} on a floor rises, slides over seams to the wall, and can't push in`,
    (world) => expectFreeOnFloors(world, shape, (floor) => (name === 'sphere' ? TILTS : [TILTS[(i + floor) % 3]])),
    { heavy: name !== 'sphere' },
  );
}

testBackends(
  'a shape in a corner glides along both faces, and is stopped by either',
  async (world) => {
    const random = new Random(SEED + 2);
    for (const tilt of TILTS) {
      const room = new Room(world, FLOORS['a grid'], tilt, random);
      for (const [name, shape] of Object.entries(RIDERS)) {
        for (const sink of [0, 0.001]) {
          const start = [5.5 + sink, -3, 0.5 - sink];
          const ways = [
            [0, 6, 0],
            [0, 0, 2],
            [-2, 1, 0],
            [1, 1, 0],
            [0, 1, -1],
          ];
          const hits = await room.cast(
            ways.map((way) => [start, add(start, way)]),
            { shape },
          );
          const label = `${name}, ${tilt}, sunk by ${sink}`;
          expect(
            hits.map((hit) => hit.query),
            label,
          ).to.eql([3, 4]);
          expectClose(
            hits.map((hit) => hit.fraction),
            [0, 0],
            1e-5,
            label,
          );
          expectClose(
            hits.flatMap((hit) => hit.normal),
            [
              [-1, 0, 0],
              [0, 0, 1],
            ].flatMap(room.direction),
            1e-4,
            label,
          );
        }
      }
      room.remove();
    }
  },
  HEAVY,
);

testBackends(
  'nothing that is small or thin slips through a seam',
  async (world) => {
    const random = new Random(SEED + 3);
    const shapes: Record<string, ConvexShape> = {
      segment: sphereShape(0),
      ...Object.fromEntries([1e-3, 1e-6, 1e-9, 1e-14].map((radius) => [`sphere of ${radius}`, sphereShape(radius)])),
      needle: { points: [0, 0, 0, 0, 0, 1] },
      'lying needle': { points: [-0.3, 0, 0, 0.3, 0, 0] },
      'thick needle': { points: [0, 0, 0, 0, 0, 1], radius: 1e-7 },
      sheet: { points: [-0.3, 0, 0, 0.3, 0, 0, 0.3, 0, 1, -0.3, 0, 1] },
      spike: { points: [0, 0, 0, 1e-4, 0, 1, 0, 1e-4, 1, -1e-4, -1e-4, 1] },
      speck: boxShape([1e-7, 1e-7, 1e-7]),
    };
    for (const tilt of TILTS) {
      const room = new Room(world, FLOORS['a grid'], tilt, random);
      for (const [name, shape] of Object.entries(shapes)) {
        const segments = Array.from({ length: 3 * COUNT }, (): Segment => {
          const target = add(spot(random, 0), random.point(random.pick([0, 1e-9, 1e-6])).with(2, 0));
          const way = random.pick([
            [0, 0, 2],
            [0, 0, 2],
            [1, 0, 2],
            [1, 1, 2],
          ]);
          return [add(target, way), subtract(target, way)];
        });
        const hits = await room.cast(segments, { shape });
        const fraction = (2 - shape.radius || 2) / 4;
        expectClose(
          hits.map((hit) => hit.fraction),
          segments.map(() => fraction),
          1e-5,
          `${name}, ${tilt}`,
        );
      }
      room.remove();
    }
  },
  HEAVY,
);

testBackends(
  'a fin, a kerb and a shallow ramp stop a shape that slides, flush or sunk',
  async (world) => {
    const random = new Random(SEED + 4);
    // With the x at which a box's leading face meets each.
    const obstacles: Record<string, Shape> = {
      'upright fin': quad([2, 0, 0], [4, 0, 0], [4, 0, 2], [2, 0, 2]),
      'level fin': quad([2, -2, 0.5], [4, -2, 0.5], [4, 2, 0.5], [2, 2, 0.5]),
      kerb: moved(box(1, 2, 0.01), 3, 0, 0),
      ramp: quad([2, -2, 0], [5, -2, 0.003], [5, 2, 0.003], [2, 2, 0]),
    };
    for (const [kind, obstacle] of Object.entries(obstacles)) {
      for (const tilt of TILTS) {
        const room = new Room(world, [mergeShapes([obstacle, plate(8, 4)])], tilt, random);
        for (const [name, shape] of Object.entries(RIDERS)) {
          for (const sink of [0, 0.001]) {
            const [hit] = await room.cast(
              [
                [
                  [-4, 0, 0.5 - sink],
                  [4, 0, 0.5 - sink],
                ],
              ],
              { shape },
            );
            const label = `${name} at a ${kind}, ${tilt}, sunk by ${sink}`;
            expect(8 * hit?.fraction - 4, label).to.be.within(1.5 - 1e-4, kind.endsWith('fin') ? 1.5 + 1e-4 : 2.02);
            expect(dot(hit.normal, room.direction([1, 0, 0])), label).to.be.below(0);
            if (kind === 'ramp') expectClose(hit.normal, room.direction([-0.001, 0, 1]), 1e-4, label);
          }
        }
        room.remove();
      }
    }
  },
  HEAVY,
);

testBackends(
  'a box that is pushed into a floor of blocks gets its normal, and a capsule may graze a corner',
  async (world) => {
    const random = new Random(SEED + 10);
    const spike = shapeOfTriangles([
      [
        [-5, 0.5, 2],
        [-6, 3, 2],
        [-4, 3, 3],
      ],
    ]);
    for (const tilt of TILTS) {
      const room = new Room(world, [mergeShapes([...FLOORS['a row of blocks'], spike])], tilt, random);
      const starts = [-0.5, 0, 0.5].flatMap((x) => [-0.5, 0, 0.5].map((y) => [x, y, 0.5]));
      const pushes = starts.flatMap((start) => QUARTERS.map((way): Segment => [start, add(start, [...way, -1])]));
      const hits = await room.cast(pushes, { shape: RIDERS.box });
      expectClose(
        hits.flatMap((hit) => hit.normal),
        pushes.flatMap(() => room.direction([0, 0, 1])),
        1e-4,
        tilt,
      );
      const grazes = starts.map((): Segment => [
        [random.between(-8, -6), 0, 1.5],
        [-3, 0, random.between(1.2, 1.8)],
      ]);
      expect(await room.cast(grazes, { shape: RIDERS.capsule }), tilt).to.eql([]);
      room.remove();
    }
  },
  HEAVY,
);

testBackends(
  'a shape that is sunk in a seam, or drops off the edge of a ledge, is stopped',
  async (world) => {
    place(world, { shape: mergeShapes([plate(8, 16), moved(box(), -1, 0, 5)]) });
    const pushes = [0, 0.5].flatMap((x) =>
      [0, 0.5].map((y): Segment => [
        [x, y, 0.4],
        [x, y, -0.3],
      ]),
    );
    for (const width of [0, 0.001]) {
      const shape = boxShape([width, width, 0.5]);
      const pushed = await world.castSegments(queryOf(pushes, { shape, blocking: true }));
      expect([...pushed.fraction], `a rod of ${width}`).to.eql([0, 0, 0, 0]);
      expectClose(
        pushed.normal,
        pushes.flatMap(() => [0, 0, 1]),
        0,
        `a rod of ${width}`,
      );
    }
    const [dropped] = await world.castSegments({
      start: [0.5, 0, 6.5],
      end: [2, 0, -5.5],
      shape: RIDERS.box,
      blocking: true,
    });
    expect(dropped?.fraction).to.be.closeTo(0.5, 1e-9);
  },
  HEAVY,
);

/** A cast gets no deeper than it starts, and one that starts clear is stopped only by what it would sink into. */
async function expectOnlyBlocks(world: World, reference: ShapeCastReference, title: string): Promise<void> {
  const ids = ORIGIN.populate(world, reference.bodies);
  const hits = [...(await world.castSegments({ ...reference.query(ORIGIN), blocking: true }))];
  for (const id of ids) world.removeBody(id);
  reference.touches.forEach((touches, query) => {
    const hit = hits.find((hit) => hit.query === query);
    const [end, label] = [hit?.fraction ?? 1, `${title}, cast ${query}`];
    const depthAt = (time: number) =>
      Math.max(
        0,
        ...touches
          .filter((touch) => touch.time <= time)
          .map(({ body, triangle }) => -reference.gapAt(query, body, triangle, time)),
      );
    const sink = depthAt(0);
    const { start, end: goal } = reference.casts[query];
    if (hit && !reference.moving) expect(dot(hit.normal, subtract(goal, start)), `${label}: normal`).to.be.below(0);
    for (const share of end > 0 ? [0.1, 0.4, 0.7, 1] : [])
      expect(depthAt(share * end), label).to.be.at.most(sink + reference.bound);
    const isThick = reference.hull.isSolid || reference.hull.radius > 0;
    if (!hit || sink > 1e-12 || !isThick) return;
    expect(
      reference.gapAt(query, ids.indexOf(hit.body), hit.triangle, end + 1e-4),
      `${label}: beyond the hit`,
    ).to.be.below(-1e-12);
  });
}

for (const moving of [false, true]) {
  testBackends(
    `hits stand in the way, and nothing else does, among bodies ${moving ? 'in motion' : 'at rest'}`,
    async (world) => {
      const random = new Random(SEED + 9);
      const cases = [
        ...[HULLS.capsule, HULLS.repeats, HULLS.sheet].map((make) => [make, randomScene] as const),
        ...Object.values(LATTICE_HULLS).map((make) => [make, latticeScene] as const),
      ];
      for (const [i, [make, makeScene]] of cases.entries()) {
        const { bodies, casts } = makeScene(random, COUNT, moving);
        await expectOnlyBlocks(
          world,
          new ShapeCastReference(new ReferenceHull(make(random)), bodies, casts, moving),
          `case ${i}`,
        );
      }
    },
    HEAVY,
  );
}

testBackends(
  'a floor that slides, spins or sinks is passed over, and one that rises or tips is hit',
  async (world) => {
    const floor = place(world, { shape: plate(8, 8) });
    const random = new Random(SEED + 5);
    const ask = async (shape: ConvexShape, transform, segments: Segment[]) => {
      world.setTransform(floor, transform, identity());
      return [...(await world.castSegments(queryOf(segments, { shape, moving: true, blocking: true })))];
    };
    for (const [name, shape] of Object.entries(RIDERS)) {
      for (const sink of [0, 0.001]) {
        const label = `${name}, sunk by ${sink}`;
        const segments = Array.from({ length: COUNT / 2 }, (): Segment => [
          spot(random, 0.5 - sink),
          spot(random, 0.5 - sink),
        ]);
        for (const transform of [translation(1, 0.5, 0), rotation([0, 0, 1], 0.7), translation(0, 0, -0.1)])
          expect(await ask(shape, transform, segments), label).to.eql([]);
        const lifted = await ask(shape, translation(0, 0, 0.1), segments);
        expect(
          lifted.map((hit) => hit.fraction),
          `${label}: lifted`,
        ).to.eql(segments.map(() => 0));
        const riding = segments.map(([start, end]): Segment => [start, add(end, [0, 0, 0.1])]);
        expect(await ask(shape, translation(0, 0, 0.1), riding), `${label}: riding`).to.eql([]);
        // The side at negative x rises. The second cast leaves the floor on the other side, and comes to it again.
        const tipped = await ask(shape, rotation([0, 1, 0], 0.1), [
          [
            [-3, 0.3, 0.5 - sink],
            [-3, 0.3, 0.5 - sink],
          ],
          [
            [3, 0.3, 0.5 - sink],
            [-3, 0.3, 0.5 - sink],
          ],
        ]);
        expect(
          tipped.map((hit) => hit.query),
          `${label}: tipped`,
        ).to.eql([0, 1]);
        expect(tipped[0].fraction, `${label}: tipped`).to.equal(0);
        expect(tipped[1].fraction, `${label}: met again`).to.be.within(0.2, 0.51);
      }
    }
  },
  HEAVY,
);

testBackends(
  'a mesh that slides on a floor finds the wall, and cannot push in',
  async (world) => {
    const random = new Random(SEED + 6);
    const riders = { crate: box(0.5), ball: sphere(0.5, 4) };
    for (const [floor, shapes] of Object.entries(FLOORS).slice(0, 3)) {
      for (const tilt of TILTS) {
        const room = new Room(world, shapes, tilt, random);
        for (const [name, shape] of Object.entries(riders)) {
          const rider = place(world, { shape });
          const go = (from: Point, to: Point) => {
            world.setTransform(
              rider,
              ...([to, from].map((at) => compose(room.frame, translation(...at))) as [Float64Array, Float64Array]),
            );
            return world.findImpacts({ blocking: true });
          };
          for (const sink of Array(COUNT / 6)
            .fill([0, 0.001])
            .flat()) {
            const label = `${name} on ${floor}, ${tilt}, sunk by ${sink}`;
            const start = spot(random, 0.5 - sink);
            expect(await go(start, start), `${label}: standing`).to.eql([]);
            expect(await go(start, add(start, [0, 0, 1])), `${label}: rising`).to.eql([]);
            expect(await go(start, spot(random, start[2])), `${label}: sliding`).to.eql([]);
            const [wall] = await go(start, [7, start[1], start[2]]);
            expect(wall?.fraction, `${label}: the wall`).to.be.closeTo((5.5 - start[0]) / (7 - start[0]), 1e-5);
            expectClose(wall.normal, room.direction([-1, 0, 0]), 1e-5, `${label}: the wall's normal`);
            const [push] = await go(start, add(start, random.point().with(2, -0.1)));
            expect(push?.fraction, `${label}: pushing`).to.be.within(0, sink || tilt === 'level' ? 0 : 1e-4);
            expectClose(push.normal, room.direction([0, 0, 1]), 1e-4, `${label}: the floor's normal`);
          }
          world.removeBody(rider);
        }
        room.remove();
      }
    }
  },
  HEAVY,
);

testBackends(
  'a plain bounce loop brings 200 grenades to rest and loses none',
  async (world) => {
    const random = new Random(SEED + 7);
    const [radius, dt] = [0.1, 1 / 30];
    const yard = mergeShapes([box(4, 4, 4), moved(plate(4, 8), 0, 0, -3), moved(rock(random, 1.5, 4), 1, 1, -3)]);
    const transform = rotation([1, 2, 0], 0.05);
    const baked = transformShape(yard, transform);
    place(world, { shape: baked });
    const grenades = Array.from({ length: 200 }, () => ({
      at: random.pointInBox([-3, -3, -1], [3, 3, 0]),
      velocity: random.point(12),
      left: 0,
      from: undefined,
    }));
    for (let step = 0; step < 90; step++) {
      for (const grenade of grenades)
        Object.assign(grenade, { velocity: add(grenade.velocity, [0, 0, -20 * dt]), left: dt, from: grenade.at });
      for (let flying = grenades, round = 0; flying.length && round < 3; round++) {
        const segments = flying.map(({ at, velocity, left }): Segment => [at, add(at, times(velocity, left))]);
        const hits = [...(await world.castSegments(queryOf(segments, { radius, blocking: true })))];
        flying.forEach((grenade, i) => (grenade.at = segments[i][1] as Point));
        flying = hits.map(({ query, fraction, normal }) => {
          const grenade = flying[query];
          const into = dot(grenade.velocity, normal);
          expect(into, 'a hit is in the way').to.be.below(0);
          const along = subtract(grenade.velocity, times(normal, into));
          const grip = Math.max(0, 1 + (1.5 * into) / length(along)) || 0;
          grenade.velocity = add(times(along, grip), times(normal, into < -2 ? -0.4 * into : 0));
          return Object.assign(grenade, { at: mix(...segments[query], fraction), left: grenade.left * (1 - fraction) });
        });
      }
    }
    const surface = trianglesOf(baked);
    for (const [i, { at, from }] of grenades.entries()) {
      expect(length(subtract(at, from)), `grenade ${i} rests`).to.be.below(1e-6);
      expect(pointToSurface(at, surface), `grenade ${i} lies on the surface`).to.be.closeTo(radius, 1e-5);
      const own = transformPoint(rotation([1, 2, 0], -0.05), at);
      expect(Math.max(...own.map(Math.abs)), `grenade ${i} is in the yard`).to.be.below(4);
      expect(own[2], `grenade ${i} is over the floor`).to.be.above(-3);
    }
  },
  HEAVY,
);

testBackends('shadow rays start on our own hit points', async (world) => {
  const random = new Random(SEED + 8);
  const shape = sphere(1, 12);
  for (const center of [
    [0, 0, 0],
    [300, -200, 100],
  ] as Point[]) {
    const body = place(world, { shape, transform: compose(translation(...center), rotation([1, 2, 3], 1)) });
    const rays = Array.from({ length: 25 * COUNT }, (): Segment => [add(center, times(random.direction(), 3)), center]);
    const seen = await world.castSegments(queryOf(rays));
    const light = add(center, [2, 3, 4]);
    // The ball is convex, so a point is in shadow if its own face is turned from the light.
    const facing = [...seen].map(({ point, normal }) => dot(normal, subtract(light, point)));
    const isClear = (i: number) => Math.abs(facing[i]) > 0.5;
    for (const Type of [Float64Array, Float32Array]) {
      const end = Type.from(facing.flatMap(() => light));
      for (const mode of ['any', 'closest', 'all'] as const) {
        const { query } = await world.castSegments({ start: Type.from(seen.point), end, mode, blocking: true });
        const shaded = facing.flatMap((side, i) => (side < 0 ? i : []));
        expect([...query].filter(isClear), `${Type.name}, ${mode}`).to.eql(shaded.filter(isClear));
      }
    }
    world.removeBody(body);
  }
});
