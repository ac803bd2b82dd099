// The answers of octohit/wgsl, in users' compute and fragment shaders.
import { buildMesh, NO_BODY } from 'octohit';
import { createSceneShader } from 'octohit/wgsl';
import { spyingWorld } from '../../support/device-spy.js';
import { Random, type Point } from '../../support/random.js';
import { ORIGIN, randomBodies } from '../../support/reference-body.js';
import { randomCasts, randomShield } from '../../support/reference-casts.js';
import { expectClose, place } from '../../support/scenes.js';
import { BOUND, expectCastToAgree, expectNearestToAgree, inFloat32, ZERO } from '../../support/shader-agreement.js';
import { box, rock, shapeOf, trianglesOf } from '../../support/shapes.js';
import { randomAffine, transformPoint } from '../../support/transforms.js';
import { GROUP, STAGES, userShader, type Answer, type Question } from '../../support/user-shaders.js';
import { dot, mix, subtract } from '../../support/vectors.js';
import { expect, test } from '../harness/index.js';

for (const stage of STAGES) {
  test(`a ${stage} shader agrees with castSegments and findClosestPoints`, async (t) => {
    const { world, device } = await spyingWorld(t);
    const random = new Random(91);
    // Motions and margins are there to be passed over.
    const bodies = randomBodies(random, { count: 14, reach: 1.5, moving: true, options: () => randomShield(random) });
    const ids = ORIGIN.populate(world, bodies);
    const questions = randomCasts(random, 700, 2.5, bodies.length).map(({ start, end, radius, mask, ignore }) => ({
      start: inFloat32(start),
      end: inFloat32(end),
      radius: Math.fround(radius),
      maxDistance: Math.fround(random.pick([0.125, 0.5, 100, 3e38])),
      mask,
      ignore: ids[ignore] ?? NO_BODY,
    }));
    const shader = createSceneShader(world, { group: GROUP });
    const ask = await userShader(device, shader, stage);
    const answers = await ask(shader.update(), questions);
    shader.destroy();

    const agreed = { segments: 0, spheres: 0, points: 0 };
    answers.forEach((answer, i) => {
      const question = questions[i];
      agreed.segments += +expectCastToAgree(world, bodies, { ...question, radius: 0 }, answer.segment, `segment ${i}`);
      agreed.spheres += +expectCastToAgree(world, bodies, question, answer.sphere, `sphere ${i}`);
      agreed.points += +expectNearestToAgree(world, bodies, question, answer, `point ${i}`);
      expect(answer.isBlocked, `blocked ${i}`).to.equal(answer.segment.body !== NO_BODY);
    });
    for (const [kind, count] of Object.entries(agreed)) expect(count, kind).to.be.within(140, 600);
  });

  test(`nothing leaks from a closed body in a ${stage} shader`, async (t) => {
    const { world, device } = await spyingWorld(t);
    const shader = createSceneShader(world, { group: GROUP });
    const ask = await userShader(device, shader, stage);
    const random = new Random(92);
    for (const [shape, transform] of [
      [box(), undefined],
      [rock(random, 1, 8), randomAffine(random, 5)],
    ] as const) {
      const body = place(world, { shape, transform });
      const inside = transform ? transformPoint(transform, ZERO) : (ZERO as Point);
      const seams = trianglesOf(shape, transform).flatMap(([a, b, c]) => [a, mix(a, b, 0.5), mix(b, c, 0.5)]);
      const questions = seams.flatMap((seam) => [
        { start: inside, end: mix(inside, seam, 8), radius: 1e-6, maxDistance: 0 },
        { start: mix(inside, seam, 8), end: inside, radius: 1e-6, maxDistance: 0 },
      ]);
      const answers = await ask(shader.update(), questions);
      const leaks = answers.filter((it) => it.segment.body !== body || it.sphere.body !== body || !it.isBlocked);
      expect(leaks).to.eql([]);
      world.removeBody(body);
    }
    shader.destroy();
  });

  test(`a ${stage} shader finds nothing in an empty world`, async (t) => {
    const { world, device } = await spyingWorld(t);
    const shader = createSceneShader(world, { group: GROUP });
    const ask = await userShader(device, shader, stage);
    const expectNothing = async () => {
      const [it] = await ask(shader.update(), [{ start: [0, 0, 0], end: [0, 0, 5], radius: 1 }]);
      expect([it.segment.body, it.sphere.body, it.nearest.body, it.isBlocked]).to.eql([0, 0, 0, false]);
    };
    await expectNothing();
    const body = place(world, { shape: box() });
    shader.update();
    world.removeBody(body);
    await expectNothing();
    world.addBody(buildMesh({ positions: [0, 0, 1, 0, 0, 2, 0, 0, 3] }));
    await expectNothing();
    shader.destroy();
  });
}

