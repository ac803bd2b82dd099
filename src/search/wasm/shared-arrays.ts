import { NO_ROOM, type Heap } from './heap.js';

interface Entry {
  readonly address: number;
  holders: number;
}

/** Arrays that never change and that many deformed bodies need. The module has one copy of each while anything holds it. */
export class SharedArrays {
  private readonly entries = new Map<ArrayBufferView, Entry>();

  constructor(private readonly heap: Heap) {}

  /** Returns their addresses. Without room for all, it holds none. */
  hold(arrays: readonly ArrayBufferView[]): number[] | undefined {
    const addresses: number[] = [];
    for (const array of arrays) {
      const entry = this.entries.get(array) ?? this.add(array);
      if (!entry) return void this.release(arrays.slice(0, addresses.length));
      entry.holders++;
      addresses.push(entry.address);
    }
    return addresses;
  }

  release(arrays: readonly ArrayBufferView[]): void {
    for (const array of arrays) {
      const entry = this.entries.get(array) as Entry;
      if (--entry.holders > 0) continue;
      this.entries.delete(array);
      this.heap.give(entry.address, array.byteLength + 1);
    }
  }

  private add(array: ArrayBufferView): Entry | undefined {
    // No stretch is empty.
    const address = this.heap.take(array.byteLength + 1);
    if (address === NO_ROOM) return undefined;
    this.heap.write(array, address);
    const entry = { address, holders: 0 };
    this.entries.set(array, entry);
    return entry;
  }
}
