// What a frame costs must follow what changed and what was hit, not what exists. Counts only: times are the benchmark's.
import { buildMesh, type World } from 'octohit';
import { DeviceProbe } from '../../../demo/bench/suite/device-probe.js';
import { spyingWorld } from '../../support/device-spy.js';
import { liveMemory, measureAllocation, measureHeap } from '../../support/heap.js';
import { Lattice } from '../../support/lattice.js';
import { Random } from '../../support/random.js';
import { expectClose, pairsOf } from '../../support/scenes.js';
import { box, mergeShapes, plate, sphere, transformShape } from '../../support/shapes.js';
import { translation } from '../../support/transforms.js';
import { expect, test, testBackends, type Backend, type TestContext } from '../harness/index.js';

const HEAVY = { heavy: true };
const CROWD = 100_000;
const WARM_UP_FRAMES = 4;
const MEGABYTE = 2 ** 20;
const BACKENDS: Backend[] = ['cpu', 'gpu'];
const PAIR_QUERIES = ['findContacts', 'findIntersections', 'findImpacts', 'findClearances'];

const range = (length: number, first = 0) => Array.from({ length }, (_, i) => first + i);

/** A frame moves one in `step` bodies of a crowd, to two places in turn, and casts at two bodies. */
async function crowdFrames(world: World, step: number): Promise<() => Promise<void>> {
  const lattice = new Lattice(world, CROWD);
  const moves = [0.25, 0.125].map((lift) => lattice.mover(lattice.every(step), lift));
  let frame = 0;
  await lattice.expectInPlace([0]);
  return () => {
    moves[frame++ % 2]();
    return lattice.expectInPlace([(frame * 7770) % CROWD, CROWD - frame]);
  };
}

test(
  'moving a whole crowd uploads at most 128 bytes a body',
  async (t) => {
    const { world, spy } = await spyingWorld(t);
    const frame = await crowdFrames(world, 1);
    const bytes: number[] = [];
    for (let i = 0; i < 3; i++) bytes.push((await spy.measure(frame)).bytesUploaded / CROWD);
    t.log(`${bytes.join(', ')} bytes a body`);
    expect(Math.max(...bytes)).to.be.at.most(128);
  },
  HEAVY,
);

testBackends(
  'moving a whole crowd allocates no object for a body',
  async (world, t) => {
    const frame = await crowdFrames(world, 1);
    for (let i = 0; i < WARM_UP_FRAMES; i++) await frame();
    // The better of two, since code that is being optimised again boxes its numbers meanwhile.
    const bytes = Math.min(await measureHeap(frame), await measureHeap(frame)) / CROWD;
    t.log(`${bytes} bytes a body`);
    // The smallest object takes 12 bytes. What a call and this test allocate once comes to about 1.
    expect(bytes).to.be.below(4);
  },
  HEAVY,
);

test(
  'moving every tenth of 100,000 bodies takes at most 64 writeBuffer calls',
  async (t) => {
    const { world, spy } = await spyingWorld(t);
    const frame = await crowdFrames(world, 10);
    const calls: number[] = [];
    for (let i = 0; i < 3; i++) calls.push((await spy.measure(frame)).writeBufferCalls);
    t.log(`${calls.join(', ')} calls`);
    expect(Math.max(...calls)).to.be.at.most(64);
  },
  HEAVY,
);

const PENDING_BODIES = 20_000;
/** Where the calls below find their target: under the lattice. */
const DEPTH = -100;
const [SHEETS, BURST] = [32, 64];

/** Calls that the GPU's first answer doesn't finish, and the fractions at which they hit a target that is `lift` high. */
const UNFINISHED_CALLS = {
  'a search on the CPU': {
    target: () => plate(32, 64),
    // In the floor's plane, where it touches more triangles than a kernel lists.
    casts: (depth: number) => ({ start: [-64, -20.3, depth], end: [64, 30.1, depth] }),
    fractions: (lift: number) => (lift === 0 ? [0.25] : []),
    showsItsNeed: (hits) => hits.rechecked === 1,
  },
  'a larger buffer': {
    target: () => mergeShapes(range(SHEETS).map((z) => transformShape(plate(100), translation(0, 0, z)))),
    casts: (depth: number) => ({
      start: range(BURST).flatMap((x) => [x + 0.5, -7.3, depth - 1]),
      end: range(BURST).flatMap((x) => [x + 0.5, -7.3, depth + 63]),
      mode: 'all',
    }),
    fractions: (lift: number) => range(BURST).flatMap(() => range(SHEETS).map((z) => (z + lift + 1) / 64)),
    showsItsNeed: (_, counts) => counts.readBacks > 2,
  },
};

