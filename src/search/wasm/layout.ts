// What JavaScript and the WebAssembly module both read in its memory. Every number here is a float64, and offsets count those.

import { defineRecord } from '../../base/record.js';
import { MAP_SIZE, POSE_SIZE } from '../../geometry/pose.js';
import { BODY } from '../../scene/bodies.js';
import { LINKS } from '../../scene/body-walk.js';
import { NODE } from '../../tree/node-layout.js';

/** How one body of a pair lies in the other's stored space: its maps at both ends of the time, and how far off they may be. */
export const LENS = defineRecord({ before: 12, after: 12, pad: 3, weight: 3 });

/** Where a search's numbers are laid out for the module, since float64 arguments would be boxed on their way. */
export const DESK = defineRecord({
  limit: 1,
  /** A box: its centre at the start, its travel and its half sizes. */
  origin: 3,
  travel: 3,
  half: 3,
  /** A sphere's radius in the world, and the gap weights of the body that it is put to. */
  reach: 1,
  weight: 3,
  /** From a capsule's middle to the centre of a cap. */
  spine: 3,
  ontoA: LENS.size,
  ontoB: LENS.size,
  /** For the nearest pair: both bodies' linear parts, the way from A's translation to B's, and the pair to beat. */
  linearA: 9,
  linearB: 9,
  shift: 3,
  bestDistance: 1,
  bestNumberA: 1,
  bestNumberB: 1,
  /** What a search of pairs found. */
  triangleA: 1,
  triangleB: 1,
});

export const RUN_LENGTH = 1024;
/** A run of casts, by column. An option has a number for each cast, or one for all: `steps` has 1 or 0 for each of the four. */
export const RUN = defineRecord({
  starts: 3 * RUN_LENGTH,
  ends: 3 * RUN_LENGTH,
  radii: RUN_LENGTH,
  masks: RUN_LENGTH,
  ignores: RUN_LENGTH,
  marginMasks: RUN_LENGTH,
  steps: 4,
  /** For capsules, whose middles the starts and ends are: the way to a cap's centre. `spineStep` is as for an option. */
  spines: 3 * RUN_LENGTH,
  spineStep: 1,
  /** Their length, or 0 for any other cast. */
  spineReach: 1,
});
/**
 * What came of the casts that are no clear misses, by column: a hit, or UNDECIDED for a body. All but the fractions are
 * words. An undecided cast has the count of its candidates for a triangle, and for a fraction the key up to which they
 * hold every touch.
 */
export const OUTCOMES = defineRecord({
  casts: RUN_LENGTH,
  bodies: RUN_LENGTH,
  triangles: RUN_LENGTH,
  fractions: RUN_LENGTH,
});
export const UNDECIDED = -1;
/** In words, and moved as one vector. Each cast of a run has room for MOST_CANDIDATES. */
export const CANDIDATE = defineRecord({ body: 1, triangle: 1, leastKey: 1, unused: 1 });
export const MOST_CANDIDATES = 16;

/**
 * The module keeps the bodies and the nodes of the body tree that it has asked for, each in the one place that its
 * index picks. A row ends with its map, which `derived` makes a whole pose.
 */
export const CACHED_BODY = defineRecord({ tag: 1, copy: 1, row: BODY.size, derived: POSE_SIZE - MAP_SIZE });
export const CACHED_NODE = defineRecord({ node: NODE.size / 2, links: LINKS / 2, tag: 2 });
export const CACHED_BODIES = 2 ** 14;
export const CACHED_NODES = 2 ** 13;

/**
 * The head of a mesh's copy, which its nodes follow. It holds the addresses of its triangles and their numbers, and the
 * bytes from each node to its prism, or 0 if it has none. A deformed mesh's also has the addresses of its
 * scaffold's indices and of its vertices.
 */
export const COPY = defineRecord({
  offset: 3,
  reach: 1,
  arm: 1,
  triangles: 1,
  numbers: 1,
  toPrisms: 1,
  indices: 1,
  vertices: 1,
  /** For a sketch, the address of its SKETCH and the place of its first triangle. Else 0. */
  sketch: 1,
  firstPlace: 1,
  /** The address of the room for its wide nodes, or 0, and how many more segments must walk it before they are written. */
  wideRoot: 1,
  segmentsToWiden: 1,
});
/** In words. It has a node's slots and details where the node has them, and its children's sides in stored space. */
export const WIDE_NODE = defineRecord({ head: NODE.lowX, lowX: 8, lowY: 8, lowZ: 8, highX: 8, highY: 8, highZ: 8 });
/** What a sketch is filled in from, and the work done on it, in nodes. A byte follows for each vertex: whether it is skinned. */
export const SKETCH = defineRecord({
  nodes: 1,
  rest: 1,
  weights: 1,
  joints: 1,
  boxes: 1,
  ends: 1,
  maps: 1,
  leeway: 1,
  work: 1,
  budget: 1,
});
export const NO_COPY = 0;
/** In place of a cached body's copy: it is made only for a cast that passes the body's filters and bounds. */
export const ON_REQUEST = 1;

/** The start of the memory, where the desk's offsets are addresses. The module's own variables come next, and then the copies of meshes. */
export const MEMORY = defineRecord({
  desk: 128,
  run: RUN.size,
  outcomes: OUTCOMES.size,
  candidates: (RUN_LENGTH * MOST_CANDIDATES * CANDIDATE.size) / 2,
  nodes: CACHED_NODES * CACHED_NODE.size,
  bodies: CACHED_BODIES * CACHED_BODY.size,
});

/** Float32 has room for the squares of sizes between these, and for their errors. Anything else is left to JavaScript. */
export const LEAST_SIZE = 2 ** -40;
export const GREATEST_SIZE = 2 ** 60;

export function suitsFloat32({ radius, reach }: { radius: number; reach: number }): boolean {
  return radius >= 4 * LEAST_SIZE && reach <= GREATEST_SIZE / 16;
}
