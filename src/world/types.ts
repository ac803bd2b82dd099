import type { Mat4Like, Vec3Like } from '../geometry/types.js';
import type { Mesh } from '../mesh/types.js';
import type { BodyId } from '../scene/types.js';
import type { BlockedPoses, PoseQuery } from '../queries/blocked-poses/types.js';
import type { GpuCastQuery } from '../queries/cast-buffers/types.js';
import type { CastHit, CastHits, CastOptions, CastQuery } from '../queries/cast-segments/types.js';
import type { Clearance } from '../queries/clearances/types.js';
import type { PointHits } from '../queries/closest-points/types.js';
import type { Contact } from '../queries/contacts/types.js';
import type { Containers } from '../queries/containers/types.js';
import type { Impact, ImpactOptions } from '../queries/impacts/types.js';
import type { Intersection } from '../queries/intersections/types.js';
import type { PointQuery } from '../queries/items/types.js';
import type { OverlapQuery, Overlaps } from '../queries/overlaps/types.js';
import type { PairFilter } from '../queries/pairs/types.js';

/** Where a world runs its batch queries. */
export interface WorldOptions {
  /**
   * 'gpu' takes any adapter, a software one too, and rejects if there is none.
   * 'auto' (default) takes `device` if given, else a hardware adapter, else the CPU.
   */
  backend?: 'auto' | 'gpu' | 'cpu' | undefined;
  /** The renderer's device. Its limits are respected and it is never destroyed. */
  device?: GPUDevice | undefined;
  /** Where to ask for an adapter. Default `navigator.gpu`; in Node, `create([])` from `webgpu`. */
  gpu?: GPU | undefined;
  /** After a loss (`device.destroy()` is one), pending and later queries run on the CPU, whatever `backend` was asked for. */
  onDeviceLost?: ((info: GPUDeviceLostInfo) => void) | undefined;
}

/** The queries that every backend answers. */
export type QueryName =
  | 'castSegments'
  | 'findOverlaps'
  | 'findClosestPoints'
  | 'findContainers'
  | 'findContacts'
  | 'findIntersections'
  | 'findImpacts'
  | 'findClearances'
  | 'findBlockedPoses';

/** A world's queries, with their results in place of promises. */
export type ImmediateQueries = {
  [Name in QueryName]: (...args: Parameters<World[Name]>) => Awaited<ReturnType<World[Name]>>;
};

/** What a body is hit by, and what it meets. */
export interface BodyOptions {
  /** The layers the body is on. Default 1. */
  layers?: number | undefined;
  /** The layers it meets in body-body queries; both bodies must agree. Default: all. */
  mask?: number | undefined;
  /** Casts hit this far outside the surface, in world units: a shield. Default 0. */
  castMargin?: number | undefined;
}

/**
 * Each query sees the world and its own inputs as they were at the call. Calls may overlap; calls to
 * the same method settle in call order. Results belong to the caller, never change, and may name
 * bodies since removed. Queries accept removed ids and NO_BODY; the methods that change a body throw
 * on them. Methods that return a promise reject and never throw.
 */
export interface World {
  /** Where batch queries run now. */
  readonly backend: 'gpu' | 'cpu';
  /** The adapter behind the GPU backend; undefined on the CPU. */
  readonly adapterInfo: GPUAdapterInfo | undefined;
  /** Running totals since the world was made. Each read gives a new record: subtract two to measure a frame. */
  readonly stats: WorldStats;
  /** The same queries with the same answers, at once, on the CPU. They throw where the others reject. */
  readonly immediate: ImmediateQueries;

  /**
   * Compiles, without blocking, every kernel that these methods could need. Default: all. Without it, a call that is
   * the first to need a kernel waits for it.
   */
  prepare(queries?: Iterable<QueryName | 'castBuffers'>): Promise<void>;

