import { badCoordinate, checkArray, checkInteger, isCoordinate } from '../base/checks.js';
import { describe } from '../base/describe.js';
import { MAX_TRIANGLES } from '../base/limits.js';
import type { Vec3 } from '../geometry/types.js';
import type { Geometry } from './types.js';

/** The caller's triangles, checked and in the caller's order. */
export interface CheckedGeometry {
  /** Three numbers a vertex, for those in use. The vertex is `offset` plus these. */
  vertices: Float32Array;
  /** For each corner of each triangle, where its vertex starts in `vertices`. */
  corners: Int32Array;
  offset: Vec3;
  /** Of the caller's vertices, in use or not. */
  vertexCount: number;
}

/** Beyond this many extents from the origin, taking out an offset loses nothing that float32 holds. */
const OFF_CENTRE = 2;
/** Beyond this many, rounding to float32 before taking it out would cost float64 input its shape. */
const FAR = 64;

const FULL_SCALE: Record<string, number | undefined> = {
  Int8Array: 127,
  Uint8Array: 255,
  Uint8ClampedArray: 255,
  Int16Array: 32767,
  Uint16Array: 65535,
  Int32Array: 2147483647,
  Uint32Array: 4294967295,
};

export function readGeometry(geometry: Geometry): CheckedGeometry {
  const { positions, indices, stride = 3, offset: first = 0 } = geometry;
  checkArray('positions', positions);
  checkInteger('stride', stride, 3);
  checkInteger('offset', first, 0);
  const vertexCount = countVertices(positions.length, stride, first);
  const cornerCount = countCorners(indices, vertexCount);
  // The tag, unlike the constructor's name, is the same for a subclass such as Node's Buffer.
  const fullScale = geometry.normalized ? FULL_SCALE[(positions as Int8Array)[Symbol.toStringTag]] : undefined;

  // Vertices that no triangle uses may hold anything: renderers leave spare room in their buffers.
  // A small part of a large buffer has its vertices read once a corner, so that it costs nothing for the rest.
  const readOnce = vertexCount < cornerCount;
  const exact = new Float64Array(3 * (readOnce ? vertexCount : cornerCount));
  const corners = new Int32Array(cornerCount);
  /** Where each of the caller's vertices ends in `exact`, or 0 until a triangle uses it. */
  const ends = new Int32Array(readOnce ? vertexCount : 0);
  const bounds = new Float64Array([Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity]);
  let filled = 0;
  for (let corner = 0; corner < cornerCount; corner++) {
    const index = indices ? indices[corner] : corner;
    if (!(Number.isInteger(index) && index >= 0 && index < vertexCount)) {
      throw new RangeError(`indices[${corner}] is ${describe(index)}, but there are only ${vertexCount} vertices`);
    }
    if (readOnce && ends[index] !== 0) {
      corners[corner] = ends[index] - 3;
      continue;
    }
    corners[corner] = filled;
    if (readOnce) ends[index] = filled + 3;
    for (let axis = 0; axis < 3; axis++) {
      const at = first + index * stride + axis;
      const given = positions[at];
      if (!isCoordinate(given)) throw badCoordinate(`positions[${at}]`, given);
      const value = fullScale === undefined ? given : Math.max(given / fullScale, -1);
      exact[filled++] = value;
      if (value < bounds[axis]) bounds[axis] = value;
      if (value > bounds[3 + axis]) bounds[3 + axis] = value;
    }
  }
  return { corners, vertexCount, ...roundToFloat32(exact.subarray(0, filled), bounds) };
}

function countVertices(length: number, stride: number, first: number): number {
  if (stride === 3 && length > first && (length - first) % 3 !== 0) {
    throw new RangeError(`positions has ${length - first} numbers, but must have three for each vertex`);
  }
  if (first > 0 && length > 0 && first + 3 > length) {
    throw new RangeError(`offset is ${first}, but positions has only ${length} numbers`);
  }
  return Math.max(0, Math.floor((length - first - 3) / stride) + 1);
}

function countCorners(indices: ArrayLike<number> | undefined, vertexCount: number): number {
  if (indices !== undefined) checkArray('indices', indices);
  const count = indices?.length ?? vertexCount;
  const subject = indices ? `indices has ${count} numbers` : `positions has ${count} vertices and no indices`;
  if (count > 3 * MAX_TRIANGLES) throw new RangeError(`${subject}, but the limit is ${MAX_TRIANGLES} triangles a mesh`);
  if (count % 3 !== 0) throw new RangeError(`${subject}, but must have three for each triangle`);
  return count;
}

function roundToFloat32(exact: Float64Array, bounds: Float64Array): Pick<CheckedGeometry, 'vertices' | 'offset'> {
  const vertices = new Float32Array(exact);
  const offset: Vec3 = [0, 0, 0];
  const extent = Math.max(bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]);
  if (!(extent > 1e-30)) return { vertices, offset };
  // On a power-of-two grid, subtracting the offset and adding it back are both exact.
  const grid = 2 ** Math.floor(Math.log2(extent) - 2);
  for (let axis = 0; axis < 3; axis++) {
    const centre = (bounds[axis] + bounds[3 + axis]) / 2;
    if (Math.abs(centre) <= OFF_CENTRE * extent) continue;
    const shift = (offset[axis] = Math.round(centre / grid) * grid);
    const source = Math.abs(centre) > FAR * extent ? exact : vertices;
    for (let i = axis; i < exact.length; i += 3) vertices[i] = source[i] - shift;
  }
  return { vertices, offset };
}
