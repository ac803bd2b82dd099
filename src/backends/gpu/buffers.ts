import type { Meter } from '../meter.js';

// The usage flags as numbers, since Node has no GPUBufferUsage unless the caller installs it.
export const MAP_READ = 0x1;
export const COPY_SRC = 0x4;
export const COPY_DST = 0x8;
export const VERTEX = 0x20;
export const UNIFORM = 0x40;
export const STORAGE = 0x80;

/** Below this, a buffer is not worth fitting to its load. */
const SMALLEST = 2 ** 15;
/** Spare memory is given back after this many jobs in a row that had no use for it. */
export const PATIENCE = 256;

export function largestBinding({ limits }: GPUDevice): number {
  // Byte offsets stay within 31 bits, which is as far as some drivers count.
  return Math.floor(Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize, 2 ** 31 - 1) / 256) * 256;
}

/** Bytes of a buffer that are kept for its header. */
const HEADER_ROOM = 64;
const MOST_PER_READ = 2 ** 20;
/** A resident record, or two points with their corrections and options. */
const MOST_ITEM_BYTES = 64;

/** The bytes that a job may have in any one buffer. */
export function roomOn(device: GPUDevice): number {
  return largestBinding(device) - HEADER_ROOM;
}

/** How many items go up, and are read back, together. */
export function itemsPerPart(device: GPUDevice): number {
  return Math.min(MOST_PER_READ, largestBinding(device) / MOST_ITEM_BYTES);
}

/** A device, and the totals that its traffic adds to. */
export interface Bus {
  readonly device: GPUDevice;
  readonly meter: Meter;
}

/**
 * Dawn stages writes in a ring of 4 MB, which comes free only at a submission. A write that finds it full gets new
 * memory, and takes five times as long on NVIDIA's driver. So a large one goes in pieces, each with a submission.
 */
const PIECE_BYTES = 2 ** 20;
/** Two smaller ones fit, such as a batch's starts and ends. */
const LARGE_BYTES = 1.75 * PIECE_BYTES;

export function upload(
  { device, meter }: Bus,
  buffer: GPUBuffer,
  byteOffset: number,
  data: ArrayBufferView<ArrayBuffer>,
): void {
  const isLarge = data.byteLength > LARGE_BYTES;
  for (let done = 0, bytes; done < data.byteLength; done += bytes) {
    bytes = Math.min(isLarge ? PIECE_BYTES : Infinity, data.byteLength - done);
    device.queue.writeBuffer(buffer, byteOffset + done, data.buffer, data.byteOffset + done, bytes);
    if (isLarge) device.queue.submit([]);
  }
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
    private readonly kind = { usage: STORAGE, mostBytes: largestBinding(bus.device) },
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
    const size = Math.min(Math.max(SMALLEST, 1024 * Math.ceil((this.headroom * bytes) / 1024)), this.kind.mostBytes);
    const usage = this.kind.usage | COPY_SRC | COPY_DST;
    this.current = this.bus.device.createBuffer({ label: `octohit ${this.label}`, size, usage });
    this.size = size;
    return this.current;
  }
}
