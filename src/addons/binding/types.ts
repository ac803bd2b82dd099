import type { BodyId, BodyOptions, Mesh } from '../../index.js';

/** The bodies that stand for a scene. */
export interface Binding<Source> {
  /** One body per drawn mesh and instance, in scene order; shared geometry is built once. `sync` makes a new list when it changes. */
  readonly bodies: readonly BodyId[];
  /** What a body stands for; undefined for one that is not, or no longer, in `bodies`. */
  sourceOf(body: BodyId): BodySource<Source> | undefined;
  /** Copies the current world transforms, and adds and removes bodies for what has appeared and gone. */
  sync(options?: SyncOptions): void;
  /** Takes the bodies out of the world. Later calls of `sync` and `remove` do nothing. */
  remove(): void;
}

/** Where in the scene a body comes from. */
export interface BodySource<Source> {
  readonly object: Source;
  readonly mesh: Mesh;
  /** Which instance of an instanced or batched object. */
  readonly instance?: number;
}

/** Which parts of a scene become bodies, and the options that each body gets. */
export interface BindingOptions<Source> extends BodyOptions {
  /** Return false to leave out an object and everything under it. Asked again at each `sync`. */
  filter?: ((object: Source) => boolean) | undefined;
  /** Also take objects marked as not visible, such as collision proxies. Default false. */
  includeHidden?: boolean | undefined;
  /** `sync()` also follows skeletons, morph weights and edited vertices, without building a mesh again. Default false. */
  animate?: boolean | undefined;
}

/** What `sync` does besides copying transforms. */
export interface SyncOptions {
  /** The transforms copied last become `previous`, for `moving` casts and `findImpacts`. */
  moving?: boolean | undefined;
  /** Read the vertices again, for a new pose or edited geometry. A body whose shape has changed is replaced, unless it is animated, and its motion kept. */
  reshape?: boolean | undefined;
}
