import type { Node } from 'three/webgpu';

/** Which bodies a query sees. A number is built into the shader, so use a `uniform` for what changes. */
export interface NodeFilter {
  /** The layers to find. Default: all. */
  mask?: Node<'uint'> | number | undefined;
  /** A body to pass over. Default: none. */
  ignore?: Node<'uint'> | number | undefined;
}

/** Which bodies `closestPoint` sees, and how far it looks. */
export interface ClosestPointNodeOptions extends NodeFilter {
  /** A small one makes the search quicker. Default 1e30, which finds everything. */
  maxDistance?: Node<'float'> | number | undefined;
}

/** The first hit of a cast. The cast runs once, however many of these are read. */
export interface HitNodes {
  /** Whether it hit anything. */
  readonly found: Node<'bool'>;
  /** On the surface, in the world. For a miss, the cast's end. */
  readonly point: Node<'vec3'>;
  /** Of the way from start to end. For a miss, 1. */
  readonly fraction: Node<'float'>;
  /** Of unit length, facing the cast. For a miss, zero. */
  readonly normal: Node<'vec3'>;
  /** The body's id. For a miss, 0. */
  readonly body: Node<'uint'>;
  /** `point` in the space of the body's mesh. */
  readonly localPoint: Node<'vec3'>;
  /** The triangle's index in the body's mesh. */
  readonly triangle: Node<'uint'>;
}

/** The nearest point of a surface. The search runs once, however many of these are read. */
export interface NearestNodes {
  /** Whether a surface is within `maxDistance`. */
  readonly found: Node<'bool'>;
  /** In the world. For a miss, the point that was asked about. */
  readonly point: Node<'vec3'>;
  /** For a miss, `maxDistance`. */
  readonly distance: Node<'float'>;
  /** On the triangle's front, whichever side the point is on. For a miss, zero. */
  readonly faceNormal: Node<'vec3'>;
  /** The body's id. For a miss, 0. */
  readonly body: Node<'uint'>;
  /** The triangle's index in the body's mesh. */
  readonly triangle: Node<'uint'>;
}

/**
 * A world's queries as nodes, and the GPU's copy of the world that they search. Positions are in world space. Bodies
 * stand at `transform`, without margins. Precision is that of `castBuffers`.
 */
export interface SceneNodes {
  /** The first hit of a segment. */
  cast(start: Node<'vec3'>, end: Node<'vec3'>, filter?: NodeFilter): HitNodes;
  /** The first touch of a sphere whose centre goes from `start` to `end`. */
  castSphere(start: Node<'vec3'>, end: Node<'vec3'>, radius: Node<'float'> | number, filter?: NodeFilter): HitNodes;
  /** Whether a segment hits anything. It stops at the first hit that it sees. */
  isBlocked(start: Node<'vec3'>, end: Node<'vec3'>, filter?: NodeFilter): Node<'bool'>;
  /** The nearest point of any surface. */
  closestPoint(point: Node<'vec3'>, options?: ClosestPointNodeOptions): NearestNodes;
  /**
   * Uploads what changed in the world. Call it after moving the bodies, and before `renderer.compute` or `render`.
   * Throws if the world is destroyed or has left the device, and once after an upload has failed.
   */
  update(): void;
  /** Frees its copy of the world. Computing or drawing with its nodes throws from then on. */
  destroy(): void;
}
