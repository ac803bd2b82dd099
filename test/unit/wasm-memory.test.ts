import { afterEach, expect, it, vi } from 'vitest';
import { loadEngine } from '../support/cpu-filters.js';
import { JOINT_COUNT, skinned } from '../support/deforming.js';
import { Random } from '../support/random.js';
import { plate } from '../support/shapes.js';
import { translation } from '../support/transforms.js';

const MEGABYTE = 2 ** 20;
/** 20,000 triangles, which take over a megabyte in the module. */
const FLOOR = plate(1, 100);
/** Casts that have a skinned body copied whole, where one only sketches it. */
const MANY = 100;

afterEach(() => vi.restoreAllMocks());

async function setUp() {
  const engine = await loadEngine(true);
  const world = await engine.createWorld({ backend: 'cpu' });
  const addFloor = (height: number, into = world) =>
    into.addBody(engine.buildMesh(FLOOR), { transform: translation(0, 0, height) });
  /** How far under `from` the next floor is, by the last of so many casts that the floor is copied. */
  const depth = (from: number, of = world, casts = 1000) =>
    Array.from({ length: casts }, () => of.castSegment([0.123, 0.456, from], [0.123, 0.456, from - 1])?.fraction).pop();
  const megabytes = () => engine.memories.at(-1).buffer.byteLength / MEGABYTE;
  return { ...engine, world, addFloor, depth, megabytes };
}

it("frees a mesh's copy with its last body, and not before", async () => {
  const { world, buildMesh, addFloor, depth, megabytes } = await setUp();
  const kept = buildMesh(FLOOR);
  const [first] = [-10, -20].map((height) => world.addBody(kept, { transform: translation(0, 0, height) }));
  expect(depth(-9.5)).toBe(0.5);
  world.removeBody(first);
  const sizes = Array.from({ length: 12 }, (_, i) => {
    const body = addFloor(i);
    expect([depth(i + 0.25), depth(-19.25)]).toEqual([0.25, 0.75]);
    world.removeBody(body);
    return megabytes();
  });
  expect(new Set(sizes).size).toBe(1);
});

it('copies a large mesh for many casts, and not for a few', async () => {
  const { world, addFloor, depth, megabytes } = await setUp();
  expect(depth(0.5, world, 1)).toBeUndefined();
  const empty = megabytes();
  addFloor(0);
  expect([depth(0.5, world, 10), megabytes()]).toEqual([0.5, empty]);
  expect(depth(0.5)).toBe(0.5);
  expect(megabytes()).toBeGreaterThan(empty + 1);
});

it('answers in one world after another has let go of the same mesh', async () => {
  const { world, createWorld, buildMesh, addFloor, depth } = await setUp();
  const [other, mesh] = [await createWorld({ backend: 'cpu' }), buildMesh(FLOOR)];
  for (const each of [world, other]) each.addBody(mesh);
  expect([depth(0.5, other), depth(0.5)]).toEqual([0.5, 0.5]);
  other.destroy();
  // Another mesh takes the room of the first one's copy.
  const third = await createWorld({ backend: 'cpu' });
  third.addBody(buildMesh(plate(1, 100, () => 0.25)));
  expect([depth(0.5), depth(0.5, third), depth(0.5)]).toEqual([0.5, 0.25, 0.5]);
  addFloor(0.375);
  expect(depth(0.5)).toBe(0.125);
});

it('gives its memory up once a large world is destroyed', async () => {
  const { world, createWorld, addFloor, depth, megabytes } = await setUp();
  const small = await createWorld({ backend: 'cpu' });
  addFloor(0, small);
  for (let i = 0; i < 30; i++) addFloor(i);
  for (let i = 0; i < 30; i++) expect(depth(i + 0.5)).toBe(0.5);
  expect([depth(0.5, small), megabytes() > 36]).toEqual([0.5, true]);
  world.destroy();
  expect([depth(0.5, small), megabytes() < 12]).toEqual([0.5, true]);
});

