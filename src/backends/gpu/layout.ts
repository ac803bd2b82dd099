// The GPU's copy of a scene, and the backend's own records. The shaders get all of this from the build.

import { defineRecord } from '../../base/record.js';
import { MAX_DEPTH } from '../../tree/node-layout.js';

/** Scene buffers are arrays of rows of four words. */
export const ROW_WORDS = 4;
export const ROW_BYTES = 16;
export const WORKGROUP_SIZE = 64;
/** A submission's threads times the steps that each may take. A slow integrated GPU takes that many in under a second. */
export const SUBMISSION_STEPS = 2 ** 28;

/** How a narrow phase spends those: the most threads in a submission, and the steps after which one gives up. */
export interface Pace {
  readonly threads: number;
  readonly steps: number;
}
export const BRISK: Pace = { threads: 2 ** 17, steps: 2 ** 11 };
export const PATIENT: Pace = { threads: 2 ** 14, steps: 2 ** 14 };
/** A thread for each child of a queued node. */
export const THREADS_PER_NODE = 8;

/** A stack has a word for each level of a tree but the deepest. A cast has one for the body tree and two for an octree. */
export const STACK_LEVELS = MAX_DEPTH - 1;
export const STACK_WORDS = 3 * STACK_LEVELS;

/** The scene's uniforms. Those that end in `At` are rows. */
export const SCENE = defineRecord({
  /** What no compiler can know to be zero. */
  zero: 'u32',
  /** In `nodes`: the body tree. */
  treeAt: 'u32',
  linksAt: 'u32',
  /** In `bodies`, which starts with the poses. */
  traitsAt: 'u32',
  motionsAt: 'u32',
  /** No side of the world's box is farther from the origin. */
  worldReach: 'f32',
  /** How many bodies have a margin. */
  marginCount: 'u32',
  /** For the refit kernel, which gets a copy of this record for each level. The root's is 0. */
  refitLevel: 'u32',
});

/** What changes whenever a body moves. Its stored space is its mesh's own, less the mesh's offset. */
export const POSE = defineRecord({
  /** Where the stored origin is in the world, as a sum of two floats. */
  origin: 'vec3f',
  originLow: 'vec3f',
  toWorld: 'mat3x3f',
  toStored: 'mat3x3f',
});

/** What stays when a body moves rigidly, and so is seldom uploaded. */
export const TRAITS = defineRecord({
  id: 'u32',
  layers: 'u32',
  mask: 'u32',
  margin: 'f32',
  /** Its bounding sphere: the centre in stored space, and the radius in the world. */
  centre: 'vec3f',
  radius: 'f32',
  /** Turns gaps along the stored axes into a lower bound on the world distance. */
  gapWeight: 'vec3f',
  /** How far rounding may misplace its surface, besides DISTANCE_SLACK of its origin's distance. */
  slack: 'f32',
  /** The row of its mesh's record. */
  mesh: 'u32',
  /** About the world size of one of its triangles. */
  grain: 'f32',
  /** How many roundings a product with `toStored` can suffer. */
  roundings: 'f32',
  moves: 'u32',
});

export const DISTANCE_SLACK = 2 ** -42 + 2 ** -44;

/** A moving body, in world axes from its origin. shaders/geometry/motion.wesl says what the fields mean. */
export const STORED_MOTION = defineRecord({
  start: 'mat3x3f',
  change: 'mat3x3f',
  origin: 'vec3f',
  travel: 'vec3f',
  axis: 'vec3f',
  angle: 'f32',
  lever: 'vec3f',
  arm: 'f32',
  firstCentre: 'vec3f',
  radius: 'f32',
});

/**
 * In `nodes`, followed by the mesh's octree, a note for each triangle, and its nodes' prisms if it has any. A deformed
 * mesh's notes are with its scaffold, and a row for each node takes their place.
 */
export const MESH = defineRecord({
  /** Distance from the stored origin to the farthest corner. */
  reach: 'f32',
  /** Its first row in `triangles`, and that of its notes. */
  trianglesAt: 'u32',
  notesAt: 'u32',
  /** Whether one ray is too few to tell what is inside. Set along with the facings; NONE if those aren't known. */
  hasHoles: 'u32',
  low: 'vec3f',
  high: 'vec3f',
  offset: 'vec3f',
  /** The row of its first prism, or 0. */
  prismsAt: 'u32',
  unused: 'vec2u',
});

/** A triangle's note is the caller's number for it and, once a query has asked for that, its facing in the top bits. */
export const FACING_SHIFT = 30;

/** A deformed mesh that is to be fitted to its vertices. */
export const REFIT = defineRecord({
  nodesAt: 'u32',
  nodeCount: 'u32',
  trianglesAt: 'u32',
  /** Its scaffold, in `nodes`: a row of slots and details for each node, and three vertex numbers for each triangle. */
  linksAt: 'u32',
  indicesAt: 'u32',
  /** Where its first coordinate is among the vertices. */
  firstVertex: 'u32',
});
/** In a scaffold's row, the node's level lies above its slots. */
export const LEVEL_SHIFT = 16;

/** The start of every read-back. */
export const HEADER = defineRecord({
  stamp: 'atomic<u32>',
  records: 'atomic<u32>',
  pairs: 'atomic<u32>',
  queued: 'atomic<u32>',
  /** For the benchmark. */
  nodesVisited: 'atomic<u32>',
  trianglesVisited: 'atomic<u32>',
  bodiesVisited: 'atomic<u32>',
  /** The most that any seed took through the body tree. */
  seedSteps: 'atomic<u32>',
  /** The narrow phase's threads that took more steps than the brisk pace allows. */
  longThreads: 'atomic<u32>',
});

/** The start of the work buffer, which holds a queue that one dispatch fills and the next takes on. */
export const QUEUE = defineRecord({
  queued: 'atomic<u32>',
  /** The entries that the next dispatch takes. */
  begin: 'u32',
  end: 'u32',
});

/** In the work buffer of a pair query: the pairs, then the queue's entries. A pair uses its leader's limit and count of candidates. */
export const PAIR = defineRecord({ whole: 'u32', piece: 'u32', leader: 'u32', limit: 'u32', candidates: 'u32' });
export const ENTRY = defineRecord({ pair: 'u32', node: 'u32' });

/** A patch is this record, its runs, and from `rowsAt` the rows that they carry. */
export const PATCH = defineRecord({ runCount: 'u32', rowCount: 'u32', rowsAt: 'u32', unused: 'u32' });
/** A run's first row in the patch, and where that goes: a row, with its buffer from TARGET_SHIFT up. */
export const RUN = defineRecord({ first: 'u32', destination: 'u32' });
export const TARGET_SHIFT = 28;
export const TO_NODES = 0;
export const TO_TRIANGLES = 1;
export const TO_BODIES = 2;
