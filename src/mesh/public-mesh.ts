import { describe } from '../base/describe.js';
import type { Vec3 } from '../geometry/types.js';
import { enclosureOf } from './enclosure.js';
import type { MeshData } from './mesh-data.js';
import type { Mesh } from './types.js';

const dataOfMesh = /* @__PURE__ */ new WeakMap<Mesh, MeshData>();

/** The caller's view of a mesh, which gives no way to change it. */
export function publishMesh(data: MeshData): Mesh {
  const point = (stored: Float64Array, at: number): Readonly<Vec3> =>
    Object.freeze([stored[at] + data.offset[0], stored[at + 1] + data.offset[1], stored[at + 2] + data.offset[2]]);
  const mesh = Object.freeze({
    triangleCount: data.numbers.length,
    boundingBox: Object.freeze({ min: point(data.box, 0), max: point(data.box, 3) }),
    boundingSphere: Object.freeze({ center: point(data.centre, 0), radius: data.radius }),
    byteLength:
      data.triangles.byteLength +
      data.numbers.byteLength +
      data.nodes.words.byteLength +
      (data.deformable?.byteLength ?? 0),
    get isClosed() {
      return enclosureOf(data).isClosed;
    },
  }) as Mesh;
  dataOfMesh.set(mesh, data);
  return mesh;
}

export function meshData(mesh: Mesh): MeshData {
  const data = dataOfMesh.get(mesh);
  if (data) return data;
  throw new TypeError(`mesh is ${describe(mesh)}, but must come from buildMesh or deserializeMesh${cureFor(mesh)}`);
}

function cureFor(given: unknown): string {
  if (given instanceof Promise) return ': await it';
  if (given instanceof ArrayBuffer || ArrayBuffer.isView(given)) return ': open these bytes with deserializeMesh';
  if (typeof given !== 'object' || given === null || !('triangleCount' in given)) return '';
  return ': a copy, such as postMessage makes, has no triangles. Send what serializeMesh returns';
}
