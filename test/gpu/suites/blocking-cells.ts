// Meshes made of the cells of one lattice, so that faces and edges coincide. Counting cells tells when they are stopped.
import { Random, type Point } from '../../support/random.js';
import { expectClose, place } from '../../support/scenes.js';
import { box, shapeOfTriangles, transformShape } from '../../support/shapes.js';
import { identity, randomRigid, transformPoint, translation } from '../../support/transforms.js';
import { dot } from '../../support/vectors.js';
import { expect, testBackends } from '../harness/index.js';

const TRAVEL = 4.5;
const AXES = [0, 1, 2];

const beside = (cell: number[], axis: number, step: number) => cell.with(axis, cell[axis] + step);
const has = (cells: number[][], cell: number[]) => cells.some((each) => each.join() === cell.join());

/** The side of a cell that is lowest along an axis, cut along either diagonal. */
function side(random: Random, cell: number[], axis: number, facesUp: boolean): number[][][] {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const corners = [cell, beside(cell, u, 1), beside(beside(cell, u, 1), v, 1), beside(cell, v, 1)];
  if (random.next() < 0.5) corners.push(corners.shift());
  const [a, b, c, d] = facesUp ? corners : corners.reverse();
  return [
    [a, b, c],
    [a, c, d],
  ];
}

const surfaceOf = (random: Random, cells: number[][]) =>
  cells.flatMap((cell) =>
    AXES.flatMap((axis) => [
      ...(has(cells, beside(cell, axis, -1)) ? [] : side(random, cell, axis, false)),
      ...(has(cells, beside(cell, axis, 1)) ? [] : side(random, beside(cell, axis, 1), axis, true)),
    ]),
  );

/** Some of 27 cells, and more wherever two would share only an edge. */
function randomRider(random: Random): number[][] {
  const all = AXES.flatMap((x) => AXES.flatMap((y) => AXES.map((z) => [x, y, z])));
  const cells = [random.pick(all)];
  cells.push(...all.filter((cell) => !has(cells, cell) && random.next() < 0.12));
  const isWanted = (cell: number[]) =>
    !has(cells, cell) &&
    AXES.some((axis) =>
      [
        [1, 1],
        [1, -1],
        [-1, 1],
        [-1, -1],
      ].some(([i, j]) => {
        const [one, other] = [beside(cell, axis, i), beside(cell, (axis + 1) % 3, j)];
        return has(cells, one) && has(cells, other) && !has(cells, beside(one, (axis + 1) % 3, j));
      }),
    );
  for (let cell; (cell = all.find(isWanted));) cells.push(cell);
  return cells;
}

function randomRows(random: Random, count: number): number[][] {
  const cells = [];
  for (let row = 0; row < count; row++) {
    const first = [random.integer(-1, 6), random.integer(0, 3), random.integer(0, 3)];
    for (let x = random.integer(0, 3); x >= 0; x--)
      if (!has(cells, beside(first, 0, x))) cells.push(beside(first, 0, x));
  }
  return cells;
}

for (const isTurned of [false, true]) {
  testBackends(
    `a rider stops where it would first enter a cell${isTurned ? ', with a turn baked in' : ', or be cut by a sheet'}`,
    async (world) => {
      const random = new Random(181);
      const outcomes = { stopped: 0, free: 0 };
      for (let round = 0; round < 150; round++) {
        const [rider, blocks] = [randomRider(random), randomRows(random, 3)];
        // Rounding can sink a sheet into a tread: see docs/limits.md.
        const sheets = isTurned ? [] : randomRows(random, 3);
        const collides = (x: number) =>
          rider.some(
            (cell) =>
              has(blocks, beside(cell, 0, x)) || (has(sheets, beside(cell, 0, x)) && has(rider, beside(cell, 2, -1))),
          );
        if (collides(0)) continue;
        const stop = [0, 1, 2, 3, 4].find((x) => collides(x + 1));

        const frame = isTurned ? randomRigid(random, 0) : identity();
        // Two far tiles make the ground the larger body.
        const tiles = [...sheets, [-12, -9, -9], [12, 9, 9]].flatMap((cell) =>
          side(random, cell, 2, random.next() < 0.5),
        );
        const ids = [[...surfaceOf(random, blocks), ...tiles], surfaceOf(random, rider)].map((triangles) =>
          place(world, { shape: transformShape(shapeOfTriangles(triangles), frame) }),
        );
        const way = transformPoint(frame, [TRAVEL, 0, 0]);
        world.setTransform(ids[1], translation(...way), identity());
        const [impact] = await world.findImpacts({ blocking: true });
        for (const id of ids) world.removeBody(id);

        outcomes[stop === undefined ? 'free' : 'stopped']++;
        if (stop === undefined) expect(impact, `round ${round}`).to.equal(undefined);
        else {
          expect(impact?.fraction, `round ${round}`).to.be.closeTo(stop / TRAVEL, 1e-5);
          expect(dot(impact.normal, way), `round ${round}: the normal`).to.be.below(0);
        }
      }
      expect(Math.min(outcomes.stopped, outcomes.free)).to.be.above(20);
    },
    { heavy: true },
  );
}

testBackends('a crate stops at its like, face to face, however that is wound', async (world) => {
  const crate = box(0.5);
  for (const shape of [crate, { ...crate, indices: crate.indices.toReversed() }]) {
    const ids = [place(world, { shape }), place(world, { shape: crate })];
    const go = (from: Point, to: Point) => {
      world.setTransform(ids[1], translation(...to), translation(...from));
      return world.findImpacts({ blocking: true });
    };
    const [impact] = await go([0, 0, 2], [0, 0, -2]);
    expect(impact?.fraction, 'falling').to.be.closeTo(0.25, 1e-8);
    expectClose(impact.normal, [0, 0, 1], 1e-9, 'the normal');
    for (let height = 1.1; height < 4; height += 0.1) {
      const [{ fraction } = {}] = await go([0, 0, height], [0, 0, -2]);
      expect(fraction, `from ${height}`).to.be.closeTo((height - 1) / (height + 2), 1e-8);
    }
    expect((await go([0, 0, 1], [0, 0, -2]))[0]?.fraction, 'pushing').to.equal(0);
    expect(await go([0, 0, 1], [0, 0, 2]), 'rising').to.eql([]);
    expect(await go([0, 0, 1], [2, 0, 1]), 'sliding').to.eql([]);
    for (const id of ids) world.removeBody(id);
  }
});