async function answersFor(t, shape, questions: Question[]): Promise<Answer[]> {
  const { world, device } = await spyingWorld(t);
  place(world, { shape });
  const shader = createSceneShader(world, { group: GROUP });
  const answers = await (await userShader(device, shader))(shader.update(), questions);
  shader.destroy();
  return answers;
}

const at = (start: Point, maxDistance?: number): Question => ({ start, end: start, maxDistance });

test('a surface at exactly maxDistance is in range', async (t) => {
  const answers = await answersFor(t, box(), [
    at([0.25, 0.5, 3], 2),
    at([0.25, 0.5, 1], 0),
    at([4, 5, 0], 5),
    at([0.25, 0.5, 3], 1.999),
  ]);
  expect(answers.map(({ nearest }) => nearest.body)).to.eql([1, 1, 1, NO_BODY]);
  expectClose(
    answers.slice(0, 3).map(({ nearest }) => nearest.distance),
    [2, 0, 5],
    BOUND,
  );
});

test('the closest point stays on the surface just beyond an edge, and beyond the tip of a sliver', async (t) => {
  const beyond = [1e-4, 3e-4, 1e-3, 3e-3, 0.1];
  const offEdge = await answersFor(
    t,
    box(),
    beyond.map((x) => at([1 + x, 0.25, 6])),
  );
  for (const { nearest } of offEdge) expectClose(nearest.point, [1, 0.25, 1], BOUND);
  const sliver = shapeOf([0, -1e-7, 0, 1, 0, 0, 0, 1e-7, 0]);
  const offTip = await answersFor(
    t,
    sliver,
    beyond.map((x) => at([1 + x, 0, 6])),
  );
  for (const { nearest } of offTip) expectClose(nearest.point, [1, 0, 0], BOUND);
});

test('faceNormal is to the front from either side of a face', async (t) => {
  const points: Point[] = [
    [0.1, 0.2, 0.9],
    [0.1, 0.2, 1.1],
  ];
  const answers = await answersFor(
    t,
    box(),
    points.map((point) => at(point)),
  );
  const heights = answers.map(({ nearest }, i) => dot(subtract(points[i], nearest.point), nearest.faceNormal));
  expectClose(heights, [-0.1, 0.1], BOUND);
});

test('a cast finds the same touch however far it goes on', async (t) => {
  const questions = [1e3, 1e9, 1e15].flatMap((x) =>
    [0.2, 1.51].map((y): Question => ({ start: [-5, y, 0.1], end: [x, y, 0.1], radius: 0.5 })),
  );
  (await answersFor(t, box(), questions)).forEach(({ segment, sphere, isBlocked }, i) => {
    expect([segment.body, sphere.body, +isBlocked], `cast ${i}`).to.eql(i % 2 ? [0, 0, 0] : [1, 1, 1]);
    if (i % 2 === 0) expectClose([...segment.point, ...sphere.point], [-1, 0.2, 0.1, -1, 0.2, 0.1], BOUND, `cast ${i}`);
  });
});

test('the code declares only names that start with "octohit", and only read-only bindings in its group', async (t) => {
  const { world, device } = await spyingWorld(t);
  for (const group of [0, 3]) {
    const shader = createSceneShader(world, { group });
    const code = shader.code.replace(/\/\/.*/g, '');
    shader.destroy();
    let outline = code;
    while (outline.includes('{')) outline = outline.replace(/\{[^{}]*\}/g, ';');
    const declarations = outline.split(';').filter((text) => text.trim());
    expect(declarations.length).to.be.above(6);
    const OURS = /^\s*(@\w+\(\d+\)\s*)*((fn|struct|const|alias) |var<(uniform|private|storage, ?read)> ?)octohit/i;
    expect(declarations.filter((text) => !OURS.test(text))).to.eql([]);
    expect(code.match(/@group\(\d+\)/g)).to.eql(new Array(4).fill(`@group(${group})`));
    expect(code).not.to.match(/atomic|workgroup/i);
    const { messages } = await device.createShaderModule({ code: shader.code }).getCompilationInfo();
    expect(messages.map(({ message }) => message)).to.eql([]);
  }
});
