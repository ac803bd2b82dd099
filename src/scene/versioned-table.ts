import { fitted } from '../base/arrays.js';
import { PAGE_BITS, PAGE_SIZE, plainTable, Table } from './table.js';
import type { Versions } from './versions.js';

/** The buffer shrinks when it has this many times the pages that are in use. */
const ROOMY = 8;

/**
 * A table that is edited in place, but for the pages that a pinned version can see: those are copied at their first
 * edit, and used again once no version shows them. Here a "frame" is a page's room in the buffer.
 */
export class VersionedTable<Store> {
  /** The open version. */
  readonly live: Table<Store>;
  private bytes = new Uint8Array(0);
  /** For each frame, the versions in which its page came and went. */
  private born = new Float64Array(0);
  private died = new Float64Array(0);
  /** The free frames from its start, and the retired ones from its end. */
  private spare = new Int32Array(0);
  private freeCount = 0;
  private retiredCount = 0;
  private pageCount = 0;

  constructor(
    private readonly recordBytes: number,
    private readonly storeOver: (buffer: ArrayBuffer) => Store,
    private readonly versions: Versions,
  ) {
    this.live = plainTable(storeOver(this.bytes.buffer), 0);
  }

  /** The place at which a record may be written. Read `live.store` afterwards: it may have been replaced. */
  edit(index: number): number {
    const { live, versions } = this;
    const page = index >> PAGE_BITS;
    if (this.born[live.pages[page] >> PAGE_BITS] <= versions.newestPinned) this.unshare(page);
    const place = live.placeOf(index);
    live.stamps[place] = live.pageStamps[place >> PAGE_BITS] = versions.open;
    return place;
  }

  /** New records hold anything until they are edited. */
  resize(length: number): void {
    const { live } = this;
    const pageCount = (length + PAGE_SIZE - 1) >> PAGE_BITS;
    live.length = length;
    if (pageCount === this.pageCount) return;
    while (this.pageCount > pageCount) this.retire(live.pages[--this.pageCount] >> PAGE_BITS);
    live.pages = fitted(live.pages, pageCount);
    for (; this.pageCount < pageCount; this.pageCount++) {
      if (this.freeCount === 0) this.grow(pageCount);
      live.pages[this.pageCount] = this.takeFrame() << PAGE_BITS;
    }
    this.trim();
  }

  /** The table as it is now. It stays so for as long as its version is pinned. */
  snapshot(): Table<Store> {
    const { store, pages, length, stamps, pageStamps } = this.live;
    return new Table(store, pages.slice(0, this.pageCount), length, stamps, pageStamps);
  }

  /** Frees the pages that no version shows any more. */
  reclaim(): void {
    const { spare } = this;
    for (let at = spare.length - this.retiredCount; at < spare.length; at++) {
      const frame = spare[at];
      if (this.versions.stillShow(this.born[frame], this.died[frame])) continue;
      spare[at] = spare[spare.length - this.retiredCount--];
      spare[this.freeCount++] = frame;
    }
  }

  trim(): void {
    if (this.born.length > ROOMY * (this.pageCount + this.retiredCount + 1)) this.relocate(2 * this.pageCount);
  }

  private unshare(page: number): void {
    // No version shares a new buffer.
    if (this.freeCount === 0) return this.grow(this.pageCount);
    const { live } = this;
    const pageBytes = PAGE_SIZE * this.recordBytes;
    const from = live.pages[page] >> PAGE_BITS;
    const to = this.takeFrame();
    this.bytes.copyWithin(to * pageBytes, from * pageBytes, (from + 1) * pageBytes);
    live.stamps.copyWithin(to * PAGE_SIZE, from * PAGE_SIZE, (from + 1) * PAGE_SIZE);
    live.pages[page] = to << PAGE_BITS;
    this.retire(from);
  }

  private takeFrame(): number {
    const frame = this.spare[--this.freeCount];
    this.born[frame] = this.live.pageStamps[frame] = this.versions.open;
    return frame;
  }

  private retire(frame: number): void {
    this.died[frame] = this.versions.open;
    const isShown = this.born[frame] <= this.versions.newestPinned;
    this.spare[isShown ? this.spare.length - ++this.retiredCount : this.freeCount++] = frame;
  }

  private grow(leastFrames: number): void {
    this.relocate(Math.ceil(1.5 * Math.max(leastFrames, this.born.length)));
  }

  /** Moves the open version to a new buffer. Pinned versions keep the old one, which is never written again. */
  private relocate(frames: number): void {
    const { live, bytes, pageCount } = this;
    const { pages, stamps, pageStamps } = live;
    const pageBytes = PAGE_SIZE * this.recordBytes;
    this.bytes = new Uint8Array(frames * pageBytes);
    live.store = this.storeOver(this.bytes.buffer);
    live.stamps = new Float64Array(frames * PAGE_SIZE);
    live.pageStamps = new Float64Array(frames);
    for (let page = 0; page < pageCount; page++) {
      const from = pages[page] >> PAGE_BITS;
      this.bytes.set(bytes.subarray(from * pageBytes, (from + 1) * pageBytes), page * pageBytes);
      live.stamps.set(stamps.subarray(from * PAGE_SIZE, (from + 1) * PAGE_SIZE), page * PAGE_SIZE);
      live.pageStamps[page] = pageStamps[from];
      pages[page] = page << PAGE_BITS;
    }
    this.born = new Float64Array(frames).fill(this.versions.open);
    this.died = new Float64Array(frames);
    this.spare = new Int32Array(frames).map((_, i) => frames - 1 - i);
    this.freeCount = frames - pageCount;
    this.retiredCount = 0;
  }
}
