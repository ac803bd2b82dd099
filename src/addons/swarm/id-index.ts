export const NO_SLOT = -1;
const SMALLEST = 1024;

/**
 * The slot of each id. Ids rise one by one, so a table that their last bits index holds nearly all of them, and is
 * written in order. One that is still there when its place comes round again moves to a map.
 */
export class IdIndex {
  private table = new Int32Array(SMALLEST).fill(NO_SLOT);
  private readonly stragglers = new Map<number, number>();

  constructor(private readonly idAt: (slot: number) => number) {}

  find(id: number): number {
    const slot = this.table[id & (this.table.length - 1)];
    return slot !== NO_SLOT && this.idAt(slot) === id ? slot : (this.stragglers.get(id) ?? NO_SLOT);
  }

  add(id: number, slot: number): void {
    const { table } = this;
    const at = id & (table.length - 1);
    if (table[at] !== NO_SLOT) this.stragglers.set(this.idAt(table[at]), table[at]);
    table[at] = slot;
  }

  delete(id: number, slot: number): void {
    const at = id & (this.table.length - 1);
    if (this.table[at] === slot) this.table[at] = NO_SLOT;
    else this.stragglers.delete(id);
  }

  /** Suits the table to so many ids. */
  fit(count: number): void {
    const old = this.table;
    if (1.5 * count <= old.length && old.length <= 16 * count + SMALLEST) return;
    this.table = new Int32Array(Math.max(SMALLEST, 2 ** Math.ceil(Math.log2(2 * count)))).fill(NO_SLOT);
    for (let at = 0; at < old.length; at++) if (old[at] !== NO_SLOT) this.add(this.idAt(old[at]), old[at]);
  }
}
