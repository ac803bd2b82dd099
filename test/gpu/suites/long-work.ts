// A submission's threads times their steps must stay within what a slow GPU does before its driver resets it.
import { buildMesh, type World } from 'octohit';
import { DeviceProbe } from '../../../demo/bench/suite/device-probe.js';
import { spyingWorld } from '../../support/device-spy.js';
import { pairsOf } from '../../support/scenes.js';
import { expect, test } from '../harness/index.js';

// The figures of docs/limits.md.
const FEW_STEPS = 2048;
const MANY_STEPS = 16_384;
const FEW_WORKGROUPS = 16_384 / 64;
const CASTS = 20_000;

/** Two halves of one square. A prism round both fills their box, so it rules out no more than that does. */
const SHEETS = [
  [0, 0, 0, 1000, 0, 0, 0, 1000, 0],
  [0, 0, 0, 1000, 1000, 0, 0, 1000, 0],
];
const FLOOR = [-3000, -3000, -2, 9000, -3000, -2, -3000, 9000, -2];

/** Triangles with one box, above a floor. Whatever passes (900, 800) is in that box, and misses them all. */
const pile = (sheets: number) =>
  buildMesh({ positions: [...Array.from({ length: sheets }, (_, i) => SHEETS[i % 2]).flat(), ...FLOOR] });

/** Casts down on the floor, `long` of them through the pile's boxes. Returns how many the CPU had to take over. */
async function castDown(world: World, count: number, long: number): Promise<number> {
  const at = (z: number) => Array.from({ length: count }, (_, i) => [i < long ? 900 : -900, 800, z]).flat();
  const hits = await world.castSegments({ start: at(2), end: at(-6) });
  expect(hits.count).to.equal(count);
  expect([...new Set(hits.fraction)]).to.eql([0.5]);
  return hits.rechecked;
}

test('a few long casts in a large batch are left to the CPU, and those in a small one are not', async (t) => {
  const { world, spy } = await spyingWorld(t);
  world.addBody(pile(1.5 * FEW_STEPS));
  for (const [count, rechecked] of [
    [CASTS, 5],
    [1000, 0],
  ]) {
    const counts = await spy.measure(async () => expect(await castDown(world, count, 5)).to.equal(rechecked));
    expect(counts.readBacks).to.equal(1);
  }
});

test('many long casts get more steps and fewer threads to a submission, for as long as they come', async (t) => {
  const { world, spy } = await spyingWorld(t);
  world.addBody(pile(1.5 * FEW_STEPS));
  const measure = (long: number) => spy.measure(async () => expect(await castDown(world, CASTS, long)).to.equal(0));
  expect(await measure(32)).to.include({ readBacks: 2 });
  expect(await measure(32)).to.include({ readBacks: 1, mostWorkgroupsInASubmission: FEW_WORKGROUPS });
  for (let call = 0; call < 16; call++) await measure(0);
  expect(await measure(0)).to.include({ readBacks: 1, submissions: 1 });
});

test('a pair that takes long is repeated with more steps, and the next call starts with those', async (t) => {
  const { world, spy } = await spyingWorld(t);
  const whole = world.addBody(pile(1.5 * FEW_STEPS));
  // It passes the sheets, and ends above the floor; then its like that goes through the floor.
  const needle = (depth: number) => buildMesh({ positions: [900, 800, 1, 901, 800, 1, 900, 800, depth] });
  world.addBody(needle(-1), { mask: 1, layers: 2 });
  const through = world.addBody(needle(-3), { mask: 1, layers: 2 });
  const ask = async () => expect(pairsOf(await world.findContacts())).to.eql([[whole, through]]);
  expect(await spy.measure(ask)).to.include({ readBacks: 2 });
  expect(await spy.measure(ask)).to.include({ readBacks: 1 });
  expect(world.stats.rechecked).to.equal(0);
});

const CROWDS: Record<string, (world: World) => void> = {
  triangles: (world) => void world.addBody(pile(2 * MANY_STEPS)),
  bodies(world) {
    const mesh = pile(1);
    for (let i = 0; i < 2 * MANY_STEPS; i++) world.addBody(mesh);
  },
};

for (const [what, addCrowd] of Object.entries(CROWDS)) {
  test(
    `among too many ${what} a thread stops at its limit, and the CPU answers`,
    async (t) => {
      const probe = new DeviceProbe(await t.device(), true);
      const world = await t.world('gpu', { device: probe.device });
      addCrowd(world);
      const points = [900, 800, -0.5];
      const cast = { start: [900, 800, 1], end: [900, 800, -1] };
      const calls = [
        async () => expect(await world.castSegments(cast)).to.include({ count: 0, rechecked: 1 }),
        async () => expect(await world.castSegments({ ...cast, radius: 0.5 })).to.include({ count: 0, rechecked: 1 }),
        async () => expect((await world.findClosestPoints({ points })).distance[0]).to.be.closeTo(1.5, 1e-6),
      ];
      for (const call of calls) {
        const { nodes, triangles, bodies } = (await probe.watch(async () => void (await call()))).work;
        // A step that is under way is finished.
        expect(nodes + triangles + bodies).to.be.within(1, MANY_STEPS + 4);
      }
    },
    { heavy: true },
  );
}
