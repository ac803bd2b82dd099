// What counts as inside a mesh that is open, has holes, or is wound both ways.
import { buildMesh, deserializeMesh, serializeMesh, type World } from 'octohit';
import { Random, type Point } from '../../support/random.js';
import { place } from '../../support/scenes.js';
import { box, mergeShapes, plate, shapeOfTriangles, sphere, torus } from '../../support/shapes.js';
import { transformShape, trianglesOf, type Corners, type Shape } from '../../support/shapes.js';
import { compose, rotation, scaling, translation } from '../../support/transforms.js';
import { expect, test, testBackends } from '../harness/index.js';

const TILT = rotation([1, 2, 3], 0.9);
const length = (point: number[]) => Math.hypot(...point);
const middleOf = (corners: Corners) => [0, 1, 2].map((i) => (corners[0][i] + corners[1][i] + corners[2][i]) / 3);
const moved = (shape: Shape, x: number, y = 0, z = 0) => transformShape(shape, translation(x, y, z));
const without = (shape: Shape, isCut: (middle: number[]) => boolean) =>
  shapeOfTriangles(trianglesOf(shape).filter((corners) => !isCut(middleOf(corners))));
const turned = (shape: Shape, isTurned: (middle: number[]) => boolean) =>
  shapeOfTriangles(trianglesOf(shape).map((corners) => (isTurned(middleOf(corners)) ? corners.toReversed() : corners)));

/** The six faces of the cube from -1 to 1, each of `cellsOf(face)` squares a side, shrunk by `gap` along its edges. */
function panels(cellsOf: (face: number) => number, gap = 0): Shape {
  const faces = [0, 1, 2, 3, 4, 5].flatMap((face) =>
    trianglesOf(plate(1 - gap, cellsOf(face))).map((corners) =>
      corners.map(([u, v]) => {
        const point = face % 2 ? [v, u, -1] : [u, v, 1];
        return point.map((_, axis) => point[(axis + (face >> 1)) % 3]);
      }),
    ),
  );
  return shapeOfTriangles(faces);
}

/** Along z, of radius 1. With `hasSeam` its first and last vertices differ by rounding, as three's do. */
function pipe(half: number, turn: number, hasSeam = false): Shape {
  const at = (step: number, z: number) => {
    const angle = (turn * (hasSeam || turn < 6 ? step : step % 24)) / 24;
    return [Math.cos(angle), Math.sin(angle), z];
  };
  const steps = Array.from({ length: 24 }, (_, i) => i);
  return shapeOfTriangles(
    steps.flatMap((i) => [
      [at(i, -half), at(i + 1, -half), at(i + 1, half)],
      [at(i, -half), at(i + 1, half), at(i, half)],
    ]),
  );
}

/** Holds `findContainers` to a plain rule, at random points in the mesh's box and at its centre. */
async function expectInside(world: World, shape: Shape, rule: (point: Point) => boolean | undefined, count = 3000) {
  const mesh = buildMesh(shape);
  const body = world.addBody(mesh);
  const random = new Random(7);
  const { min, max } = mesh.boundingBox;
  const points = [[0, 0, 0] as Point, ...Array.from({ length: count }, () => random.pointInBox(min, max))].filter(
    (point) => rule(point) !== undefined,
  );
  const found = new Set((await world.findContainers({ points: points.flat() })).query);
  expect(points.filter((point, i) => found.has(i) !== rule(point)).slice(0, 3), 'misjudged points').to.eql([]);
  world.removeBody(body);
}

const bowl = transformShape(
  plate(100, 40, (x, y) => (x * x + y * y) / 200),
  rotation([1, 0, 0], -Math.PI / 2),
);

testBackends('a cube that floats above a bowl is not inside it', async (world) => {
  place(world, { shape: bowl });
  place(world, { shape: box(), transform: translation(0, 20, 0) });
  expect(await world.findClearances({ within: 1 })).to.eql([]);
  expect((await world.findClearances({ within: 30 })).map(({ kind }) => kind)).to.eql(['apart']);
});

