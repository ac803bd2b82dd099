// The module `assembly/generated`: every record and number that TypeScript and AssemblyScript must agree on.

import type { Layout } from '../src/base/record.ts';
import { RESTING_TOUCH, SLIDING_TOUCH } from '../src/geometry/advance.ts';
import { SLIVER } from '../src/geometry/nearest.ts';
import { GAP_WEIGHT, INVERSE, LINEAR, SPAN, TRANSLATION } from '../src/geometry/pose.ts';
import { DETERMINANT_ERROR, UNDERFLOW } from '../src/geometry/predicates.ts';
import { FLOAT64_SLACK } from '../src/geometry/rounding.ts';
import { FRACTION_ERROR } from '../src/geometry/segment-triangle.ts';
import { JOINT_BOX } from '../src/mesh/deform/joint-boxes.ts';
import { INDEX_BITS, KIND_SHIFT, MODES, RECORD, SIDES, SURE } from '../src/queries/kernel-layout.ts';
import { BODY } from '../src/scene/bodies.ts';
import * as shared from '../src/search/wasm/layout.ts';
import { BODY_DETAILS, LAST_CELL, MAX_DEPTH, MAX_LEAF_SIZE, NODE, OCTREE_DETAILS } from '../src/tree/node-layout.ts';
import { GRID_CELLS, GRID_PAD, SMALLEST_CELL } from '../src/tree/node-layout.ts';
import { TRIANGLE } from '../src/tree/octree.ts';
import { DONE } from '../src/tree/walk.ts';

const { LENS, DESK, RUN, OUTCOMES, CACHED_BODY, CACHED_NODE, COPY, SKETCH, MEMORY, CANDIDATE, MOST_CANDIDATES } =
  shared;
const { WIDE_NODE } = shared;
const { RUN_LENGTH, UNDECIDED, CACHED_BODIES, CACHED_NODES, NO_COPY, ON_REQUEST, LEAST_SIZE, GREATEST_SIZE } = shared;

/** The module goes by addresses, so its offsets count bytes. */
function inBytes(bytesEach: number, records: Record<string, Layout | Record<string, number>>): string[] {
  return Object.entries(records).map(([name, record]) => {
    const offsets = Object.entries(record).filter(([, offset]) => typeof offset === 'number');
    const members = offsets.map(([field, offset]) => `export const ${field}: usize = ${bytesEach * offset};`);
    return `export namespace ${name} { ${members.join(' ')} }`;
  });
}

function constants(type: string, values: Record<string, number>): string[] {
  return Object.entries(values).map(
    ([name, value]) => `export const ${name}: ${type} = ${type === 'i32' ? value : value.toExponential()};`,
  );
}

const POSE = {
  linear: LINEAR,
  translation: TRANSLATION,
  inverse: INVERSE,
  span: SPAN,
  gapWeight: GAP_WEIGHT,
};

export const sharedAssembly = [
  ...inBytes(4, { NODE, WIDE_NODE, OCTREE_DETAILS, BODY_DETAILS, TRIANGLE, CANDIDATE, JOINT_BOX, RECORD }),
  ...inBytes(8, { BODY, POSE, LENS, DESK, RUN, OUTCOMES, CACHED_BODY, CACHED_NODE, COPY, SKETCH, MEMORY }),
  ...constants('i32', {
    DONE,
    MAX_DEPTH,
    MAX_LEAF_SIZE,
    RUN_LENGTH,
    UNDECIDED,
    CACHED_BODIES,
    CACHED_NODES,
    NO_COPY,
    ON_REQUEST,
  }),
  ...constants('i32', { MOST_CANDIDATES, ANY: MODES.any, ALL: MODES.all, FRONT: SIDES.front, BACK: SIDES.back }),
  ...constants('i32', { INDEX_BITS, KIND_SHIFT, SURE }),
  ...constants('f32', { LAST_CELL, GRID_CELLS, GRID_PAD, SMALLEST_CELL, LEAST_SIZE, GREATEST_SIZE }),
  ...constants('f64', { RESTING_TOUCH, SLIDING_TOUCH }),
  ...constants('f64', { FLOAT64_SLACK, FRACTION_ERROR, DETERMINANT_ERROR, UNDERFLOW, SLIVER }),
].join('\n');

/** The first byte that the compiler may use. */
export const memoryBase = 8 * MEMORY.size;
