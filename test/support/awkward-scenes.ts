// Seeded scenes and segments in which touching, coplanar and nearly degenerate cases are common.
import type { Random } from './random.js';
import { pointAlong, type Placed, type Segment } from './scenes.js';
import { mergeShapes, plate, rock, shapeOfTriangles, soup, torus, trianglesOf } from './shapes.js';
import { compose, randomAffine, randomLossless, translation } from './transforms.js';
import { add } from './vectors.js';

const several = <Item>(count: number, make: () => Item) => Array.from({ length: count }, make);

/** Whole coordinates: many triangles touch, share a plane or have no area. */
const latticeSoup = (random: Random, count: number) =>
  shapeOfTriangles(several(count, () => several(3, () => random.latticePoint(2))));

/** Needles and caps, some a million times longer than they are high. */
function slivers(random: Random, count: number) {
  return shapeOfTriangles(
    several(count, () => {
      const base: Segment = [random.point(), random.point()];
      const lift = random.point(2 ** -random.integer(8, 24));
      return [...base, add(pointAlong(base, random.pick([0, 0.5, 1])), lift)];
    }),
  );
}

function collapsed(random: Random, count: number) {
  return shapeOfTriangles(
    several(count, () => {
      const base: Segment = [random.latticePoint(2), random.latticePoint(2)];
      return random.pick([several(3, () => base[0]), [...base, base[0]], [...base, pointAlong(base, 0.5)]]);
    }),
  );
}

const HUGE_TRIANGLE = shapeOfTriangles([
  [
    [-1e4, -1e4, -3e3],
    [1e4, -1e4, 1e3],
    [0, 1e4, 1e3],
  ],
]);

export interface SceneKind {
  make: (random: Random) => Placed[];
  /**
   * Whether points reach each mesh's space without rounding. Only then has a segment that touches an
   * edge or a vertex one right answer, so only then do segments aim at those.
   */
  lossless: boolean;
}

export const SCENE_KINDS: Record<string, SceneKind> = {
  'lattice triangles under lossless transforms': {
    lossless: true,
    make: (random) => several(4, () => ({ shape: latticeSoup(random, 14), transform: randomLossless(random, 1) })),
  },
  slivers: {
    lossless: true,
    make(random) {
      // The first two bodies lie a rounding error apart, so their slivers cross or just miss each other.
      const shape = slivers(random, 40);
      const positions = shape.positions.map((value) => value * (1 + random.integer(-2, 2) * 2 ** -23));
      return [{ shape }, { shape: { ...shape, positions } }, { shape: soup(random, 20, 1, 0.7) }];
    },
  },
  'zero-area triangles among others': {
    lossless: true,
    make: (random) => [
      { shape: collapsed(random, 10) },
      ...several(2, () => ({ shape: mergeShapes([collapsed(random, 15), latticeSoup(random, 10)]) })),
    ],
  },
  'coincident triangles': {
    lossless: true,
    make(random) {
      const sheet = mergeShapes([plate(1, 2), soup(random, 6, 1, 1)]);
      return [{ shape: mergeShapes([sheet, sheet, sheet]) }, { shape: sheet }, { shape: sheet }];
    },
  },
  'a huge triangle among tiny ones': {
    lossless: true,
    make: (random) => [
      { shape: mergeShapes([soup(random, 40, 0.02, 0.005), HUGE_TRIANGLE, soup(random, 40, 1, 1e-4)]) },
      { shape: soup(random, 60, 0.02, 0.01) },
    ],
  },
  'closed meshes under any affine transform': {
    lossless: false,
    make(random) {
      const shapes = [rock(random, 1, 4), torus(1, 0.3, 8, 4)];
      return several(6, () => ({ shape: random.pick(shapes), transform: randomAffine(random, 1.5) }));
    },
  },
  'bodies a million units from the origin': {
    lossless: false,
    make(random) {
      const far = translation(1e6, 1e6, -1e6);
      return several(4, () => ({ shape: soup(random, 40, 1, 0.6), transform: compose(far, randomAffine(random, 1)) }));
    },
  },
};

export function awkwardSegments(random: Random, scene: Placed[], count: number, lossless: boolean): Segment[] {
  const triangles = scene.flatMap(({ shape, transform }) => trianglesOf(shape, transform));
  const edge = (): Segment => random.pick(triangles).toSpliced(random.integer(0, 2), 1);
  const nearby = () => add(pointAlong(edge(), random.next()), random.point(2 ** -random.integer(0, 8)));
  const onSeam = () => pointAlong(edge(), random.pick([0, 0.5]));
  const through = (point: number[], step: number[]): Segment => {
    const end = add(point, step);
    return [pointAlong([point, end], random.pick([0, -1, -2])), end];
  };
  const alongAxis = () => [0, 0, 0].with(random.integer(0, 2), random.pick([-2, 2]));

  const anywhere = [
    () => [nearby(), nearby()],
    () => through(nearby(), alongAxis()),
    () => through(nearby(), [0, 0, 0]),
  ];
  const touching = [
    edge,
    () => [onSeam(), onSeam()],
    () => through(onSeam(), random.latticePoint(2)),
    () => through(onSeam(), alongAxis()),
    () => through(onSeam(), [0, 0, 0]),
    () => [random.latticePoint(3), random.latticePoint(3)],
  ];
  const kinds = lossless ? [...anywhere, ...touching] : anywhere;
  return several(count, () => random.pick(kinds)());
}
