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
    const isWholePage =
      index % PAGE_SIZE === 0 && i + PAGE_SIZE <= count && indices[i + PAGE_SIZE - 1] === index + PAGE_SIZE - 1;
    run = isWholePage ? PAGE_SIZE : 1;
    const from = table.placeOf(index) * size;
    const at = uploader.reserve(TO_NODES, firstRow + rows * index, rows * run);
    if (isWholePage) words.set(source.subarray(from, from + size * run), at);
    else for (let word = 0; word < size; word++) words[at + word] = source[from + word];
  }
}
