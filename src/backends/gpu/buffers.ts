import type { Meter } from '../meter.js';

// The usage flags as numbers, since Node has no GPUBufferUsage unless the caller installs it.
export const MAP_READ = 0x1;
export const COPY_SRC = 0x4;
export const COPY_DST = 0x8;
export const UNIFORM = 0x40;
export const STORAGE = 0x80;
export const INDIRECT = 0x100;

/** Below this, a buffer is not worth fitting to its load. */
const SMALLEST = 2 ** 15;
/** Spare memory is given back after this many jobs in a row that had no use for it. */
export const PATIENCE = 256;

export function largestBinding({ limits }: GPUDevice): number {
  // Byte offsets stay within 31 bits, which is as far as some drivers count.
  return Math.floor(Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, 2 ** 31 - 1) / 256) * 256;
}

/** A device, and the totals that its traffic adds to. */
export interface Bus {
  readonly device: GPUDevice;
  readonly meter: Meter;
}

export function upload(
  { device, meter }: Bus,
  buffer: GPUBuffer,
  byteOffset: number,
  data: ArrayBufferView<ArrayBuffer>,
): void {
  if (data.byteLength === 0) return;
  device.queue.writeBuffer(buffer, byteOffset, data.buffer, data.byteOffset, data.byteLength);
  meter.totals.bytesUploaded += data.byteLength;
}

/** A storage buffer that is replaced by one of a fitting size as needs change. */
export class SizedBuffer {
  private current: GPUBuffer | undefined;
  size = 0;
  private roomyJobs = 0;

  /** `headroom` is how many times the need a new buffer takes. */
  constructor(
    private readonly bus: Bus,
    private readonly label: string,
    private readonly headroom: number,
  ) {}

  get buffer(): GPUBuffer {
    return this.current ?? this.create(0);
  }

  /** Makes room for a job that needs nothing of the contents. Call it for each job, if only with 0. */
  fit(bytes: number): void {
    this.roomyJobs = this.isRoomy(bytes) ? this.roomyJobs + 1 : 0;
    if (bytes > this.size || this.roomyJobs === PATIENCE) this.replace(bytes);
  }

  isRoomy(bytes: number): boolean {
    return this.size > 4 * Math.max(bytes, SMALLEST);
  }

  replace(bytes: number): void {
    this.destroy();
    this.create(bytes);
  }

  /** Makes room and keeps the contents. */
  grow(bytes: number): void {
    const { current: old, size } = this;
    if (bytes <= size) return;
    const buffer = this.create(bytes);
    if (!old) return;
    const encoder = this.bus.device.createCommandEncoder({ label: 'octohit' });
    encoder.copyBufferToBuffer(old, 0, buffer, 0, size);
    this.bus.device.queue.submit([encoder.finish()]);
    old.destroy();
  }

  write(byteOffset: number, data: ArrayBufferView<ArrayBuffer>): void {
    upload(this.bus, this.buffer, byteOffset, data);
  }

  /** Work that is already submitted keeps the buffer until it is done. */
  destroy(): void {
    this.current?.destroy();
    this.current = undefined;
    this.size = this.roomyJobs = 0;
  }

  private create(bytes: number): GPUBuffer {
    const { device } = this.bus;
    const size = Math.min(Math.max(SMALLEST, 1024 * Math.ceil((this.headroom * bytes) / 1024)), largestBinding(device));
    this.current = device.createBuffer({ label: `octohit ${this.label}`, size, usage: STORAGE | COPY_SRC | COPY_DST });
    this.size = size;
    return this.current;
  }
}
