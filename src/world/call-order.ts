/** Settles the calls to each method in the order in which they were made. */
export class CallOrder {
  /** For each method, when its last call has settled. */
  private readonly tails = new Map<string, Promise<unknown>>();

  /** Starts a call at once. Whatever `start` throws is a rejection. */
  run<Result>(method: string, start: () => Result | Promise<Result>): Promise<Result> {
    const work = new Promise<Result>((resolve) => resolve(start()));
    const turn = Promise.allSettled([this.tails.get(method), work]);
    const result = turn.then(() => work);
    // Not chained to `result`, whose rejection is the caller's to handle, and whose value must not be kept.
    this.tails.set(
      method,
      turn.then(() => undefined),
    );
    return result;
  }
}
