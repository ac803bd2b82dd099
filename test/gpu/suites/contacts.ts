// What findContacts and findIntersections report, and which pairs they consider.
import { NO_BODY } from 'octohit';
import { Triangle, Vector3 } from 'three';
import { Random } from '../../support/random.js';
import { expectClose, pairsOf, place, populate, segmentsOf } from '../../support/scenes.js';
import { box, plate, shapeOf, torus, trianglesOf } from '../../support/shapes.js';
import { compose, randomAffine, rotation, scaling, transformPoint, translation } from '../../support/transforms.js';
import { add, areaNormal, distance, dot, subtract, times, unit } from '../../support/vectors.js';
import { expect, testBackends } from '../harness/index.js';

const TOLERANCE = 1e-10;
const BOX = box();
/** Boxes that all cross each other. */
const crossing = (optionsOfEach) =>
  optionsOfEach.map((options, i) => ({ shape: BOX, transform: translation(0.1 * i, 0.2 * i, 0.3 * i), ...options }));

async function expectPairs(world, expected, filter) {
  expect(pairsOf(await world.findContacts(filter)), 'findContacts').to.deep.equal(expected);
  expect(pairsOf(await world.findIntersections(filter)), 'findIntersections').to.deep.equal(expected);
}

function expectOnTriangle(point, corners, label) {
  const triangle = new Triangle(...corners.map((corner) => new Vector3(...corner)));
  expectClose(triangle.closestPointToPoint(new Vector3(...point), new Vector3()).toArray(), point, TOLERANCE, label);
}

testBackends('two crossing triangles give their segment and front normals', async (world) => {
  const [bodyA, bodyB] = populate(world, [
    { shape: shapeOf([0, 0, 0, 8, 0, 0, 0, 8, 0]), transform: translation(10, 0, 0) },
    { shape: shapeOf([0, 0, -1, 2, 0, 1, 0, 0, 1]), transform: translation(11, 2, 0) },
  ]);
  const [intersection, ...others] = await world.findIntersections();
  expect(others).to.be.empty;
  expect(intersection).to.include({ bodyA, bodyB, triangleA: 0, triangleB: 0 });
  expect(intersection.trianglePairs).to.deep.equal(Uint32Array.of(0, 0));
  const ends = segmentsOf(intersection)[0].sort((a, b) => a[0] - b[0]);
  expectClose(ends.flat(), [11, 2, 0, 12, 2, 0], TOLERANCE, 'segment');
  expectClose([...intersection.normalA, ...intersection.normalB], [0, 0, 1, 0, -1, 0], TOLERANCE, 'normals');
});

testBackends('points and segments lie on both triangles under any transform', async (world) => {
  const random = new Random(4);
  const shape = torus(1, 0.4, 10, 6);
  const scene = Array.from({ length: 6 }, () => ({ shape, transform: randomAffine(random, 0.5) }));
  const bodies = populate(world, scene);
  const transformOf = (body) => scene[bodies.indexOf(body)].transform;
  const triangles = new Map(bodies.map((body) => [body, trianglesOf(shape, transformOf(body))]));

  const intersections = await world.findIntersections();
  expect(intersections).to.have.length.above(8);
  for (const result of [...intersections, ...(await world.findContacts())]) {
    for (const [column, side] of ['A', 'B'].entries()) {
      const body = result[`body${side}`];
      const corners = triangles.get(body)[result[`triangle${side}`]];
      expectOnTriangle(result.point, corners, 'point');
      expectClose(transformPoint(transformOf(body), result[`localPoint${side}`]), result.point, TOLERANCE, 'local');

      // The front is the mesh's own: a step out of it, carried into the world, shows the side under a mirror too.
      const local = trianglesOf(shape)[result[`triangle${side}`]];
      const inFront = transformPoint(transformOf(body), add(local[0], areaNormal(local)));
      const sign = Math.sign(dot(areaNormal(corners), subtract(inFront, corners[0])));
      expectClose(result[`normal${side}`], times(unit(areaNormal(corners)), sign), TOLERANCE, 'normal');

      for (const [i, ends] of result.segments ? segmentsOf(result).entries() : []) {
        for (const end of ends) expectOnTriangle(end, triangles.get(body)[result.trianglePairs[2 * i + column]], 'end');
      }
    }
  }
});

