// Building and judging a scaffold in short steps. Each generator pauses wherever a frame may go on.

import { countingTo } from '../../base/arrays.js';
import { boxArea, growBox, thicken } from '../../tree/box.js';
import { MAX_DEPTH, MAX_LEAF_SIZE, NODE } from '../../tree/node-layout.js';
import { shapeInSteps } from '../../tree/shape-in-steps.js';
import { EMPTY_SLOT, INNER_SLOT, type TreeShape } from '../../tree/shape-tree.js';
import type { Scaffold } from './scaffold.js';

/** The triangles that one step bounds, and the nodes that one measures. */
const TRIANGLES_A_STEP = 2 ** 15;
const NODES_A_STEP = 2 ** 12;
/** Patches hold together while their boxes come to less than this many times the area of their triangles' boxes. */
const LOOSEST_PATCHES = 1.5;
const SAMPLED_TRIANGLES = 2 ** 12;

/**
 * Returns a scaffold with all the triangles of `first`, in a tree that suits these vertices. For a mesh that moves on,
 * it keeps the patches of `first` if it can. That is several times as quick, and the tree lasts longer: a leaf that mixed
 * the layers of a fold would be ruined as they slide. Only a new mesh's tree is built without haste, since all its bodies
 * start from it.
 */
export function* rebuild(
  first: Scaffold,
  vertices: Float32Array,
  state: 'new' | 'still' | 'moving',
): Generator<void, Scaffold> {
  const { indices, numbers } = first;
  let shape: TreeShape | undefined;
  if (state === 'moving') {
    const patches = listPatches(first.slots);
    yield;
    const [boxes, area] = yield* boundRuns(indices, vertices, patches.starts);
    if (area < LOOSEST_PATCHES * estimateArea(indices, vertices)) shape = yield* regroup(first, patches, boxes);
  }
  if (!shape) {
    const [boxes] = yield* boundRuns(indices, vertices, countingTo(numbers.length + 1));
    shape = yield* shapeInSteps(thicken(boxes), MAX_LEAF_SIZE, MAX_DEPTH, state !== 'new');
  }
  yield;
  return first.reordered(shape.slots, shape.order);
}

/** Of all the triangles' boxes. */
function estimateArea(indices: Uint32Array, vertices: Float32Array): number {
  const count = indices.length / 3;
  const stride = Math.ceil(count / SAMPLED_TRIANGLES);
  const box = new Float64Array(6);
  let area = 0;
  for (let place = 0; place < count; place += stride) {
    bound(indices, vertices, place, 1, box, 0);
    area += stride * boxArea(box, 0);
  }
  return area;
}

/** A patch is the triangles in one node's own leaves. */
interface Patches {
  /** Their first places, and the place after the last. */
  starts: Uint32Array;
  /** Where their nodes are in the tree's shape. */
  shapes: number[];
}

function listPatches(slots: Uint8Array): Patches {
  const [starts, shapes] = [[0], [] as number[]];
  for (let shape = 0, place = 0; shape < slots.length; shape += 8) {
    for (let at = shape; at < shape + 8; at++) if (slots[at] !== INNER_SLOT) place += slots[at];
    if (place > starts[shapes.length]) starts[shapes.push(shape)] = place;
  }
  return { starts: new Uint32Array(starts), shapes };
}

/** Returns a box for each run of places, and the sum of their areas. */
function* boundRuns(
  indices: Uint32Array,
  vertices: Float32Array,
  starts: Uint32Array,
): Generator<void, [Float32Array, number]> {
  const boxes = new Float32Array(6 * (starts.length - 1));
  const box = new Float64Array(6);
  const boundSome = (from: number, to: number): number => {
    let area = 0;
    for (let run = from; run < to; run++) {
      bound(indices, vertices, starts[run], starts[run + 1] - starts[run], box, 0);
      for (let i = 0; i < 6; i++) boxes[6 * run + i] = box[i];
      area += boxArea(box, 0);
    }
    return area;
  };
  let area = 0;
  const step = Math.ceil((TRIANGLES_A_STEP * starts.length) / (starts[starts.length - 1] + 1));
  for (let from = 0; from < starts.length - 1; from += step) {
    area += boundSome(from, Math.min(from + step, starts.length - 1));
    yield;
  }
  return [boxes, area];
}

/** Shapes a tree over the patches, and makes each of its leaves a node. */
function* regroup(first: Scaffold, { starts, shapes }: Patches, boxes: Float32Array): ReturnType<typeof shapeInSteps> {
  const top = yield* shapeInSteps(boxes, 1, MAX_DEPTH - 1, true);
  const slots = new Uint8Array(top.slots.length + 8 * shapes.length);
  const order = new Uint32Array(first.numbers.length);
  let [read, taken, written, placed] = [0, 0, 0, 0];

  function* addNode(): Generator<void, void> {
    const kinds = top.slots.subarray(read, (read += 8));
    let leaf = taken;
    for (const kind of kinds) {
      slots[written++] = kind && INNER_SLOT;
      if (kind === 1) taken++;
    }
    for (const kind of kinds) {
      if (kind === INNER_SLOT) yield* addNode();
      if (kind !== 1) continue;
      addPatch(top.order[leaf]);
      if (++leaf % NODES_A_STEP === 0) yield;
    }
  }

  function addPatch(patch: number): void {
    for (let at = shapes[patch]; at < shapes[patch] + 8; at++)
      slots[written++] = first.slots[at] === INNER_SLOT ? EMPTY_SLOT : first.slots[at];
    for (let place = starts[patch]; place < starts[patch + 1]; place++) order[placed++] = place;
  }

  yield* addNode();
  return { slots, order };
}

/** How many nodes a random line through the mesh's box would open. */
export function* costOf({ nodes, indices }: Scaffold, vertices: Float32Array): Generator<void, number> {
  const { words } = nodes;
  const boxes = new Float64Array((6 * words.length) / NODE.size);
  let area = 0;
  // Children come after their parents.
  for (let node = words.length / NODE.size - 1; node >= 0; node--) {
    bound(indices, vertices, nodes.firstTriangle(node), nodes.triangleCount(node), boxes, 6 * node);
    for (let i = nodes.childCount(node) - 1; i >= 0; i--)
      growBox(boxes, 6 * node, boxes, 6 * (nodes.firstChild(node) + i));
    area += boxArea(boxes, 6 * node);
    if ((node + 1) % NODES_A_STEP === 0) yield;
  }
  return area / boxArea(boxes, 0);
}

function bound(
  indices: Uint32Array,
  vertices: Float32Array,
  first: number,
  count: number,
  out: Float64Array,
  into: number,
): void {
  let lowX = Infinity,
    lowY = Infinity,
    lowZ = Infinity,
    highX = -Infinity,
    highY = -Infinity,
    highZ = -Infinity;
  for (let i = 3 * first; i < 3 * (first + count); i++) {
    const at = 3 * (indices[i] | 0);
    const x = vertices[at],
      y = vertices[at + 1],
      z = vertices[at + 2];
    if (x < lowX) lowX = x;
    if (y < lowY) lowY = y;
    if (z < lowZ) lowZ = z;
    if (x > highX) highX = x;
    if (y > highY) highY = y;
    if (z > highZ) highZ = z;
  }
  out[into] = lowX;
  out[into + 1] = lowY;
  out[into + 2] = lowZ;
  out[into + 3] = highX;
  out[into + 4] = highY;
  out[into + 5] = highZ;
}