/** The cost of such a call and the next, in a new world whose target is lifted by `lift` while the first is pending. */
async function costOfUnfinishedCall(t: TestContext, { target, casts, fractions, showsItsNeed }, lift: number) {
  const { world, spy } = await spyingWorld(t);
  new Lattice(world, PENDING_BODIES);
  const body = world.addBody(buildMesh(target()), { transform: translation(0, 0, DEPTH) });
  const castAndLift = (depth: number, height: number) => {
    const hits = world.castSegments(casts(depth));
    if (lift) world.setTransform(body, translation(0, 0, DEPTH + height));
    return hits;
  };
  // A lull, so that nothing below happens for the first time but the need itself.
  for (const height of [lift, 0, lift, 0]) expect((await castAndLift(2 * DEPTH, height)).count).to.equal(0);

  let first, next, counts;
  const allocated = await measureAllocation(async () => {
    counts = await spy.measure(async () => {
      first = await castAndLift(DEPTH, lift);
      next = await world.castSegments(casts(DEPTH));
    });
  });
  expectClose(first.fraction, fractions(0), 1e-6, 'the pending call');
  expectClose(next.fraction, fractions(lift), 1e-6, 'the next call');
  expect([...new Set(first.body)]).to.eql([body]);
  expect(showsItsNeed(first, counts), 'the call has the need that this test is about').to.equal(true);
  expect(world.backend).to.equal('gpu');
  world.destroy();
  return { allocated, uploaded: counts.bytesUploaded };
}

for (const [need, call] of Object.entries(UNFINISHED_CALLS)) {
  test(
    `a body moves under a pending call that needs ${need}: no scene is built or uploaded again`,
    async (t) => {
      const still = await costOfUnfinishedCall(t, call, 0);
      const tries = [];
      for (let i = 0; i < 3; i++) tries.push(await costOfUnfinishedCall(t, call, 0.5));
      // Code that isn't optimised at the moment boxes its numbers, which takes megabytes.
      const [moving] = tries.sort((a, b) => a.allocated - b.allocated);
      t.log(`${still.uploaded} bytes up and ${still.allocated} allocated at rest`);
      t.log(`${moving.uploaded} bytes up and ${moving.allocated} allocated with the move`);
      // One body and the nodes above it, there and back for each version.
      expect(moving.uploaded - still.uploaded, 'more bytes up').to.be.at.most(4 * 2048);
      // No scene fits in this: a body's box alone takes 24 bytes.
      expect((moving.allocated - still.allocated) / PENDING_BODIES, 'more bytes allocated a body').to.be.below(24);
    },
    { long: true },
  );
}

for (const count of [9, CROWD]) {
  test(
    `a pair query with nothing near among ${count} bodies submits at most 3 times, from the first call`,
    async (t) => {
      const { world, spy } = await spyingWorld(t);
      const lattice = new Lattice(world, count, sphere(1, 24));
      const ask = async (method: string) => pairsOf(await world[method]({ within: 0.1 }));
      const submits: number[] = [];
      for (const method of [...PAIR_QUERIES, PAIR_QUERIES[0]]) {
        submits.push((await spy.measure(async () => expect(await ask(method), method).to.eql([]))).submitCalls);
      }
      t.log(`${submits.join(', ')} submits`);

      // Having found nothing so far must not keep a query from going all the way down.
      const [first, last] = [lattice.ids[0], lattice.ids.at(-1)];
      world.setTransform(last, translation(-1.3, -0.2, -0.1));
      for (const method of PAIR_QUERIES) expect(await ask(method), method).to.eql([[first, last]]);
      expect(Math.max(...submits)).to.be.at.most(3);
    },
    { heavy: count === CROWD },
  );
}

test(
  '8,000 overlapping bodies whose masks exclude each other are pruned by layer',
  async (t) => {
    const count = 8000;
    const probe = new DeviceProbe(await t.device(), true);
    const world = await t.world('gpu', { device: probe.device });
    const random = new Random(201);
    const mesh = buildMesh(box());
    // Debris on two layers, which meets only the third. One piece sticks out of the heap, and a wall cuts through it.
    const add = (at: number[], layers: number, mask: number) =>
      world.addBody(mesh, { transform: translation(...at), layers, mask });
    for (let i = 1; i < count; i++) add(random.point(0.25), 1 + (i % 2), 4);
    const expected = [add([1.5, 0, 0], 1, 4), add([3, 0.3, 0.2], 4, 3)];

    const { work } = await probe.watch(async () => expect(pairsOf(await world.findContacts())).to.eql([expected]));
    t.log(`${work.nodes / count} nodes and ${work.bodies / count} bodies visited for each body`);
    expect([world.backend, world.stats.rechecked], 'the GPU did the work').to.eql(['gpu', 0]);
    expect(work.nodes, 'nodes counted').to.be.above(0);
    // A few times the path down to the wall. Without pruning each body visits a thousand nodes.
    expect((work.nodes + work.bodies) / count, 'visits for each body').to.be.at.most(32);
  },
  HEAVY,
);

