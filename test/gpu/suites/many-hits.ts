// Batches with so many sure hits that WebAssembly accepts them, beside whatever it must leave to the solver.
import { buildMesh, type World } from 'octohit';
import { Random } from '../../support/random.js';
import { plate, rock, soup, transformShape } from '../../support/shapes.js';
import { compose, identity, randomAffine, randomRigid, scaling, translation } from '../../support/transforms.js';
import { expect, test, type TestContext } from '../harness/index.js';

/** Several runs, and an odd part of one. */
const COUNT = 5001;
const FAR = 3e6;

/** From above a square of side 2 to below it. Every 25th goes straight through a corner of a plate of 8 cells. */
function rain(random: Random, Numbers, centre = 0, count = COUNT) {
  const [start, end] = [new Numbers(3 * count), new Numbers(3 * count)];
  const near = (reach: number) => centre + random.between(-reach, reach);
  for (let cast = 0; cast < count; cast++) {
    const corner = cast % 25 === 0 && [centre + random.integer(-3, 3) / 4, centre + random.integer(-3, 3) / 4];
    start.set([...(corner || [near(1.2), near(1.2)]), centre + 3], 3 * cast);
    end.set([...(corner || [near(1.2), near(1.2)]), centre - 3], 3 * cast);
  }
  return { start, end };
}

const hills = plate(1, 8, (x, y) => 0.2 * Math.sin(3 * x + y));

/** Each adds its bodies, and returns how far along each axis they are from the origin. */
const SCENES: Record<string, (world: World, random: Random) => number> = {
  'one unmoved body': (world) => (world.addBody(buildMesh(hills)), 0),
  'a mesh that is modelled far from its origin'(world) {
    world.addBody(buildMesh(transformShape(hills, translation(FAR, FAR, FAR))));
    return FAR;
  },
  'moved and unmoved bodies'(world, random) {
    const rocks = [
      buildMesh(rock(random, 0.3, 6)),
      buildMesh(transformShape(rock(random, 0.3, 6), translation(9, 9, 9))),
    ];
    world.addBody(buildMesh(hills));
    for (let i = 0; i < 12; i++) {
      const transform = compose(randomAffine(random, 1), i % 2 ? translation(-9, -9, -9) : identity());
      world.addBody(rocks[i % 2], { transform });
    }
    return 0;
  },
  'one deformed body'(world) {
    const body = world.addBody(buildMesh(plate(1, 8), { deformable: true }), { transform: translation(0, 0, 0.1) });
    world.setVertices(body, hills.positions);
    return 0;
  },
  'a deformed body among rigid ones'(world) {
    world.addBody(buildMesh(hills));
    const flag = plate(0.1, 2);
    const body = world.addBody(buildMesh(flag, { deformable: true }), { transform: translation(0.3, 0.3, 1) });
    world.setVertices(body, transformShape(flag, scaling(1.2)).positions);
    return 0;
  },
  'a mesh too small for float32 among others'(world, random) {
    world.addBody(buildMesh(hills));
    const dust = buildMesh(transformShape(soup(random, 20, 0.3), scaling(1e-14)));
    world.addBody(dust, { transform: compose(randomRigid(random, 0.5), scaling(1e14)) });
    return 0;
  },
};

async function bothWorlds(t: TestContext, name: string) {
  const [gpu, cpu] = [await t.world('gpu'), await t.world('cpu')];
  const [centre] = [gpu, cpu].map((world) => SCENES[name](world, new Random(141)));
  return { gpu, cpu, centre };
}

const columnsOf = ({ query, body, triangle, fraction }) => [query, body, triangle, fraction].map((each) => [...each]);

for (const name of Object.keys(SCENES)) {
  test(`${name}: every hit is the CPU's, to the last bit`, async (t) => {
    const { gpu, cpu, centre } = await bothWorlds(t, name);
    for (const Numbers of centre ? [Float64Array] : [Float32Array, Float64Array]) {
      for (const mode of ['closest', 'all'] as const) {
        const query = { ...rain(new Random(142), Numbers, centre), mode };
        const [hits, expected] = [await gpu.castSegments(query), await cpu.castSegments(query)];
        expect(expected.count).to.be.above(COUNT / 2);
        expect(columnsOf(hits), `${mode}, ${Numbers.name}`).to.eql(columnsOf(expected));
        expect(hits.rechecked).to.be.within(COUNT / 100, COUNT / 10);
      }
    }
  });
}

