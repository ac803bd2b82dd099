// Watches what a world does with a device, from outside the engine, and makes the device fail on demand.
import type { WorldOptions } from 'octohit';
import type { TestContext } from '../gpu/harness/index.js';

export const FAULTS = [
  'out of memory',
  'a failed map',
  'a mapped range that cannot be allocated',
  'a validation error in the commands',
  'a validation error in an upload',
  'dispatches that silently do nothing',
  'a plan of queued work that silently does nothing',
  'a submission that silently does nothing',
] as const;
export type Fault = (typeof FAULTS)[number];

const noCounts = () => ({
  /** Buffers, bind groups, shader modules and pipelines. */
  created: 0,
  shaderModules: 0,
  pipelines: 0,
  /** Those of the pipelines that were made without waiting, which stalls the device. */
  blockingPipelines: 0,
  writeBufferCalls: 0,
  bytesUploaded: 0,
  bytesSinceSubmit: 0,
  mostBytesBetweenSubmits: 0,
  readBacks: 0,
  bytesReadBack: 0,
  /** But for the empty ones, which part large uploads and nudge Firefox. */
  submitCalls: 0,
  /** Those of the submit calls that hold a dispatch. */
  submissions: 0,
  workgroups: 0,
  mostWorkgroupsInASubmission: 0,
  widestDispatch: 0,
  largestBinding: 0,
});

/** Replaces a method on one object. The replacement gets the original first. */
function intercept(target, method: string, replacement): void {
  const original = target[method].bind(target);
  target[method] = (...args) => replacement(original, ...args);
}

export class DeviceSpy {
  counts = noCounts();
  /** Every buffer that has not been destroyed. */
  readonly buffers = new Set<GPUBuffer>();
  /** Errors that no error scope caught. */
  readonly uncaught: string[] = [];
  /** Strikes every operation of its kind while it is set. */
  fault: Fault | undefined;
  strikes = 0;
  /** The first words of the latest read-back. */
  lastHeader = new Uint32Array(0);
  private readonly scopes: { filter: string; error?: GPUError }[] = [];
  private readonly unawaited = new Set<GPUComputePipeline>();
  private readonly workgroupsOf = new WeakMap<GPUCommandBuffer, number>();

  constructor(readonly device: GPUDevice) {
    device.addEventListener('uncapturederror', (event) => this.uncaught.push(event.error.message));
    // Some implementations give a new object for the queue each time.
    Object.defineProperty(device, 'queue', { value: device.queue });
    this.watchScopes();
    this.watchQueue();
    intercept(device, 'createBuffer', (create, descriptor) => this.createBuffer(create, descriptor));
    intercept(device, 'createCommandEncoder', (create, descriptor) => this.watchEncoder(create(descriptor)));
    for (const kind of ['Buffer', 'BindGroup', 'ShaderModule', 'ComputePipeline', 'ComputePipelineAsync']) {
      intercept(device, `create${kind}`, (create, descriptor) => {
        this.counts.created++;
        if (kind === 'ShaderModule') this.counts.shaderModules++;
        if (kind.startsWith('ComputePipeline')) this.counts.pipelines++;
        for (const { resource } of descriptor.entries ?? []) {
          const bound = resource.size ?? resource.buffer.size - (resource.offset ?? 0);
          this.counts.largestBinding = Math.max(this.counts.largestBinding, bound);
        }
        const created = create(descriptor);
        if (kind === 'ComputePipeline') this.noteSynchronousPipeline(created);
        return created;
      });
    }
  }

  get bytesHeld(): number {
    return [...this.buffers].reduce((sum, buffer) => sum + buffer.size, 0);
  }

  /** What the device was asked to do during `work`. */
  async measure(work: () => unknown) {
    const counts = (this.counts = noCounts());
    await work();
    this.counts = noCounts();
    return counts;
  }

  /** Firefox can safely be asked in no other way, so there it blocks only if it is used without being awaited. */
  private noteSynchronousPipeline(pipeline: GPUComputePipeline): void {
    if (globalThis.navigator?.userAgent.includes('Firefox/')) {
      this.unawaited.add(pipeline);
      queueMicrotask(() => this.unawaited.delete(pipeline));
    } else this.counts.blockingPipelines++;
  }

  private suffers(fault: Fault): boolean {
    if (this.fault === fault) this.strikes++;
    return this.fault === fault;
  }

  private watchScopes(): void {
    intercept(this.device, 'pushErrorScope', (push, filter) => {
      this.scopes.push({ filter });
      push(filter);
    });
    intercept(this.device, 'popErrorScope', (pop) => {
      const scope = this.scopes.pop();
      return pop().then((error) => scope?.error ?? error);
    });
  }

