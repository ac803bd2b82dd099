import type { Kernel } from '../../queries/filters.js';
import type { Bus } from './buffers.js';
import { DeviceUnavailable, firstFault, reasonOf } from './faults.js';
import { isFirefox } from './firefox.js';
import { HEADER } from './layout.js';
import { Pipelines } from './pipelines.js';
import { copyWords } from './spare-words.js';
import { Workspace, type PendingRead } from './workspace.js';

const MAP_MODE_READ = 1;
/** Milliseconds to wait for word of a loss, which can come after the failures that it causes. */
const LOSS_NOTICE = 200;
/** Firefox looks for finished work on a 100 ms timer, and whenever something is submitted. */
const NUDGE_INTERVAL = 2;

/** Runs work on a device so that no failure goes unseen: errors, lost devices and work that never ran. */
export class DeviceLink {
  readonly pipelines: Pipelines;
  isLost = false;
  workspace: Workspace | undefined;
  /** Whether everything sent to the workspace so far went well. If not, its copy of the scene may be wrong. */
  private isSound = Promise.resolve(true);
  private readonly onLoss = new Set<() => void>();
  private readonly needsNudging = isFirefox();

  constructor(private readonly bus: Bus) {
    this.pipelines = Pipelines.of(bus.device);
  }

  markLost(): void {
    this.isLost = true;
    for (const wake of this.onLoss) wake();
    this.release();
  }

  release(): void {
    this.workspace?.destroy();
    this.workspace = undefined;
    this.isSound = Promise.resolve(true);
  }

  /** Rejects with ShaderRefused, or with DeviceUnavailable if the device is lost meanwhile. */
  async compile(kernels: readonly Kernel[]): Promise<void> {
    try {
      await this.unlessLost(this.pipelines.compile(kernels));
    } catch (error) {
      await this.expectLoss();
      throw error;
    }
  }

  /** Submits before it returns. Resolves to false if the work rests on earlier work that failed. */
  async send(encode: (workspace: Workspace) => void): Promise<boolean> {
    if (this.isLost) throw new DeviceUnavailable('the GPU device was lost');
    let hasEncoded = false;
    const fault = firstFault(this.bus.device, () => {
      this.bus.meter.time(() => encode((this.workspace ??= new Workspace(this.bus))));
      hasEncoded = true;
    });
    const { workspace, isSound: wasSound } = this;
    this.isSound = Promise.all([wasSound, fault]).then(([sound, error]) => sound && !error);
    if (!hasEncoded) this.release();

    const [sound, cause] = await this.unlessLost(Promise.all([wasSound, fault]));
    if (!sound || !cause) return sound;
    if (cause instanceof DeviceUnavailable) throw cause;
    this.pipelines.forgetHasty();
    if (workspace === this.workspace) this.release();
    await this.expectLoss();
    throw new Error(`the GPU failed: ${reasonOf(cause)}`, { cause });
  }

  /** Submits before it returns, and resolves to the words read back, or to undefined if the job must be repeated. */
  async read(encode: (workspace: Workspace) => PendingRead): Promise<Uint32Array | undefined> {
    let job: { read: PendingRead; workspace: Workspace; mapping: Promise<unknown> } | undefined;
    let nudging: ReturnType<typeof setInterval> | undefined;
    let isReusable = false;
    try {
      const sent = this.send((workspace) => {
        const read = encode(workspace);
        const mapping = read.staging
          .mapAsync(MAP_MODE_READ, 0, read.bytes)
          .catch((error: unknown) => error ?? 'failed');
        job = { read, workspace, mapping };
      });
      if (this.needsNudging)
        nudging = setInterval(() => {
          this.bus.device.queue.submit([]);
        }, NUDGE_INTERVAL);
      if (!(await sent) || !job) return undefined;
      const { staging, bytes, stamp } = job.read;
      const words = (await this.unlessLost(job.mapping))
        ? undefined
        : this.bus.meter.time(() => copyOut(staging, bytes));
      isReusable = words?.[HEADER.stamp] === stamp;
      // Where an earlier job's kernels did not run, its patches are missing too.
      if (isReusable) return job.workspace === this.workspace ? words : undefined;
      if (words && job.workspace === this.workspace) this.release();
      await this.expectLoss();
      if (!words) throw new DeviceUnavailable('a read-back could not be mapped');
      throw new Error('the GPU failed: its kernels did not all run');
    } finally {
      clearInterval(nudging);
      job?.workspace.staging.give(job.read.staging, isReusable);
    }
  }

  /** Throws DeviceUnavailable if the device turns out to be lost. */
  private async expectLoss(): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    await this.unlessLost(new Promise((resolve) => (timer = setTimeout(resolve, LOSS_NOTICE)))).finally(() => {
      clearTimeout(timer);
    });
  }

  /** Not Promise.race with `device.lost`, which would keep every result for as long as the device lives. */
  private unlessLost<Value>(promise: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      const wake = (): void => {
        reject(new DeviceUnavailable('the GPU device was lost'));
      };
      if (this.isLost) wake();
      this.onLoss.add(wake);
      void promise.then(resolve, reject).finally(() => this.onLoss.delete(wake));
    });
  }
}

/** The words, or undefined if the mapping is gone. */
function copyOut(staging: GPUBuffer, bytes: number): Uint32Array | undefined {
  try {
    const words = copyWords(new Uint32Array(staging.getMappedRange(0, bytes)));
    staging.unmap();
    return words;
  } catch {
    return undefined;
  }
}
