import type { Scene } from '../scene/scene.js';
import { COPY_DST, INDIRECT, SizedBuffer, StagingPool, UNIFORM, type Traffic } from './buffers.js';
import {
  EFFORT_LIMIT,
  HEADER,
  packParams,
  PARAMS_BYTES,
  WORK_HEADER_WORDS,
  WORKGROUP_SIZE,
  type Params,
} from './layout.js';
import { Pipelines, type Kernel, type Program } from './programs.js';
import { SceneMirror } from './scene-mirror.js';

const INDIRECT_BYTES = 12;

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
  readonly device: GPUDevice;
  readonly mirror: SceneMirror;
  readonly input: SizedBuffer;
  readonly staging: StagingPool;
  private readonly work: SizedBuffer;
  private readonly output: SizedBuffer;
  private readonly uniforms: GPUBuffer;
  private readonly indirect: GPUBuffer;
  private readonly pipelines: Pipelines;
  private readonly traffic: Traffic;
  private readonly packed = new DataView(new ArrayBuffer(PARAMS_BYTES));
  private bindGroups: { entries: Required<GPUBufferBinding>[]; bindGroup: GPUBindGroup }[] = [];
  private sceneParams: Params = {};
  private serial = 0;
  private stamp = 0;
  private encoder: GPUCommandEncoder | undefined;
  private bindGroup: GPUBindGroup | undefined;

  constructor(device: GPUDevice, traffic: Traffic) {
    this.device = device;
    this.traffic = traffic;
    this.pipelines = Pipelines.of(device);
    this.mirror = new SceneMirror(device, traffic);
    this.input = new SizedBuffer(device, 'input', traffic);
    this.work = new SizedBuffer(device, 'work', traffic);
    this.output = new SizedBuffer(device, 'output', traffic);
    this.staging = new StagingPool(device);
    this.uniforms = device.createBuffer({ label: 'octohit params', size: PARAMS_BYTES, usage: UNIFORM | COPY_DST });
    this.indirect = device.createBuffer({
      label: 'octohit dispatch',
      size: INDIRECT_BYTES,
      usage: INDIRECT | COPY_DST,
    });
  }

  useScene(scene: Scene): void {
    this.mirror.update(scene);
    const worldReach = scene.tree.box.reduce((reach, side) => Math.max(reach, Math.abs(side)), 0);
    this.sceneParams = { worldReach, firstMotion: this.mirror.firstMotion, effortLimit: EFFORT_LIMIT };
  }

  /** Starts a job whose input is written, and that will be read back. */
  open(workWords: number, outputWords: number): void {
    this.output.fit(4 * (HEADER.HEADER_WORDS + outputWords));
    const whole = ({ buffer, size }: SizedBuffer): Required<GPUBufferBinding> => ({ buffer, offset: 0, size });
    this.openOn(whole(this.input), whole(this.output), workWords);
    this.commands().clearBuffer(this.output.buffer, 0, 4 * HEADER.HEADER_WORDS);
  }

  /** Starts a job on the given input and output. */
  openOn(input: Required<GPUBufferBinding>, output: Required<GPUBufferBinding>, workWords: number): void {
    this.work.fit(4 * (WORK_HEADER_WORDS + workWords));
    const whole = (buffer: GPUBuffer): Required<GPUBufferBinding> => ({ buffer, offset: 0, size: buffer.size });
    const entries = [...[this.uniforms, ...this.mirror.buffers].map(whole), input, whole(this.work.buffer), output];
    this.bindGroup = this.bindGroupOf(entries);
    // Odd, so that no number of dispatches adds up to the stamp of another number.
    this.serial = ((this.serial + 2) % 2 ** 20) | 1;
    this.stamp = 0;
  }

  /** For the commands of the next submission, which also starts with an empty queue. */
  setParams(params: Params): void {
    packParams({ ...this.sceneParams, serial: this.serial, ...params }, this.packed);
    this.device.queue.writeBuffer(this.uniforms, 0, this.packed.buffer);
    this.traffic.bytesUploaded += PARAMS_BYTES;
    this.commands().clearBuffer(this.work.buffer, 0, 4 * WORK_HEADER_WORDS);
  }

  dispatch(program: Program, kernel: Kernel, threads: number): void {
    const pass = this.beginPass(program, kernel);
    pass.dispatchWorkgroups(Math.max(1, Math.ceil(threads / WORKGROUP_SIZE)));
    pass.end();
  }

  /** Runs a kernel on what earlier ones have queued. */
  dispatchQueued(program: Program, kernel: Kernel): void {
    this.dispatch(program, 'plan', 1);
    // A dispatch can't take its size from a buffer that it writes.
    this.commands().copyBufferToBuffer(this.work.buffer, 0, this.indirect, 0, INDIRECT_BYTES);
    const pass = this.beginPass(program, kernel);
    pass.dispatchWorkgroupsIndirect(this.indirect, 0);
    pass.end();
  }

  submit(): void {
    const { encoder } = this;
    this.encoder = undefined;
    if (encoder) this.device.queue.submit([encoder.finish()]);
  }

  submitRead(outputWords: number): PendingRead {
    const bytes = 4 * (HEADER.HEADER_WORDS + outputWords);
    const staging = this.staging.take(bytes);
    this.commands().copyBufferToBuffer(this.output.buffer, 0, staging, 0, bytes);
    this.submit();
    this.traffic.readBacks++;
    this.traffic.bytesReadBack += bytes;
    return { staging, bytes, stamp: this.stamp };
  }

  destroy(): void {
    for (const buffer of [this.uniforms, this.indirect, ...this.mirror.buffers]) buffer.destroy();
    for (const { buffer } of [this.input, this.work, this.output]) buffer.destroy();
    this.staging.close();
  }

  private commands(): GPUCommandEncoder {
    return (this.encoder ??= this.device.createCommandEncoder({ label: 'octohit' }));
  }

  private beginPass(program: Program, kernel: Kernel): GPUComputePassEncoder {
    const pass = this.commands().beginComputePass({ label: kernel });
    pass.setPipeline(this.pipelines.get(program, kernel));
    pass.setBindGroup(0, this.bindGroup ?? null);
    this.stamp = (this.stamp + this.serial) >>> 0;
    this.traffic.dispatches++;
    return pass;
  }

  /** The last few are kept: a caller of castBuffers may take turns between buffers. */
  private bindGroupOf(entries: Required<GPUBufferBinding>[]): GPUBindGroup {
    const known = this.bindGroups.find((kept) =>
      kept.entries.every(
        ({ buffer, offset, size }, i) =>
          buffer === entries[i].buffer && offset === entries[i].offset && size === entries[i].size,
      ),
    );
    if (known) return known.bindGroup;
    const bindGroup = this.device.createBindGroup({
      layout: this.pipelines.bindGroupLayout,
      entries: entries.map((resource, binding) => ({ binding, resource })),
    });
    this.bindGroups = [{ entries, bindGroup }, ...this.bindGroups.slice(0, 15)];
    return bindGroup;
  }
}
