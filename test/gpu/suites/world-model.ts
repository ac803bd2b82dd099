// Long runs of random edits, with calls left in flight. Each call is held to a world that is made afresh for it.
import { buildMesh, deserializeMesh, serializeMesh, type BodyId, type BodyOptions } from 'octohit';
import type { Mesh, World } from 'octohit';
import { plain } from '../../support/agreement.js';
import { expectSameResult, QUERIES, QUERY_NAMES, randomInputs, type Inputs } from '../../support/every-query.js';
import { Random } from '../../support/random.js';
import { box, plate, rock, shapeOf, soup, transformShape } from '../../support/shapes.js';
import { compose, randomAffine, randomRigid, rotation, translation } from '../../support/transforms.js';
import { expect, testBackends, type TestContext } from '../harness/index.js';

interface Entry {
  mesh: Mesh;
  options: BodyOptions;
  transform: Float64Array;
  previous?: Float64Array | undefined;
}

const REACH = 9;
const NO_AREA = buildMesh(shapeOf([0, 0, 0, 1, 1, 1, 2, 2, 2]));
const FLOOR = buildMesh(plate(REACH, 10));

/** Edits a world, and keeps a plain list of what it must then hold. */
class Editor {
  private readonly entries = new Map<BodyId, Entry>();
  private readonly meshes = [NO_AREA, buildMesh(box(0.5))];
  private lastId = 0;

  constructor(
    private readonly world: World,
    private readonly random: Random,
  ) {}

  /** With the same ids. */
  copyTo(fresh: World): void {
    for (let id = 1; id <= this.lastId; id++) {
      const entry = this.entries.get(id);
      fresh.addBody(entry?.mesh ?? NO_AREA, entry?.options);
      if (entry) fresh.setTransform(id, entry.transform, entry.previous);
      else fresh.removeBody(id);
    }
  }

  resize(count: number): void {
    const { world, random, entries } = this;
    const lastFirst = random.next() < 0.3;
    const ids = [...entries.keys()];
    while (ids.length > count) {
      const [id] = ids.splice(lastFirst ? -1 : random.integer(0, ids.length - 1), 1);
      world.removeBody(id);
      entries.delete(id);
    }
    while (entries.size < count) {
      const isFloor = random.next() < 0.02;
      const transform = isFloor ? translation(0, 0, random.integer(-3, 3)) : randomRigid(random, REACH);
      const entry = { mesh: isFloor ? FLOOR : this.someMesh(), options: this.someOptions(), transform };
      entries.set((this.lastId = world.addBody(entry.mesh, { ...entry.options, transform })), entry);
    }
  }

  edit(): void {
    const { world, random, entries } = this;
    const share = random.pick([0.02, 0.1, 0.5, 1]);
    const chosen = [...entries].filter(([, { mesh }]) => mesh !== FLOOR && random.next() < share);
    const kind = random.pick(['mesh', 'options', 'jump', 'nudge', 'glide', 'swap'] as const);
    if (kind === 'swap') {
      const { size } = entries;
      this.resize(size - chosen.length);
      return this.resize(size);
    }
    for (const [id, entry] of chosen) {
      if (kind === 'mesh') world.setMesh(id, (entry.mesh = this.someMesh()));
      else if (kind === 'options') world.updateBody(id, (entry.options = this.someOptions()));
      else if (kind === 'jump') {
        entry.previous = undefined;
        world.setTransform(id, (entry.transform = random.pick([randomRigid, randomAffine])(random, REACH)));
      } else {
        const turn = rotation(random.direction(), random.pick([0, 0.3]));
        entry.previous = kind === 'glide' ? entry.transform : undefined;
        entry.transform = compose(translation(...random.point(0.4)), entry.transform, turn);
      }
    }
    if (kind !== 'nudge' && kind !== 'glide') return;
    const all = (field: 'transform' | 'previous') => chosen.flatMap(([, entry]) => [...entry[field]]);
    const ids = chosen.map(([id]) => id);
    world.setTransforms(ids, all('transform'), kind === 'glide' ? all('previous') : undefined);
    if (ids.length > 0) expect([...world.getTransform(ids[0])]).to.eql([...chosen[0][1].transform]);
  }

  /** Mostly one that is or has been in use. */
  private someMesh(): Mesh {
    const { random, meshes } = this;
    if (random.next() < 0.7) return random.pick(meshes.slice(-12).concat(meshes.slice(0, 2)));
    const shape = random.next() < 0.7 ? rock(random, 0.6, random.integer(2, 5)) : soup(random, 5, 0.5);
    const mesh = buildMesh(transformShape(shape, translation(...random.point(0.5))));
    meshes.push(random.next() < 0.2 ? deserializeMesh(serializeMesh(mesh)) : mesh);
    return meshes.at(-1);
  }

  private someOptions(): BodyOptions {
    const { random } = this;
    return {
      layers: random.pick([1, 1, 2, 0x80000000, 0]),
      mask: random.pick([0xffffffff, 0xffffffff, 1, 2]),
      castMargin: random.pick([0, 0, 0, 0.2]),
    };
  }
}

/** A burst outgrows the forecast, so its call is repeated. A cast in a floor's plane is left to the CPU. */
function someInputs(random: Random): Inputs {
  const inputs = randomInputs(random, random.pick([2, 30, 30, 600]), REACH);
  inputs.start[2] = inputs.end[2] = random.integer(-3, 3);
  return inputs;
}

async function editAndAsk(world: World, t: TestContext, seed: number, rounds: number): Promise<void> {
  const random = new Random(seed);
  const editor = new Editor(world, random);
  const checks: (() => Promise<void>)[] = [];
  let found = 0;
  for (let round = 0; round < rounds; round++) {
    if (round % 6 === 0) editor.resize(random.pick([0, 3, 9, 32, 33, 70, 130, 400]));
    for (let edits = random.integer(0, 3); edits > 0; edits--) editor.edit();
    const fresh = await t.world('cpu');
    editor.copyTo(fresh);
    for (let calls = random.integer(0, 2); calls > 0; calls--) {
      const [name, inputs] = [random.pick(QUERY_NAMES), someInputs(random)];
      const [actual, expected] = [world, fresh].map((asked) => QUERIES[name].ask(asked, inputs));
      checks.push(async () => {
        const wanted = plain(await expected);
        expectSameResult(name, await actual, wanted, `seed ${seed}, round ${round}: ${name}`);
        found += wanted.count ?? wanted.length;
      });
    }
    fresh.destroy();
    if (random.next() < 0.25) for (const check of checks.splice(0, random.integer(1, 8))) await check();
  }
  for (const check of checks) await check();
  expect(found).to.be.above(1000);
}

testBackends('a world that is edited at random answers as a fresh one does', (world, t) =>
  editAndAsk(world, t, 4, 150),
);
