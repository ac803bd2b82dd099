/** A world's running totals, which all its backends add to. */
export class Meter {
  readonly totals = {
    mainThreadTime: 0,
    bytesUploaded: 0,
    bytesReadBack: 0,
    readBacks: 0,
    dispatches: 0,
    rechecked: 0,
  };
  private isTiming = false;

  /** Counts a stretch of work on the calling thread. Stretches may nest. */
  time<Result>(work: () => Result): Result {
    if (this.isTiming) return work();
    this.isTiming = true;
    const start = performance.now();
    try {
      return work();
    } finally {
      this.totals.mainThreadTime += performance.now() - start;
      this.isTiming = false;
    }
  }
}
