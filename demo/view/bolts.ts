// How projectiles look, whether they are drawn from a list or from the GPU's buffers.
import { GUNS } from '../simulation/gunnery.js';
import { TEAM_COLOURS } from './palette.js';

/** One sprite of a projectile. It streaks back from the tip over the path of the last `trail` seconds. */
export interface Stroke {
  radius: number;
  gain: number;
  trail: number;
}

const STROKES: Record<'laser' | 'torpedo', Stroke[]> = {
  laser: [{ radius: 0.11, gain: 1, trail: 0.021 }],
  torpedo: [
    { radius: 0.75, gain: 1, trail: 0 },
    { radius: 0.2, gain: 0.5, trail: 0.12 },
  ],
};

/** By a projectile's tag. */
export const LOOKS = GUNS.map(({ kind, team }) => ({ colour: TEAM_COLOURS[team], strokes: STROKES[kind] }));

/** A projectile fades out over this many seconds. */
export const FADE_TIME = 2 / 3;

/** More bolts are drawn fainter, so that the ships show through. */
export const brightnessOf = (bolts: number): number => Math.min(2.4, 1.9 * (10_000 / bolts) ** 0.45);
