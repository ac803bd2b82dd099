import type { Game } from '../game.js';
import type { Reading } from '../measure/meter.js';
import { Ramp } from '../measure/ramp.js';
import { LIMITS, writeSettings } from '../settings.js';
import type { Backend } from '../settings.js';
import type { Load } from '../simulation/battle.js';
import { OVERLAYS } from '../view/overlays.js';
import { element, notify, setText, whole } from './dom.js';

/** Where the sliders stop: each notch is about half as much again. */
const NOTCHES = [1, 1.5, 2, 3, 5, 7];
const stopsUpTo = (least: number, max: number): number[] => [
  ...[1, 10, 100, 1e3, 1e4, 1e5, 1e6]
    .flatMap((power) => NOTCHES.map((notch) => notch * power))
    .filter((stop) => stop >= least && stop < max),
  max,
];
const STOPS = {
  ships: [2, 4, 6, ...stopsUpTo(10, LIMITS.ships.max)],
  projectiles: [0, ...stopsUpTo(100, LIMITS.projectiles.max)],
};
const SLIDERS = ['ships', 'projectiles'] as const;
const BACKENDS = ['gpu', 'cpu'] as const;

const button = (id: string): HTMLButtonElement => element(id, HTMLButtonElement);
const describe = ({ ships, projectiles }: Load): string =>
  `${whole(projectiles)} projectiles and ${whole(ships)} ships`;

/** The buttons and sliders. They change the game, and `update` makes them show it. */
export class Controls {
  private ramp: Ramp | undefined;
  private shownState = '';

  constructor(
    private readonly game: Game,
    private readonly seed: number,
  ) {
    const { battle, view } = game;
    for (const name of SLIDERS) {
      const slider = element(name, HTMLInputElement);
      slider.max = String(STOPS[name].length - 1);
      slider.oninput = () => {
        this.stopRamp();
        battle.setLoad({ ...battle.load, [name]: STOPS[name][slider.valueAsNumber] });
      };
    }
    for (const backend of BACKENDS) button(backend).onclick = () => this.switchTo(backend);
    for (const name of OVERLAYS) {
      button(name).onclick = () => view.overlays.shown.delete(name) || view.overlays.shown.add(name);
    }
    const level = element('level', HTMLInputElement);
    level.oninput = () => (view.overlays.octreeLevel = level.valueAsNumber);
    button('pause').onclick = () => (game.paused = !game.paused);
    button('step').onclick = () => game.stepOnce();
    button('ramp').onclick = () => (this.ramp ? this.stopRamp() : this.startRamp());
    button('check').onclick = () => void this.check().catch(reportError);
    button('close-ship').onclick = () => view.select(undefined);
    button('dismiss').onclick = () => (element('notice', HTMLElement).hidden = true);
    for (const sheet of ['figures', 'controls']) button(`show-${sheet}`).onclick = () => toggleSheet(sheet);
  }

  update(reading: Reading | undefined): void {
    if (reading && !this.game.battle.isChangingLoad) this.continueRamp(reading);
    const { battle, view, paused, gpu, chosenBackend } = this.game;
    const { backend } = battle.world;
    const { shown, octreeLevel } = view.overlays;
    const state = JSON.stringify([
      backend,
      chosenBackend,
      battle.load,
      paused,
      gpu?.lost,
      [...shown],
      octreeLevel,
      Boolean(this.ramp),
    ]);
    if (state === this.shownState) return;
    this.shownState = state;

    // The choice, so that a reload tries a lost GPU again.
    const settings = { backend: chosenBackend, ...battle.load, seed: this.seed };
    history.replaceState(null, '', writeSettings(location.search, settings));
    for (const name of SLIDERS) {
      const slider = element(name, HTMLInputElement);
      slider.valueAsNumber = STOPS[name].findIndex((stop) => stop >= battle.load[name]);
      slider.ariaValueText = whole(battle.load[name]);
      setText(element(`${name}-value`, HTMLElement), slider.ariaValueText);
    }
    for (const name of BACKENDS) button(name).ariaPressed = String(name === backend);
    for (const name of OVERLAYS) button(name).ariaPressed = String(shown.has(name));
    button('gpu').disabled = !gpu || gpu.lost;
    button('check').disabled = backend === 'cpu';
    setText(button('pause'), paused ? 'Resume' : 'Pause');
    setText(button('ramp'), this.ramp ? 'Stop ramp' : 'Ramp up');
    setText(element('level-value', HTMLElement), String(octreeLevel));
    element('level-row', HTMLElement).hidden = !shown.has('octree');
  }

  private switchTo(backend: Backend): void {
    this.stopRamp();
    this.game.switchTo(backend).catch(reportError);
  }

  private async check(): Promise<void> {
    const check = await this.game.checkNextStep();
    if (!check) {
      const onGpu = this.game.battle.world.backend === 'gpu';
      return notify(`Nothing to verify: ${onGpu ? 'no projectiles are in flight' : 'collisions are on the CPU'}.`);
    }
    const { casts, hits, differences } = check;
    const verdict = differences === 0 ? 'the CPU agrees on all of them' : `the CPU differs on ${whole(differences)}`;
    notify(`Checked ${whole(casts)} casts of one step, with ${whole(hits)} hits: ${verdict}.`, 'lasting');
  }

  private startRamp(): void {
    this.game.paused = false;
    this.ramp = new Ramp(this.game.battle.load);
    notify(`Ramping up from ${describe(this.game.battle.load)}…`, 'lasting');
  }

  private stopRamp(): void {
    if (this.ramp) notify('The ramp was stopped.');
    this.ramp = undefined;
  }

  private continueRamp({ stepsPerSecond }: Reading): void {
    const { battle } = this.game;
    const verdict = this.ramp?.record(stepsPerSecond);
    if (!verdict) return;
    if ('next' in verdict) {
      battle.setLoad(verdict.next);
      return notify(`Trying ${describe(verdict.next)}…`, 'lasting');
    }
    const { held, atLimit } = verdict;
    this.ramp = undefined;
    battle.setLoad(held);
    const rate = `${held.stepsPerSecond.toFixed(held.stepsPerSecond < 10 ? 1 : 0)} frames a second`;
    const backend = battle.world.backend.toUpperCase();
    notify(
      `Held ${describe(held)} at ${rate} on the ${backend} backend${atLimit ? ', the most this page offers' : ''}.`,
      'lasting',
    );
  }
}

/** A small screen shows one sheet at a time, or none. */
function toggleSheet(sheet: string): void {
  const { dataset } = document.body;
  dataset.sheet = dataset.sheet === sheet ? '' : sheet;
  for (const name of ['figures', 'controls']) button(`show-${name}`).ariaExpanded = String(name === dataset.sheet);
}
