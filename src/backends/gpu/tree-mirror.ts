import { LINKS, type BodyTreeView } from '../../scene/body-walk.js';
import { PAGE_SIZE, type Table } from '../../scene/table.js';
import { NODE } from '../../tree/node-layout.js';
import type { FreeSpace } from '../../base/free-space.js';
import { ROW_WORDS, TO_NODES } from './layout.js';
import { TableChanges } from './table-changes.js';
import type { Uploader } from './uploader.js';

const NODE_ROWS = NODE.size / ROW_WORDS;
const ROWS_PER_NODE = NODE_ROWS + LINKS / ROW_WORDS;
const FEW_NODES = 16;
/** In records. It fits the uploader's rows many times. */
const LONGEST_RUN = 1024;

/** The GPU's copy of the body tree: its nodes, then their links, which a refit leaves as they are. */
export class TreeMirror {
  treeAt = 0;
  private capacity = 0;
  private readonly nodeChanges = new TableChanges();
  private readonly linkChanges = new TableChanges();

  constructor(private readonly space: FreeSpace) {}

  get linksAt(): number {
    return this.treeAt + NODE_ROWS * this.capacity;
  }

  makeRoom({ nodes: { length } }: BodyTreeView): void {
    if (length <= this.capacity && this.capacity <= 4 * length + FEW_NODES) return;
    if (this.capacity > 0) this.space.give(this.treeAt, ROWS_PER_NODE * this.capacity);
    this.capacity = Math.ceil(1.5 * length) + FEW_NODES;
    this.treeAt = this.space.take(ROWS_PER_NODE * this.capacity);
    this.nodeChanges.forget();
    this.linkChanges.forget();
  }

  send({ nodes, links }: BodyTreeView, uploader: Uploader): void {
    sendChanges(this.nodeChanges, nodes, nodes.store.integers, NODE.size, this.treeAt, uploader);
    sendChanges(this.linkChanges, links, links.store, LINKS, this.linksAt, uploader);
  }
}

function sendChanges(
  changes: TableChanges,
  table: Table<unknown>,
  source: Int32Array,
  size: number,
  firstRow: number,
  uploader: Uploader,
): void {
  const { words } = uploader.rows;
  const rows = size / ROW_WORDS;
  changes.find(table);
  const { indices, count } = changes;
  for (let i = 0, run; i < count; i += run) {
    const index = indices[i];
    const place = table.placeOf(index);
    const most = Math.min(count - i, LONGEST_RUN);
    for (run = 1; run < most && indices[i + run] === index + run && table.placeOf(index + run) === place + run;) run++;
    const from = place * size;
    const at = uploader.reserve(TO_NODES, firstRow + rows * index, rows * run);
    // A view is an object, which only a long copy is worth.
    if (run >= PAGE_SIZE) words.set(source.subarray(from, from + size * run), at);
    else for (let word = 0; word < size * run; word++) words[at + word] = source[from + word];
  }
}
