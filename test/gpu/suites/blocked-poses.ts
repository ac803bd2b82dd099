import { buildMesh, type World } from 'octohit';
import { spyingWorld } from '../../support/device-spy.js';
import { Random } from '../../support/random.js';
import { box, plate, rock, shapeOf, soup, torus } from '../../support/shapes.js';
import { randomAffine, randomRigid, translation } from '../../support/transforms.js';
import { expect, expectRejection, test, testBackends } from '../harness/index.js';

const at = (...xs: number[]) => xs.flatMap((x) => [...translation(x, 0, 0)]);
const rowsOf = ({ pose, bodyA, bodyB }) => Array.from(pose, (number, i) => [number, bodyA[i], bodyB[i]]);

function populate(world: World): number[] {
  const random = new Random(1);
  const shapes = [rock(random, 0.7, 5), torus(0.7, 0.15, 9, 5), box(0.4), soup(random, 12, 0.5), plate(0.7, 2)];
  const meshes = [...shapes, shapeOf([0, 0, 0, 1, 1, 1, 2, 2, 2])].map((shape) => buildMesh(shape));
  return Array.from({ length: 16 }, (_, i) => {
    const options = { layers: random.pick([1, 1, 1, 2]), mask: random.pick([3, 3, 3, 1]), castMargin: 1 };
    const body = world.addBody(meshes[i % meshes.length], options);
    // Motion and cast margins count for nothing here.
    world.setTransform(body, randomRigid(random, 4), i % 2 ? randomRigid(random, 4) : undefined);
    return body;
  });
}

for (const margin of [0, 0.15]) {
  testBackends(`equals a loop of moves and pair queries, with a margin of ${margin}`, async (world, t) => {
    const [random, looped] = [new Random(2), await t.world('cpu')];
    const ids = populate(world);
    populate(looped);
    const bodies = [9, 0, 5, 13, 2].map((i) => ids[i]);
    const exclude = [
      [ids[0], ids[9]],
      [ids[3], ids[2]],
    ];
    const poses = Array.from({ length: 300 }, () =>
      bodies.flatMap(() => [...random.pick([randomRigid, randomAffine])(random, 5)]),
    );
    const before = bodies.map((body) => world.getTransform(body));
    const blocked = await world.findBlockedPoses({ bodies, transforms: poses.flat(), margin, exclude });
    const named = new Map(rowsOf(blocked).map(([pose, ...pair]) => [pose, pair.join()]));
    poses.forEach((transforms, pose) => {
      looped.setTransforms(bodies, transforms);
      const pairs = margin
        ? looped.immediate
            .findClearances({ bodies, exclude, within: margin })
            .filter(({ distance }) => distance <= margin)
        : looped.immediate.findContacts({ bodies, exclude });
      const allowed = pairs.map(({ bodyA, bodyB }) => `${bodyA},${bodyB}`);
      expect(named.get(pose), `pose ${pose}`).to.be.oneOf(allowed.length > 0 ? allowed : [undefined]);
    });
    expect([...blocked.pose]).to.eql([...named.keys()].sort((a, b) => a - b));
    expect(blocked.count).to.be.within(60, 270);
    expect(bodies.map((body) => world.getTransform(body))).to.eql(before);
    expect(world.stats.rechecked).to.be.below(6);
  });
}

testBackends('touching blocks, nesting does not, and a posed body is not where the world has it', async (world) => {
  const [room, cube, other] = [box(50), box(), box()].map((shape) => world.addBody(buildMesh(shape)));
  const ask = async (transforms, margin?) =>
    rowsOf(await world.findBlockedPoses({ bodies: [other, cube], transforms, margin }));
  const transforms = at(0, 2.5, 0, 2, 0, 2 + 2 ** -40, 9, 49, 9, 48.5, 48.4, 0);
  expect(await ask(transforms)).to.eql([
    [1, cube, other],
    [3, room, cube],
  ]);
  expect((await ask(transforms, 0.5)).map(([pose]) => pose)).to.eql([0, 1, 2, 3, 4]);
  expect(await ask([])).to.eql([]);
});

