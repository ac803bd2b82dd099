import { packWords } from '../../base/record.js';
import type { JobInput, Kernel, Placed, Resident } from '../../queries/filters.js';
import { PARAMS, type Params } from '../../queries/kernel-layout.js';
import type { SceneVersion } from '../../scene/scene.js';
import { BindGroups, whole, type Binding } from './bind-groups.js';
import { COPY_DST, SizedBuffer, UNIFORM, upload, type Bus } from './buffers.js';
import { HEADER, QUEUE, WORKGROUP_SIZE } from './layout.js';
import { Pipelines, PLAN } from './pipelines.js';
import { ResidentMirror } from './resident-mirror.js';
import { SceneMirror } from './scene-mirror.js';
import { StagingPool } from './staging-pool.js';

const HEADROOM = 1.25;
/** A caller of castBuffers may take turns between buffers. */
const JOB_GROUPS = 16;

/** A read-back that has been submitted, and the stamp that it must show. */
export interface PendingRead {
  staging: GPUBuffer;
  bytes: number;
  stamp: number;
}

/**
 * Everything that a world owns on its device, and the commands that use it. Calls in flight share the one set of
 * buffers, since the queue runs their writes and dispatches in order.
 */
export class Workspace {
  readonly mirror: SceneMirror;
  readonly staging: StagingPool;
  private readonly residents = new Map<Resident, ResidentMirror>();
  private readonly input: SizedBuffer;
  private readonly work: SizedBuffer;
  private readonly output: SizedBuffer;
  private readonly uniforms: GPUBuffer;
  private readonly pipelines: Pipelines;
  private readonly jobGroups: BindGroups;
  private readonly packed = new DataView(new ArrayBuffer(4 * PARAMS.size));
  private serial = 0;
  private stamp = 0;
  private encoder: GPUCommandEncoder | undefined;
  private sceneGroup: GPUBindGroup | null = null;
  private jobGroup: GPUBindGroup | null = null;

  constructor(private readonly bus: Bus) {
    const { device } = bus;
    this.pipelines = Pipelines.of(device);
    this.mirror = new SceneMirror(bus);
    this.input = new SizedBuffer(bus, 'input', HEADROOM);
    this.work = new SizedBuffer(bus, 'work', HEADROOM);
    this.output = new SizedBuffer(bus, 'output', HEADROOM);
    this.staging = new StagingPool(device);
    this.jobGroups = new BindGroups(device, this.pipelines.jobLayout, JOB_GROUPS);
    this.uniforms = device.createBuffer({ label: 'octohit params', size: 4 * PARAMS.size, usage: UNIFORM | COPY_DST });
  }

  useScene(scene: SceneVersion, needsFacings = false, placed?: Placed): void {
    this.sceneGroup = this.mirror.show(scene, needsFacings, placed);
  }

  copyOf(resident: Resident): ResidentMirror {
    const copy = this.residents.get(resident) ?? new ResidentMirror(this.bus, resident);
    this.residents.set(resident, copy);
    return copy;
  }

  evict(resident: Resident): void {
    this.residents.get(resident)?.destroy();
    this.residents.delete(resident);
  }

  /** Starts a job that will be read back, on columns to upload or on a buffer that is there. */
  open(source: JobInput['columns'] | GPUBuffer, workWords: number, outputWords: number): void {
    const { input, output } = this;
    const columns = 'length' in source ? source : [];
    input.fit(columns.reduce((bytes, column) => bytes + column.byteLength, 0));
    let at = 0;
    for (const column of columns) {
      input.write(at, column);
      at += column.byteLength;
    }
    output.fit(4 * (HEADER.size + outputWords));
    this.bind(whole('length' in source ? input.buffer : source), whole(output.buffer), workWords);
    this.commands().clearBuffer(output.buffer, 0, 4 * HEADER.size);
  }

  /** Starts a job on the caller's buffers. */
  openOn(input: Binding, output: Binding, workWords: number): void {
    this.input.fit(0);
    this.output.fit(0);
    this.bind(input, output, workWords);
  }

  /** For the commands of the next submission. */
  setParams(params: Params): void {
    packWords(PARAMS.fields, { ...params, serial: this.serial }, this.packed);
    upload(this.bus, this.uniforms, 0, this.packed);
  }

  clearQueue(): void {
    this.commands().clearBuffer(this.work.buffer, 0, 4 * QUEUE.size);
  }

  dispatch(kernel: Kernel, threads: number): void {
    const pass = this.beginPass(kernel);
    pass.dispatchWorkgroups(Math.max(1, Math.ceil(threads / WORKGROUP_SIZE)));
    pass.end();
  }

  /**
   * Runs a kernel on what earlier ones have queued, with as many threads as that could need. Those left over end at once,
   * and cost far less than an indirect dispatch: Dawn makes a buffer to validate each, in 0.7 ms on NVIDIA's driver.
   */
  dispatchQueued(kernel: Kernel, mostThreads: number): void {
    this.dispatch(PLAN, 1);
    this.dispatch(kernel, mostThreads);
  }

  submit(): void {
    const { encoder } = this;
    this.encoder = undefined;
    if (encoder) this.bus.device.queue.submit([encoder.finish()]);
  }

  submitRead(outputWords: number): PendingRead {
    const bytes = 4 * (HEADER.size + outputWords);
    const staging = this.staging.take(bytes);
    this.commands().copyBufferToBuffer(this.output.buffer, 0, staging, 0, bytes);
    this.submit();
    this.bus.meter.totals.readBacks++;
    this.bus.meter.totals.bytesReadBack += bytes;
    return { staging, bytes, stamp: this.stamp };
  }

  destroy(): void {
    for (const part of [this.uniforms, this.mirror, this.input, this.work, this.output]) part.destroy();
    for (const copy of this.residents.values()) copy.destroy();
    this.staging.close();
  }

  private bind(input: Binding, output: Binding, workWords: number): void {
    this.staging.age();
    this.work.fit(4 * (QUEUE.size + workWords));
    this.jobGroup = this.jobGroups.of([whole(this.uniforms), input, whole(this.work.buffer), output]);
    // Odd, so that no number of dispatches adds up to the stamp of another number.
    this.serial = ((this.serial + 2) % 2 ** 20) | 1;
    this.stamp = 0;
  }

  private commands(): GPUCommandEncoder {
    return (this.encoder ??= this.bus.device.createCommandEncoder({ label: 'octohit' }));
  }

  private beginPass(kernel: Kernel): GPUComputePassEncoder {
    const pass = this.commands().beginComputePass({ label: kernel.entryPoint });
    pass.setPipeline(this.pipelines.get(kernel));
    pass.setBindGroup(0, this.sceneGroup);
    pass.setBindGroup(1, this.jobGroup);
    this.stamp = (this.stamp + this.serial + 2 * this.mirror.patchCount) >>> 0;
    this.bus.meter.totals.dispatches++;
    return pass;
  }
}
