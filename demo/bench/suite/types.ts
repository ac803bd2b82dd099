import type { Geometry, MeshOptions } from 'octohit';

/** An indexed mesh, in the form that every contender takes without converting it. */
export interface Shape extends Geometry {
  positions: Float32Array;
  indices: Uint32Array;
  options?: MeshOptions;
}

/** Sixteen numbers a body, column-major. Rigid, because Rapier's colliders have no scale. */
export type Poses = Float32Array | Float64Array;

export interface Scene {
  /** One entry a body. Bodies with the same shape share the object. */
  shapes: Shape[];
  poses: Poses;
}

/** An arm at rest, with z up. Each joint turns the links from its own on about its z axis. */
export interface Assembly extends Scene {
  /** For each body, how many of the joints carry it. */
  links: number[];
  /** Their world transforms. */
  joints: ArrayLike<number>[];
}

/** The meshes that the workloads are made of, each made when it is first asked for. */
export interface Assets {
  /** Where they come from, for the report. */
  description: string;
  level(): Promise<Shape>;
  town(): Promise<Shape>;
  dragon(): Promise<Shape>;
  /** Levels to walk in, by name: y is up, and floors face upward. */
  grounds(): Promise<Record<'dungeon' | 'level', Shape>>;
  ships(): Promise<Shape[]>;
  assembly(): Promise<Assembly>;
  /** A closed part with long slivers. */
  casting(): Promise<Shape>;
  /** One finely divided part of the assembly, some 8 cm across, about its own origin. */
  wrist(): Promise<Shape>;
}

/** Three numbers for each end of each cast. */
export interface Segments {
  start: Float32Array;
  end: Float32Array;
}

/** Upright. `height` includes both caps. */
export interface Capsule {
  radius: number;
  height: number;
}

export interface CastJob extends Segments {
  kind: 'cast';
  scene: Scene;
  radius: number;
  /** Swept in place of a point, with a `radius` of 0. */
  capsule?: Capsule;
  /** The same for a cube of this half side, with `blocking`. No peer is set up for it. */
  crate?: number;
  /** Default true. */
  exact?: boolean;
  /** Poses for the scene's first bodies, set in turn before the casts, so that no frame repeats the one before. */
  frames?: Poses[];
}
/** Every body takes a new pose, and then come the casts. */
export interface SkinJob extends Segments {
  kind: 'skin';
  scene: Scene;
  skin: { joints: Uint16Array; weights: Float32Array };
  /** For each frame in turn, each body's joints. */
  frames: Float32Array[][];
}
/** Before the timed casts, the scene's one body is brought to `positions` over `frames` frames. */
export interface ClothJob extends Segments {
  kind: 'cloth';
  scene: Scene;
  positions: Float32Array;
  frames: number;
}
/** Which bodies one sphere touches. */
export interface OverlapJob {
  kind: 'overlap';
  scene: Scene;
  center: Float32Array;
  radius: number;
}
export interface ClashJob {
  kind: 'clash';
  scene: Scene;
}
export interface PairScene {
  scene: Scene;
  /** The other bodies meet the first, and not each other. */
  againstFirst?: boolean;
}
export interface ClearanceJob extends PairScene {
  kind: 'clearance';
  within: number;
}
export interface ContactJob extends PairScene {
  kind: 'contact';
}
/** The scene's first `posed` bodies take each of the poses in `transforms`. */
export interface PoseJob {
  kind: 'poses';
  scene: Scene;
  posed: number;
  transforms: Float64Array;
  /** Pairs of places in the scene. */
  exclude: number[][];
}
/** The nearest point of the scene's one body to each point, and with `readsInside` whether that is in it. */
export interface ScanJob {
  kind: 'scan';
  scene: Scene;
  points: Float32Array;
  readsInside: boolean;
}
/** `findClashes`. */
export interface ReportJob {
  kind: 'report';
  scene: Scene;
  tolerance: number;
}
/** The bodies move from `previous` to the scene's poses. */
export interface ImpactJob extends PairScene {
  kind: 'impact';
  previous: Poses;
}
export interface BuildJob {
  kind: 'build';
  shape: Shape;
}
/** Each cast in a call of its own. */
export interface SingleJob extends Segments {
  kind: 'single';
  scene: Scene;
}
/** Endless rays from `start` through `end`, each in a call of its own that gives what three's `Raycaster` does. */
export interface PickJob extends Segments {
  kind: 'pick';
  scene: Scene;
  firstOnly: boolean;
}
/** A call that the GPU's first answer doesn't finish. */
export interface PendingJob extends Segments {
  kind: 'pending';
  scene: Scene;
  mode: 'closest' | 'all';
  /** Poses for the scene's first body, set in turn while the call is pending. */
  frames?: Poses[];
  /** Casts that hit nothing. With these, each call is made in a new world that has seen only them. */
  lull?: Segments;
}
/** Adds the whole scene to a new world, and casts. */
export interface AddJob extends Segments {
  kind: 'add';
  scene: Scene;
}
/** The world holds `held` of the scene's bodies. A frame replaces the oldest `swapped` with the next, and casts. */
export interface SwapJob extends Segments {
  kind: 'swap';
  scene: Scene;
  held: number;
  swapped: number;
}
/** Three numbers of `position` and `velocity` for each projectile. */
export type Flock = Record<'position' | 'velocity' | 'lifetime', Float32Array>;
/** A frame moves all bodies from one of `frames` to the other, launches the next of `volleys`, and steps. */
export interface SwarmJob {
  kind: 'swarm';
  scene: Scene;
  frames?: Poses[];
  flying: Flock;
  volleys: Flock[];
  /** Through `Combat`, as it always is for a version without swarms. */
  inCombat: boolean;
}
/** What every character controller is set to. Angles are in radians. */
export interface Gait extends Capsule {
  stepHeight: number;
  snapDistance: number;
  maxSlope: number;
  skin: number;
}
/** Characters walk in the scene's one body, and pass through each other. Every call repeats the same walk. */
export interface WalkJob {
  kind: 'walk';
  scene: Scene;
  gait: Gait;
  /** Three numbers for each character's feet. */
  start: Float32Array;
  /** For each step, the velocity along x and z that each character asks for. */
  input: Float32Array[];
}
type PairJob = ClashJob | ClearanceJob | ContactJob | ImpactJob;
type EngineeringJob = PoseJob | ScanJob | ReportJob;
type DeformingJob = SkinJob | ClothJob;
export type Job =
  | DeformingJob
  | EngineeringJob
  | SwarmJob
  | CastJob
  | OverlapJob
  | PairJob
  | BuildJob
  | SingleJob
  | PickJob
  | PendingJob
  | AddJob
  | SwapJob
  | WalkJob;

