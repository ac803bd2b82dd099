export const PAGE_BITS = 5;
export const PAGE_SIZE = 1 << PAGE_BITS;

/** Records of one size in one flat buffer. They lie in pages, so that versions can share those that are the same. */
export class Table<Store> {
  constructor(
    /** The buffer, as its readers see it. */
    public store: Store,
    /** For each page of indices, the place in the buffer of its first record. */
    public pages: Int32Array,
    public length: number,
    /** The version that last wrote each place, and each page of places. The same stamp means the same contents. */
    public stamps: Float64Array,
    public pageStamps: Float64Array,
  ) {}

  placeOf(index: number): number {
    return this.pages[index >> PAGE_BITS] + (index & (PAGE_SIZE - 1));
  }
}

const NO_STAMPS = /* @__PURE__ */ new Float64Array(0);

/** A table whose records lie in order, and that never changes. */
export function plainTable<Store>(store: Store, length: number): Table<Store> {
  const pages = new Int32Array(Math.ceil(length / PAGE_SIZE)).map((_, page) => page * PAGE_SIZE);
  return new Table(store, pages, length, NO_STAMPS, NO_STAMPS);
}
