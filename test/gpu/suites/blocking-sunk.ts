// A `blocking` shape or mesh that starts sunk in a floor may leave it, but gets no deeper and passes nothing above it.
import { Random } from '../../support/random.js';
import { FLOORS, moved, RIDERS, Room, spot, TILTS } from '../../support/rooms.js';
import { expectClose, place } from '../../support/scenes.js';
import { box, mergeShapes, plate, sphere } from '../../support/shapes.js';
import { compose, identity, rotation, translation } from '../../support/transforms.js';
import { add } from '../../support/vectors.js';
import { expect, testBackends } from '../harness/index.js';

testBackends(
  'a mesh whose lowest triangles are mostly under the floor slides and rises, and cannot push in',
  async (world) => {
    const random = new Random(11);
    // The ball's lowest triangles are 0.038 high. The crate has two rows of 0.02 there.
    const crate = mergeShapes([
      moved(box(0.5, 0.5, 0.01), 0, 0, -0.49),
      moved(box(0.5, 0.5, 0.01), 0, 0, -0.47),
      moved(box(0.5, 0.5, 0.48), 0, 0, 0.02),
    ]);
    for (const [i, floor] of ['a grid', 'T-junctions', 'a row of blocks'].entries()) {
      const room = new Room(world, FLOORS[floor], TILTS[i], random);
      for (const [name, shape] of Object.entries({ ball: sphere(0.5, 8), crate })) {
        const rider = place(world, { shape });
        const start = spot(random, 0.465);
        const go = (way: number[]) => {
          const [to, from] = [add(start, way), start].map((at) => compose(room.frame, translation(...at)));
          world.setTransform(rider, to, from);
          return world.findImpacts({ blocking: true });
        };
        const label = `${name} on ${floor}`;
        for (const rise of [0, 0.01, 1])
          expect(await go(random.point().with(2, rise)), `${label}: by ${rise}`).to.eql([]);
        for (const way of [[0, 0, -0.1], random.point().with(2, -0.01)]) {
          const [push] = await go(way);
          expect(push?.fraction, `${label}: pushing`).to.equal(0);
          expectClose(push.normal, room.direction([0, 0, 1]), 1e-4, `${label}: the floor's normal`);
        }
        world.removeBody(rider);
      }
      room.remove();
    }
  },
);

testBackends('a sunk shape or mesh rises out of a floor while one of the two tips', async (world) => {
  const random = new Random(12);
  const floor = place(world, { shape: plate(2, 16) });
  for (let round = 0; round < 6; round++) {
    const start = random.point(0.3).with(2, 0.48);
    // No point of the floor under the rider comes up by half as much.
    const [end, tip] = [add(start, random.point(0.3).with(2, 0.1)), rotation(random.direction(), 0.03)];
    world.setTransform(floor, tip, identity());
    for (const [name, shape] of Object.entries(RIDERS))
      expect((await world.castSegments({ start, end, shape, moving: true, blocking: true })).count, name).to.equal(0);
    const rider = place(world, { shape: random.pick([box(0.5), sphere(0.5, 8)]) });
    world.setTransform(rider, translation(...end), translation(...start));
    expect(await world.findImpacts({ blocking: true }), 'the floor tips').to.eql([]);
    world.setTransform(floor, identity(), identity());
    world.setTransform(rider, compose(translation(...end), tip), translation(...start));
    expect(await world.findImpacts({ blocking: true }), 'the mesh tips').to.eql([]);
    world.removeBody(rider);
  }
});

testBackends('what is above the floor stops a sunk mesh or shape, whether or not anything turns', async (world) => {
  const [sink, ball] = [0.05, sphere(0.5, 24)];
  const start = [0, 0, 0.5 - sink];
  // The ball's triangles at its top, and some beside the shelf, reach less far than it is sunk.
  const cases = [
    { name: 'ceiling', obstacle: moved(plate(4), 0, 0, 1.5), shape: ball, way: [0, 0, 3], fraction: 0.55 / 3 },
    // It meets the ball's edge from (0.5, 0, 0) up to the next ring.
    {
      name: 'shelf',
      obstacle: moved(plate(1), 2, 0, start[2] + 0.02),
      shape: ball,
      way: [3, 0, 0],
      fraction: 0.5 / 3,
      late: (0.02 * Math.tan(Math.PI / 48)) / 3,
    },
    // The crate's underside is by then 0.04 below the ledge's top.
    {
      name: 'ledge',
      obstacle: moved(box(1, 1, 0.25), 2.5, 0, 0.25),
      shape: box(0.5),
      way: [2, 0, 1.02],
      fraction: 0.5,
    },
  ];
  for (const { name, obstacle, shape, way, fraction, late = 0 } of cases) {
    const [floor, end] = [place(world, { shape: mergeShapes([plate(4, 4), obstacle]) }), add(start, way)];
    for (const angle of [0, 1e-6]) {
      const label = `${name}, turning by ${angle}`;
      world.setTransform(floor, rotation([0, 0, 1], angle), identity());
      const [hit] = await world.castSegments({ start, end, shape: RIDERS.box, moving: true, blocking: true });
      expect(hit?.fraction, `${label}: cast`).to.be.closeTo(fraction, 1e-5);
      const rider = place(world, { shape });
      world.setTransform(rider, translation(...end), translation(...start));
      const [impact] = await world.findImpacts({ blocking: true });
      expect(impact?.fraction, `${label}: mesh`).to.be.closeTo(fraction + late, 1e-5);
      world.removeBody(rider);
    }
    world.removeBody(floor);
  }
});
