import { MAX_DEPTH } from '../tree/node-layout.js';
import { shapeTree, type TreeShape } from '../tree/shape-tree.js';
import type { Bodies } from './bodies.js';
import { writeBounds } from './body-bounds.js';

/** Levels left free, for bodies that are put in afterwards. */
const SPARE_LEVELS = 2;
const SAMPLES = 15;

/** A fresh tree over the bodies that have some area, with one in each leaf. */
export function shapeBodyTree(bodies: Bodies): TreeShape {
  const all = new Uint32Array(bodies.count);
  let count = 0;
  for (let index = 0; index < bodies.count; index++) if (!bodies.meshOf(index).isEmpty) all[count++] = index;
  const indices = all.subarray(0, count);
  // Relative to a typical place, so that float32 tells the bodies apart far from the origin too.
  const middle = count > 0 ? typicalPlace(bodies, indices) : [];
  const box = new Float64Array(6);
  const boxes = new Float32Array(6 * count);
  for (let i = 0; i < count; i++) {
    writeBounds(bodies, indices[i], box, 0);
    for (let side = 0; side < 6; side++) boxes[6 * i + side] = box[side] - middle[side % 3];
  }
  return shapeTree(boxes, indices, 1, MAX_DEPTH - SPARE_LEVELS);
}

function typicalPlace(bodies: Bodies, indices: Uint32Array): number[] {
  const boxes = new Float64Array(6 * SAMPLES);
  for (let i = 0; i < SAMPLES; i++)
    writeBounds(bodies, indices[Math.floor((i * indices.length) / SAMPLES)], boxes, 6 * i);
  return [0, 1, 2].map((axis) => boxes.filter((_, i) => i % 6 === axis).sort()[SAMPLES >> 1]);
}
