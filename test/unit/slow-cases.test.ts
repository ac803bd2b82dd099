// The CPU's side of test/gpu/suites/slow-cases.ts: work that no public count shows.
import { expect, test, vi } from 'vitest';
import { buildMesh, createWorld } from '../../src/index.js';
import { leastSquaredIfLevel, Nearest } from '../../src/geometry/nearest.js';
import { meshData } from '../../src/mesh/public-mesh.js';
import { Nesting } from '../../src/queries/clearances/nesting.js';
import { Bodies } from '../../src/scene/bodies.js';
import { TriangleSearch } from '../../src/search/triangle-search.js';
import { DONE } from '../../src/tree/walk.js';
import { Random } from '../support/random.js';
import { box, mergeShapes, plate, sphere, transformShape } from '../support/shapes.js';
import { compose, rotation, translation } from '../support/transforms.js';

test('a ball that rolls above a floor takes no step of advancement', async () => {
  const world = await createWorld({ backend: 'cpu' });
  world.addBody(buildMesh(plate(5, 10)));
  const rolled = compose(translation(0.8, 0, 0.501), rotation([0, 1, 0], 1.6));
  world.setTransform(world.addBody(buildMesh(sphere(0.5))), rolled, translation(0, 0, 0.501));
  using steps = vi.spyOn(Nearest.prototype, 'findBetween');
  expect(await world.findImpacts()).toEqual([]);
  expect(steps).toHaveBeenCalledTimes(0);
});

test('a search that creeps along a turning edge is cut short', async () => {
  const world = await createWorld({ backend: 'cpu' });
  const far = 2 ** 20;
  const blade = world.addBody(buildMesh({ positions: [0, 0, far, 0, 0, far + 1, -1, 0, far + 0.5] }));
  world.setTransform(blade, rotation([0, 0, 1], 3), translation(0, 0, 0));
  const point = [1e-6, 0, far + 0.5];
  using steps = vi.spyOn(Nearest.prototype, 'findToPoint');
  // The gap is far within what precision.md allows a body that reaches this far from its origin.
  expect((await world.castSegments({ start: point, end: point, moving: true })).count).toBe(1);
  expect(steps.mock.calls.length).toBeGreaterThan(2 ** 16);
  expect(steps.mock.calls.length).toBeLessThan(2 ** 20);
});

test('the boxes of a flat floor are so thin that what skims it opens none', () => {
  const floor = meshData(buildMesh(plate(1, 1)));
  const search = new TriangleSearch();
  // Straight down, so that its line meets a triangle and only the box can rule that out.
  function reachesFloor(height: number) {
    search.shape.set([0.5, 0.25, 1, 0, 0, height - 1]);
    search.limit = 1;
    search.startLine(floor);
    return search.next(floor) !== DONE;
  }
  const cell = 2 / 255;
  expect([0, cell / 1024].map(reachesFloor)).toEqual([true, false]);
});

test('a prop looks only at the loose pieces beside it', async () => {
  const world = await createWorld({ backend: 'cpu' });
  const pieces = Array.from({ length: 4096 }, (_, i) => transformShape(box(0.1), translation(i % 64, i >> 6, 0)));
  world.addBody(buildMesh(mergeShapes(pieces)));
  world.addBody(buildMesh(box(0.3)), { transform: translation(20.5, 30.5, 0) });
  using looks = vi.spyOn(Nesting.prototype, 'accepts');
  expect(await world.findClearances({ within: 0 })).toEqual([]);
  expect(looks.mock.calls.length).toBeLessThan(64);
});

test('a crowd far from the origin costs no more than one beside it', async () => {
  const mesh = buildMesh(box(0.25));
  async function countLooks(distance: number) {
    const world = await createWorld({ backend: 'cpu' });
    const places = Array.from({ length: 512 }, (_, i) => [i & 7, (i >> 3) & 7, i >> 6].map((x) => x + distance));
    for (const [x, y, z] of places) world.addBody(mesh, { transform: translation(x, y, z) });
    const [start, end] = [0.4, 0.1].map((shift) => places[0].map((x) => x + shift));
    await world.findContacts();
    using looks = vi.spyOn(Bodies.prototype, 'rowOf');
    expect((await world.castSegments({ start, end })).count).toBe(1);
    const forCast = looks.mock.calls.length;
    expect(await world.findContacts()).toEqual([]);
    return [forCast, looks.mock.calls.length - forCast];
  }
  const [near, far] = [await countLooks(0), await countLooks(2 ** 26)];
  for (const i of [0, 1]) expect.soft(far[i]).toBeLessThan(4 * near[i]);
});

test('the bound for level triangles holds to the last bit, and is reached', () => {
  const random = new Random(1);
  const nearest = new Nearest();
  let reached = 0;
  for (let round = 0; round < 30_000; round++) {
    const levels = [random.between(-9, 9), random.between(-9, 9)];
    const p = new Float64Array(18).map((_, i) => (i % 3 === round % 3 ? levels[+(i >= 9)] : random.between(-1, 1)));
    nearest.findBetween(p, 0, 9);
    const least = leastSquaredIfLevel(p, 0, 9);
    if (least > nearest.squaredDistance) expect.fail(`round ${round}: ${least} > ${nearest.squaredDistance}`);
    reached += +(least === nearest.squaredDistance);
  }
  expect(reached).toBeGreaterThan(10_000);
});
