// `side`, `faceNormal` and `barycentric`.
import { boxShape, capsuleShape, sphereShape, type CastHit, type CastQuery, type World } from 'octohit';
import { createSwarm } from 'octohit/swarm';
import {
  BackSide,
  BufferAttribute,
  BufferGeometry,
  FrontSide,
  Mesh,
  MeshBasicMaterial,
  Raycaster,
  Vector3,
} from 'three';
import { Random } from '../../support/random.js';
import { ORIGIN, randomBodies, type ReferenceBody } from '../../support/reference-body.js';
import { latticeScene, randomScene } from '../../support/reference-shape-casts.js';
import { expectClose, place, queryOf, type Segment } from '../../support/scenes.js';
import { box, mergeShapes, plate, pointAt, pointsOf, shapeOf, shapeOfTriangles, soup } from '../../support/shapes.js';
import { trianglesOf, type Shape } from '../../support/shapes.js';
import { loadSharedMesh } from '../../support/shared-meshes.js';
import { compose, identity, rotation, scaling } from '../../support/transforms.js';
import { add, distance, mix, subtract, times, unit } from '../../support/vectors.js';
import { expect, testBackends } from '../harness/index.js';

const HEAVY = { heavy: true };
const SEED = 0;
const COUNT = 24;

const SHAPES = {
  segments: undefined,
  spheres: sphereShape(0.5),
  capsules: capsuleShape(0.25, 1.5),
  boxes: boxShape([0.5, 0.25, 0.5]),
};

const firstOfEach = (hits: { query: number }[]) => hits.filter((hit, i) => hit.query !== hits[i - 1]?.query);

async function expectSidesToSplit(world: World, query: CastQuery, title: string): Promise<void> {
  const both = [...(await world.castSegments({ ...query, mode: 'all' }))];
  for (const side of ['front', 'back'] as const) {
    const expected = both.filter((hit) => hit.backFace === (side === 'back'));
    const label = `${title}, ${side}`;
    expect(expected, label).to.not.be.empty;
    const modes = ['all', 'closest', 'any'] as const;
    const [all, closest, any] = (
      await Promise.all(modes.map((mode) => world.castSegments({ ...query, side, mode })))
    ).map((hits) => [...hits]);
    expect(all, label).to.eql(expected);
    const firsts = firstOfEach(expected) as typeof expected;
    for (const hits of [closest, any]) {
      expect(
        hits.map((hit) => hit.query),
        label,
      ).to.eql(firsts.map((hit) => hit.query));
      for (const hit of hits)
        expect(
          expected.filter(({ query }) => query === hit.query),
          label,
        ).to.deep.include(hit);
    }
    expect(
      closest.map((hit) => hit.fraction),
      label,
    ).to.eql(firsts.map((hit) => hit.fraction));
  }
}

for (const [name, shape] of Object.entries(SHAPES)) {
  for (const moving of [false, true]) {
    testBackends(
      `each side of ${name} ${moving ? 'in motion' : 'at rest'} has the hits that backFace gives it`,
      async (world) => {
        for (const makeScene of [randomScene, latticeScene]) {
          const { bodies, casts } = makeScene(new Random(SEED + 1), shape ? COUNT : 3 * COUNT, moving);
          const ids = ORIGIN.populate(world, bodies);
          const segments = casts.map(({ start, end }): Segment => [start, end]);
          const options = { shape, moving, rotation: casts.flatMap((cast) => cast.rotation), marginMask: 0 };
          for (const blocking of [false, true])
            await expectSidesToSplit(
              world,
              queryOf(segments, { ...options, blocking }),
              `${makeScene.name}, blocking ${blocking}`,
            );
          for (const id of ids) world.removeBody(id);
        }
      },
      { heavy: moving || name !== 'segments', long: moving && name === 'boxes' },
    );
  }
}

const LEVELS: Record<string, () => Shape | Promise<Shape>> = {
  'a generated level': () =>
    mergeShapes([plate(4, 12, (x, y) => Math.sin(x) * Math.cos(y)), box(2), soup(new Random(2), 60, 3, 1)]),
  'a real level': () => loadSharedMesh('level-nav-test.obj'),
};
for (const [name, load] of Object.entries(LEVELS)) {
  testBackends(
    `the sides are those of three's Raycaster on ${name}, mirrored or not`,
    async (world) => {
      const shape = await load();
      const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(shape.positions, 3));
      const mesh = new Mesh(geometry.setIndex(new BufferAttribute(shape.indices, 1)), new MeshBasicMaterial());
      const random = new Random(SEED + 3);
      for (const transform of [identity(), compose(rotation([1, 2, 3], 1), scaling(-1, 2, 0.5))]) {
        const body = place(world, { shape, transform });
        mesh.matrixWorld.fromArray(transform);
        const corners = trianglesOf(shape, transform).flat();
        const spot = () => add(random.pick(corners), random.point(3));
        const segments = Array.from({ length: 3 * COUNT }, (): Segment => [spot(), spot()]);
        for (const [side, material] of [
          ['front', FrontSide],
          ['back', BackSide],
        ] as const) {
          mesh.material.side = material;
          const expected = segments.flatMap(([start, end], query) => {
            const [origin, way] = [start, unit(subtract(end, start))].map((vector) => new Vector3(...vector));
            const [hit] = new Raycaster(origin, way, 0, distance(start, end)).intersectObject(mesh);
            return hit ? { query, ...hit } : [];
          });
          const hits = await world.castSegments(queryOf(segments, { side }));
          expect(expected.length).to.be.above(COUNT / 2);
          expect([...hits.query], side).to.eql(expected.map((hit) => hit.query));
          expect([...hits.triangle], side).to.eql(expected.map((hit) => hit.faceIndex));
          expectClose(
            hits.point,
            expected.flatMap((hit) => hit.point.toArray()),
            1e-8,
            side,
          );
          expectClose(
            hits.barycentric,
            expected.flatMap((hit) => hit.barycoord.toArray()),
            1e-6,
            side,
          );
        }
        world.removeBody(body);
      }
    },
    HEAVY,
  );
}

