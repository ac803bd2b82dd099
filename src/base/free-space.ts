/** Hands out stretches of rows and takes them back, each in constant time. It grows at its end when no gap fits. */
export class FreeSpace {
  /** The rows in use, and the row after the last of them. */
  used = 0;
  end: number;
  private readonly endOfGap = new Map<number, number>();
  private readonly startOfGap = new Map<number, number>();
  /** The gaps' starts, by the place of the highest bit of their size. */
  private readonly classes = Array.from({ length: 32 }, () => new Set<number>());

  constructor(first: number) {
    this.end = first;
  }

  take(rows: number): number {
    this.used += rows;
    // Only in its own class can a gap be too small.
    for (let size = classOf(rows); size < this.classes.length && this.endOfGap.size > 0; size++) {
      const [start] = this.classes[size];
      const end = this.endOfGap.get(start);
      if (end === undefined || end - start < rows) continue;
      this.forget(start, end);
      if (start + rows < end) this.remember(start + rows, end);
      return start;
    }
    return (this.end += rows) - rows;
  }

  give(from: number, rows: number): void {
    this.used -= rows;
    const start = this.startOfGap.get(from) ?? from;
    const end = this.endOfGap.get(from + rows) ?? from + rows;
    if (start < from) this.forget(start, from);
    if (end > from + rows) this.forget(from + rows, end);
    if (end === this.end) this.end = start;
    else this.remember(start, end);
  }

  private remember(start: number, end: number): void {
    this.endOfGap.set(start, end);
    this.startOfGap.set(end, start);
    this.classes[classOf(end - start)].add(start);
  }

  private forget(start: number, end: number): void {
    this.endOfGap.delete(start);
    this.startOfGap.delete(end);
    this.classes[classOf(end - start)].delete(start);
  }
}

function classOf(rows: number): number {
  return 31 - Math.clz32(rows);
}
