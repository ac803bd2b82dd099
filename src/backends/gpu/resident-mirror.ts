import type { Resident } from '../../queries/filters.js';
import type { Binding } from './bind-groups.js';
import { itemsPerPart, SizedBuffer, STORAGE, VERTEX, type Bus } from './buffers.js';
import { ROW_WORDS } from './layout.js';
import { Uploader } from './uploader.js';

const HEADROOM = 1.5;

interface Part {
  readonly buffer: SizedBuffer;
  readonly uploader: Uploader;
  /** How many records it holds. */
  known: number;
}

/** The GPU's copy of a resident, in parts that each fit a binding and a read-back. */
export class ResidentMirror {
  private readonly parts: Part[] = [];
  private readonly perPart: number;

  constructor(
    private readonly bus: Bus,
    private readonly resident: Resident,
  ) {
    this.perPart = itemsPerPart(bus.device);
  }

  /** Uploads what has changed, and returns the stretch of each part that holds records. */
  update(): Binding[] {
    const { parts, perPart, resident } = this;
    const partCount = Math.ceil(resident.count / perPart);
    this.shorten(partCount);
    while (parts.length < partCount) parts.push(this.createPart());
    parts.forEach((part, i) => this.send(part, i * perPart, Math.min(perPart, resident.count - i * perPart)));
    resident.changed.clear(resident.count);
    return parts.map(({ buffer, known }) => ({
      buffer: buffer.buffer,
      offset: 0,
      size: 4 * resident.recordSize * known,
    }));
  }

  destroy(): void {
    this.shorten(0);
  }

  private createPart(): Part {
    const kind = { usage: STORAGE | VERTEX, mostBytes: 4 * this.resident.recordSize * this.perPart };
    const buffer = new SizedBuffer(this.bus, 'resident', HEADROOM, kind);
    return { buffer, uploader: new Uploader(this.bus, [buffer]), known: 0 };
  }

  private shorten(partCount: number): void {
    for (const { buffer, uploader } of this.parts.splice(partCount)) {
      buffer.destroy();
      uploader.patch.destroy();
    }
  }

  private send(part: Part, first: number, count: number): void {
    const { resident } = this;
    const { changed, recordSize } = resident;
    const { buffer, uploader } = part;
    const rows = recordSize / ROW_WORDS;
    if (buffer.isRoomy(4 * recordSize * count)) buffer.destroy();
    const known = buffer.size === 0 ? 0 : Math.min(part.known, count);
    buffer.grow(4 * recordSize * count);
    uploader.patch.fit(0);
    for (let i = 0; i < changed.size; i++) {
      const index = changed.members[i] - first;
      if (index >= 0 && index < known)
        resident.write(first + index, uploader.rows, uploader.reserve(0, rows * index, rows));
    }
    for (let index = known; index < count; index++) {
      resident.write(first + index, uploader.rows, uploader.reserve(0, rows * index, rows));
    }
    uploader.flush();
    part.known = count;
  }
}