it('loses no answer when its memory runs out', async () => {
  const { world, addFloor, depth } = await setUp();
  const bodies = [addFloor(0)];
  expect(depth(0.5)).toBe(0.5);
  const grow = vi.spyOn(WebAssembly.Memory.prototype, 'grow').mockImplementation(() => {
    throw new RangeError('Maximum memory size exceeded');
  });
  bodies.push(...[1, 2, 3].map((height) => addFloor(height)));
  const { immediate } = world;
  const down = { start: [0.123, 0.456, 3.5], end: [0.123, 0.456, -0.5] };
  expect([...immediate.castSegments({ ...down, mode: 'all' }).fraction]).toEqual([0.125, 0.375, 0.625, 0.875]);
  expect(immediate.castSegments({ ...down, radius: 0.25 }).fraction[0]).toBeCloseTo(0.0625, 10);
  expect([...immediate.findClosestPoints({ points: [0, 0, 2.25] }).body]).toEqual([bodies[2]]);
  const gaps = immediate.findClearances({ within: 1.5 });
  expect(gaps.map(({ bodyA, bodyB }) => [bodyA, bodyB])).toEqual([0, 1, 2].map((i) => bodies.slice(i, i + 2)));
  for (const { distance } of gaps) expect(distance).toBeCloseTo(1, 12);
  // Once refused, it does not ask again for every search.
  expect(grow.mock.calls.length).toBe(1);
});

async function setUpSkinned() {
  const context = await setUp();
  const { world, buildMesh } = context;
  const shape = skinned(FLOOR, new Random(1));
  const buildSkinned = () => buildMesh(shape, { skin: shape });
  /** Every joint lifts it alike. */
  const lift = (body: number, height: number) =>
    world.setJoints(body, Array.from({ length: JOINT_COUNT }, () => [...translation(0, 0, height)]).flat());
  return { ...context, buildSkinned, lift };
}

it.each([1, MANY])('frees what skinned bodies share with the last of them (%i casts)', async (casts) => {
  const { world, buildSkinned, lift, depth, megabytes } = await setUpSkinned();
  const sizes = Array.from({ length: 8 }, () => {
    const mesh = buildSkinned();
    const bodies = [world.addBody(mesh), world.addBody(mesh)];
    bodies.forEach((body, i) => lift(body, i + 1));
    expect(depth(2.25, world, casts)).toBeCloseTo(0.25, 5);
    expect(depth(1.5, world, casts)).toBeCloseTo(0.5, 5);
    world.removeBody(bodies[0]);
    // Somewhere else, so that more of its nodes are fitted after the other has gone.
    expect(world.castSegment([-0.7, -0.6, 3], [-0.7, -0.6, 1])?.fraction).toBeCloseTo(0.5, 5);
    world.removeBody(bodies[1]);
    return megabytes();
  });
  expect(new Set(sizes).size).toBe(1);
});

it.each([1, MANY])('copies what skinned bodies share once, and not for each frame (%i casts)', async (casts) => {
  const { world, buildSkinned, lift, depth } = await setUpSkinned();
  const { Heap } = await import('../../src/search/wasm/heap.js');
  const body = world.addBody(buildSkinned());
  const write = vi.spyOn(Heap.prototype, 'write');
  for (const height of [1, 2, 3, 4]) {
    lift(body, height);
    expect(depth(height + 0.25, world, casts)).toBeCloseTo(0.25, 5);
  }
  // The joints are its only 16-bit numbers.
  expect(write.mock.calls.filter(([array]) => array instanceof Uint16Array)).toHaveLength(1);
});

it.each(['removed', 'destroyed'])('frees it when bodies are posed, never reached again, and %s', async (end) => {
  const { world, createWorld, buildSkinned, lift, depth, megabytes } = await setUpSkinned();
  const other = await createWorld({ backend: 'cpu' });
  other.addBody(buildSkinned());
  const bodies = Array.from({ length: 20 }, () => world.addBody(buildSkinned()));
  bodies.forEach((body, i) => lift(body, i));
  for (let i = 0; i < 20; i++) expect(depth(i + 0.25, world, MANY)).toBeCloseTo(0.25, 5);
  bodies.forEach((body, i) => lift(body, -i));
  expect(megabytes()).toBeGreaterThan(36);
  if (end === 'destroyed') world.destroy();
  else for (const body of bodies) world.removeBody(body);
  expect([depth(0.5, other), megabytes() < 12]).toEqual([0.5, true]);
});

