// A sketch is a copy of a skinned mesh that starts with nothing but its joints. A node that a walk opens gets its own
// vertices, and boxes for its children from their joints' boxes. src/search/wasm/sketches.ts says when that pays.

import { add, allX, allY, allZ, greater, lesser, loadVector, mul, size, splat, sub, times } from '../base/lanes';
import { loadWord } from '../base/words';
import { COPY, JOINT_BOX, LEAST_SIZE, NODE, OCTREE_DETAILS, SKETCH } from '../generated';
import { innerSlots } from '../tree/node';
import { cornerBytesOf, firstCornerOf } from './corners';
import { COLUMN, INFLUENCES, skin } from './skin';
import { leaveUnfitted } from './unfitted';

/** Covers what float32 loses of a product whose other factor is subnormal. */
const UNDERFLOW: f32 = LEAST_SIZE * LEAST_SIZE;

/** Writes all that `fitNode` reads of a node, its children and its vertices. */
export function sketchNode(copy: usize, sketch: usize, node: usize): void {
  const root = copy + COPY.size;
  const shapes = loadWord(sketch + SKETCH.nodes);
  const shape = shapes + (node - root);
  const work = load<f64>(sketch, SKETCH.work) + 1;
  store<f64>(sketch, work, SKETCH.work);
  // Past its budget it shows nothing more, and the run is repeated without it.
  if (work > load<f64>(sketch, SKETCH.budget)) return v128.store(node, splat(0), NODE.slots);
  v128.store(node, v128.load(shape, NODE.slots), NODE.slots);
  skinOwnVertices(copy, sketch, node);
  let child = load<u32>(node, NODE.details + OCTREE_DETAILS.firstChild);
  for (let rest = innerSlots(node); rest !== 0; rest &= rest - 1, child++)
    boundByJoints(sketch, child, root + NODE.size * child);
}

function skinOwnVertices(copy: usize, sketch: usize, node: usize): void {
  const isSkinned = sketch + SKETCH.size;
  let corner = firstCornerOf(node, loadWord(copy + COPY.indices));
  const end = corner + cornerBytesOf(node);
  for (; corner < end; corner += 4) {
    const vertex = load<u32>(corner);
    if (load<bool>(isSkinned + vertex)) continue;
    store<bool>(isSkinned + vertex, true);
    skin(
      1,
      loadWord(sketch + SKETCH.rest) + 24 * vertex,
      loadWord(sketch + SKETCH.maps),
      loadWord(sketch + SKETCH.weights) + 4 * INFLUENCES * vertex,
      loadWord(sketch + SKETCH.joints) + 2 * INFLUENCES * vertex,
      loadWord(copy + COPY.vertices) + 12 * vertex,
    );
  }
}

function boundByJoints(sketch: usize, index: u32, node: usize): void {
  const boxes = loadWord(sketch + SKETCH.boxes);
  const ends = loadWord(sketch + SKETCH.ends) + 4 * index;
  const maps = loadWord(sketch + SKETCH.maps);
  const leeway = <f32>load<f64>(sketch, SKETCH.leeway);
  let least = splat(Infinity);
  let most = splat(-Infinity);
  const end = boxes + JOINT_BOX.size * load<u32>(ends);
  for (let box = boxes + JOINT_BOX.size * load<u32>(ends, 4); box < end; box += JOINT_BOX.size) {
    const low = v128.load(box, JOINT_BOX.low);
    const high = v128.load(box, JOINT_BOX.high);
    const map = maps + 4 * COLUMN * <usize>load<f32>(box, JOINT_BOX.joint);
    const x = loadVector(map);
    const y = loadVector(map + COLUMN);
    const z = loadVector(map + 2 * COLUMN);
    const place = loadVector(map + 3 * COLUMN);
    const pad = add(times(size(place), leeway), splat(UNDERFLOW));
    const firstX = mul(x, allX(low));
    const firstY = mul(y, allY(low));
    const firstZ = mul(z, allZ(low));
    const lastX = mul(x, allX(high));
    const lastY = mul(y, allY(high));
    const lastZ = mul(z, allZ(high));
    const lowest = add(add(lesser(firstX, lastX), lesser(firstY, lastY)), lesser(firstZ, lastZ));
    const highest = add(add(greater(firstX, lastX), greater(firstY, lastY)), greater(firstZ, lastZ));
    least = lesser(least, add(lowest, sub(place, pad)));
    most = greater(most, add(highest, add(place, pad)));
  }
  leaveUnfitted(node, least, most);
}
