// What a GPU world does in WebAssembly. Worlds share the module, so each case has a process of its own.
import { buildMesh, createWorld } from 'octohit';
import { Random } from '../../support/random.js';
import { plate } from '../../support/shapes.js';
import { expect, test } from '../harness/index.js';

const COUNT = 600_000;

/** What the child process runs. */
export async function job(gpu: GPU, cells: number, destroysEarly: boolean): Promise<void> {
  const memories: WeakRef<WebAssembly.Memory>[] = [];
  let fractions = 0;
  const { Instance } = WebAssembly;
  WebAssembly.Instance = function (module, imports) {
    const { exports } = new Instance(module, imports);
    memories.push(new WeakRef(exports.memory));
    const findFractions = (count: number, ...rest) => ((fractions += count), exports.findFractions(count, ...rest));
    return { exports: { ...exports, findFractions } };
  };
  const world = await createWorld({ backend: 'gpu', gpu });
  const mesh = buildMesh(plate(1, cells));
  world.addBody(mesh);
  const random = new Random(171);
  const start = new Float32Array(3 * COUNT).map((_, i) => (i % 3 === 2 ? 1 : random.between(-1, 1)));
  const pending = world.castSegments({ start, end: start.map((value, i) => (i % 3 === 2 ? -1 : value)) });
  if (destroysEarly) world.destroy();
  const { count } = await pending;
  await new Promise((resume) => setTimeout(resume));
  globalThis.gc();
  const megabytes = memories.reduce((sum, memory) => sum + (memory.deref()?.buffer.byteLength ?? 0) / 2 ** 20, 0);
  console.log(JSON.stringify({ count, fractions, megabytes, heldBytes: mesh.byteLength }));
  world.destroy();
}

function runJob(cells: number, destroysEarly: boolean) {
  const script = `
    import { create } from 'webgpu';
    import { job } from '${import.meta.url}';
    await job(create([]), ${cells}, ${destroysEarly});`;
  const { execFileSync } = process.getBuiltinModule('node:child_process');
  const flags = ['--expose-gc', '--input-type=module', '-e', script];
  return JSON.parse(execFileSync(process.execPath, flags, { encoding: 'utf8', stdio: 'pipe', timeout: 120_000 }));
}

test(
  'the module works out the fractions of a large batch, in little memory',
  () => {
    const { count, fractions, megabytes } = runJob(2, false);
    expect([count, fractions]).to.eql([COUNT, COUNT]);
    expect(megabytes).to.be.below(16);
  },
  { heavy: true },
);

test(
  'a call that outlasts its world leaves no copy of a mesh there',
  () => {
    const { fractions, megabytes, heldBytes } = runJob(400, true);
    expect(fractions).to.equal(COUNT);
    expect(heldBytes).to.be.above(16 * 2 ** 20);
    expect(megabytes).to.be.below(16);
  },
  { heavy: true },
);