  /** Places a mesh in the world, at rest. */
  addBody(mesh: Mesh, options?: BodyOptions & { transform?: Mat4Like | undefined }): BodyId;
  /** Options left out keep their values. */
  updateBody(body: BodyId, options: BodyOptions): void;
  /** A mesh's GPU copy is freed after its last body and last pending query. */
  removeBody(body: BodyId): void;
  /** Whether the id names a body of this world that has not been removed. */
  hasBody(body: BodyId): boolean;
  /**
   * Without `previous` the body rests at `transform`. With it, the body moves from `previous`
   * (fraction 0) to `transform` (fraction 1), until the next call. Each matrix is split into
   * rotation times stretch (polar decomposition): rotation is slerped, stretch and translation are
   * linear. Determinants of opposite sign throw. Only `moving` casts and `findImpacts` see motion.
   */
  setTransform(body: BodyId, transform: Mat4Like, previous?: Mat4Like): void;
  /** The same for many bodies, 16 numbers each. */
  setTransforms(bodies: ArrayLike<BodyId>, transforms: ArrayLike<number>, previous?: ArrayLike<number>): void;
  /** A copy. For a moving body, where it ends. */
  getTransform(body: BodyId): Float64Array;
  /** The body keeps its id, its options and its motion, here and in the two below. */
  setMesh(body: BodyId, mesh: Mesh): void;
  /**
   * Gives a body of a `deformable` mesh its own vertices: three numbers for each of the mesh's, in the mesh's space.
   * They are copied and rounded to float32, and hold for the whole step. Answers are those of a mesh built from them.
   */
  setVertices(body: BodyId, positions: ArrayLike<number>): void;
  /** The same for a mesh with a `skin`, from 16 numbers a joint: each vertex is the weighted sum of its joints' images of it. */
  setJoints(body: BodyId, matrices: ArrayLike<number>): void;

  /** Casts a batch of segments, or of shapes swept along them. */
  castSegments(query: CastQuery): Promise<CastHits>;
  /** One closest-hit cast, at once, on the CPU. */
  castSegment(start: Vec3Like, end: Vec3Like, options?: CastOptions): CastHit | null;
  /**
   * Casts from one GPU buffer into another, as with `exact: false`, and reads no hits back. The work
   * is submitted before the call returns. Rejects unless the world runs on the caller's `device`.
   */
  castBuffers(query: GpuCastQuery): Promise<void>;

  /** The bodies that a shape touches or lies inside, at each of its places. */
  findOverlaps(query: OverlapQuery): Promise<Overlaps>;

  /** Pairs of bodies whose surfaces meet, each with one pair of triangles that shows it. */
  findContacts(options?: PairFilter): Promise<Contact[]>;
  /** The same pairs, each with all its meeting triangles. */
  findIntersections(options?: PairFilter): Promise<Intersection[]>;
  /** Pairs that touch at some time during their motion, each at its first touch. */
  findImpacts(options?: ImpactOptions): Promise<Impact[]>;
  /** Pairs at most `within` apart, or with one inside the other. */
  findClearances(options: PairFilter & { within: number }): Promise<Clearance[]>;
  /** Which of many trial placements of some bodies would meet something. A pose stops at its first meeting pair. */
  findBlockedPoses(query: PoseQuery): Promise<BlockedPoses>;

  /** The nearest surface point to each point. */
  findClosestPoints(query: PointQuery & { maxDistance?: number | undefined }): Promise<PointHits>;
  /**
   * Every body that contains each point, ordered by query and then body. Inside means on the surface
   * or with a non-zero winding number; faces that disagree are turned first. Nothing is inside a wide open surface, such as a cup.
   */
  findContainers(query: PointQuery): Promise<Containers>;

  /** Pending queries finish; new calls fail. */
  destroy(): void;
}

/** What a world has done so far. */
export interface WorldStats {
  /** Milliseconds that the calling thread spent in batch queries, before and after waiting for the GPU. */
  readonly mainThreadTime: number;
  readonly bytesUploaded: number;
  readonly bytesReadBack: number;
  readonly readBacks: number;
  readonly dispatches: number;
  /** Casts, points, poses and pairs of bodies that the GPU left to the CPU, in whole or in part. */
  readonly rechecked: number;
}