/** Runs `peak` between spells of small calls at the bodies that it leaves, and expects the memory of before. */
async function expectMemoryBack(
  t: TestContext,
  backend: Backend,
  peak: (world: World) => Promise<() => Promise<void>>,
) {
  const { world, spy } = backend === 'gpu' ? await spyingWorld(t) : { world: await t.world('cpu') };
  const few = new Lattice(world, 10);
  for (let call = 0; call < 200; call++) await few.expectInPlace([call % 10]);
  for (const id of few.ids) world.removeBody(id);
  const held = async () => ({ script: (await liveMemory()).total, gpu: spy?.bytesHeld ?? 0 });
  const before = await held();

  const smallCall = await peak(world);
  for (let call = 0; call < 2000; call++) await smallCall();
  const after = await held();
  const [script, gpu] = ['script', 'gpu'].map((where) => (after[where] - before[where]) / MEGABYTE);
  t.log(`${gpu.toFixed(2)} MB more on the GPU, and ${script.toFixed(2)} MB more in JavaScript`);
  expect(world.backend).to.equal(backend);
  expect(gpu, 'MB more on the GPU').to.be.below(1);
  expect(script, 'MB more in JavaScript').to.be.below(2);
}

/** Apart from its caller, whose closure would keep the arrays alive. */
async function castTenMillion(world: World, lattice: Lattice): Promise<void> {
  const [count, hitEvery] = [10_000_000, 100];
  // Most lie far from every body, which keeps a software adapter quick.
  const [start, end] = [-50, -60].map((coordinate) => new Float32Array(3 * count).fill(coordinate));
  for (let cast = 0; cast < count; cast += hitEvery) {
    start.set([0.3, 0.1, 1.5], 3 * cast);
    end.set([0.3, 0.1, 0.5], 3 * cast);
  }
  const hits = await world.castSegments({ start, end });
  expect(hits.count).to.equal(count / hitEvery);
  expect(hits.query.every((cast, hit) => cast === hit * hitEvery && hits.body[hit] === lattice.ids[0])).to.equal(true);
}

/** Leaves ten of a crowd, and returns a cast at one of them that holds nothing of the rest. */
async function thinOutCrowd(world: World, survivors: number[]): Promise<() => Promise<void>> {
  const lattice = new Lattice(world, CROWD);
  await lattice.expectInPlace(survivors);
  lattice.ids.forEach((id, body) => survivors.includes(body) || world.removeBody(id));
  await lattice.expectInPlace(survivors);
  return castingAt(world, lattice.ids[survivors[9]], lattice.cellOf(survivors[9]));
}

const castingAt =
  (world: World, id: number, [x, y, z]: number[]) =>
  async () => {
    const hits = await world.castSegments({ start: [x + 0.3, y + 0.1, z + 1.5], end: [x, y, z] });
    expect([...hits.body]).to.eql([id]);
  };

for (const backend of BACKENDS) {
  test(
    `memory comes back down after one call of 10 million casts [${backend}]`,
    (t) =>
      expectMemoryBack(t, backend, async (world) => {
        const lattice = new Lattice(world, 10);
        await castTenMillion(world, lattice);
        return () => lattice.expectInPlace([3]);
      }),
    { long: true },
  );

  for (const [which, first] of Object.entries({ first: 0, last: CROWD - 10 })) {
    test(
      `memory comes back down after 100,000 bodies become the 10 added ${which} [${backend}]`,
      (t) => expectMemoryBack(t, backend, (world) => thinOutCrowd(world, range(10, first))),
      { long: true },
    );
  }
}

test('fifty small calls a frame create nothing', async (t) => {
  const { world, spy } = await spyingWorld(t);
  const lattice = new Lattice(world, 100);
  const moves = [0.25, 0.125].map((lift) => lattice.mover(lattice.every(10), lift));
  const frames = async (count: number) => {
    for (let frame = 0; frame < count; frame++) {
      moves[frame % 2]();
      await Promise.all(range(50).map((call) => lattice.expectInPlace(range(1 + (call % 7), call))));
    }
  };
  await frames(WARM_UP_FRAMES);
  const { created } = await spy.measure(() => frames(10));
  t.log(`${created / 10} buffers and bind groups a frame`);
  expect(created).to.equal(0);
});

test(
  'a body that overlaps thousands of others takes more steps than a seed gets at first, and loses no pair',
  async (t) => {
    const { world, spy } = await spyingWorld(t);
    const lattice = new Lattice(world, 27_000);
    // Its box holds the whole lattice. Of the layers of boxes, its one triangle cuts only the lowest.
    const blade = world.addBody(buildMesh({ positions: [-200, -200, 0, 600, -200, 0.5, -200, 600, 0.5] }));
    const cut = lattice.every(1).filter((body) => lattice.cellOf(body)[2] === 0);
    const ask = async () =>
      expect(pairsOf(await world.findContacts({ bodies: [blade] }))).to.eql(
        cut.map((body) => [lattice.ids[body], blade]),
      );
    expect((await spy.measure(ask)).readBacks, 'read-backs of the first call').to.be.above(1);
    expect((await spy.measure(ask)).readBacks, 'read-backs of the next').to.equal(1);
    expect(world.stats.rechecked).to.equal(0);
  },
  HEAVY,
);
