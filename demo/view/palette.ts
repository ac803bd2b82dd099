import { Vector3 } from 'three/webgpu';

/** Colours are given as they are displayed: the renderer converts nothing, which saves it a pass. */
export const TEAM_COLOURS = [new Vector3(0.16, 0.68, 1), new Vector3(1, 0.44, 0.14), new Vector3(0.75, 0.6, 1)];
export const SHIELD_COLOURS = [new Vector3(0.25, 0.8, 1), new Vector3(1, 0.62, 0.25), TEAM_COLOURS[2]];
export const FIRE = new Vector3(1, 0.55, 0.18);
export const SPARK = new Vector3(1, 0.85, 0.5);
export const DUST = new Vector3(0.7, 0.55, 0.42);
export const WHITE = new Vector3(1, 1, 1);
export const HAZE = new Vector3(0.035, 0.05, 0.1);
export const SUN = new Vector3(-0.25, 0.62, 0.74).normalize();
