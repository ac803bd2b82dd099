// The suite runs here, so that the page stays live through long CPU runs and its drawing is in nobody's time.
import type { RunMessage, RunRequest } from './messages.js';
import { requestDevice } from './suite/adapter.js';
import { generatedAssets } from './suite/generated-assets.js';
import { CONTENDERS, runSuite } from './suite/run-suite.js';
import { WORKLOAD_GROUPS } from './suite/workloads.js';

const send = (message: RunMessage): void => postMessage(message);

async function run({ size, rounds, useGpu }: RunRequest): Promise<void> {
  const device = useGpu && 'gpu' in navigator ? await requestDevice(navigator.gpu) : undefined;
  const report = await runSuite({
    assets: generatedAssets(size),
    workloads: WORKLOAD_GROUPS.standard,
    contenders: CONTENDERS,
    device,
    size,
    rounds,
    counts: true,
    platform: `${navigator.userAgent}, ${navigator.hardwareConcurrency} threads`,
    onProgress: (share, activity) => send({ type: 'progress', share, activity }),
    onResult: (result) => send({ type: 'result', result }),
  });
  device?.destroy();
  send({ type: 'done', report });
}

addEventListener('message', ({ data }: MessageEvent<RunRequest>) => {
  run(data).catch((error: unknown) => send({ type: 'failed', reason: String(error) }));
});