testBackends('the segments of a plate through a box add up to its outline', async (world) => {
  populate(world, [
    { shape: box(1, 2, 3) },
    { shape: plate(5, 7), transform: compose(translation(0, 0, 0.3), rotation([0, 0, 1], 0.4)) },
  ]);
  const [intersection] = await world.findIntersections();
  const length = segmentsOf(intersection).reduce((sum, [start, end]) => sum + distance(start, end), 0);
  expect(length).to.be.closeTo(12, TOLERANCE);
});

testBackends('a coplanar pair gives a segment inside the shared area', async (world) => {
  const shape = shapeOf([0, 0, 0, 4, 0, 0, 0, 4, 0]);
  const scene = [{ shape }, { shape, transform: translation(1, 1, 0) }];
  populate(world, scene);
  const [intersection] = await world.findIntersections();
  for (const point of [intersection.point, ...segmentsOf(intersection)[0]]) {
    for (const { transform } of scene) expectOnTriangle(point, trianglesOf(shape, transform)[0], 'point');
  }
});

testBackends('surfaces that touch meet; those apart or nested do not', async (world) => {
  await expectPairs(world, []);
  const [fixed, moved] = populate(world, [{ shape: BOX }, { shape: BOX }]);
  for (const touching of [translation(2, 0, 0), translation(2, 2, 0), translation(2, 2, 2)]) {
    world.setTransform(moved, touching);
    await expectPairs(world, [[fixed, moved]]);
  }
  for (const clear of [translation(2 + 1e-12, 0, 0), scaling(0.5), scaling(1 + 1e-12), translation(1e9, 0, 0)]) {
    world.setTransform(moved, clear);
    await expectPairs(world, []);
  }
});

testBackends('pairs come in order of their ids, wherever the bodies are', async (world) => {
  const random = new Random(5);
  const slots = Array.from({ length: 200 }, (_, slot) => [random.next(), slot])
    .sort(([a], [b]) => a - b)
    .map(([, slot]) => slot);
  const bodies = slots.map((slot) => place(world, { shape: BOX, transform: translation(1.5 * slot, slot % 2, 0) }));
  const neighbours = bodies.flatMap((a, i) =>
    bodies.filter((_, j) => j > i && Math.abs(slots[i] - slots[j]) === 1).map((b) => [a, b]),
  );
  await expectPairs(world, neighbours);
});

testBackends("each body's mask has to take in the other's layers", async (world) => {
  const options = [{}, { layers: 2, mask: 1 << 31 }, { layers: 1 << 31 }, { mask: 2 }];
  const [plain, picky, top, unwanted] = populate(world, crossing(options));
  await expectPairs(world, [
    [plain, top],
    [picky, top],
  ]);
  world.updateBody(picky, { mask: 1 });
  world.removeBody(top);
  await expectPairs(world, [
    [plain, picky],
    [picky, unwanted],
  ]);
});

testBackends('a filter keeps pairs that hold one of `bodies`, less those in `exclude`', async (world) => {
  const [a, b, c, d, removed] = populate(world, crossing(Array(5).fill({})));
  world.removeBody(removed);
  const [ab, ac, ad, bc, bd, cd] = [a, b, c].flatMap((low) =>
    [b, c, d].filter((id) => id > low).map((id) => [low, id]),
  );
  await expectPairs(world, [ab, ac, ad, bc, bd, cd], { bodies: undefined, exclude: undefined });
  await expectPairs(world, [ac, bc, cd], { bodies: [c] });
  await expectPairs(world, [ab, ad, bc, bd, cd], { bodies: Uint32Array.of(d, b, d, removed, NO_BODY) });
  await expectPairs(world, [], { bodies: [] });
  await expectPairs(world, [ac, ad, bc, bd], { exclude: [ab, Uint32Array.of(d, c), [a, removed], [NO_BODY, b]] });
  await expectPairs(world, [ab, ad], { bodies: new Set([a]), exclude: new Set([ac]) });
  const readOnce = { bodies: [a].values(), exclude: [ac].values() };
  expect(pairsOf(await world.findContacts(readOnce))).to.deep.equal([ab, ad]);
});