const cup = without(box(), ([, , z]) => z === 1);
const SHEETS: Record<string, Shape> = {
  'a bowl': moved(bowl, 0, -1),
  'a valley': plate(10, 12, (x) => Math.abs(x) - 1),
  'a box without its lid': cup,
  'two such boxes, far apart': mergeShapes([cup, moved(cup, 50, 3, 2)]),
  'a globe with a fifth cut off': without(sphere(1, 24), ([, , z]) => z > 0.6),
  'a trough': moved(pipe(4, 4.5), 0.01),
  'a pipe whose ends are a fifth of it': pipe(2.5, 2 * Math.PI),
  'such a pipe with a seam': pipe(2.5, 2 * Math.PI, true),
  'a box without its lid, with both windings': mergeShapes([cup, turned(cup, () => true)]),
};

for (const [name, shape] of Object.entries(SHEETS)) {
  testBackends(`nothing is inside ${name}, whichever way it faces`, async (world) => {
    for (const matrix of [scaling(1), scaling(-1), TILT]) {
      await expectInside(world, transformShape(shape, matrix), () => false, 500);
    }
  });
}

testBackends('a point on an open sheet is still held by it', async (world) => {
  place(world, { shape: cup });
  expect([...(await world.findContainers({ points: [0.3, 0.2, -1, 0.3, 0.2, -0.99, 1, 1, 1] })).query]).to.eql([0, 2]);
});

const inBall = (point: Point) => (length(point) < 0.97 ? true : length(point) > 1 ? false : undefined);
const inCube = (point: Point, half = 1) => point.every((x) => Math.abs(x) < half);
const unlessNear = (point: Point) => inCube(point, 0.98) || undefined;

const SOLIDS: Record<string, [Shape, (point: Point) => boolean | undefined]> = {
  'a globe with one hole': [without(sphere(1, 40), ([x, y, z]) => (x + y + z) / Math.sqrt(3) > 0.982), inBall],
  'a globe with many small holes': [
    without(sphere(1, 40), ([x, y, z]) => Math.sin(999 * (x + 2 * y + 3 * z)) > 0.9997),
    inBall,
  ],
  'a cube with a hole in the middle of each face': [
    without(
      panels(() => 16),
      (middle) => middle.filter((x) => Math.abs(x - 0.0625) < 0.0625).length === 2,
    ),
    unlessNear,
  ],
  'a cube whose faces are cut differently': [panels((face) => face + 1), unlessNear],
  'a cube with cracks between its faces': [panels(() => 2, 0.002), unlessNear],
  'a globe that stands in a valley of the same mesh': [
    mergeShapes([sphere(1, 24), plate(1.5, 4, (x) => 1.5 * Math.abs(x) - 2)]),
    inBall,
  ],
  'a cube with a large fin on one edge': [
    mergeShapes([
      box(),
      shapeOfTriangles([
        [
          [1, 1, -1],
          [1, 1, 1],
          [6, 6, 0],
        ],
      ]),
    ]),
    (point) => inCube(point),
  ],
  'two rooms with one wall between them': [
    mergeShapes([box(), without(moved(box(), 2), ([x]) => x === 1)]),
    () => true,
  ],
};

for (const [name, [shape, rule]] of Object.entries(SOLIDS)) {
  testBackends(`${name} holds its points`, (world) => expectInside(world, shape, rule));
}

/** Along z from -2 to 2, 4 across with a bore of 2. */
function squareTube(): Shape {
  const corner = (i: number, half: number, z: number) => [
    half * [1, -1, -1, 1][i % 4],
    half * [1, 1, -1, -1][i % 4],
    z,
  ];
  const profile = [
    [2, -2],
    [2, 2],
    [1, 2],
    [1, -2],
  ];
  const quads = [0, 1, 2, 3].flatMap((i) =>
    profile.flatMap(([half, z], j) => {
      const [nextHalf, nextZ] = profile[(j + 1) % 4];
      const [a, b, c, d] = [
        corner(i, half, z),
        corner(i + 1, half, z),
        corner(i + 1, nextHalf, nextZ),
        corner(i, nextHalf, nextZ),
      ];
      return [
        [a, b, c],
        [a, c, d],
      ];
    }),
  );
  return shapeOfTriangles(quads);
}

testBackends('the bore of a tube is outside, whichever two of its walls are wound the wrong way', async (world) => {
  const walls = [([x]) => x === 1, ([, y]) => y === 1, ([x]) => x === -1, ([, y]) => y === -1];
  for (const [a, b] of [
    [0, 1],
    [0, 2],
    [2, 3],
    [1, 2],
  ]) {
    const shape = turned(squareTube(), (middle) => walls[a](middle) || walls[b](middle));
    await expectInside(world, shape, ([x, y]) => Math.max(Math.abs(x), Math.abs(y)) > 1, 500);
    const ids = [shape, box(0.5)].map((each) => place(world, { shape: each }));
    expect(await world.findClearances({ within: 0.1 })).to.eql([]);
    for (const id of ids) world.removeBody(id);
  }
});

