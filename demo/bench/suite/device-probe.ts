import type { DeviceCounts, WorkCounts } from './results.js';

// The specification fixes these flags; Node has no globals for them unless its user installs some.
const MAP_READ = 0x1;
const MAP_WRITE = 0x2;
const COPY_SRC = 0x4;
const COPY_DST = 0x8;
const QUERY_RESOLVE = 0x200;

const MAX_TIMESTAMPS = 4096;
/** With its `COUNT_WORK` constant set, a kernel adds its counts to the words of each read-back from this one on. */
const FIRST_WORK_WORD = 4;

/** A view of `target` with some members replaced. Native methods still get the real object as `this`. */
function overlay<Target extends object>(target: Target, members: Partial<Target>): Target {
  return new Proxy(target, {
    get(_, key): unknown {
      const member: unknown = Reflect.get(key in members ? members : target, key);
      return typeof member === 'function' ? member.bind(target) : member;
    },
    set: (_, key, value) => Reflect.set(target, key, value),
  });
}

const noCounts = (): DeviceCounts & WorkCounts => ({
  bytesUp: 0,
  bytesDown: 0,
  readBacks: 0,
  dispatches: 0,
  objectsCreated: 0,
  nodes: 0,
  triangles: 0,
  bodies: 0,
});

/** Stands between a contender and its device and counts what passes, so that no figure rests on a library's word. */
export class DeviceProbe {
  /** To be given to the contender. */
  readonly device: GPUDevice;
  private counts = noCounts();
  private readonly timestamps: GPUQuerySet | undefined;
  private timestampCount = 0;
  private readonly countingModules = new WeakSet<GPUShaderModule>();

  /** Counting work slows octohit's kernels, so their time is taken with another probe. */
  constructor(
    private readonly real: GPUDevice,
    countWork: boolean,
  ) {
    if (real.features.has('timestamp-query')) {
      this.timestamps = real.createQuerySet({ type: 'timestamp', count: MAX_TIMESTAMPS });
    }
    const created = <Made>(made: Made): Made => {
      this.counts.objectsCreated++;
      return made;
    };
    this.device = overlay(real, {
      queue: this.watchQueue(real.queue),
      createBuffer: (descriptor) => created(this.createBuffer(descriptor)),
      createBindGroup: (descriptor) => created(real.createBindGroup(descriptor)),
      createShaderModule: (descriptor) => {
        const module = created(real.createShaderModule(descriptor));
        if (countWork && /override\s+COUNT_WORK/.test(descriptor.code)) this.countingModules.add(module);
        return module;
      },
      createComputePipeline: (descriptor) => created(real.createComputePipeline(this.withCounting(descriptor))),
      createComputePipelineAsync: (descriptor) =>
        created(real.createComputePipelineAsync(this.withCounting(descriptor))),
      createCommandEncoder: (descriptor) => this.watchEncoder(real.createCommandEncoder(descriptor)),
    });
  }

  /** What the device is asked to do during `call`. */
  async watch(call: () => Promise<void> | void): Promise<{ device: DeviceCounts; work: WorkCounts }> {
    this.counts = noCounts();
    this.timestampCount = 0;
    await call();
    const { nodes, triangles, bodies, ...device } = this.counts;
    const kernelTime = await this.readKernelTime();
    return {
      device: kernelTime === undefined ? device : { ...device, kernelTime },
      work: { nodes, triangles, bodies },
    };
  }

  dispose(): void {
    this.timestamps?.destroy();
  }

  private withCounting(descriptor: GPUComputePipelineDescriptor): GPUComputePipelineDescriptor {
    const { compute } = descriptor;
    if (!this.countingModules.has(compute.module)) return descriptor;
    return { ...descriptor, compute: { ...compute, constants: { ...compute.constants, COUNT_WORK: 1 } } };
  }

  private watchQueue(queue: GPUQueue): GPUQueue {
    return overlay(queue, {
      writeBuffer: (buffer, offset, data, first = 0, length) => {
        const elementSize = 'BYTES_PER_ELEMENT' in data ? Number(data.BYTES_PER_ELEMENT) : 1;
        const elements = length ?? data.byteLength / elementSize - first;
        this.counts.bytesUp += elements * elementSize;
        queue.writeBuffer(buffer, offset, data, first, elements);
      },
    });
  }

