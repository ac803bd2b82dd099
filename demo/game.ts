import { createWorld } from 'octohit';
import type { World } from 'octohit';
import type { Gpu } from './gpu.js';
import { crossCheck, sampleOf } from './measure/cross-check.js';
import type { CrossCheck } from './measure/cross-check.js';
import { Meter } from './measure/meter.js';
import type { Reading } from './measure/meter.js';
import type { Backend } from './settings.js';
import type { Battle } from './simulation/battle.js';
import type { View } from './view/view.js';

/** The battle waits once this many steps' results are outstanding. */
const MAX_STEPS_AHEAD = 8;
/** Seconds. Slower frames than this put the battle into slow motion. */
const LONGEST_STEP = 1 / 12;
const SINGLE_STEP = 1 / 60;

export function openWorld(backend: Backend, gpu: Gpu | undefined): Promise<World> {
  return createWorld(backend === 'gpu' ? { backend, device: gpu?.device } : { backend });
}

/** A software adapter takes long over each kernel and answers nothing meanwhile, so it compiles only those it meets. */
export async function prepareKernels(battle: Battle, gpu: Gpu | undefined): Promise<void> {
  if (!gpu?.software) await battle.prepare().catch((error: unknown) => reportError(error));
}

/** The loop: take the results that have come, draw, and start the next step without waiting for it. */
export class Game {
  paused = false;
  readonly meter: Meter;
  private stepsWanted = 0;
  private undrawnTime = 0;
  private switching = false;
  /** Frames still queued on a software adapter, which would let seconds of them pile up ahead of every result. */
  private backlog = 0;
  private checks: ((check: Promise<CrossCheck> | undefined) => void)[] = [];

  constructor(
    readonly battle: Battle,
    readonly view: View,
    readonly gpu: Gpu | undefined,
    /** The backend last asked for. The world's differs during a switch, and when there is no GPU or it is lost. */
    public chosenBackend: Backend,
  ) {
    this.meter = new Meter(gpu?.device);
    this.meter.restart(battle.world);
    battle.aroundCasts = (cast, dt) => this.watchCasts(cast, dt);
  }

  get readyForFrame(): boolean {
    return this.backlog < 2;
  }

  /** Runs a frame, `seconds` after the last. Now and then it has a new reading. */
  frame(seconds: number): Reading | undefined {
    const { battle, view, meter } = this;
    const events = meter.timeGame(battle.world, () => battle.collect());
    if (!this.switching) meter.timeGame(battle.world, () => battle.approachLoad());
    view.camera.update(Math.min(seconds, 0.25), battle.front, this.paused);
    if (view.canDraw) meter.timeDrawing(battle.world, () => view.draw(events, this.undrawnTime));
    this.undrawnTime = 0;

    const due = !this.paused || this.stepsWanted > 0;
    if (due && !this.switching && battle.combat.pending < MAX_STEPS_AHEAD) {
      this.undrawnTime = this.paused ? SINGLE_STEP : Math.min(seconds, LONGEST_STEP);
      this.stepsWanted = Math.max(0, this.stepsWanted - 1);
      meter.timeGame(battle.world, () => battle.step(this.undrawnTime));
      for (const deliver of this.checks.splice(0)) deliver(undefined);
    }
    if (view.canDraw && !this.switching) view.overlays.traceCurves(battle);
    meter.endFrame();
    if (this.gpu?.software && view.canDraw) {
      this.backlog++;
      const done = (): number => this.backlog--;
      this.gpu.device.queue.onSubmittedWorkDone().then(done, done);
    }
    if (this.paused) meter.restart(battle.world);
    return meter.read(battle.world);
  }

  stepOnce(): void {
    this.paused = true;
    this.stepsWanted++;
  }

  /** Compares the next step's hits with the CPU's. Undefined if the GPU casts nothing in it. */
  checkNextStep(): Promise<CrossCheck | undefined> {
    if (this.paused) this.stepOnce();
    return new Promise((resolve) => this.checks.push(resolve));
  }

  /** A choice made during a switch is followed when that one is over. */
  async switchTo(backend: Backend): Promise<void> {
    this.chosenBackend = backend;
    if (this.switching) return;
    this.switching = true;
    try {
      let tried = this.battle.world.backend;
      while (tried !== this.chosenBackend) await this.moveTo((tried = this.chosenBackend));
    } finally {
      this.switching = false;
    }
  }

  private watchCasts(cast: () => void, dt: number): void {
    const { world, swarm, combat } = this.battle;
    const { count } = swarm;
    const isChecked = this.checks.length > 0 && count > 0 && world.backend === 'gpu';
    // The sample is of where they were before the step, and the shields are as the step raises them.
    const sample = isChecked ? sampleOf(swarm.list()) : undefined;
    cast();
    this.meter.watchCasts(count, combat.arrival);
    if (!sample) return;
    const check = crossCheck(world, sample, dt);
    for (const deliver of this.checks.splice(0)) deliver(check);
  }

  /** A world keeps its backend, so the battle moves to a new one. */
  private async moveTo(backend: Backend): Promise<void> {
    const old = this.battle.world;
    await Promise.all([this.battle.settle(), this.view.overlays.settle()]);
    const world = await openWorld(backend, this.gpu);
    this.battle.moveTo(world);
    this.meter.restart(world);
    old.destroy();
    await prepareKernels(this.battle, this.gpu);
  }
}
