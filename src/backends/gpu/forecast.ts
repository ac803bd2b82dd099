/** Guesses from recent calls how much room the next will need. A guess that is too low costs a repeat. */
export class Forecast {
  private readonly peaks = new Map<string, number>();

  /** `size` is what the need grows with, and `share` the need for each unit of it until one is seen. */
  expect(name: string, size: number, share: number): number {
    const need = (this.peaks.get(keyOf(name, size)) ?? share) * size;
    return Math.ceil(1.25 * need + 4 * Math.sqrt(need)) + 256;
  }

  /** The highest need of recent calls, which fades with each call that needs less. */
  recall(name: string, size: number): number {
    return (this.peaks.get(keyOf(name, size)) ?? 0) * size;
  }

  note(name: string, size: number, need: number): void {
    const key = keyOf(name, size);
    this.peaks.set(key, Math.max(need / Math.max(size, 1), 0.95 * (this.peaks.get(key) ?? 0)));
  }
}

/** Calls of very different sizes are likely to be different jobs. */
function keyOf(name: string, size: number): string {
  return `${name} ${Math.clz32(size) >> 2}`;
}
