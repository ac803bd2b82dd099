// Firefox looks for finished work every 100 ms, and on each submission. So while a read-back waits, it gets empty ones.
import { runSampleJob, SAMPLE_CASTS } from '../../support/sample-job.js';
import { expect, test, type TestContext } from '../harness/index.js';

/** Timers fire in order, so a nudge that is due gets its turns however slow the machine is. */
async function letTimersRun(): Promise<void> {
  for (let turn = 0; turn < 10; turn++) await new Promise((resume) => setTimeout(resume, 5));
}

/** A world with its kernels compiled, on a device that counts empty submissions and can hold back its read-backs. */
async function rig(t: TestContext) {
  const device = await t.device();
  const { queue } = device;
  const [submit, createBuffer] = [queue.submit.bind(queue), device.createBuffer.bind(device)];
  let nudges = 0;
  let held: Promise<void> | undefined;
  let onMap = () => {};
  Object.defineProperty(device, 'queue', { value: queue });
  queue.submit = (commands: GPUCommandBuffer[]) => {
    if (commands.length === 0) nudges++;
    return submit(commands);
  };
  device.createBuffer = (descriptor) => {
    const buffer = createBuffer(descriptor);
    const map = buffer.mapAsync.bind(buffer);
    buffer.mapAsync = async (...range) => {
      onMap();
      await map(...range);
      await held;
    };
    return buffer;
  };
  const world = await t.world('gpu', { device });
  await runSampleJob(world);

  return {
    world,
    device,
    async countNudges(): Promise<number> {
      nudges = 0;
      await letTimersRun();
      return nudges;
    },
    /** Resolves once a cast waits for its read-back, which arrives only after `release`. */
    async stalledCast() {
      let release;
      held = new Promise((resolve) => (release = resolve));
      const isWaiting = new Promise<void>((resolve) => (onMap = resolve));
      const hits = world.castSegments(SAMPLE_CASTS);
      await isWaiting;
      return { hits, release };
    },
  };
}

test('only Firefox is nudged, and only while a read-back waits', async (t) => {
  const { countNudges, stalledCast } = await rig(t);
  expect(await countNudges(), 'before').to.equal(0);
  const { hits, release } = await stalledCast();
  if (t.runtime === 'firefox') expect(await countNudges(), 'while waiting').to.be.at.least(5);
  else expect(await countNudges(), 'while waiting').to.equal(0);
  release();
  expect((await hits).count).to.equal(1);
  expect(await countNudges(), 'after').to.equal(0);
});

test(
  'the nudges end when the device is lost in mid-wait',
  async (t) => {
    const { world, device, countNudges, stalledCast } = await rig(t);
    const { hits } = await stalledCast();
    device.destroy();
    expect((await hits).count).to.equal(1);
    expect(world.backend).to.equal('cpu');
    expect(await countNudges()).to.equal(0);
  },
  { runtimes: ['firefox'] },
);