testBackends('sees the world, its vertices and its input as they were at the call', async (world) => {
  const [wall, cube] = [0, 1].map(() => world.addBody(buildMesh(box(), { deformable: true })));
  const transforms = Float32Array.from(at(1.5, 2.5, 3.5, 4.5));
  const ask = () => world.findBlockedPoses({ bodies: [cube], transforms });
  const calls = [ask()];
  world.setVertices(cube, box(2).positions);
  calls.push(ask());
  world.setTransform(wall, translation(6, 0, 0));
  calls.push(ask());
  transforms.fill(NaN);
  world.removeBody(wall);
  const cast = world.castSegments({ start: [9, 0, 0], end: [0, 0, 0] });
  expect((await Promise.all(calls)).map(({ pose }) => [...pose])).to.eql([[0], [0, 1], [2, 3]]);
  expect((await cast).point[0]).to.be.closeTo(2, 1e-9);
});

testBackends(
  'takes more poses than one job holds, and more bodies than a brisk thread has steps',
  async (world) => {
    const mesh = buildMesh(box(0.3));
    const bodies = Array.from({ length: 2500 }, (_, i) => world.addBody(mesh, { transform: translation(i, 9, 0) }));
    const xs = Array.from({ length: 20_000 }, (_, pose) => [-9, pose % 997 === 0 ? -8.5 : -8]);
    const many = await world.findBlockedPoses({ bodies: bodies.slice(0, 2), transforms: at(...xs.flat()) });
    expect([...many.pose]).to.eql(Array.from({ length: 21 }, (_, i) => 997 * i));
    const row = bodies.map((_, i) => i);
    const wide = await world.findBlockedPoses({ bodies, transforms: at(...row, ...row.with(-1, -0.5)) });
    expect(rowsOf(wide)).to.eql([[1, bodies[0], bodies.at(-1)]]);
  },
  { heavy: true },
);

testBackends('bad input is named, and removed bodies are passed over', async (world) => {
  const [a, gone, b] = [0, 1, 2].map(() => world.addBody(buildMesh(box())));
  world.removeBody(gone);
  const ask = (query) => world.findBlockedPoses({ bodies: [a, b], transforms: at(0, 1), ...query });
  expect(rowsOf(await ask({ bodies: [a, gone, b], transforms: at(0, 0, 5, 0, 9, 1) }))).to.eql([[1, a, b]]);
  expect((await ask({ bodies: [], transforms: [] })).count).to.equal(0);
  expect((await ask({ bodies: [gone] })).count).to.equal(0);
  await expectRejection(ask({ transforms: at(0, 1, 2) }), /^transforms has 48 numbers, but must have 32 for each pose/);
  await expectRejection(ask({ bodies: [] }), /^transforms has 32 numbers/);
  await expectRejection(ask({ transforms: at(0, 1, 2, NaN) }), /^transforms\[60\] is NaN/);
  await expectRejection(ask({ transforms: at(0, 1).with(16, 0) }), /matrix 1\) is singular/);
  await expectRejection(ask({ bodies: [a, a] }), /^bodies\[1\] is 1, which is listed twice/);
  await expectRejection(ask({ bodies: undefined }), /^bodies is undefined/);
  await expectRejection(ask({ margin: -1 }), /^margin is -1/);
  await expectRejection(ask({ exclude: [[a]] }), /^exclude\[0\]/);
  expect(() => world.immediate.findBlockedPoses(undefined)).to.throw(/^query is undefined/);
});

test(
  'a failed map or a lost device leaves the poses to the CPU',
  async (t) => {
    const { world, spy } = await spyingWorld(t);
    const device = await t.device();
    const doomed = await t.world('gpu', { device });
    const calls = [world, doomed].map((asked) => {
      const [, cube] = [0, 1].map(() => asked.addBody(buildMesh(box())));
      spy.fault = 'a failed map';
      return asked.findBlockedPoses({ bodies: [cube], transforms: at(3, 1, -1.5) });
    });
    device.destroy();
    for (const call of calls) expect([...(await call).pose]).to.eql([1, 2]);
    expect(world.stats.rechecked).to.equal(3);
  },
  { heavy: true },
);