const fine = panels(() => 4);
const MIXED: Record<string, [Shape, (point: Point) => boolean]> = {
  'a hollow cube': [
    mergeShapes([fine, turned(transformShape(fine, scaling(0.5)), () => true)]),
    (point) => !inCube(point, 0.5),
  ],
  'two overlapping cubes': [
    mergeShapes([fine, moved(fine, 0.7, 0.7, 0.7)]),
    (point) => inCube(point) || inCube(point.map((x) => x - 0.7) as Point),
  ],
  'two cubes that share a face': [mergeShapes([fine, moved(fine, 2)]), () => true],
};

for (const [name, [shape, rule]] of Object.entries(MIXED)) {
  testBackends(`${name} with a quarter of the triangles turned answers as before`, async (world) => {
    const random = new Random(8);
    const mixed = turned(shape, () => random.next() < 0.25);
    await expectInside(world, mixed, rule);
    expect(world.stats.rechecked).to.be.below(30);
  });
}

testBackends(
  'a mixed mesh answers alike when it is mirrored, saved, or added after an earlier query',
  async (world) => {
    await world.findContainers({ points: [0, 0, 0] });
    const mesh = buildMesh(
      turned(squareTube(), ([x, y]) => x === 1 || y === 1),
      { leafSize: 1 },
    );
    world.addBody(deserializeMesh(serializeMesh(mesh)), {
      transform: compose(translation(9, 0, 0), scaling(-1, 1, 1)),
    });
    expect([...(await world.findContainers({ points: [9, 0.1, 0.2, 10.5, 0.1, 0.2] })).query]).to.eql([1]);
  },
);

testBackends('what the CPU searches for a nested pair is counted', async (world) => {
  for (const shape of [sphere(1), sphere(2)]) place(world, { shape });
  expect((await world.findClearances({ within: 0.001 })).map(({ kind }) => kind)).to.eql(['a-inside-b']);
  expect(world.stats.rechecked).to.equal(world.backend === 'gpu' ? 1 : 0);
});

test(
  'isClosed goes by the number of triangles at each edge, in saved meshes too',
  () => {
    const [a, b, c, d, middle] = [
      [0, 0, 0],
      [2, 0, 0],
      [0, 2, 0],
      [0, 0, 2],
      [1, 0, 0],
    ];
    const splitTetrahedron = [
      [a, c, b],
      [b, c, d],
      [a, d, c],
      [a, middle, d],
      [middle, b, d],
    ];
    const cases: [Shape, boolean][] = [
      [box(), true],
      [torus(), true],
      [shapeOfTriangles(trianglesOf(sphere())), true],
      [turned(box(), ([x]) => x > 0), true],
      [mergeShapes([box(), moved(box(), 2, 2)]), true],
      [
        shapeOfTriangles([
          [a, c, b],
          [b, c, d],
          [a, d, c],
          [[-0, 0, -0], b, d],
          [a, a, d],
        ]),
        true,
      ],
      [shapeOfTriangles([...splitTetrahedron, [a, b, middle]]), true],
      [shapeOfTriangles(splitTetrahedron), false],
      [cup, false],
      [plate(), false],
      [shapeOfTriangles([[a, a, a]]), false],
      [shapeOfTriangles([]), false],
    ];
    cases.forEach(([shape, isClosed], i) => {
      const mesh = buildMesh({ ...shape, firstTriangle: i });
      expect([mesh.isClosed, deserializeMesh(serializeMesh(mesh)).isClosed], `case ${i}`).to.eql([isClosed, isClosed]);
    });
  },
  { runtimes: ['cpu', 'dawn'] },
);

testBackends('answers for a sheet so far away that every ray lies in its plane', async (world) => {
  const [x, side] = [1e14, 1e-4];
  const positions = Float64Array.of(x, 0, 0, x, side, 0, x, 0, side, x, side / 4, side / 4);
  world.addBody(buildMesh({ positions, indices: [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2] }));
  // The first point is beside the triangle that all four faces lie in, and the second is on it.
  const { query } = await world.findContainers({ points: [x, 0.9 * side, 0.9 * side, x, side / 8, side / 2] });
  expect([...query]).to.deep.equal([1]);
});
