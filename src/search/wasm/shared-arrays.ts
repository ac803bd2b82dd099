import { NO_ROOM, type Heap } from './heap.js';

interface Entry {
  readonly address: number;
  holders: number;
  /** In which it was last asked for. */
  frame: number;
}

/**
 * Arrays that never change and that many deformed bodies need. The module has one copy of each. That outlasts its
 * holders, since a frame outdates every body's copy before it makes the next.
 */
export class SharedArrays {
  private readonly entries = new Map<ArrayBufferView, Entry>();
  private readonly idle = new Set<ArrayBufferView>();
  private frame = 0;
  private isFrameUsed = false;

  constructor(private readonly heap: Heap) {}

  /** Returns their addresses. Without room for all, it holds none. */
  hold(arrays: readonly ArrayBufferView[]): number[] | undefined {
    const addresses: number[] = [];
    this.isFrameUsed = true;
    for (const array of arrays) {
      const entry = this.entries.get(array) ?? this.add(array);
      if (!entry) return void this.release(arrays.slice(0, addresses.length));
      if (entry.holders++ === 0) this.idle.delete(array);
      entry.frame = this.frame;
      addresses.push(entry.address);
    }
    return addresses;
  }

  release(arrays: readonly ArrayBufferView[]): void {
    for (const array of arrays) if (--(this.entries.get(array) as Entry).holders === 0) this.idle.add(array);
  }

  /** When a body takes new vertices. The first after a `hold` ends a frame, and frees what that had no use for. */
  endFrame(): void {
    if (this.isFrameUsed) this.freeIdle(this.frame++);
    this.isFrameUsed = false;
  }

  /** Frees those that nothing holds, and returns whether there were any. */
  freeIdle(beforeFrame = Infinity): boolean {
    const count = this.idle.size;
    for (const array of this.idle) {
      const { address, frame } = this.entries.get(array) as Entry;
      if (frame >= beforeFrame) continue;
      this.idle.delete(array);
      this.entries.delete(array);
      this.heap.give(address, array.byteLength + 1);
    }
    return this.idle.size < count;
  }

  private add(array: ArrayBufferView): Entry | undefined {
    // No stretch is empty.
    const address = this.heap.take(array.byteLength + 1);
    if (address === NO_ROOM) return undefined;
    this.heap.write(array, address);
    const entry = { address, holders: 0, frame: this.frame };
    this.entries.set(array, entry);
    return entry;
  }
}
