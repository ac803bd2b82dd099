import { fitted } from './arrays.js';

/** A set of small whole numbers that is filled and emptied every frame, without allocating. */
export class IndexSet {
  /** The first `size` are the members, in the order of adding. */
  members = new Int32Array(0);
  size = 0;
  private flags = new Uint8Array(0);

  add(index: number): void {
    if (index >= this.flags.length) this.flags = fitted(this.flags, index + 1);
    if (this.flags[index] !== 0) return;
    if (this.size === this.members.length) this.members = fitted(this.members, this.size + 1);
    this.flags[index] = 1;
    this.members[this.size++] = index;
  }

  keepBelow(range: number): void {
    const kept = this.members.subarray(0, this.size).filter((index) => index < range);
    this.clear(range);
    for (const index of kept) this.add(index);
  }

  /** `range` is about how high the next members may go. */
  clear(range: number): void {
    const { flags, members } = this;
    for (let i = 0; i < this.size; i++) flags[members[i]] = 0;
    this.size = 0;
    this.flags = fitted(flags, Math.min(range, flags.length));
    this.members = fitted(members, Math.min(range, members.length));
  }
}
