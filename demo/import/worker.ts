import { buildMesh, serializeMesh } from 'octohit';
import type { WorkerMessage } from './messages.js';
import { readModel } from './read-model.js';
import { trianglesOf } from './triangles.js';

const tell = (message: WorkerMessage, transfer: Transferable[] = []): void => self.postMessage(message, { transfer });

async function build(file: File): Promise<void> {
  tell({ type: 'progress', stage: 'Reading', done: 0.2 });
  const positions = trianglesOf(await readModel(file));
  tell({
    type: 'progress',
    stage: `Building the octree of ${(positions.length / 9).toLocaleString('en')} triangles in`,
    done: 0.6,
  });
  const mesh = serializeMesh(buildMesh({ positions }));
  tell({ type: 'built', positions, mesh }, [positions.buffer, mesh]);
}

self.onmessage = ({ data }: MessageEvent<File>) => {
  build(data).catch((error: unknown) =>
    tell({ type: 'failed', reason: error instanceof Error ? error.message : String(error) }),
  );
};
