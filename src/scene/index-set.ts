/** A set of small whole numbers that is filled and emptied every frame. */
export class IndexSet {
  private list: number[] = [];
  private flags = new Uint8Array(64);

  get size(): number {
    return this.list.length;
  }

  add(index: number): void {
    if (index >= this.flags.length) {
      const grown = new Uint8Array(2 * index);
      grown.set(this.flags);
      this.flags = grown;
    }
    if (this.flags[index] === 0) this.list.push(index);
    this.flags[index] = 1;
  }

  /** Empties the set, and returns what it held. */
  drain(): number[] {
    const { list } = this;
    for (const index of list) this.flags[index] = 0;
    this.list = [];
    return list;
  }
}
