import type { Load } from '../simulation/battle.js';
import { LIMITS } from '../settings.js';

/** How much each stage adds. */
const GROWTH = { ships: 1.2, projectiles: 1.5 };
/** A stage's first reading is thrown away, because it pays for the change of load. */
const READINGS_PER_STAGE = 5;
const SMOOTH_RATE = 30;

export interface Held extends Load {
  stepsPerSecond: number;
}

/** Raises the load until the rate falls below 30 a second, or below two thirds of where it began if that is lower. */
export class Ramp {
  private rates: number[] = [];
  private floor = 0;
  private held: Held | undefined;

  constructor(private load: Load) {}

  /** Takes a reading. Says which load to try next, or what was held once it is over. */
  record(stepsPerSecond: number): { next: Load } | { held: Held; atLimit: boolean } | undefined {
    if (this.rates.push(stepsPerSecond) < READINGS_PER_STAGE) return undefined;
    const rates = this.rates.splice(0).slice(1);
    const rate = rates.length / rates.reduce((sum, each) => sum + 1 / each, 0);
    if (!this.held) this.floor = Math.min(SMOOTH_RATE, (2 / 3) * rate);
    else if (rate < this.floor) return { held: this.held, atLimit: false };
    this.held = { ...this.load, stepsPerSecond: rate };

    const raised = (name: keyof Load, least: number): number => {
      const wanted = Math.max(this.load[name] * GROWTH[name], this.load[name] + least);
      return Math.min(LIMITS[name].max, Number(wanted.toPrecision(2)));
    };
    const next = { ships: raised('ships', 2), projectiles: raised('projectiles', 500) };
    if (next.ships === this.load.ships && next.projectiles === this.load.projectiles)
      return { held: this.held, atLimit: true };
    this.load = next;
    return { next };
  }
}