it('frees it when a pending call outlasts the last body', async () => {
  const { world, createWorld, buildSkinned, lift, depth, megabytes } = await setUpSkinned();
  const { Scene } = await import('../../src/scene/scene.js');
  const add = vi.spyOn(Scene.prototype, 'add');
  const bodies = Array.from({ length: 20 }, () => world.addBody(buildSkinned()));
  const other = await createWorld({ backend: 'cpu' });
  other.addBody(buildSkinned());
  bodies.forEach((body, i) => lift(body, i));
  for (let i = 0; i < 20; i++) expect(depth(i + 0.25, world, MANY)).toBeCloseTo(0.25, 5);
  // As a call on a GPU does.
  const [scene] = add.mock.contexts;
  const version = scene.pin();
  bodies.forEach((body, i) => lift(body, -i));
  for (const body of bodies) world.removeBody(body);
  expect([depth(0.5, other), megabytes() > 36]).toEqual([0.5, true]);
  scene.unpin(version);
  expect([depth(0.5, other), megabytes() < 12]).toEqual([0.5, true]);
});

it.each([1, MANY])('frees the skin of a mesh that frames no longer reach (%i casts)', async (casts) => {
  const { world, buildSkinned, lift, depth, megabytes } = await setUpSkinned();
  const bodies = Array.from({ length: 8 }, () => world.addBody(buildSkinned()));
  const sizes = bodies.map((reached) => {
    for (const body of bodies) lift(body, body === reached ? 1 : -5);
    expect(depth(1.25, world, casts)).toBeCloseTo(0.25, 5);
    return megabytes();
  });
  expect(sizes.at(-1)).toBe(sizes[2]);
});

it('finds the gap between skinned bodies that a cast has fitted only in part', async () => {
  const { world, buildSkinned, lift, depth } = await setUpSkinned();
  const mesh = buildSkinned();
  const bodies = [world.addBody(mesh), world.addBody(mesh, { transform: translation(-1.9, -1.9, 0) })];
  bodies.forEach((body, i) => lift(body, 1 + i / 8));
  expect(depth(1.5, world, MANY)).toBeCloseTo(0.5, 5);
  expect(world.immediate.findClearances({ within: 1 })[0].distance).toBeCloseTo(1 / 8, 5);
});

it('loses no skinned body when its memory runs out', async () => {
  const { world, buildSkinned, lift, depth } = await setUpSkinned();
  lift(world.addBody(buildSkinned()), 1);
  expect(depth(1.5, world, MANY)).toBeCloseTo(0.5, 5);
  const grow = vi.spyOn(WebAssembly.Memory.prototype, 'grow').mockImplementation(() => {
    throw new RangeError('Maximum memory size exceeded');
  });
  for (const height of [2, 3, 4, 5]) {
    lift(world.addBody(buildSkinned()), height);
    expect(depth(height + 0.25, world, MANY)).toBeCloseTo(0.25, 5);
  }
  expect(grow).toHaveBeenCalled();
});

it('loses no skinned body when it has no room for a sketch', async () => {
  const { world, buildSkinned, lift, depth } = await setUpSkinned();
  const mesh = buildSkinned();
  lift(world.addBody(mesh), 1);
  expect(depth(1.5, world, 1)).toBeCloseTo(0.5, 5);
  const grow = vi.spyOn(WebAssembly.Memory.prototype, 'grow').mockImplementation(() => {
    throw new RangeError('Maximum memory size exceeded');
  });
  const heights = [2, 3, 4, 5, 6, 7, 8, 9];
  for (const height of heights) lift(world.addBody(mesh), height);
  const ends = (offset: number) => heights.flatMap((height) => [0.123, 0.456, height + offset]);
  const { fraction } = world.immediate.castSegments({ start: ends(0.25), end: ends(-0.75) });
  expect([...fraction]).toEqual(heights.map(() => expect.closeTo(0.25, 5)));
  expect(grow).toHaveBeenCalled();
});
