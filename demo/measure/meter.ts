import type { World } from 'octohit';
import { PassTimer } from './pass-timer.js';

/** Means over a short stretch of time. Times are milliseconds a step, or for drawing a frame. */
export interface Reading {
  stepsPerSecond: number;
  castsPerSecond: number;
  collision: number;
  drawing: number;
  /** The part of `collision` that the engine spent on the main thread. */
  mainThread: number;
  /** The demo's own rules and combat's. */
  game: number;
  /** Undefined on the CPU backend. */
  readBack: number | undefined;
  recheckedShare: number | undefined;
}

const emptySums = () => ({
  steps: 0,
  frames: 0,
  results: 0,
  casts: 0,
  recheckedBefore: 0,
  engineBefore: 0,
  game: 0,
  drawing: 0,
  timedFrames: 0,
  compute: 0,
  render: 0,
  readBack: 0,
});

/** Splits a frame's time into collisions, game and drawing, each on the main thread and on the GPU. */
export class Meter {
  private sums = emptySums();
  private since = performance.now();
  private readonly passTimer: PassTimer | undefined;

  constructor(device: GPUDevice | undefined) {
    if (device?.features.has('timestamp-query')) this.passTimer = new PassTimer(device);
  }

  /** Without this, all times are the main thread's alone. */
  get timesGpu(): boolean {
    return this.passTimer !== undefined;
  }

  /** Times something of the game's. What the engine spends inside it is counted as the engine's. */
  timeGame<T>(world: World, work: () => T): T {
    return this.timeBesideEngine('game', world, work);
  }

  /** As `timeGame`. Asking for the swarm's buffers makes the engine upload the latest shots. */
  timeDrawing(world: World, draw: () => void): void {
    this.timeBesideEngine('drawing', world, draw);
    this.sums.frames++;
  }

  watchCasts(casts: number, arrival: Promise<void>): void {
    this.sums.steps++;
    const asked = performance.now();
    void arrival.then(() => {
      const { sums } = this;
      sums.results++;
      sums.casts += casts;
      sums.readBack += performance.now() - asked;
    });
  }

  endFrame(): void {
    this.passTimer?.read().then(
      ({ compute, render }) => {
        this.sums.timedFrames++;
        this.sums.compute += compute;
        this.sums.render += render;
      },
      () => undefined,
    );
  }

  /** The means since the last reading, once there is enough to average. */
  read(world: World): Reading | undefined {
    const seconds = (performance.now() - this.since) / 1000;
    const { steps, frames, results, casts, recheckedBefore, engineBefore, game, drawing, readBack } = this.sums;
    const { timedFrames, compute, render } = this.sums;
    if (seconds < 0.25 || steps < 2 || results === 0) return undefined;
    const mainThread = (world.stats.mainThreadTime - engineBefore) / steps;
    const rechecked = world.stats.rechecked - recheckedBefore;
    const framesTimed = Math.max(1, timedFrames);
    const onGpu = world.backend === 'gpu';
    this.restart(world);
    return {
      stepsPerSecond: steps / seconds,
      castsPerSecond: casts / seconds,
      // A GPU's times come late, so some may be from before a switch to the CPU.
      collision: mainThread + (onGpu ? (compute / framesTimed) * (frames / steps) : 0),
      drawing: drawing / Math.max(1, frames) + render / framesTimed,
      mainThread,
      game: game / steps,
      readBack: onGpu ? readBack / results : undefined,
      recheckedShare: onGpu && casts > 0 ? rechecked / casts : undefined,
    };
  }

  restart(world: World): void {
    const { mainThreadTime, rechecked } = world.stats;
    this.sums = { ...emptySums(), engineBefore: mainThreadTime, recheckedBefore: rechecked };
    this.since = performance.now();
  }

  private timeBesideEngine<T>(part: 'game' | 'drawing', world: World, work: () => T): T {
    const [start, engineBefore] = [performance.now(), world.stats.mainThreadTime];
    const result = work();
    this.sums[part] += performance.now() - start - (world.stats.mainThreadTime - engineBefore);
    return result;
  }
}
