// Once many segments have walked a mesh in WebAssembly, it gets nodes with boxes that fit exactly. So a seam on a box's side
// has nothing but the probe's own padding to keep it closed.
import { expect, test } from 'vitest';
import { loadEngine } from '../support/cpu-filters.js';
import { Random } from '../support/random.js';
import { plate, rock, shapeOfTriangles, transformShape } from '../support/shapes.js';
import { compose, randomAffine, rotation, scaling, translation } from '../support/transforms.js';
import { add, subtract, times } from '../support/vectors.js';

const [wasm, js] = [await loadEngine(true), await loadEngine(false)];
/** Several for each triangle of any mesh here, so most meet wide nodes. */
const COUNT = 8000;

/** The unit, and how many of those the floor lies from the origin of its mesh. */
test.each([
  [1, 0],
  [1, 2 ** 12],
  [2 ** -30, 0],
  [2 ** 30, 7],
])('no segment slips through a seam of a flat floor, at a unit of %d and %d away', async (unit, distance) => {
  const random = new Random(1);
  const centre = [distance, -distance, distance];
  const floor = transformShape(plate(8, 16), compose(scaling(unit), translation(...centre)));
  const world = await wasm.createWorld({ backend: 'cpu' });
  world.addBody(wasm.buildMesh(floor));
  const [start, end] = [[], []];
  for (let i = 0; i < COUNT; i++) {
    // A vertex or the middle of an edge, the rim's too.
    const target = add(centre, [random.integer(-16, 16) / 2, random.integer(-16, 16) / 2, 0]);
    const way = random.latticePoint(3).with(2, random.pick([-3, -1 / 1024, 1, 1000]));
    start.push(...times(subtract(target, way), unit));
    end.push(...times(add(target, times(way, 3)), unit));
  }
  const { count, fraction } = world.immediate.castSegments({ start, end });
  expect(count).toBe(COUNT);
  expect(new Set(fraction)).toEqual(new Set([0.25]));
  world.destroy();
});

/** Long and aslant, so that it gets prisms in place of wide nodes. */
function slivers() {
  const corner = (i: number, z: number) => [Math.cos(i / 60), Math.sin(i / 60), z];
  const strips = Array.from({ length: 370 }, (_, i) => [corner(i, -3), corner(i + 1, -3), corner(i, 3)]);
  return transformShape(shapeOfTriangles(strips), rotation([1, 1, 0.3], 1));
}

test.each([{}, { mode: 'all' }, { side: 'back' }, { radius: Array.from({ length: COUNT }, (_, i) => (i % 2) / 8) }])(
  'a batch that walks every kind of mesh at once gets what JavaScript finds: %#',
  async (options) => {
    const [found, expected] = await Promise.all(
      [wasm, js].map(async ({ buildMesh, createWorld }) => {
        const random = new Random(2);
        const world = await createWorld({ backend: 'cpu' });
        const meshes = [rock(random, 1, 12), plate(2, 9), slivers()].map((shape) => buildMesh(shape));
        for (const mesh of meshes) world.addBody(mesh, { transform: randomAffine(random, 2) });
        const soft = rock(random, 1, 8);
        const body = world.addBody(buildMesh(soft, { deformable: true }), { transform: randomAffine(random, 2) });
        world.setVertices(body, transformShape(soft, scaling(1, 2, 0.5)).positions);
        const [start, end] = [0, 1].map(() => Array.from({ length: 3 * COUNT }, () => random.between(-4, 4)));
        const hits = world.immediate.castSegments({ start, end, ...options });
        world.destroy();
        return hits;
      }),
    );
    expect(new Set(expected.body).size).toBe(4);
    for (const column of ['query', 'body', 'triangle', 'fraction'])
      expect(found[column].join(), column).toBe(expected[column].join());
  },
);

test("a mesh in a freed mesh's place does not take over its wide nodes", async () => {
  const world = await wasm.createWorld({ backend: 'cpu' });
  const random = new Random(3);
  const places = Array.from({ length: COUNT }, () => random.point());
  const [start, end] = [8, 0].map((z) => places.flatMap((place) => place.with(2, z)));
  // It keeps the module's memory from being replaced.
  world.addBody(wasm.buildMesh(plate(1, 30, () => 0.5)));
  for (const height of [2, 4, 6]) {
    const body = world.addBody(wasm.buildMesh(plate(1, 12, (x) => height + x)));
    const { count, fraction } = world.immediate.castSegments({ start, end });
    expect(count).toBe(COUNT);
    const errors = places.map(([x], i) => Math.abs(fraction[i] - (8 - height - x) / 8));
    expect(Math.max(...errors)).toBeLessThan(1e-6);
    world.removeBody(body);
  }
  world.destroy();
});
