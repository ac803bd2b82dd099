/** What the worker tells the page about the file it was sent. */
export type WorkerMessage =
  | { type: 'progress'; stage: string; done: number }
  | { type: 'failed'; reason: string }
  | { type: 'built'; positions: Float32Array; mesh: ArrayBuffer };
