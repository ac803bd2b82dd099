import { COPY_DST, largestBinding, MAP_READ, PATIENCE } from './buffers.js';

interface Spare {
  buffer: GPUBuffer;
  size: number;
  /** The job at which it came back. */
  since: number;
}

const SMALLEST = 2 ** 13;

/** Staging buffers to read back through. Each is in use by one read-back at a time. */
export class StagingPool {
  /** The longest unused first. */
  private spares: Spare[] = [];
  private jobs = 0;
  private taken = 0;
  private isClosed = false;

  constructor(private readonly device: GPUDevice) {}

  /** Counts a job, and frees what has long been idle. With many calls in flight, each buffer's turn is longer in coming. */
  age(): void {
    const oldest = ++this.jobs - PATIENCE - this.taken;
    while (this.spares.length > 0 && this.spares[0].since < oldest) this.spares.shift()?.buffer.destroy();
  }

  take(bytes: number): GPUBuffer {
    const size = Math.min(Math.max(SMALLEST, 2 ** Math.ceil(Math.log2(bytes))), largestBinding(this.device));
    this.taken++;
    for (let wanted = size; wanted <= 8 * size; wanted *= 2) {
      const at = this.spares.findLastIndex((spare) => spare.size >= size && spare.size <= wanted);
      if (at >= 0) return this.spares.splice(at, 1)[0].buffer;
    }
    return this.device.createBuffer({ label: 'octohit read-back', size, usage: MAP_READ | COPY_DST });
  }

  give(buffer: GPUBuffer, isReusable: boolean): void {
    this.taken--;
    if (isReusable && !this.isClosed) this.spares.push({ buffer, size: buffer.size, since: this.jobs });
    else buffer.destroy();
  }

  close(): void {
    for (const { buffer } of this.spares) buffer.destroy();
    this.spares = [];
    this.isClosed = true;
  }
}
