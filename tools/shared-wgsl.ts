// The shader module `package::generated`: every record and number that TypeScript and WGSL must agree on.

import { PROJECTILE } from '../src/addons/swarm/records.ts';
import * as gpu from '../src/backends/gpu/layout.ts';
import { MAX_PAIRS } from '../src/base/limits.ts';
import { wgslStruct } from '../src/base/record.ts';
import { FRACTION_ERROR } from '../src/geometry/segment-triangle.ts';
import { PRISM } from '../src/mesh/node-prisms.ts';
import { WINDING_RAYS } from '../src/mesh/winding-rays.ts';
import { castStructsWgsl } from '../src/queries/cast-buffers/records.ts';
import * as job from '../src/queries/kernel-layout.ts';
import { LINKS } from '../src/scene/body-walk.ts';
import { BODY_DETAILS, GRID_CELLS, GRID_PAD, NODE, OCTREE_DETAILS, SMALLEST_CELL } from '../src/tree/node-layout.ts';
import { TRIANGLE } from '../src/tree/octree.ts';
import { asOffsets, inRows, inVector, inWords, toRows } from './wgsl-records.ts';

const { WORKGROUP_SIZE, THREADS_PER_NODE, FACING_SHIFT, TARGET_SHIFT, TO_NODES, TO_TRIANGLES } = gpu;
const { NONE, KIND_SHIFT, SURE, LIKELY, DOUBTFUL, GIVEN_UP, NEARBY, MODES, LOW_UNIT, POSITION_ERROR, LEAST_DISTANCE } =
  job;

const words = {
  ...{
    WORKGROUP_SIZE,
    BRISK_STEPS: gpu.BRISK.steps,
    THREADS_PER_NODE,
    FACING_SHIFT,
    LEVEL_SHIFT: gpu.LEVEL_SHIFT,
    TARGET_SHIFT,
    TO_NODES,
    TO_TRIANGLES,
  },
  ...{
    NONE,
    KIND_SHIFT,
    SURE,
    LIKELY,
    DOUBTFUL,
    GIVEN_UP,
    NEARBY,
    ROUGH: job.ROUGH,
    CLOSEST: MODES.closest,
    ANY: MODES.any,
    ALL: MODES.all,
    FRONT: job.SIDES.front,
    BACK: job.SIDES.back,
  },
  ...{ MAX_PAIRS, LINK_ROWS: LINKS / gpu.ROW_WORDS, RECORD_WORDS: job.RECORD.size, STACK_LEVELS: gpu.STACK_LEVELS },
};
const floats = {
  GRID_CELLS,
  GRID_PAD,
  SMALLEST_CELL,
  LOW_UNIT,
  POSITION_ERROR,
  LEAST_DISTANCE,
  FARTHEST: job.FARTHEST,
  DISTANCE_SLACK: gpu.DISTANCE_SLACK,
  FRACTION_ERROR: 4 * FRACTION_ERROR,
};

export const sharedWgsl = [
  'import package::scene::bindings::{bodies, nodes, triangles};',
  'import package::scene::writable::{nodeRows, triangleRows};',
  'import package::queries::job::output;',
  ...Object.entries(words).map(([name, value]) => `const ${name} = ${value}u;`),
  ...Object.entries(floats).map(([name, value]) => `const ${name} = ${value.toExponential()}f;`),
  `const WINDING_RAYS = mat4x3f(${WINDING_RAYS.flat().join(', ')});`,
  wgslStruct('Scene', gpu.SCENE.fields),
  wgslStruct('Params', job.PARAMS.fields),
  wgslStruct('Header', gpu.HEADER.fields),
  wgslStruct('Queue', gpu.QUEUE.fields),
  wgslStruct('Refit', gpu.REFIT.fields),
  wgslStruct('Projectile', PROJECTILE.fields),
  castStructsWgsl,
  inRows('Node', NODE, 'nodes'),
  inRows('Prism', PRISM, 'nodes'),
  inRows('Mesh', gpu.MESH, 'nodes'),
  inRows('StoredTriangle', TRIANGLE, 'triangles'),
  inRows('Pose', gpu.POSE, 'bodies'),
  inRows('Traits', gpu.TRAITS, 'bodies'),
  inRows('StoredMotion', gpu.STORED_MOTION, 'bodies'),
  toRows('Node', NODE, 'nodeRows'),
  toRows('StoredTriangle', TRIANGLE, 'triangleRows'),
  inVector('OctreeDetails', OCTREE_DETAILS, 'vec3u'),
  inVector('BodyDetails', BODY_DETAILS, 'vec3u'),
  inVector('PatchHead', gpu.PATCH, 'vec4u'),
  inVector('Run', gpu.RUN, 'vec2u'),
  inWords('Record', job.RECORD, 'output.words'),
  inWords('PairRecord', job.PAIR_RECORD, 'output.words'),
  asOffsets('Pair', gpu.PAIR),
  asOffsets('Entry', gpu.ENTRY),
].join('\n');
