import { checkArray, checkCoordinates, checkObject, isAffine, outOfRange } from '../../base/checks.js';
import { MAX_COORDINATE, MAX_JOINTS } from '../../base/limits.js';
import { clearBox } from '../../tree/box.js';

export interface Influences {
  readonly joints: ArrayLike<number>;
  readonly weights: ArrayLike<number>;
}

export const INFLUENCES = 4;
/** Quantised weights pass 1 by a little. Bytes that were never divided by 255 pass it by far. */
const MOST_WEIGHT = 1.01;
/** Covers rounding a vertex to float32, as a share of the terms that it is the sum of. */
const VERTEX_ERROR = 2 ** -23;

/** Linear blend skinning, in float64. Its loops take the joints' matrices as `readJoints` returns them. */
export class Skin implements Influences {
  /** A vertex's influences rise by joint, and those without weight come last. */
  readonly joints: Uint16Array;
  readonly weights: Float32Array;
  /** For each joint, the box round the vertices that it moves. */
  private readonly boxes: Float64Array;
  /** The range of the vertices' total weights. */
  private leastTotal = 1;
  private mostTotal = 1;

  constructor(
    given: Influences,
    readonly rest: Float64Array,
    private readonly used: Uint32Array,
  ) {
    const length = (INFLUENCES * rest.length) / 3;
    checkObject('skin', given, 'an object with joints and weights');
    checkArray('skin.joints', given.joints, length);
    checkArray('skin.weights', given.weights, length);
    const joints = (this.joints = new Uint16Array(length));
    const weights = (this.weights = new Float32Array(length));
    for (const vertex of used) this.readVertex(given, INFLUENCES * vertex);

    const boxes = (this.boxes = new Float64Array(6 * (1 + joints.reduce((most, joint) => Math.max(most, joint), 0))));
    for (let at = 0; at < boxes.length; at += 6) clearBox(boxes, at);
    weights.forEach((weight, i) => {
      for (let axis = 0, at = 6 * joints[i]; weight > 0 && axis < 3; axis++, at++) {
        const value = rest[3 * Math.floor(i / INFLUENCES) + axis];
        boxes[at] = Math.min(boxes[at], value);
        boxes[at + 3] = Math.max(boxes[at + 3], value);
      }
    });
  }

  get jointCount(): number {
    return this.boxes.length / 6;
  }

  /** How far from 1 a vertex's total weight can be. */
  get weightStray(): number {
    return Math.max(1 - this.leastTotal, this.mostTotal - 1);
  }

  /** A checked copy. */
  readJoints(matrices: ArrayLike<number>): Float64Array {
    const needed = this.jointCount;
    checkArray('matrices', matrices);
    const { length } = matrices;
    if (length % 16 !== 0) throw new RangeError(`matrices has ${length} numbers, but must have 16 for each joint`);
    if (length < 16 * needed) {
      throw new RangeError(`the skin names joint ${needed - 1}, but matrices has only ${length / 16} joints`);
    }
    checkCoordinates('matrices', matrices, 0, length);
    const maps = new Float64Array(matrices);
    for (let at = 0; at < 16 * needed; at += 16) {
      // A joint that is scaled to nothing may be all zeros.
      if (isAffine(maps, at) || !maps.subarray(at, at + 16).some(Boolean)) continue;
      throw new RangeError(`matrices has a joint ${at / 16} that is not column-major, with a last row of 0, 0, 0, 1`);
    }
    return maps;
  }

  /** A vertex is its total weight times a mean of its images, each of which lies in the image of a joint's box. */
  findBox(maps: Float64Array): Float64Array {
    const { boxes, leastTotal, mostTotal } = this;
    const box = new Float64Array(6);
    for (let row = 0; row < 3; row++) {
      let least = Infinity,
        most = -Infinity;
      for (let at = 0, map = row; at < boxes.length; at += 6, map += 16) {
        if (boxes[at] === Infinity) continue;
        let middle = maps[map + 12],
          half = VERTEX_ERROR * Math.abs(middle);
        for (let axis = 0; axis < 3; axis++) {
          const first = maps[map + 4 * axis] * boxes[at + axis],
            last = maps[map + 4 * axis] * boxes[at + 3 + axis];
          middle += (first + last) / 2;
          half += Math.abs(last - first) / 2 + VERTEX_ERROR * (Math.abs(first) + Math.abs(last));
        }
        if (middle - half < least) least = middle - half;
        if (middle + half > most) most = middle + half;
      }
      // Without any weight, every vertex is at the origin.
      if (least > most) break;
      box[row] = Math.min(least * leastTotal, least * mostTotal);
      box[3 + row] = Math.max(most * leastTotal, most * mostTotal);
      if (Math.max(-box[row], box[3 + row]) > MAX_COORDINATE) {
        throw new RangeError(`matrices takes the mesh past the limit of ±${MAX_COORDINATE.toExponential()}`);
      }
    }
    return box;
  }

  findVertices(maps: Float64Array): Float32Array<ArrayBuffer> {
    const { used } = this;
    const vertices = new Float32Array(this.rest.length);
    for (let i = 0; i < used.length; i++) this.writeVertex(maps, used[i] | 0, vertices, 3 * used[i]);
    return vertices;
  }

  /** assembly/deform/skin.ts must round just as this does. */
  writeVertex(maps: Float64Array, vertex: number, out: Float32Array | Float64Array, into: number): void {
    const { joints, weights, rest } = this;
    const x = rest[3 * vertex],
      y = rest[3 * vertex + 1],
      z = rest[3 * vertex + 2];
    let sumX = 0,
      sumY = 0,
      sumZ = 0;
    for (let at = INFLUENCES * vertex, end = at + INFLUENCES; at < end; at++) {
      const weight = weights[at];
      if (weight === 0) break;
      const m = joints[at] << 4;
      sumX += weight * (maps[m] * x + maps[m + 4] * y + maps[m + 8] * z + maps[m + 12]);
      sumY += weight * (maps[m + 1] * x + maps[m + 5] * y + maps[m + 9] * z + maps[m + 13]);
      sumZ += weight * (maps[m + 2] * x + maps[m + 6] * y + maps[m + 10] * z + maps[m + 14]);
    }
    out[into] = Math.fround(sumX);
    out[into + 1] = Math.fround(sumY);
    out[into + 2] = Math.fround(sumZ);
  }

  /** Sorted, so that the two sides of a seam round alike however each lists its joints. */
  private readVertex({ joints, weights }: Influences, first: number): void {
    const found: [joint: number, weight: number][] = [];
    for (let at = first; at < first + INFLUENCES; at++) {
      const [joint, weight] = [joints[at], weights[at]];
      if (typeof weight !== 'number' || !(weight >= 0 && weight <= MOST_WEIGHT))
        throw outOfRange(`skin.weights[${at}]`, weight, 'from 0 to 1');
      if (Math.fround(weight) === 0) continue;
      if (!Number.isInteger(joint) || joint < 0 || joint >= MAX_JOINTS)
        throw outOfRange(`skin.joints[${at}]`, joint, `a whole number from 0 to ${MAX_JOINTS - 1}`);
      found.push([joint, weight]);
    }
    let total = 0;
    for (const [joint, weight] of found.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
      this.joints[first] = joint;
      this.weights[first] = weight;
      total += this.weights[first++];
    }
    this.leastTotal = Math.min(this.leastTotal, total);
    this.mostTotal = Math.max(this.mostTotal, total);
  }
}
