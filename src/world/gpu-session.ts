import { DeviceLink } from '../gpu/device-link.js';
import { GpuBackend } from '../gpu/gpu-backend.js';
import type { OpenedDevice } from '../gpu/open-device.js';
import { findMisfit } from '../gpu/scene-mirror.js';
import type { Body } from '../scene/body.js';
import type { Scene } from '../scene/scene.js';
import type { QueryRunner } from './query-runner.js';
import type { WorldOptions } from './types.js';

type LossListener = (info: GPUDeviceLostInfo) => void;

/** A device outlives its worlds, and a callback on `lost` can't be taken off again. So each device gets just one. */
const listenersOfDevice = /* @__PURE__ */ new WeakMap<GPUDevice, Set<LossListener>>();

function listenForLoss(device: GPUDevice, listener: LossListener): () => void {
  const listeners = listenersOfDevice.get(device) ?? watch(device);
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function watch(device: GPUDevice): Set<LossListener> {
  const listeners = new Set<LossListener>();
  listenersOfDevice.set(device, listeners);
  void device.lost.then((info) => {
    listenersOfDevice.delete(device);
    // Each by itself, so that one that throws can't keep the others from hearing.
    for (const listener of listeners) void Promise.resolve(info).then(listener);
  });
  return listeners;
}

/** A world's time on a device: from its start until the device is lost, the world outgrows it, or is destroyed. */
export class GpuSession {
  readonly info: GPUAdapterInfo | undefined;
  private readonly runner: QueryRunner;
  private readonly link: DeviceLink;
  /** Only for a device of the world's own. */
  private readonly opened: OpenedDevice | undefined;
  private readonly insistsOnGpu: boolean;
  private readonly stopListening: () => void;
  private isClosed = false;
  private willFree = false;

  constructor(
    runner: QueryRunner,
    device: GPUDevice,
    opened: OpenedDevice | undefined,
    { backend, onDeviceLost }: WorldOptions,
  ) {
    this.runner = runner;
    this.opened = opened;
    this.info = opened?.info ?? device.adapterInfo;
    this.insistsOnGpu = backend === 'gpu';
    this.link = new DeviceLink(device, runner.totals, runner.time);
    runner.gpu = new GpuBackend(this.link);
    this.stopListening = listenForLoss(device, (info) => {
      runner.gpu = undefined;
      this.link.markLost();
      if (!this.isClosed) onDeviceLost?.(info);
    });
  }

  get isShared(): boolean {
    return !this.opened;
  }

  /** Before a body joins the scene: throws, or moves the world to the CPU, if the device has no room for it. */
  admit(scene: Scene, body: Body): void {
    const misfit = this.runner.gpu && findMisfit(this.link.device, scene, body.mesh, body.index);
    if (!misfit) return;
    if (this.insistsOnGpu) throw new RangeError(`mesh does not fit the GPU: ${misfit}`);
    this.runner.gpu = undefined;
    this.close();
  }

  /** Once for any number of removals in a row. Submitted work keeps what it reads, and a repeat uploads it again. */
  freeMeshesSoon(scene: Scene): void {
    if (this.willFree) return;
    this.willFree = true;
    queueMicrotask(() => {
      this.willFree = false;
      if (this.isClosed || !this.runner.gpu) return;
      // A failure here marks the workspace, and the next query makes a new one.
      this.link
        .send(({ mirror }) => {
          mirror.updateMeshes(scene);
        })
        .catch(() => undefined);
    });
  }

  /** Frees everything once the pending queries are done. */
  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.runner.whenIdle(() => {
      this.stopListening();
      this.link.release();
      this.opened?.device.destroy();
    });
  }
}
