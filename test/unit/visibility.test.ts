import fc from 'fast-check';
import { buildMesh, createWorld, NO_BODY } from 'octohit';
import { findVisibleBodies, findVisibleTriangles, octreeBoxes } from 'octohit/visibility';
import { beforeEach, describe, expect, test } from 'vitest';
import { mat4d, vec4d } from 'wgpu-matrix';
import { Random } from '../support/random.js';
import { box, plate, rock, shapeOfTriangles, soup, transformShape, trianglesOf } from '../support/shapes.js';
import { compose, identity, randomAffine, scaling, translation } from '../support/transforms.js';

let world;
beforeEach(async () => {
  world = await createWorld({ backend: 'cpu' });
});

/** Takes depth from 0..1 to -1..1. */
const forWebGl = (projection) => compose(translation(0, 0, -1), scaling(1, 1, 2), projection);
const projections = {
  perspective: [mat4d.perspective(0.8, 1.5, 2, 6), 'zero-to-one'],
  'perspective for WebGL': [forWebGl(mat4d.perspective(0.8, 1.5, 2, 6)), 'minus-one-to-one'],
  infinite: [mat4d.perspective(0.8, 1.5, 2, Infinity), 'zero-to-one'],
  'infinite for WebGL': [forWebGl(mat4d.perspective(0.8, 1.5, 2, Infinity)), 'minus-one-to-one'],
  reversed: [mat4d.perspectiveReverseZ(0.8, 1.5, 2, 6), 'zero-to-one'],
  'reversed and infinite': [mat4d.perspectiveReverseZ(0.8, 1.5, 2, Infinity), 'zero-to-one'],
  orthographic: [mat4d.ortho(-2, 1, -1, 2, 2, 6), 'zero-to-one'],
};

/** Clips a triangle as a rasteriser does, and says whether any of it is left. */
function isInView(triangle: number[][], viewProjection, depth: string) {
  const heights = ([x, y, z, w]) => [w + x, w - x, w + y, w - y, depth === 'zero-to-one' ? z : w + z, w - z];
  let polygon = triangle.map((point) => [...vec4d.transformMat4([...point, 1], viewProjection)]);
  for (let side = 0; side < 6; side++) {
    polygon = polygon.flatMap((from, i, all) => {
      const to = all[(i + 1) % all.length];
      const [before, after] = [heights(from)[side], heights(to)[side]];
      const crossing = before * after < 0 ? [[...vec4d.lerp(from, to, before / (before - after))]] : [];
      return before >= 0 ? [from, ...crossing] : crossing;
    });
  }
  return polygon.length > 0;
}

test.for(Object.entries(projections))(
  '%s: nothing in view is dropped, and little else is kept',
  async ([, [projection, depth]]) => {
    const totals = { all: 0, inView: 0, kept: 0 };
    const scenes = fc.asyncProperty(
      fc.integer(),
      fc.constantFrom(2 ** -16, 1, 2 ** 16),
      fc.constantFrom(0, 1e6),
      async (seed, scale, far) => {
        const random = new Random(seed);
        const scene = await createWorld({ backend: 'cpu' });
        const place = compose(scaling(scale), translation(far, -far, far));
        const viewProjection = compose(
          projection,
          mat4d.lookAt(random.point(4), random.point(1), [0, 1, 0]),
          mat4d.inverse(place),
        );
        const shapes = [rock(random, 1, 6), soup(random, 60), transformShape(plate(2, 6), translation(9, 0, 0))];
        const meshes = shapes.map((shape) => buildMesh(shape));
        const withTriangles = [];
        for (let i = 0; i < 9; i++) {
          const transform = compose(place, randomAffine(random, 3), translation(i % 3 === 2 ? -9 : 0, 0, 0));
          const body = scene.addBody(meshes[i % 3], { transform });
          const all = trianglesOf(shapes[i % 3], transform);
          const inView = [...all.keys()].filter((triangle) => isInView(all[triangle], viewProjection, depth));
          const kept = [...findVisibleTriangles(scene, body, viewProjection, { depth }).triangles];
          const byDefault = findVisibleTriangles(scene, body, viewProjection).triangles;
          expect(inView.filter((triangle) => !kept.includes(triangle) || !byDefault.includes(triangle))).toEqual([]);
          expect(kept).toEqual([...new Set(kept)].sort((a, b) => a - b));
          withTriangles.push({ body, inView: inView.length > 0, kept: kept.length > 0 });
          totals.all += all.length;
          totals.inView += inView.length;
          totals.kept += kept.length;
        }
        const bodies = findVisibleBodies(scene, viewProjection, { depth });
        expect(withTriangles.filter(({ body, inView, kept }) => (bodies.includes(body) ? !kept : inView))).toEqual([]);
      },
    );
    await fc.assert(scenes, { seed: 5, numRuns: 20 });
    expect(totals.inView).toBeGreaterThan(totals.all / 20);
    expect(totals.kept - totals.inView).toBeLessThan((totals.all - totals.inView) / 4);
  },
);

test('anything but a world is refused', () => {
  expect(() => findVisibleBodies({}, identity())).toThrow('world is an object, but must come from createWorld');
});

