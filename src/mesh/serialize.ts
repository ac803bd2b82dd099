// The saved form of a mesh: see docs/mesh-format.md. Only what can't be derived is stored, so a file that passes the
// checks here can't hold a wrong box or plane.

import crc32 from 'crc-32';
import type { Vec3 } from '../geometry/types.js';
import { describe } from '../base/describe.js';
import { MAX_COORDINATE, MAX_TRIANGLE_NUMBER, MAX_TRIANGLES } from '../base/limits.js';
import { readTail, tailOf } from './deform/serialize.js';
import { RigidMesh } from './mesh-data.js';
import { meshData, publishMesh } from './public-mesh.js';
import { octreeShape, TRIANGLE } from '../tree/octree.js';
import type { Mesh } from './types.js';

/** "OCTH", read as a little-endian word. */
const MAGIC = 0x4854434f;
/** A mesh that needs nothing newer is written in the first version, so that every release can read it. */
const FIRST_VERSION = 1;
const VERSION = 2;
const AT_VERSION = 4;
const AT_CHECKSUM = 8;
const AT_LENGTH = 12;
const AT_TRIANGLE_COUNT = 16;
const AT_NODE_COUNT = 20;
const AT_OFFSET = 24;
const HEADER_BYTES = 48;
const TRIANGLE_BYTES = 40;
const AT_NUMBER = 36;
const NODE_BYTES = 8;

/** One versioned, checksummed buffer, for saving or for transfer from a worker. Every later release opens it. */
export function serializeMesh(mesh: Mesh): ArrayBuffer {
  const data = meshData(mesh);
  const { triangles, numbers, offset, nodes } = data;
  const slots = octreeShape(nodes);
  const atNodes = HEADER_BYTES + numbers.length * TRIANGLE_BYTES;
  const tail = tailOf(data);
  const bytes = new Uint8Array(atNodes + slots.length + tail.length);
  const view = new DataView(bytes.buffer);
  view.setUint32(0, MAGIC, true);
  view.setUint32(AT_VERSION, tail.length > 0 ? VERSION : FIRST_VERSION, true);
  view.setUint32(AT_LENGTH, bytes.length, true);
  view.setUint32(AT_TRIANGLE_COUNT, numbers.length, true);
  view.setUint32(AT_NODE_COUNT, slots.length / NODE_BYTES, true);
  offset.forEach((value, axis) => {
    view.setFloat64(AT_OFFSET + 8 * axis, value, true);
  });
  for (let triangle = 0, at = HEADER_BYTES; triangle < numbers.length; triangle++, at += TRIANGLE_BYTES) {
    for (let i = 0; i < 9; i++) view.setFloat32(at + 4 * i, triangles[placeOf(triangle, i)], true);
    view.setUint32(at + AT_NUMBER, numbers[triangle], true);
  }
  bytes.set(slots, atNodes);
  bytes.set(tail, atNodes + slots.length);
  view.setUint32(AT_CHECKSUM, checksum(bytes), true);
  return bytes.buffer;
}

/** Opens what `serializeMesh` wrote. A cut, damaged or newer file gets an error. The bytes are not kept. */
export function deserializeMesh(bytes: ArrayBuffer | ArrayBufferView): Mesh {
  const view = viewOf(bytes);
  checkEnvelope(view);
  try {
    return publishMesh(readMesh(view));
  } catch (cause) {
    throw new RangeError(`bytes holds a damaged mesh: ${(cause as Error).message}`, { cause });
  }
}

function placeOf(triangle: number, coordinate: number): number {
  return triangle * TRIANGLE.size + coordinate + ((coordinate / 3) | 0);
}

/** CRC-32 as in zlib, of all that follows it. */
function checksum(bytes: Uint8Array): number {
  return crc32.buf(bytes.subarray(AT_LENGTH)) >>> 0;
}

