// What goes to the kernels with a job, and what comes back. The shaders get all of this from the build.

import { defineRecord } from '../base/record.js';

export const NONE = 0xffffffff;

/** Which of a query's answers are wanted. */
export const MODES = { closest: 0, any: 1, all: 2 } as const;
export type Mode = keyof typeof MODES;

/** Which side of a triangle a cast may hit. */
export const SIDES = { both: 0, front: 1, back: 2 } as const;
export type Side = keyof typeof SIDES;

/** A dispatch's uniforms. Those that end in `At` are places in the input buffer, or NONE. */
export const PARAMS = defineRecord({
  serial: 'u32',
  mode: 'u32',
  /** The items or seeds of this dispatch. */
  first: 'u32',
  end: 'u32',
  recordCapacity: 'u32',
  queueCapacity: 'u32',
  pairCapacity: 'u32',
  threadsPerEntry: 'u32',
  /** The pace: the most threads that a queue may hand a dispatch, and the steps that each may take. */
  threads: 'u32',
  steps: 'u32',
  /** How many steps a seed may take through the body tree. */
  seedSteps: 'u32',
  endsAt: 'u32',
  lowsAt: 'u32',
  radius: 'u32',
  radiusAt: 'u32',
  mask: 'u32',
  maskAt: 'u32',
  ignore: 'u32',
  ignoreAt: 'u32',
  marginMask: 'u32',
  marginMaskAt: 'u32',
  side: 'u32',
  blocking: 'u32',
  /** A hull's points, and its quaternions: `turnStep` words on for each item. */
  hullAt: 'u32',
  hullCount: 'u32',
  hullReach: 'f32',
  turnsAt: 'u32',
  turnStep: 'u32',
  seedsAt: 'u32',
  /** How many are listed there. */
  seedCount: 'u32',
  /** For trial placements of the listed seeds: how many there are, and the index of their first body. */
  trialCount: 'u32',
  firstPlaced: 'u32',
  excludedCount: 'u32',
  within: 'f32',
  residentAt: 'u32',
  /** For a swarm: when the step begins, as a sum of two floats, and how long it lasts. */
  timeHigh: 'f32',
  timeLow: 'f32',
  duration: 'f32',
  accelerationX: 'f32',
  accelerationY: 'f32',
  accelerationZ: 'f32',
});

/** Any left out is 0. */
export type Params = Partial<Record<keyof typeof PARAMS.fields, number>>;

/** One triangle that may be a cast's or a point's answer. */
export const RECORD = defineRecord({
  /** The item, with the record's kind from KIND_SHIFT up. */
  tagged: 'u32',
  body: 'u32',
  triangle: 'u32',
  /** The most that the key is expected to be; without `exact`, the key. */
  high: 'f32',
});

export const PAIR_RECORD = defineRecord({
  /** The first body, with the record's kind from KIND_SHIFT up. */
  tagged: 'u32',
  second: 'u32',
  firstTriangle: 'u32',
  secondTriangle: 'u32',
  /** The least and the most that the key can be. */
  low: 'f32',
  high: 'f32',
});

export const KIND_SHIFT = 28;
export const INDEX_BITS = (1 << KIND_SHIFT) - 1;
/** A proven hit. */
export const SURE = 0;
/** A touch that the CPU is expected to confirm. */
export const LIKELY = 1;
export const DOUBTFUL = 2;
/** The kernel stopped early, and the CPU must search. */
export const GIVEN_UP = 3;
/** Two bodies whose bounds are near. */
export const NEARBY = 4;
/** Without `exact`: a segment that passes within the bound. It hits, but its fraction is worth working out. */
export const ROUGH = 5;

/** A float64 coordinate goes up as a float32 and a correction, in this share of it. */
export const LOW_UNIT = 2 ** -43;
export const POSITION_ERROR = 2 ** -42;
/** A cast that starts out touching ranks by -1 / distance, ahead of every fraction. No distance counts as less than this. */
export const LEAST_DISTANCE = 1e-30;

/** Beyond every distance that the limits on coordinates allow, and its square still fits float32. */
export const FARTHEST = 2 ** 58;

/** A distance as the kernels' `within`. */
export function asLimit(distance: number): number {
  return Math.min(distance * (1 + 2 ** -23), FARTHEST);
}