/** Jobs whose times are compared with each other, and so are run in turn. */
export interface Workload {
  /** Multiplies the rounds, for jobs that take seconds or microseconds. */
  roundsFactor?: number;
  /**
   * Milliseconds after which a contender's warm-up ends, and again its timed calls, for jobs on which one contender
   * may take a thousand times as long as another. Each still makes one call of either kind.
   */
  patience?: number;
  /** `size` scales the numbers of casts and bodies; 1 is the standard. */
  jobs(assets: Assets, size: number): Promise<Record<string, Job>>;
}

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
  /** Distances or fractions by `pairKey`. */
  pairs: Map<string, number>;
}
export interface BuildAnswer {
  kind: 'build';
  /** Tree and triangles together, where the library tells. */
  bytes?: number;
}
/** One entry a character. */
export interface WalkAnswer {
  kind: 'walk';
  /** The level distance that it covered, as a share of what it asked for. */
  covered: Float64Array;
  /** The share of steps that it ended on the ground. */
  grounded: Float64Array;
  /** 1 if its centre passed through a surface. */
  escaped: Uint8Array;
}
export type Answer = CastAnswer | PairAnswer | BuildAnswer | WalkAnswer;

/** Names two bodies, the lower first, and for a clash their two triangles; or a cast, a body and a triangle; or one body. */
export const pairKey = (...numbers: number[]): string => numbers.join(' ');

/** One contender, set up for one job. */
export interface Runner {
  /** Comes before every run, and is neither timed nor counted. */
  reset?(): Promise<void>;
  /** The work that is timed. `call` counts up from 0. */
  run(call: number): Promise<void> | void;
  /** What the last run found, in the common form. Not timed. */
  answer(): Answer;
  /** Milliseconds for which the last run held the calling thread, where that is less than its whole time. */
  mainThreadTime?(): number;
  dispose?(): Promise<void> | void;
}

export type ContenderName = `${'octohit' | 'release' | 'bvh'}-${'cpu' | 'gpu'}` | 'rapier' | 'jolt';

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
