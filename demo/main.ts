import { Game, openWorld, prepareKernels } from './game.js';
import { openGpu } from './gpu.js';
import type { Gpu } from './gpu.js';
import type { Reading } from './measure/meter.js';
import { Controls } from './panel/controls.js';
import { element, notify } from './panel/dom.js';
import { acceptModels } from './panel/drop.js';
import { Figures } from './panel/figures.js';
import { listenToInput } from './panel/input.js';
import { showShipCard } from './panel/ship-card.js';
import { backendAskedFor, readSettings } from './settings.js';
import { Battle } from './simulation/battle.js';
import { View } from './view/view.js';

/** Says what the page has to do without, from the start or later. */
function explainGraphics(gpu: Gpu | undefined, view: View): void {
  const stopDrawing = (cause: string): void => {
    view.canDraw = false;
    document.body.classList.add('no-picture');
    notify(cause, 'problem');
  };
  if (!view.canDraw) {
    const cause = gpu ? 'Drawing could not start' : 'This browser offers neither WebGPU nor WebGL 2';
    stopDrawing(`${cause}, so the battle runs unseen. Check that hardware acceleration is on.`);
  } else if (!gpu) {
    notify('This browser offers no WebGPU, so collisions run on the CPU and drawing uses WebGL.', 'lasting');
  }
  view.onContextLost = () =>
    stopDrawing('The WebGL context was lost. The battle goes on; reload the page to see it again.');
  void gpu?.device.lost.then(() =>
    stopDrawing('The GPU was lost. Collisions go on on the CPU; reload the page to see them again.'),
  );
}

async function start(): Promise<void> {
  const gpu = await openGpu();
  const settings = readSettings(location.search, gpu ? (gpu.software ? 'software' : 'hardware') : 'none');
  const quality = new URLSearchParams(location.search).get('quality') ?? (gpu && !gpu.software ? 'high' : 'low');

  const canvas = element('scene', HTMLCanvasElement);
  const battle = new Battle(await openWorld(settings.backend, gpu), settings, settings.seed);
  const prepared = prepareKernels(battle, gpu);
  const view = await View.create(canvas, battle, gpu?.device, quality === 'high');
  await prepared;
  const game = new Game(battle, view, gpu, backendAskedFor(location.search));
  const figures = new Figures(game);
  const controls = new Controls(game, settings.seed);
  listenToInput(canvas, game);
  acceptModels(game);
  explainGraphics(gpu, view);

  let last: number | undefined;
  const frame = (now: number): void => {
    requestAnimationFrame(frame);
    let reading: Reading | undefined;
    if (game.readyForFrame) {
      reading = game.frame((now - (last ?? now - 16)) / 1000);
      last = now;
    }
    figures.show(reading);
    controls.update(reading);
    showShipCard(game.view.selected);
    document.body.dataset.state = 'running';
  };
  requestAnimationFrame(frame);
}

addEventListener('error', ({ message }) => notify(`Something went wrong: ${message}`, 'problem'));
start().catch((error: unknown) => {
  document.body.dataset.state = 'failed';
  reportError(error);
});
