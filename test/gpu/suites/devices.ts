// Where a world runs, and that a GPU world's answers really come from the GPU.
import { createWorld } from 'octohit';
import { runSampleJob, SAMPLE_ANSWERS, SAMPLE_CASTS } from '../../support/sample-job.js';
import { expect, expectRejection, test } from '../harness/index.js';

test('the runtime gives devices at the default limits of its mode', async (t) => {
  const { limits } = await t.device();
  expect(limits.maxStorageBufferBindingSize).to.equal(128 * 2 ** 20);
  expect(limits.maxComputeInvocationsPerWorkgroup).to.equal(t.runtime === 'compat' ? 128 : 256);
});

/** Counts the calls of a method of one object, and passes their results to `onResult`. */
function watch(object, method, onResult = () => {}) {
  const original = object[method].bind(object);
  const watcher = { calls: 0 };
  object[method] = (...args) => {
    watcher.calls++;
    const result = original(...args);
    onResult(result);
    return result;
  };
  return watcher;
}

test("a world takes the caller's device, and leaves it working", async (t) => {
  const device = await t.device();
  const destroyed = watch(device, 'destroy');
  const submitted = watch(device.queue, 'submit');
  for (const backend of ['auto', 'gpu']) {
    submitted.calls = 0;
    const world = await createWorld({ backend, device });
    expect(await runSampleJob(world)).to.deep.equal({ backend: 'gpu', ...SAMPLE_ANSWERS });
    expect(submitted.calls).to.be.above(0);
    world.destroy();
  }
  await device.queue.onSubmittedWorkDone();
  expect(destroyed.calls).to.equal(0);
});

test('a world gets a device of its own', async (t) => {
  const world = await t.world('gpu', { gpu: t.gpu });
  expect(await runSampleJob(world)).to.deep.equal({ backend: 'gpu', ...SAMPLE_ANSWERS });
});

test("without an adapter 'gpu' rejects and 'auto' takes the CPU", async () => {
  const gpu = { requestAdapter: async () => null };
  await expectRejection(createWorld({ backend: 'gpu', gpu }), /adapter/i);
  expect(await runSampleJob(await createWorld({ gpu }))).to.deep.equal({ backend: 'cpu', ...SAMPLE_ANSWERS });
});

test("'auto' passes over a software adapter", async (t) => {
  const { info } = await t.gpu.requestAdapter();
  // Firefox keeps the names to itself.
  const names = [info.architecture, info.device, info.description].join();
  const isSoftware = info.isFallbackAdapter || /swiftshader|llvmpipe/i.test(names);
  expect((await t.world('auto', { gpu: t.gpu })).backend).to.equal(isSoftware ? 'cpu' : 'gpu');
});

test('no answer comes from a GPU world whose kernels do not run', async (t) => {
  const device = await t.device();
  let sabotaged = false;
  watch(device, 'createCommandEncoder', (encoder) =>
    watch(encoder, 'beginComputePass', (pass) => {
      if (sabotaged) pass.dispatchWorkgroups = () => {};
    }),
  );
  const world = await t.world('gpu', { device });
  expect(await runSampleJob(world)).to.deep.equal({ backend: 'gpu', ...SAMPLE_ANSWERS });

  sabotaged = true;
  for (const mode of ['closest', 'any', 'all']) await expectRejection(world.castSegments({ ...SAMPLE_CASTS, mode }));
  await expectRejection(world.findContacts());
  await expectRejection(world.findIntersections());
});

test(
  'a world runs in a worker, on either backend',
  async () => {
    const worker = new Worker(new URL('../../support/sample-job.worker.ts', import.meta.url), { type: 'module' });
    try {
      for (const backend of ['gpu', 'cpu']) {
        const reply = new Promise((resolve, reject) => {
          worker.onmessage = ({ data }) => resolve(data);
          worker.onerror = ({ message }) => reject(new Error(message));
        });
        worker.postMessage(backend);
        expect(await reply).to.deep.equal({ backend, ...SAMPLE_ANSWERS });
      }
    } finally {
      worker.terminate();
    }
  },
  { runtimes: ['chromium', 'deno', 'firefox'] },
);
