// TypeScript's DOM library has WebGPU's types, but not its constants.
const [MAP_READ, COPY_SRC, COPY_DST, QUERY_RESOLVE] = [0x1, 0x4, 0x8, 0x200];
const MAX_PASSES = 256;
const BYTES_PER_PASS = 16;

/** Milliseconds on the GPU. */
export interface PassTimes {
  /** Only the engine makes compute passes, and only the renderer makes render passes. */
  compute: number;
  render: number;
}

/** Adds timestamps to every pass that anyone encodes on a device. It needs the feature 'timestamp-query'. */
export class PassTimer {
  private readonly querySet: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  private readonly spareReaders: GPUBuffer[] = [];
  private kinds: (keyof PassTimes)[] = [];

  constructor(private readonly device: GPUDevice) {
    this.querySet = device.createQuerySet({ type: 'timestamp', count: 2 * MAX_PASSES });
    this.resolved = this.createBuffer(QUERY_RESOLVE | COPY_SRC);
    const createEncoder = device.createCommandEncoder.bind(device);
    device.createCommandEncoder = (descriptor) => {
      const encoder = createEncoder(descriptor);
      const [compute, render] = [encoder.beginComputePass.bind(encoder), encoder.beginRenderPass.bind(encoder)];
      encoder.beginComputePass = (pass) => compute({ ...pass, ...this.stamps('compute') });
      encoder.beginRenderPass = (pass) => render({ ...pass, ...this.stamps('render') });
      return encoder;
    };
  }

  /** The time of the passes since the last call. */
  async read(): Promise<PassTimes> {
    const { device, kinds } = this;
    const times = { compute: 0, render: 0 };
    if (kinds.length === 0) return times;
    this.kinds = [];
    const reader = this.spareReaders.pop() ?? this.createBuffer(MAP_READ | COPY_DST);
    const encoder = device.createCommandEncoder();
    encoder.resolveQuerySet(this.querySet, 0, 2 * kinds.length, this.resolved, 0);
    encoder.copyBufferToBuffer(this.resolved, 0, reader, 0, BYTES_PER_PASS * kinds.length);
    device.queue.submit([encoder.finish()]);
    await reader.mapAsync(MAP_READ);
    const nanoseconds = new BigUint64Array(reader.getMappedRange());
    kinds.forEach((kind, pass) => {
      const [begin, end] = nanoseconds.subarray(2 * pass);
      // A GPU may skip a timestamp, or reset its clock.
      if (begin > 0 && end > begin) times[kind] += Number(end - begin) / 1e6;
    });
    reader.unmap();
    this.spareReaders.push(reader);
    return times;
  }

  private stamps(kind: keyof PassTimes): { timestampWrites?: GPUComputePassTimestampWrites } {
    if (this.kinds.length === MAX_PASSES) return {};
    const end = 2 * this.kinds.push(kind) - 1;
    return {
      timestampWrites: { querySet: this.querySet, beginningOfPassWriteIndex: end - 1, endOfPassWriteIndex: end },
    };
  }

  private createBuffer(usage: number): GPUBuffer {
    return this.device.createBuffer({ size: BYTES_PER_PASS * MAX_PASSES, usage });
  }
}
