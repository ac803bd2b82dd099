import type { BodyId, CastHits, Vec3, Vec3Like } from '../../index.js';

/** What a swarm is made with. */
export interface SwarmOptions {
  /** Of every projectile, such as gravity. Default: none. */
  acceleration?: Vec3Like | undefined;
}

/** Projectiles to launch together. Nothing of it is kept. */
export interface Launch {
  /** Three numbers for each projectile. Kept in float64. */
  position: ArrayLike<number>;
  velocity: ArrayLike<number>;
  /** How many to read. Default: all. */
  count?: number | undefined;
  /** One value, or one each. May be `Infinity`. */
  lifetime: number | ArrayLike<number>;
  /** As in `CastQuery`. */
  radius?: number | ArrayLike<number> | undefined;
  mask?: number | ArrayLike<number> | undefined;
  ignore?: BodyId | ArrayLike<BodyId> | undefined;
  marginMask?: number | ArrayLike<number> | undefined;
  /** 32 bits of your own, such as a weapon or a colour, that hits and renderers are given. Default 0. */
  tag?: number | ArrayLike<number> | undefined;
}

/** A step's hits, ordered by id. A `fraction` is a share of the whole step. */
export interface SwarmHits extends Omit<CastHits, 'query' | typeof Symbol.iterator> {
  readonly projectile: Float64Array;
  readonly tag: Uint32Array;
}

/** Projectiles as they are at one time, in no order. It can be passed to `launch`. */
export interface SwarmList {
  readonly count: number;
  readonly id: Float64Array;
  readonly position: Float64Array;
  readonly velocity: Float64Array;
  /** The time that is left. */
  readonly lifetime: Float64Array;
  readonly radius: Float64Array;
  readonly mask: Uint32Array;
  readonly ignore: Uint32Array;
  readonly marginMask: Uint32Array;
  readonly tag: Uint32Array;
}

/** The swarm's own buffers. They hold until the next `step`, `buffers` or `await`. */
export interface SwarmBuffers {
  /** Each has `count` records of 64 bytes, the WGSL struct `Projectile`, and the usages VERTEX and STORAGE. Some are not in flight. */
  readonly parts: readonly { readonly buffer: GPUBuffer; readonly count: number }[];
  /** The WGSL struct `SwarmClock`, to write to a uniform buffer of your own. */
  readonly clock: Float32Array<ArrayBuffer>;
}

/** What a renderer needs of a swarm. */
export interface SwarmView {
  /** The sum of the steps begun so far. */
  readonly time: number;
  /** How many are in flight at `time`, as far as is known. */
  readonly count: number;
  /** At `time`; undefined once it is known to have ended. */
  positionOf(id: number): Vec3 | undefined;
  /** A copy of those in flight, or of `most` of them. It takes time for each, so on a GPU draw from `buffers`. */
  list(most?: number): SwarmList;
  /** Uploads what has changed. Undefined unless the world runs on the caller's `device`. */
  buffers(): SwarmBuffers | undefined;
  /** Compiles, without blocking, every kernel that a step could need. */
  prepare(): Promise<void>;
}

/**
 * Projectiles in free flight. One launched at time T is at position + velocity (t - T) + acceleration (t - T)² / 2, so
 * nothing has to be stored or sent for it again until it hits.
 */
export interface Swarm extends SwarmView {
  /** At `time`. Returns the first one's id; the others follow. No id is used twice. */
  launch(shots: Launch): number;
  /** They hit nothing in the steps begun after this. Ids that have ended are passed over. */
  remove(ids: ArrayLike<number>): void;
  /**
   * Casts each projectile along the straight line from where it is to where it will be after `dt`, with the bodies
   * moving. It ends at its first hit, and a hit after its lifetime doesn't count. Steps may be in flight together,
   * and give the same hits as if each were awaited.
   */
  step(dt: number): Promise<SwarmHits>;
  /** Pending steps finish; new calls fail. */
  destroy(): void;
}