  /** Buffers go back into native calls, which refuse a proxy, so their methods are replaced in place. */
  private createBuffer(descriptor: GPUBufferDescriptor): GPUBuffer {
    const buffer = this.real.createBuffer(descriptor);
    if (descriptor.mappedAtCreation) this.counts.bytesUp += descriptor.size;
    if (!(descriptor.usage & MAP_READ)) return buffer;

    const [mapAsync, getMappedRange] = [buffer.mapAsync.bind(buffer), buffer.getMappedRange.bind(buffer)];
    buffer.mapAsync = (...args): Promise<void> => {
      this.counts.readBacks++;
      return mapAsync(...args);
    };
    buffer.getMappedRange = (...args): ArrayBuffer => {
      const range = getMappedRange(...args);
      if (!args[0] && range.byteLength >= 4 * (FIRST_WORK_WORD + 3)) {
        const [nodes, triangles, bodies] = new Uint32Array(range, 4 * FIRST_WORK_WORD, 3);
        this.counts.nodes += nodes;
        this.counts.triangles += triangles;
        this.counts.bodies += bodies;
      }
      return range;
    };
    return buffer;
  }

  private watchEncoder(encoder: GPUCommandEncoder): GPUCommandEncoder {
    const copy = encoder.copyBufferToBuffer.bind(encoder) as (...args: unknown[]) => void;
    return overlay(encoder, {
      copyBufferToBuffer: (source: GPUBuffer, ...rest: (GPUBuffer | number | undefined)[]) => {
        // The short form leaves out both offsets, and either form may leave out the size.
        const [offset, destination, size] = typeof rest[0] === 'number' ? [rest[0], rest[1], rest[3]] : [0, ...rest];
        const bytes = typeof size === 'number' ? size : source.size - Number(offset);
        if ((destination as GPUBuffer).usage & MAP_READ) this.counts.bytesDown += bytes;
        if (source.usage & MAP_WRITE) this.counts.bytesUp += bytes;
        copy(source, ...rest);
      },
      beginComputePass: (descriptor) => this.watchPass(encoder.beginComputePass({ ...descriptor, ...this.timePass() })),
    });
  }

  private timePass(): GPUComputePassDescriptor {
    const first = this.timestampCount;
    this.timestampCount += 2;
    if (!this.timestamps || this.timestampCount > MAX_TIMESTAMPS) return {};
    return {
      timestampWrites: { querySet: this.timestamps, beginningOfPassWriteIndex: first, endOfPassWriteIndex: first + 1 },
    };
  }

  private watchPass(pass: GPUComputePassEncoder): GPUComputePassEncoder {
    return overlay(pass, {
      dispatchWorkgroups: (...sizes) => {
        this.counts.dispatches++;
        pass.dispatchWorkgroups(...sizes);
      },
      dispatchWorkgroupsIndirect: (buffer, offset) => {
        this.counts.dispatches++;
        pass.dispatchWorkgroupsIndirect(buffer, offset);
      },
    });
  }

  private async readKernelTime(): Promise<number | undefined> {
    const { real, timestamps, timestampCount } = this;
    if (!timestamps || timestampCount === 0 || timestampCount > MAX_TIMESTAMPS) return undefined;
    const size = 8 * timestampCount;
    const resolved = real.createBuffer({ size, usage: QUERY_RESOLVE | COPY_SRC });
    const staging = real.createBuffer({ size, usage: MAP_READ | COPY_DST });
    const encoder = real.createCommandEncoder();
    encoder.resolveQuerySet(timestamps, 0, timestampCount, resolved, 0);
    encoder.copyBufferToBuffer(resolved, 0, staging, 0, size);
    real.queue.submit([encoder.finish()]);
    await staging.mapAsync(MAP_READ);
    const nanoseconds = new BigInt64Array(staging.getMappedRange()).reduce(
      (sum, at, i) => sum + (i % 2 ? at : -at),
      0n,
    );
    resolved.destroy();
    staging.destroy();
    return Number(nanoseconds) / 1e6;
  }
}
