import { buildMesh, type Clearance } from 'octohit';
import { surfaceToSurface } from '../../support/distances.js';
import { Random } from '../../support/random.js';
import { BOUND_AT_REST, FAR_AWAY, once, ORIGIN, randomBodies, STAGES } from '../../support/reference-body.js';
import { ClearanceReference, expectWitnesses } from '../../support/reference-pairs.js';
import { pairsOf } from '../../support/scenes.js';
import { box, mergeShapes, rock, torus, transformShape, trianglesOf, type Shape } from '../../support/shapes.js';
import { loadSharedParts } from '../../support/shared-meshes.js';
import { compose, identity, randomRigid, scaling, translation } from '../../support/transforms.js';
import { expect, expectRejection, testBackends } from '../harness/index.js';

const boxAt = (x: number, half = 1) => transformShape(box(half), translation(x, 0, 0));

const reference = once(() => {
  const random = new Random(71);
  const small = [box(0.1), rock(random, 0.15, 3), torus(0.8, 0.25, 6, 4), box(1, 0.05, 0.6)];
  const shapes = [...small, rock(random, 2.5, 4)];
  const bodies = randomBodies(random, {
    count: 24,
    reach: 2.5,
    shapes,
    moving: true,
    options: () => ({ castMargin: 1 }),
  });
  return new ClearanceReference(bodies, 8 * BOUND_AT_REST);
});

for (const stage of STAGES) {
  testBackends(
    `clearances agree with brute force, ${stage.name}`,
    async (world) => {
      expect(new Set(reference().pairs.map(({ kind }) => kind)).size, 'kinds in the scene').to.equal(4);
      await reference().expectWorldToAgree(world, stage);
    },
    { heavy: stage !== FAR_AWAY },
  );
}

const KNOWN: [string, Shape, Shape, Clearance['kind'], number][] = [
  ['a box inside a box', box(1), box(4), 'a-inside-b', 3],
  ['a box around a box', box(4), boxAt(1), 'b-inside-a', 2],
  ['a box that touches a wall from within', boxAt(3), box(4), 'meeting', 0],
  ['boxes exactly `within` apart', box(), boxAt(2.5), 'apart', 0.5],
  ['the last of three parts inside', mergeShapes([boxAt(-20), boxAt(20), boxAt(0)]), box(4), 'a-inside-b', 3],
  ['a box inside the second of two parts', mergeShapes([boxAt(-20), box(4)]), box(), 'b-inside-a', 3],
  [
    'each with a part inside the other',
    mergeShapes([box(4), boxAt(20)]),
    mergeShapes([box(), boxAt(20, 3)]),
    'a-inside-b',
    2,
  ],
  ['one part inside and one crossing', mergeShapes([box(), boxAt(4)]), box(4), 'meeting', 0],
  ['a box between two parts', mergeShapes([boxAt(-2.25), boxAt(2.5)]), box(), 'apart', 0.25],
];

for (const [name, first, second, kind, gap] of KNOWN) {
  testBackends(`${name}: ${kind}`, async (world) => {
    const ids = [first, second].map((shape) => world.addBody(buildMesh(shape)));
    for (const transform of [identity(), compose(translation(2 ** 20, 0, 0), scaling(-1, 2, 4))]) {
      for (const id of ids) world.setTransform(id, transform);
      const [clearance] = await world.findClearances({ within: 0.5 });
      expect(clearance).to.include({ bodyA: ids[0], bodyB: ids[1], kind });
      expect(clearance.distance).to.be.closeTo(gap, 8 * BOUND_AT_REST);
    }
  });
}

testBackends('a box in the hole of a ring is not inside it', async (world) => {
  for (const shape of [torus(1, 0.3), box(0.1)]) world.addBody(buildMesh(shape));
  expect(await world.findClearances({ within: 0.1 })).to.eql([]);
});

testBackends('faces that lie flush under a rotation are found with a small `within`', async (world) => {
  const random = new Random(72);
  const mesh = buildMesh(box());
  for (let pair = 0; pair < 30; pair++) {
    const transform = compose(translation(10 * pair, 0, 0), randomRigid(random, 1));
    world.addBody(mesh, { transform });
    world.addBody(mesh, { transform: compose(transform, translation(2, 0.25, 0.5)) });
  }
  const found = await world.findClearances({ within: 1e-9 });
  expect(found.filter(({ kind }) => kind === 'apart' || kind === 'meeting')).to.have.length(30);
});

testBackends('clearances follow filters and masks, and refuse a bad `within`', async (world) => {
  const [a, b, c] = [box(), boxAt(3), box(9)].map((shape) => world.addBody(buildMesh(shape)));
  expect(pairsOf(await world.findClearances({ within: 2, bodies: [b], exclude: [[c, b]] }))).to.eql([[a, b]]);
  world.updateBody(a, { mask: 2 });
  expect(pairsOf(await world.findClearances({ within: 2 }))).to.eql([[b, c]]);
  for (const within of [-1, NaN, undefined]) await expectRejection(world.findClearances({ within }), /within/);
});

const arm = once(async () => {
  const parts = await loadSharedParts('assembly-so101-arm.glb');
  const meshes = new Map([...new Set(parts.map(({ shape }) => shape))].map((shape) => [shape, buildMesh(shape)]));
  const surfaces = parts.map(({ shape, transform }) => trianglesOf(shape, transform));
  return { parts, meshes, surfaces, gaps: new Map<string, number>() };
});

testBackends(
  'the robot arm has 28 pairs of parts within 5 mm, each as far apart as brute force says',
  async (world) => {
    const { parts, meshes, surfaces, gaps } = await arm();
    const bound = 0.43 * BOUND_AT_REST;
    const ids = parts.map(({ shape, transform }) => world.addBody(meshes.get(shape), { transform }));
    const found = await world.findClearances({ within: 0.005 });
    expect(found).to.have.length(28);
    for (const clearance of found) {
      const [a, b] = [clearance.bodyA, clearance.bodyB].map((id) => ids.indexOf(id));
      expectWitnesses(clearance, surfaces[a], surfaces[b], ORIGIN, bound);
      // The witnesses show that the parts are this near. Brute force shows that they are no nearer.
      const [pair, least] = [`${parts[a].name} and ${parts[b].name}`, clearance.distance - bound];
      if (least <= 0) continue;
      if (!gaps.has(pair)) gaps.set(pair, surfaceToSurface(surfaces[a], surfaces[b], least + bound / 2));
      expect(gaps.get(pair), pair).to.be.at.least(least);
    }
  },
  { heavy: true },
);
