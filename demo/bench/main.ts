import { chartOf } from './chart.js';
import type { RunMessage, RunRequest } from './messages.js';
import { requestAdapter, summarizeAdapter } from './suite/adapter.js';
import { describeAdapter, formatReport } from './suite/format.js';

const DEFAULT_ROUNDS = 5;

const find = <Found extends HTMLElement>(id: string): Found => document.getElementById(id) as Found;
const sizeChoice = find<HTMLSelectElement>('size');
const runButton = find<HTMLButtonElement>('run');
const copyButton = find<HTMLButtonElement>('copy');
const progress = find<HTMLProgressElement>('progress');
const details = find<HTMLDetailsElement>('details');
const [status, charts, reportText] = ['status', 'charts', 'report'].map(find);

let worker: Worker | undefined;

/** A positive number from the page's URL. */
function setting(name: string): number | undefined {
  const value = Number(new URLSearchParams(location.search).get(name));
  return value > 0 && value < Infinity ? value : undefined;
}

function finish(outcome: string): void {
  worker?.terminate();
  worker = undefined;
  status.textContent = outcome;
  runButton.textContent = 'Run again';
  sizeChoice.disabled = false;
}

function show(message: RunMessage): void {
  switch (message.type) {
    case 'progress':
      progress.value = message.share;
      status.textContent = message.activity;
      return;
    case 'result':
      return charts.append(chartOf(message.result));
    case 'done':
      progress.value = 1;
      reportText.textContent = formatReport(message.report);
      details.hidden = copyButton.disabled = false;
      return finish('Done. Longer bars are faster.');
    case 'failed':
      return finish(`The benchmark failed: ${message.reason}`);
  }
}

function start(request: RunRequest): void {
  charts.replaceChildren();
  progress.value = 0;
  status.textContent = 'Loading the contenders';
  runButton.textContent = 'Stop';
  sizeChoice.disabled = details.hidden = copyButton.disabled = true;
  worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }: MessageEvent<RunMessage>) => show(data);
  worker.onerror = ({ message }) => show({ type: 'failed', reason: message || 'its code did not load' });
  worker.postMessage(request);
}

async function copyReport(): Promise<void> {
  try {
    await navigator.clipboard.writeText(reportText.textContent);
    status.textContent = 'Copied, as Markdown.';
  } catch {
    // A page served over plain HTTP has no clipboard.
    details.open = true;
    getSelection()?.selectAllChildren(reportText);
    status.textContent = 'The browser keeps this page from the clipboard. The results are selected below.';
  }
}

const gpuAdapter = navigator.gpu ? await requestAdapter(navigator.gpu).catch(() => null) : null;
const adapter = gpuAdapter ? summarizeAdapter(gpuAdapter.info) : undefined;
const onHardware = adapter?.software === false;
find('adapter').textContent = `WebGPU adapter: ${describeAdapter(adapter)}.`;
find('adapter').classList.toggle('warning', !onHardware);

const customSize = setting('size');
if (customSize) sizeChoice.add(new Option(`${customSize} of standard`, String(customSize), true, true));
else if (onHardware && matchMedia('(pointer: fine)').matches) sizeChoice.value = '1';

runButton.onclick = () => {
  if (worker) finish('Stopped.');
  else start({ size: Number(sizeChoice.value), rounds: setting('rounds') ?? DEFAULT_ROUNDS, useGpu: Boolean(adapter) });
};
copyButton.onclick = copyReport;
runButton.disabled = false;
