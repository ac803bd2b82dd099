// The layout as WGSL declarations. A build replaces this module with its result.

import { FRACTION_ERROR } from '../geometry/segment-triangle.js';
import { MAX_PAIRS } from '../base/limits.js';
import { BODY_NODE_WORDS, MAX_DEPTH, NODE_WORDS } from '../mesh/node-layout.js';
import { WINDING_RAYS } from '../mesh/winding-rays.js';
import { LEAST_DISTANCE } from '../scene/batches.js';
import {
  BODY,
  DOUBTFUL,
  FLOAT_PARAMS,
  GIVEN_UP,
  HEADER,
  KIND_SHIFT,
  LIKELY,
  LOW_UNIT,
  MODES,
  MOST_THREADS,
  MOTION,
  NEARBY,
  PAIR_RECORD_WORDS,
  PAIR_WORDS,
  POSITION_ERROR,
  QUEUE_WORDS,
  RECORD_WORDS,
  SURE,
  WORD_PARAMS,
  WORKGROUP_SIZE,
} from './layout.js';

function declarations(): string {
  const words = {
    ...BODY,
    ...MOTION,
    ...HEADER,
    NODE_ROWS: NODE_WORDS / 4,
    BODY_NODE_ROWS: BODY_NODE_WORDS / 4,
    MAX_DEPTH,
    MAX_PAIRS,
    WORKGROUP_SIZE,
    MOST_THREADS,
    PAIR_WORDS,
    QUEUE_WORDS,
    RECORD_WORDS,
    PAIR_RECORD_WORDS,
    KIND_SHIFT,
    SURE,
    LIKELY,
    DOUBTFUL,
    GIVEN_UP,
    NEARBY,
    CLOSEST: MODES.closest,
    ANY: MODES.any,
    ALL: MODES.all,
  };
  const floats = { LOW_UNIT, POSITION_ERROR, LEAST_DISTANCE, FRACTION_ERROR: 4 * FRACTION_ERROR };
  const fields = [...WORD_PARAMS.map((name) => `${name}: u32`), ...FLOAT_PARAMS.map((name) => `${name}: f32`)];
  return [
    `struct Params {\n  ${fields.join(',\n  ')},\n}`,
    `const WINDING_RAYS = mat4x3f(${WINDING_RAYS.flat().join(', ')});`,
    ...Object.entries(words).map(([name, value]) => `const ${name} = ${value}u;`),
    ...Object.entries(floats).map(([name, value]) => `const ${name} = ${value.toExponential()}f;`),
  ].join('\n');
}

export default declarations();
