import type { Geometry } from 'octohit';

/** An indexed mesh, in the form that every contender takes without converting it. */
export interface Shape extends Geometry {
  positions: Float32Array;
  indices: Uint32Array;
}

/** Sixteen numbers a body, column-major. Rigid, because Rapier's colliders have no scale. */
export type Poses = Float32Array | Float64Array;

export interface Scene {
  /** One entry a body. Bodies with the same shape share the object. */
  shapes: Shape[];
  poses: Poses;
}

/** The meshes that the workloads are made of, each made when it is first asked for. */
export interface Assets {
  /** Where they come from, for the report. */
  description: string;
  level(): Promise<Shape>;
  town(): Promise<Shape>;
  dragon(): Promise<Shape>;
  ships(): Promise<Shape[]>;
  assembly(): Promise<Scene>;
}

export interface CastJob {
  kind: 'cast';
  scene: Scene;
  start: Float32Array;
  end: Float32Array;
  radius: number;
  /** Poses for the scene's first bodies, set in turn before the casts, so that no frame repeats the one before. */
  frames?: Poses[];
}
export interface ClashJob {
  kind: 'clash';
  scene: Scene;
}
export interface ClearanceJob {
  kind: 'clearance';
  scene: Scene;
  within: number;
}
export interface BuildJob {
  kind: 'build';
  shape: Shape;
}
export type Job = CastJob | ClashJob | ClearanceJob | BuildJob;

/** The body of a cast that hits nothing. Answers name other bodies by their place in the scene. */
export const MISS = -1;

/** One entry a cast. Only octohit names triangles in the input's numbering. */
export interface CastAnswer {
  kind: 'cast';
  body: Int32Array;
  fraction: Float64Array;
  triangle?: Uint32Array;
  rechecked?: number;
}
export interface PairAnswer {
  kind: 'pairs';
  /** Distances by `pairKey`. */
  pairs: Map<string, number>;
}
export interface BuildAnswer {
  kind: 'build';
  /** Tree and triangles together, where the library tells. */
  bytes?: number;
}
export type Answer = CastAnswer | PairAnswer | BuildAnswer;

/** Names two bodies, the lower first, and for a clash their two triangles. */
export const pairKey = (...numbers: number[]): string => numbers.join(' ');

/** One contender, set up for one job. */
export interface Runner {
  /** The work that is timed. `call` counts up from 0. */
  run(call: number): Promise<void> | void;
  /** What the last run found, in the common form. Not timed. */
  answer(): Answer;
  /** Milliseconds for which the last run held the calling thread, where that is less than its whole time. */
  mainThreadTime?(): number;
  dispose?(): Promise<void> | void;
}

export type ContenderName = `${'octohit' | 'release' | 'bvh'}-${'cpu' | 'gpu'}` | 'rapier';

interface ContenderBase {
  name: ContenderName;
  supports(job: Job): boolean;
}
export interface CpuContender extends ContenderBase {
  runsOn: 'cpu';
  prepare(job: Job): Promise<Runner> | Runner;
}
export interface GpuContender extends ContenderBase {
  runsOn: 'gpu';
  prepare(job: Job, device: GPUDevice): Promise<Runner>;
}
export type Contender = CpuContender | GpuContender;
