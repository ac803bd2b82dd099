import { Vector3 } from 'three';

/** Seeded numbers, so that a URL lays out the same battle every time. */
export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1);
  }

  between(low: number, high: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) | 0;
    const scrambled = Math.imul(this.state ^ (this.state >>> 15), 0x2c1b3c6d) >>> 0;
    return low + ((high - low) * scrambled) / 2 ** 32;
  }

  around(spread: number): number {
    return this.between(-spread, spread);
  }

  pick<T>(items: readonly T[]): T {
    return items[Math.floor(this.between(0, items.length))];
  }

  /** Moves `count` of the items, chosen at random, to the end. */
  dealToEnd(items: Float64Array, count: number): void {
    for (let last = items.length - 1; last >= items.length - count; last--) {
      const chosen = Math.floor(this.between(0, last + 1));
      const item = items[chosen];
      items[chosen] = items[last];
      items[last] = item;
    }
  }

  inCube(spread: number, target = new Vector3()): Vector3 {
    return target.set(this.around(spread), this.around(spread), this.around(spread));
  }
}