function viewOf(bytes: ArrayBuffer | ArrayBufferView): DataView {
  if (ArrayBuffer.isView(bytes)) return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  try {
    return new DataView(bytes);
  } catch (cause) {
    throw new TypeError(`bytes is ${describe(bytes)}, but must be an ArrayBuffer or a view of one`, { cause });
  }
}

function checkEnvelope(view: DataView): void {
  const { byteLength } = view;
  if (byteLength >= 4 && view.getUint32(0, true) !== MAGIC) throw new RangeError('bytes is not an octohit mesh');
  if (byteLength < HEADER_BYTES) throw new RangeError(`bytes is cut short: ${byteLength} bytes hold no whole header`);
  const version = view.getUint32(AT_VERSION, true);
  if (version > VERSION) {
    throw new RangeError(`bytes has format version ${version}, newer than this octohit reads (${VERSION}): upgrade it`);
  }
  if (version < FIRST_VERSION)
    throw new RangeError(`bytes holds a damaged mesh: there is no format version ${version}`);
  const length = view.getUint32(AT_LENGTH, true);
  if (byteLength < length) throw new RangeError(`bytes is cut short: it has ${byteLength} of ${length} bytes`);
  if (byteLength > length) throw new RangeError(`bytes has ${byteLength} bytes, but the mesh in it has ${length}`);
  if (checksum(new Uint8Array(view.buffer, view.byteOffset, length)) !== view.getUint32(AT_CHECKSUM, true)) {
    throw new RangeError('bytes holds a damaged mesh: its checksum is wrong');
  }
}

function readMesh(view: DataView): RigidMesh {
  const count = view.getUint32(AT_TRIANGLE_COUNT, true);
  const nodeCount = view.getUint32(AT_NODE_COUNT, true);
  const atNodes = HEADER_BYTES + count * TRIANGLE_BYTES;
  const atTail = atNodes + nodeCount * NODE_BYTES;
  const isFirst = view.getUint32(AT_VERSION, true) === FIRST_VERSION;
  if (count > MAX_TRIANGLES || nodeCount === 0 || (isFirst ? atTail !== view.byteLength : atTail >= view.byteLength)) {
    throw new RangeError('its counts do not match its length');
  }
  const offset = [0, 1, 2].map((axis) => checked(view.getFloat64(AT_OFFSET + 8 * axis, true))) as Vec3;
  const triangles = new Float32Array(count * TRIANGLE.size);
  const numbers = new Uint32Array(count);
  for (let triangle = 0, at = HEADER_BYTES; triangle < count; triangle++, at += TRIANGLE_BYTES) {
    for (let i = 0; i < 9; i++) triangles[placeOf(triangle, i)] = checked(view.getFloat32(at + 4 * i, true));
    numbers[triangle] = view.getUint32(at + AT_NUMBER, true);
  }
  checkNumbers(numbers);
  const slots = new Uint8Array(view.buffer, view.byteOffset + atNodes, nodeCount * NODE_BYTES);
  const mesh = new RigidMesh(triangles, numbers, offset, slots);
  if (isFirst) return mesh;
  const tail = new Uint8Array(view.buffer, view.byteOffset + atTail, view.byteLength - atTail);
  readTail(mesh, tail.slice().buffer);
  return mesh;
}

/** They must be consecutive, in any order. */
function checkNumbers(numbers: Uint32Array): void {
  const first = numbers.reduce((least, number) => Math.min(least, number), MAX_TRIANGLE_NUMBER - numbers.length);
  const isTaken = new Uint8Array(numbers.length);
  for (const number of numbers) {
    if (number - first >= numbers.length || isTaken[number - first]++)
      throw new RangeError('its triangles are wrongly numbered');
  }
}

/** Twice the limit, since rounding may carry a coordinate at the limit just past it. */
function checked(coordinate: number): number {
  if (!(Math.abs(coordinate) <= 2 * MAX_COORDINATE)) throw new RangeError(`it has the coordinate ${coordinate}`);
  return coordinate;
}
