import { deserializeMesh } from 'octohit';
import { plainPaint } from '../simulation/model.js';
import type { Model } from '../simulation/model.js';
import type { WorkerMessage } from './messages.js';

/** Reads a model and builds its octree in a worker, so that the battle goes on meanwhile. */
export async function loadModel(file: File, onProgress: (stage: string, done: number) => void): Promise<Model> {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  const built = new Promise<WorkerMessage & { type: 'built' }>((resolve, reject) => {
    worker.onerror = (event) => reject(new Error(event.message || 'the worker could not start'));
    worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
      if (data.type === 'progress') onProgress(data.stage, data.done);
      else if (data.type === 'failed') reject(new Error(data.reason));
      else resolve(data);
    };
  });
  onProgress('Opening', 0.05);
  worker.postMessage(file);
  const { positions, mesh } = await built.finally(() => worker.terminate());
  return { mesh: deserializeMesh(mesh), positions, paint: plainPaint(positions, 0.85) };
}
