/** Numbers a scene's versions, and knows which of them pending calls have pinned. */
export class Versions {
  /** The version that edits go into. No call has seen it. */
  open = 1;
  /** 0 while nothing is pinned. */
  newestPinned = 0;
  /** Rising, with a number for each call. */
  private readonly pinned: number[] = [];

  /** Ends the open version, and returns its number. */
  seal(): number {
    return this.open++;
  }

  /** Only the last sealed version can be pinned. */
  pin(version: number): void {
    this.pinned.push((this.newestPinned = version));
  }

  /** Returns whether that was the version's last pin. */
  unpin(version: number): boolean {
    const { pinned } = this;
    const at = pinned.indexOf(version);
    pinned.splice(at, 1);
    this.newestPinned = pinned.at(-1) ?? 0;
    return pinned[at] !== version;
  }

  /** Whether a pinned version has something that came in version `born` and went in version `died`. */
  stillShow(born: number, died: number): boolean {
    const { pinned } = this;
    for (let i = 0; i < pinned.length && pinned[i] < died; i++) if (pinned[i] >= born) return true;
    return false;
  }
}
