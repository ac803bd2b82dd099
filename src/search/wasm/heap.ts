import { FreeSpace } from '../../base/free-space.js';

const PAGE_BYTES = 2 ** 16;
/** Stretches start at multiples of this, for aligned vectors. */
const ROW_BYTES = 16;
/** Addresses stay positive as signed words. */
const MOST_BYTES = 2 ** 31 - PAGE_BYTES;
/** Less than this is not worth giving back. */
const SMALL_BYTES = 2 ** 24;

export const NO_ROOM = 0;

/** The module's memory, with its views and its free stretches. */
export class Heap {
  /** Growing replaces these, so read them after anything that may `take`. */
  doubles!: Float64Array;
  floats!: Float32Array;
  words!: Int32Array;
  private readonly space: FreeSpace;
  /** Asking again for a size that was refused would only cost time, until something is given back. */
  private refusedBytes = MOST_BYTES;

  constructor(
    private readonly memory: WebAssembly.Memory,
    firstFreeByte: number,
  ) {
    this.space = new FreeSpace(rowsFor(firstFreeByte));
    this.makeViews();
  }

  get isMostlyEmpty(): boolean {
    return this.words.byteLength > SMALL_BYTES + 4 * ROW_BYTES * this.space.used;
  }

  /** Returns an address, or NO_ROOM. */
  take(bytes: number): number {
    const row = this.space.take(rowsFor(bytes));
    if (this.growTo(ROW_BYTES * this.space.end)) return ROW_BYTES * row;
    this.space.give(row, rowsFor(bytes));
    return NO_ROOM;
  }

  give(address: number, bytes: number): void {
    this.space.give(address / ROW_BYTES, rowsFor(bytes));
    this.refusedBytes = MOST_BYTES;
  }

  write({ buffer, byteOffset, byteLength }: ArrayBufferView, address: number): void {
    this.words.set(new Int32Array(buffer, byteOffset, byteLength / 4), address / 4);
  }

  private growTo(bytes: number): boolean {
    const size = this.words.byteLength;
    if (bytes <= size) return true;
    if (bytes >= this.refusedBytes) return false;
    try {
      this.memory.grow(Math.ceil((Math.min(MOST_BYTES, Math.max(bytes, 1.25 * size)) - size) / PAGE_BYTES));
    } catch {
      this.refusedBytes = bytes;
      return false;
    }
    this.makeViews();
    return true;
  }

  private makeViews(): void {
    this.doubles = new Float64Array(this.memory.buffer);
    this.floats = new Float32Array(this.memory.buffer);
    this.words = new Int32Array(this.memory.buffer);
  }
}

function rowsFor(bytes: number): number {
  return Math.ceil(bytes / ROW_BYTES);
}
