// Spheres, motion and distances where float32 has the hardest time: thin, lopsided and mismatched bodies, and grazes.
import { buildMesh, type World } from 'octohit';
import { centroid, pointToSurface, pointToTriangle } from '../../support/distances.js';
import { Random, type Point } from '../../support/random.js';
import {
  BOUND_AT_REST,
  BOUND_IN_MOTION,
  once,
  ORIGIN,
  randomBodies,
  ReferenceBody,
} from '../../support/reference-body.js';
import { CastReference, randomCasts } from '../../support/reference-casts.js';
import { ClearanceReference, ImpactReference } from '../../support/reference-pairs.js';
import { expectClose } from '../../support/scenes.js';
import { box, rock, torus, transformShape } from '../../support/shapes.js';
import { compose, randomRigid, scaling, translation } from '../../support/transforms.js';
import { add, mix, subtract } from '../../support/vectors.js';
import { expect, testBackends } from '../harness/index.js';

const SEED = 171;

interface Distortion {
  /** Applied to the vertices. */
  baked?: Float64Array;
  /** Applied to the body before each of its poses. */
  posed?: Float64Array;
}

/** How to make the i-th body of a scene awkward, and the extent that such a scene has. */
const KINDS: Record<string, [extent: number, (random: Random, i: number) => Distortion]> = {
  'bodies squashed a thousandfold by their transforms': [
    6,
    (random) => ({ posed: compose(scaling(1, 1, 0.001), randomRigid(random, 0)) }),
  ],
  'bodies of slivers': [6, (random) => ({ baked: compose(randomRigid(random, 0), scaling(2, 0.3, 0.0003)) })],
  'bodies that swing about an origin far outside them': [
    40,
    (random) => ({ baked: translation(...random.direction().map((x) => 10 * x)) }),
  ],
  'small bodies beside a huge one': [
    60,
    (_, i) => ({ baked: i ? scaling(0.1) : compose(translation(0, 0, -20), scaling(20)) }),
  ],
};

function awkwardBodies(random: Random, distort: (random: Random, i: number) => Distortion): ReferenceBody[] {
  const shapes = [box(), rock(random, 1, 3), torus(0.8, 0.3, 4, 3)];
  return randomBodies(random, { count: 7, reach: 1, moving: true, shapes }).map((body, i) => {
    const { baked = scaling(1), posed = scaling(1) } = distort(random, i);
    const shape = transformShape(i ? body.shape : shapes[0], baked);
    const [transform, previous] = [body.transform, body.previous].map((pose) => pose && compose(pose, posed));
    return new ReferenceBody(shape, transform, previous);
  });
}

/** Casts that pass near some triangle, at some time of the step. */
function aimedCasts(random: Random, bodies: ReferenceBody[], moving: boolean) {
  return randomCasts(random, 60, 1, bodies.length).map((cast) => {
    const time = random.next();
    const target = add(centroid(random.pick(random.pick(bodies).triangles).at(moving ? time : 1)), random.point(0.05));
    const shift = subtract(target, mix(cast.start, cast.end, time));
    return { ...cast, start: add(cast.start, shift), end: add(cast.end, shift) };
  });
}

for (const [kind, [extent, distort]] of Object.entries(KINDS)) {
  const bodies = once(() => awkwardBodies(new Random(SEED), distort));
  const casts = (moving: boolean, bound: number) =>
    once(() => new CastReference(bodies(), aimedCasts(new Random(SEED), bodies(), moving), moving, bound));
  for (const [query, reference] of Object.entries({
    spheres: casts(false, extent * BOUND_AT_REST),
    'moving casts': casts(true, extent * BOUND_IN_MOTION),
    impacts: once(() => new ImpactReference(bodies(), extent * BOUND_IN_MOTION)),
    clearances: once(() => new ClearanceReference(bodies(), extent * BOUND_AT_REST)),
  })) {
    testBackends(`${query} among ${kind}`, (world) => reference().expectWorldToAgree(world, ORIGIN), {
      heavy: kind !== 'bodies of slivers',
      long: kind.includes('thousandfold'),
    });
  }

  testBackends(`closest points among ${kind}`, async (world) => {
    ORIGIN.populate(world, bodies());
    const points = aimedCasts(new Random(SEED), bodies(), false).map(({ start }) => start);
    const surface = bodies().flatMap((body) => body.surface);
    const { distance } = await world.findClosestPoints({ points: points.flat() });
    expectClose(
      distance,
      points.map((point) => pointToSurface(point, surface)),
      extent * BOUND_AT_REST,
      'distances',
    );
  });
}

