// Both backends against the exact oracle on seeded scenes, and against each other.
import { awkwardSegments, SCENE_KINDS } from '../../support/awkward-scenes.js';
import { bruteForceMeetings, bruteForceTouches } from '../../support/brute-force.js';
import { Random } from '../../support/random.js';
import { expectSameLines, hitLine, listHits, listIntersections, meetingLine } from '../../support/scenes.js';
import { pairsOf, populate, queryOf } from '../../support/scenes.js';
import { expect, test, testBackends } from '../harness/index.js';

const SEEDS = [1, 2, 3];
const SEGMENT_COUNT = 300;
/** The documented bound on a fraction. */
const FRACTION_BOUND = 1e-10;
/** Under a lossy transform the oracle and the engine are each given differently rounded points. */
const LOSSY_FRACTION_BOUND = 1e-6;

/** Runs `check` on the scene of each seed, and leaves the worlds empty again. */
async function forEachScene(kind, worlds, check) {
  for (const seed of SEEDS) {
    const random = new Random(seed);
    const scene = kind.make(random);
    const segments = awkwardSegments(random, scene, SEGMENT_COUNT, kind.lossless);
    const bodies = worlds.map((world) => populate(world, scene));
    const tolerance = kind.lossless ? FRACTION_BOUND : LOSSY_FRACTION_BOUND;
    await check({ scene, segments, tolerance, label: `seed ${seed}` }, ...bodies);
    worlds.forEach((world, i) => bodies[i].forEach((body) => world.removeBody(body)));
  }
}

async function expectExactCasts(world, { scene, segments, label, tolerance }, bodies) {
  const touches = bruteForceTouches(scene, segments);
  const fractions = new Map(
    touches.flatMap((list, query) => list.map((touch) => [hitLine(query, touch.body, touch.triangle), touch.fraction])),
  );
  const hitting = touches.flatMap((list, query) => (list.length ? query : []));
  expect(hitting.length, `${label}: casts that hit`).to.be.within(20, SEGMENT_COUNT - 20);

  for (const mode of ['all', 'closest', 'any']) {
    const hits = await world.castSegments(queryOf(segments, { mode }));
    const lines = listHits(hits, bodies);
    if (mode === 'all') expectSameLines(lines.toSorted(), [...fractions.keys()].sort(), label);
    else expectSameLines(Array.from(hits.query, String), hitting.map(String), `${label}, ${mode}`);

    for (const [i, line] of lines.entries()) {
      const where = `${label}, ${mode}: ${line}`;
      expect(fractions.has(line), where).to.equal(true);
      expect(hits.fraction[i], where).to.be.closeTo(fractions.get(line), tolerance);
      if (mode !== 'closest') continue;
      expect(hits.fraction[i], where).to.be.closeTo(touches[hits.query[i]][0].fraction, tolerance);
    }

    const inexact = await world.castSegments(queryOf(segments, { mode, exact: false }));
    const found = new Set(mode === 'all' ? listHits(inexact, bodies) : inexact.query);
    const lost = (mode === 'all' ? lines : hitting).filter((entry) => !found.has(entry));
    expect(lost.join('; '), `${label}, ${mode}: lost without the recheck`).to.equal('');
  }
}

async function expectExactMeetings(world, { scene, label }, bodies) {
  const expected = bruteForceMeetings(scene);
  expect(expected, `${label}: meetings`).to.not.be.empty;
  const intersections = await world.findIntersections();
  expectSameLines(listIntersections(intersections, bodies), expected, label);

  const contacts = await world.findContacts();
  expect(pairsOf(contacts), label).to.deep.equal(pairsOf(intersections));
  for (const { bodyA, bodyB, triangleA, triangleB } of [...contacts, ...intersections]) {
    expect(expected, label).to.include(meetingLine(bodies.indexOf(bodyA), bodies.indexOf(bodyB), triangleA, triangleB));
  }
}

for (const [name, kind] of Object.entries(SCENE_KINDS)) {
  testBackends(`casts are exact on ${name}`, (world) =>
    forEachScene(kind, [world], (sample, bodies) => expectExactCasts(world, sample, bodies)),
  );

  testBackends(`meeting triangles are exact on ${name}`, (world) =>
    forEachScene(kind, [world], (sample, bodies) => expectExactMeetings(world, sample, bodies)),
  );

  test(`the GPU names the CPU's bodies and triangles on ${name}`, async (t) => {
    const [cpu, gpu] = [await t.world('cpu'), await t.world('gpu')];
    // The backends have to agree even where rounding decides, so these segments always aim at seams.
    await forEachScene({ ...kind, lossless: true }, [cpu, gpu], async ({ segments, label }, cpuBodies, gpuBodies) => {
      for (const mode of ['closest', 'all']) {
        const query = queryOf(segments, { mode });
        const expected = listHits(await cpu.castSegments(query), cpuBodies);
        expectSameLines(listHits(await gpu.castSegments(query), gpuBodies), expected, `${label}, ${mode}`);
      }
    });
  });
}
