const MOST_NAMED = 8;

/** What has gone bad since the game was last told. However much that is, it makes one error. */
export class Faults {
  private readonly messages: string[] = [];
  private count = 0;

  /** `describe` is called at once, or never: a million projectiles can go bad together. */
  add(describe: () => string): void {
    if (this.count++ < MOST_NAMED) this.messages.push(describe());
  }

  addAll(others: Faults): void {
    this.messages.push(...others.messages.slice(0, MOST_NAMED - this.messages.length));
    this.count += others.count;
  }

  /** Throws what there is, and forgets it. */
  report(): void {
    if (this.count === 0) return;
    const named = this.messages.splice(0);
    if (this.count > named.length) named.push(`and ${this.count - named.length} more`);
    this.count = 0;
    throw new RangeError(named.join('; '));
  }
}