/** A time at which `gapAt` has a local minimum. */
function nearestApproach(gapAt: (time: number) => number): number {
  let [early, late] = [0, 1];
  for (let round = 0; round < 50; round++) {
    const third = (late - early) / 3;
    if (gapAt(early + third) < gapAt(late - third)) late -= third;
    else early += third;
  }
  return early;
}

/** Casts spheres that are only just large enough to touch a chosen triangle as they pass it. */
async function expectGrazesToHit(world: World, moving: boolean): Promise<void> {
  const random = new Random(SEED);
  const bodies = randomBodies(random, { count: 12, reach: 8, moving });
  const ids = ORIGIN.populate(world, bodies);
  const grazes = Array.from({ length: 100 }, () => {
    const body = random.integer(0, bodies.length - 1);
    const triangle = random.integer(0, bodies[body].triangles.length - 1);
    const target = bodies[body].triangles[triangle];
    const [start, end] = [0, 1].map((time): Point => add(target.center.at(time), random.point(1.5)));
    const gapAt = (time: number) => pointToTriangle(mix(start, end, time), target.at(time));
    const time = nearestApproach(gapAt);
    return { start, end, time, radius: gapAt(time) + 1e-12, body: ids[body], triangle };
  });
  const [start, end, radius] = ['start', 'end', 'radius'].map((field) => grazes.flatMap((graze) => graze[field]));
  for (const exact of [true, false]) {
    const hits = [...(await world.castSegments({ start, end, radius, moving, exact, mode: 'all' }))];
    const fractions = new Map(hits.map((hit) => [`${hit.query} ${hit.body} ${hit.triangle}`, hit.fraction]));
    grazes.forEach(({ body, triangle, time }, i) => {
      expect(fractions.get(`${i} ${body} ${triangle}`) ?? Infinity, `graze ${i}, exact ${exact}`).to.be.at.most(
        time + 1e-6,
      );
    });
    for (const mode of ['closest', 'any'] as const) {
      expect((await world.castSegments({ start, end, radius, moving, exact, mode })).count, mode).to.equal(
        grazes.length,
      );
    }
  }
}

testBackends('a sphere that only grazes a body at rest hits it', (world) => expectGrazesToHit(world, false));
testBackends('a sphere that only grazes a moving body hits it', (world) => expectGrazesToHit(world, true));

testBackends(
  'one body far from the others leaves their tree as good as it was',
  async (world) => {
    const [mesh, side] = [buildMesh(box(0.25)), 56];
    world.addBody(mesh, { transform: translation(1e12, 1e12, 1e12) });
    // Out of order, so that a tree that can't tell them apart is of no use, and the kernels would give up.
    for (let i = 0; i < side ** 3; i++) {
      const cell = (i * 7919) % side ** 3;
      world.addBody(mesh, {
        transform: translation(cell % side, Math.floor(cell / side) % side, Math.floor(cell / side ** 2)),
      });
    }
    const hits = await world.castSegments({ start: [20.1, 30.05, 27.5], end: [20.1, 30.05, 28.5] });
    expectClose(hits.fraction, [0.25], 1e-9, 'fraction');
    expect(hits.rechecked).to.equal(0);
  },
  { heavy: true },
);