  private watchQueue(): void {
    intercept(this.device.queue, 'writeBuffer', (write, buffer, offset, data, from = 0, size) => {
      const element = data.BYTES_PER_ELEMENT ?? 1;
      size ??= data.byteLength / element - from;
      this.counts.writeBufferCalls++;
      this.counts.bytesUploaded += size * element;
      this.counts.bytesSinceSubmit += size * element;
      this.counts.mostBytesBetweenSubmits = Math.max(this.counts.mostBytesBetweenSubmits, this.counts.bytesSinceSubmit);
      write(buffer, this.suffers('a validation error in an upload') ? buffer.size + 4 : offset, data, from, size);
    });
    intercept(this.device.queue, 'submit', (submit, commands) => {
      const { counts } = this;
      const workgroups = commands.reduce((sum, command) => sum + this.workgroupsOf.get(command), 0);
      counts.bytesSinceSubmit = 0;
      if (commands.length) counts.submitCalls++;
      if (workgroups) counts.submissions++;
      counts.workgroups += workgroups;
      counts.mostWorkgroupsInASubmission = Math.max(counts.mostWorkgroupsInASubmission, workgroups);
      if (!this.suffers('a submission that silently does nothing')) submit(commands);
    });
  }

  private watchEncoder(encoder: GPUCommandEncoder): GPUCommandEncoder {
    let workgroups = 0;
    intercept(encoder, 'beginComputePass', (begin, descriptor) => {
      const pass = begin(descriptor);
      intercept(pass, 'setPipeline', (set, pipeline) => {
        if (this.unawaited.delete(pipeline)) this.counts.blockingPipelines++;
        set(pipeline);
      });
      intercept(pass, 'dispatchWorkgroups', (dispatch, x, y = 1, z = 1) => {
        workgroups += x * y * z;
        this.counts.widestDispatch = Math.max(this.counts.widestDispatch, x, y, z);
        if (descriptor?.label === 'plan' && this.suffers('a plan of queued work that silently does nothing')) return;
        if (!this.suffers('dispatches that silently do nothing')) dispatch(x, y, z);
      });
      return pass;
    });
    intercept(encoder, 'finish', (finish, descriptor) => {
      if (this.suffers('a validation error in the commands')) encoder.popDebugGroup();
      const commands = finish(descriptor);
      this.workgroupsOf.set(commands, workgroups);
      return commands;
    });
    return encoder;
  }

  private createBuffer(create, descriptor: GPUBufferDescriptor): GPUBuffer {
    const buffer = this.suffers('out of memory') ? this.failToAllocate(create, descriptor) : create(descriptor);
    this.buffers.add(buffer);
    if (descriptor.mappedAtCreation) this.counts.bytesUploaded += descriptor.size;
    intercept(buffer, 'destroy', (destroy) => {
      this.buffers.delete(buffer);
      destroy();
    });
    intercept(buffer, 'mapAsync', (map, mode, offset = 0, size = buffer.size - offset) => {
      if (this.suffers('a failed map')) return Promise.reject(new DOMException('The map failed', 'OperationError'));
      if (mode === GPUMapMode.READ) this.counts.readBacks++;
      this.counts[mode === GPUMapMode.READ ? 'bytesReadBack' : 'bytesUploaded'] += size;
      return map(mode, offset, size);
    });
    intercept(buffer, 'getMappedRange', (getRange, ...range) => {
      if (this.suffers('a mapped range that cannot be allocated')) throw new RangeError('Allocation failed');
      const bytes = getRange(...range);
      this.lastHeader = new Uint32Array(bytes.slice(0, 64));
      return bytes;
    });
    return buffer;
  }

  /** As a device without memory does: an invalid buffer, and an error for the innermost scope that asks for it. */
  private failToAllocate(create, descriptor: GPUBufferDescriptor): GPUBuffer {
    this.device.pushErrorScope('validation');
    const buffer = create({
      ...descriptor,
      usage: descriptor.usage | GPUBufferUsage.MAP_READ | GPUBufferUsage.STORAGE,
    });
    void this.device.popErrorScope();
    const scope = this.scopes.findLast(({ filter }) => filter === 'out-of-memory');
    if (scope) scope.error ??= { message: 'Out of memory' } as GPUError;
    else this.uncaught.push('Out of memory');
    return buffer;
  }
}

let shared: Promise<DeviceSpy> | undefined;

/** A GPU world on a watched device at the default limits. Tests share the device, because compiling is slow. */
export async function spyingWorld(t: TestContext, options?: WorldOptions) {
  shared ??= t.gpu.requestAdapter().then(async (adapter) => new DeviceSpy(await adapter.requestDevice()));
  const spy = await shared;
  Object.assign(spy, { fault: undefined, strikes: 0 });
  spy.buffers.clear();
  spy.uncaught.length = 0;
  return { spy, device: spy.device, world: await t.world('gpu', { device: spy.device, ...options }) };
}