test('so are those of grazing casts, whose fractions take more than float64', async (t) => {
  const random = new Random(145);
  const mesh = buildMesh({ positions: [-90.1, -90.7, -180.8, 90.3, -90.9, -0.6, 0.7, 90.4, 91.1] });
  const [start, end] = [new Float32Array(3 * COUNT), new Float32Array(3 * COUNT)];
  for (let cast = 0; cast < COUNT; cast++) {
    const height = 2 ** random.between(-12, -4);
    for (const [numbers, side] of [
      [start, 1],
      [end, -1],
    ]) {
      const [x, y] = [side * random.between(20, 30), random.between(-30, 30)];
      numbers.set([x, y, x + y + side * height], 3 * cast);
    }
  }
  const answers = [];
  for (const world of [await t.world('gpu'), await t.world('cpu')]) {
    world.addBody(mesh);
    answers.push(columnsOf(await world.castSegments({ start, end })));
  }
  expect(answers[1][0]).to.have.length(COUNT);
  expect(answers[0]).to.eql(answers[1]);
});

test('a pending batch is accepted against the poses that it saw', async (t) => {
  const { gpu, cpu } = await bothWorlds(t, 'moved and unmoved bodies');
  const query = rain(new Random(143), Float32Array);
  const expected = await cpu.castSegments(query);
  const pending = gpu.castSegments(query);
  for (const body of new Set(expected.body)) gpu.setTransform(body, translation(0, 0, 0.5));
  gpu.immediate.castSegments(query);
  expect(columnsOf(await pending)).to.eql(columnsOf(expected));
});

test('without `exact`, a large batch gives what its small parts do', async (t) => {
  const { gpu } = await bothWorlds(t, 'moved and unmoved bodies');
  const { start, end } = rain(new Random(144), Float32Array);
  const parts = [[], [], [], []];
  for (let from = 0; from < COUNT; from += 500) {
    const [someStarts, someEnds] = [start, end].map((numbers) => numbers.subarray(3 * from, 3 * (from + 500)));
    const hits = await gpu.castSegments({ start: someStarts, end: someEnds, exact: false });
    const [query, ...rest] = columnsOf(hits);
    [query.map((cast) => cast + from), ...rest].forEach((column, i) => parts[i].push(...column));
  }
  expect(columnsOf(await gpu.castSegments({ start, end, exact: false }))).to.eql(parts);
});

test('a deformed body that an immediate cast has walked is hit where it is now', async (t) => {
  const world = await t.world('gpu');
  const flag = plate(0.1, 16);
  world.addBody(buildMesh(hills));
  const body = world.addBody(buildMesh(flag, { deformable: true }));
  const query = rain(new Random(146), Float32Array);
  for (const height of [0.5, 1, 1.5]) {
    world.setVertices(body, transformShape(flag, translation(0.1, 0.1, height)).positions);
    world.immediate.castSegments({ start: [0.11, 0.12, 3], end: [0.11, 0.12, -3], mode: 'all' });
    const onFlag = [...(await world.castSegments(query))].filter((hit) => hit.body === body);
    expect(onFlag.length).to.be.above(10);
    for (const { fraction } of onFlag) expect(fraction).to.be.closeTo((3 - height) / 6, 1e-12);
  }
});

test(
  'a batch of several dispatches, one of them with no hit, is the CPU’s too',
  async (t) => {
    const { gpu, cpu } = await bothWorlds(t, 'one unmoved body');
    const query = rain(new Random(147), Float32Array, 0, 3 * 2 ** 17 + 7);
    for (const numbers of [query.start, query.end]) numbers.fill(9, 3 * 2 ** 17, 3 * 2 ** 18);
    const [hits, expected] = [await gpu.castSegments(query), await cpu.castSegments(query)];
    expect(hits.count).to.equal(expected.count);
    for (const column of ['query', 'triangle', 'fraction']) {
      expect(
        hits[column].findIndex((value, i) => value !== expected[column][i]),
        column,
      ).to.equal(-1);
    }
  },
  { heavy: true },
);