testBackends(
  'a sheet with both windings shows its front from either side',
  async (world) => {
    const { positions, indices } = plate(2, 2);
    const shape = shapeOf(positions, [...indices, ...indices.toReversed()]);
    const segments: Segment[] = [1, -1].map((z) => [
      [0.3, 0.1, 2 * z],
      [0.3, 0.1, -2 * z],
    ]);
    for (const mirror of [1, -1]) {
      const body = place(world, { shape, transform: scaling(mirror, 1, 1) });
      for (const [name, shape] of Object.entries(SHAPES)) {
        const hits = [...(await world.castSegments(queryOf(segments, { shape, side: 'front' })))];
        expect(
          hits.map((hit) => [hit.triangle < 8, hit.backFace]),
          name,
        ).to.eql([
          [true, false],
          [false, false],
        ]);
        for (const field of ['normal', 'faceNormal'])
          expectClose(
            hits.flatMap((hit) => hit[field]),
            [0, 0, 1, 0, 0, -1],
            0,
            name,
          );
      }
      world.removeBody(body);
    }
  },
  HEAVY,
);

type Described = Pick<CastHit, 'triangle' | 'fraction' | 'point' | 'faceNormal' | 'barycentric'>;

function expectWeights({ barycentric, point }: Described, corners: number[][], tolerance: number): void {
  expect(Math.min(...barycentric)).to.be.at.least(0);
  expect(barycentric[0] + barycentric[1] + barycentric[2]).to.be.closeTo(1, 1e-15);
  expectClose(
    corners.map((corner, i) => times(corner, barycentric[i])).reduce(add),
    point,
    tolerance,
    'the weighted corners',
  );
}

function expectFace(hit: Described, body: ReferenceBody, time: number): void {
  expectClose(hit.faceNormal, body.frontNormal(hit.triangle, time), 1e-9, 'faceNormal');
  expectWeights(hit, body.triangles[hit.triangle].at(time), 1e-9);
}

testBackends(
  'faceNormal and barycentric are those at the time of the hit, in the order given',
  async (world) => {
    const { bodies, casts } = randomScene(new Random(SEED + 4), COUNT, true);
    const ids = ORIGIN.populate(world, bodies);
    const segments = casts.map(({ start, end }): Segment => [start, end]);
    for (const shape of Object.values(SHAPES)) {
      for (const moving of [false, true]) {
        const hits = await world.castSegments(queryOf(segments, { shape, moving, marginMask: 0, mode: 'all' }));
        expect(hits.count).to.be.above(5);
        for (const hit of hits) expectFace(hit, bodies[ids.indexOf(hit.body)], moving ? hit.fraction : 1);
      }
    }
  },
  HEAVY,
);

testBackends(
  'the weights give the point back on slivers',
  async (world) => {
    const random = new Random(SEED + 5);
    for (const height of [1e-3, 1e-6, 1e-8, 1e-10, 1e-20]) {
      for (const apex of [0, 1e-7, 0.3, 1]) {
        const corners = [
          [0, 0, 0],
          [1, 0, 0],
          [apex, height, 0],
        ];
        const shape = shapeOfTriangles([0, 1, 2].map((first) => [0, 1, 2].map((i) => corners[(first + i) % 3])));
        const transform = rotation(random.direction(), random.pick([0, 1]));
        const body = place(world, { shape, transform });
        const placed = trianglesOf(shape, transform);
        const segments = Array.from({ length: COUNT / 4 }, (): Segment => {
          const target = add(mix(placed[0][0], placed[0][1], random.between(-0.05, 1.05)), random.point(0.02));
          return [add(target, random.direction()), target];
        });
        const hits = await world.castSegments(queryOf(segments, { radius: 0.1, mode: 'all' }));
        expect(hits.count).to.equal(3 * segments.length);
        for (const hit of hits) expectWeights(hit, placed[hit.triangle], 1e-7);
        world.removeBody(body);
      }
    }
  },
  HEAVY,
);

testBackends(
  "a swarm's hits have them too",
  async (world) => {
    const random = new Random(SEED + 6);
    const bodies = randomBodies(random, { count: 4, reach: 1 });
    const ids = ORIGIN.populate(world, bodies);
    const position = Array.from({ length: COUNT }, () => times(random.direction(), 4)).flat();
    const swarm = createSwarm(world);
    swarm.launch({ position, velocity: pointsOf(position).flatMap((at) => times(at, -2)), lifetime: 1 });
    const { count, body, triangle, fraction, point, faceNormal, barycentric } = await swarm.step(1);
    expect(count).to.be.above(5);
    for (let i = 0; i < count; i++) {
      const hit = { triangle: triangle[i], fraction: fraction[i], point: pointAt(point, i) };
      expectFace(
        { ...hit, faceNormal: pointAt(faceNormal, i), barycentric: pointAt(barycentric, i) },
        bodies[ids.indexOf(body[i])],
        1,
      );
    }
    swarm.destroy();
  },
  HEAVY,
);