describe('with the identity as the view', () => {
  const small = buildMesh(box(0.25));
  const addAt = (x: number, z: number, layers = 1) => world.addBody(small, { transform: translation(x, 0, z), layers });

  test('a body that only touches the view is in it', () => {
    const [touching] = [addAt(1.25, 0), addAt(1.3, 0), addAt(0, 1.3)];
    expect(findVisibleBodies(world, identity())).toEqual(Uint32Array.of(touching));
  });

  test('the depth convention and the mask decide', () => {
    const [behind, ahead, other] = [addAt(0, -0.5), addAt(0, 0.5), addAt(0, 0.5, 2 ** 31)];
    const seen = (options) => [...findVisibleBodies(world, identity(), options)];
    expect(seen({ depth: 'zero-to-one' })).toEqual([ahead, other]);
    expect(seen({ mask: 1 })).toEqual([behind, ahead]);
    expect(seen({ mask: 2 ** 31 })).toEqual([other]);
    expect(findVisibleTriangles(world, other, identity(), { mask: 1 }).count).toBe(0);
  });

  test('moved, removed and empty bodies, and one whose surface is all around the view', () => {
    expect(findVisibleBodies(world, identity())).toHaveLength(0);
    const [leaving, coming, removed] = [addAt(0, 0), addAt(9, 0), addAt(0, 0)];
    const empty = world.addBody(buildMesh({ positions: [] }));
    world.addBody(buildMesh(rock(new Random(1), 100, 16)));
    world.setTransform(leaving, translation(9, 0, 0), identity());
    world.setTransform(coming, identity());
    world.removeBody(removed);
    expect([...findVisibleBodies(world, identity())]).toEqual([coming]);
    for (const body of [removed, empty, NO_BODY]) expect(findVisibleTriangles(world, body, identity()).count).toBe(0);
  });

  test("the index buffer comes from the caller's indices, or counts vertices", () => {
    const at = (x: number) => [
      [x, 0, 0],
      [x + 0.5, 0, 0],
      [x, 0.5, 0],
    ];
    const { positions } = shapeOfTriangles([at(50), at(0), at(-50), at(-0.5)]);
    const indices = Uint16Array.of(9, 10, 11, 0, 1, 2, 5, 4, 3);
    const [plain, indexed] = [{ positions }, { positions, indices }].map((geometry) =>
      world.addBody(buildMesh(geometry, { leafSize: 1 })),
    );
    expect(findVisibleTriangles(world, plain, identity())).toEqual({
      count: 2,
      triangles: Uint32Array.of(1, 3),
      indices: Uint32Array.of(3, 4, 5, 9, 10, 11),
    });
    expect(findVisibleTriangles(world, indexed, identity(), { indices }).indices).toEqual(
      Uint32Array.of(9, 10, 11, 5, 4, 3),
    );
    expect(() => findVisibleTriangles(world, indexed, identity(), { indices: [0, 1, 2] })).toThrow(
      'indices has 3 numbers',
    );
  });

  test('bad input is named', () => {
    expect(() => findVisibleBodies(world, [1, 2, 3])).toThrow('viewProjection has 3 numbers');
    expect(() => findVisibleBodies(world, translation(0, NaN, 0))).toThrow('viewProjection[13] is NaN');
    expect(() => findVisibleBodies(world, identity(), { depth: 'webgl' })).toThrow('depth is "webgl"');
    expect(() => findVisibleTriangles(world, addAt(0, 0), identity(), { mask: NaN })).toThrow('mask is NaN');
    expect(() => findVisibleTriangles(world, undefined, identity())).toThrow('body is undefined');
    world.destroy();
    expect(() => findVisibleBodies(world, identity())).toThrow('destroyed');
  });
});

describe('octreeBoxes', () => {
  const shape = transformShape(
    plate(16, 16, (x, y) => (x * y) / 8),
    translation(1000, 0, 0),
  );
  const mesh = buildMesh(shape);
  const boxes = [...octreeBoxes(mesh)];
  const holds = ({ min, max }, point: number[], slack = 0) =>
    point.every((value, i) => min[i] - slack <= value && value <= max[i] + slack);

  test("every triangle is in a leaf's box, in the mesh's own space", () => {
    const leaves = boxes.filter(({ leaf }) => leaf);
    expect(
      trianglesOf(shape).filter((triangle) => !leaves.some((leaf) => triangle.every((point) => holds(leaf, point)))),
    ).toEqual([]);
  });

  test('each box follows its parent, and lies in it but for rounding onto a grid', () => {
    const path = [];
    for (const each of boxes) {
      const parent = path[each.depth - 1] ?? mesh.boundingBox;
      expect(each.depth).toBeLessThanOrEqual(path.length);
      expect([holds(parent, each.min, 0.3), holds(parent, each.max, 0.3), parent.leaf ?? false]).toEqual([
        true,
        true,
        false,
      ]);
      path.splice(each.depth, Infinity, each);
    }
    expect(boxes.filter(({ depth }) => depth === 0)).toHaveLength(1);
  });

  test('maxDepth stops the walk, and a mesh without area has no box', () => {
    expect([...octreeBoxes(mesh, { maxDepth: 1 })]).toEqual(boxes.filter(({ depth }) => depth <= 1));
    expect([...octreeBoxes(buildMesh({ positions: Array(9).fill(1) }))]).toEqual([]);
    expect(() => octreeBoxes(mesh, { maxDepth: -1 })).toThrow('maxDepth is -1');
    expect(() => octreeBoxes(shape)).toThrow('must come from buildMesh');
  });
});
