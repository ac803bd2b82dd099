// The usage flags as numbers, since Node has no GPUBufferUsage unless the caller installs it.
export const MAP_READ = 0x1;
export const COPY_SRC = 0x4;
export const COPY_DST = 0x8;
export const UNIFORM = 0x40;
export const STORAGE = 0x80;
export const INDIRECT = 0x100;

/** Running totals of what has crossed the bus. */
export interface Traffic {
  bytesUploaded: number;
  bytesReadBack: number;
  readBacks: number;
  dispatches: number;
}

const SMALLEST = 1024;
/** A buffer shrinks after this many uses in a row that need under a quarter of it. */
const PATIENCE = 256;

export function largestBinding({ limits }: GPUDevice): number {
  // Byte offsets stay within 31 bits, which is as far as some drivers count.
  return Math.floor(Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, 2 ** 31 - 1) / 256) * 256;
}

/** A storage buffer that is replaced by one of a fitting size as needs change. */
export class SizedBuffer {
  buffer: GPUBuffer;
  size = SMALLEST;
  private readonly device: GPUDevice;
  private readonly label: string;
  private readonly traffic: Traffic;
  private roomyUses = 0;

  constructor(device: GPUDevice, label: string, traffic: Traffic) {
    this.device = device;
    this.label = `octohit ${label}`;
    this.traffic = traffic;
    this.buffer = this.create(SMALLEST);
  }

  /** Makes room for `bytes`. Returns whether the contents were lost. */
  fit(bytes: number): boolean {
    this.roomyUses = this.isRoomy(bytes) ? this.roomyUses + 1 : 0;
    if (bytes <= this.size && this.roomyUses < PATIENCE) return false;
    this.replace(bytes);
    return true;
  }

  isRoomy(bytes: number): boolean {
    return this.size > 4 * Math.max(bytes, SMALLEST);
  }

  replace(bytes: number): void {
    const size = Math.min(SMALLEST * Math.ceil(Math.max(1, (1.25 * bytes) / SMALLEST)), largestBinding(this.device));
    const buffer = this.create(size);
    // Work that is already submitted keeps the old one until it is done.
    this.buffer.destroy();
    this.buffer = buffer;
    this.size = size;
    this.roomyUses = 0;
  }

  write(byteOffset: number, data: ArrayBufferView<ArrayBuffer>): void {
    if (data.byteLength === 0) return;
    this.device.queue.writeBuffer(this.buffer, byteOffset, data.buffer, data.byteOffset, data.byteLength);
    this.traffic.bytesUploaded += data.byteLength;
  }

  private create(size: number): GPUBuffer {
    return this.device.createBuffer({ label: this.label, size, usage: STORAGE | COPY_SRC | COPY_DST });
  }
}

/** Staging buffers to read back through. Each is in use by one read-back at a time. */
export class StagingPool {
  private readonly device: GPUDevice;
  private free: GPUBuffer[] = [];
  private isClosed = false;
  private static readonly MOST_FREE = 16;

  constructor(device: GPUDevice) {
    this.device = device;
  }

  take(bytes: number): GPUBuffer {
    const at = this.free.findLastIndex(({ size }) => size >= bytes && size <= 16 * bytes);
    if (at >= 0) return this.free.splice(at, 1)[0];
    const size = Math.min(2 ** Math.ceil(Math.log2(bytes)), largestBinding(this.device));
    return this.device.createBuffer({ label: 'octohit read-back', size, usage: MAP_READ | COPY_DST });
  }

  give(buffer: GPUBuffer): void {
    this.free.push(buffer);
    if (this.isClosed || this.free.length > StagingPool.MOST_FREE) this.free.shift()?.destroy();
  }

  close(): void {
    for (const buffer of this.free) buffer.destroy();
    this.free = [];
    this.isClosed = true;
  }
}
