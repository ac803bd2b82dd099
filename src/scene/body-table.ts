import type { Body } from './body.js';

const PAGE_BITS = 8;
const PAGE_SIZE = 1 << PAGE_BITS;

type Page = (Body | undefined)[];

/** Bodies by index. A copy shares its pages until one is written, so it costs little however many bodies there are. */
export class BodyTable {
  /** One more than the highest index ever set. */
  length = 0;
  private pages: Page[] = [];
  private readonly ownPages = new Set<Page>();

  get(index: number): Body | undefined {
    return index < this.length ? this.pages[index >> PAGE_BITS][index & (PAGE_SIZE - 1)] : undefined;
  }

  /** For an index that is known to be in use. */
  at(index: number): Body {
    const body = this.get(index);
    if (!body) throw new Error(`octohit: no body has the index ${index}`);
    return body;
  }

  set(index: number, body: Body | undefined): void {
    const at = index >> PAGE_BITS;
    while (this.pages.length <= at) this.pages.push(Array.from<undefined>({ length: PAGE_SIZE }));
    if (!this.ownPages.has(this.pages[at])) this.ownPages.add((this.pages[at] = this.pages[at].slice()));
    this.pages[at][index & (PAGE_SIZE - 1)] = body;
    this.length = Math.max(this.length, index + 1);
  }

  copy(): BodyTable {
    const copy = new BodyTable();
    copy.length = this.length;
    copy.pages = this.pages.slice();
    this.ownPages.clear();
    return copy;
  }

  *[Symbol.iterator](): Generator<Body> {
    for (const page of this.pages) for (const body of page) if (body) yield body;
  }
}
