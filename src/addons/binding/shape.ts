import { buildMesh, type Mesh } from '../../index.js';
import { buildModel, type Figure } from './animation.js';
import { checksumOf } from './checksum.js';
import { readInfluences } from './skinning.js';

/** Triangles gathered from a scene, with only the vertices that they use. */
export interface Triangles {
  positions: Float64Array;
  indices: Uint32Array;
  /** For each vertex, its number in the scene's own data. */
  sources: Uint32Array;
  firstTriangle?: number;
  clockwise?: boolean;
}

/** Geometry in a scene, not yet read. */
export interface Shape {
  /** Equal for shapes that are read from the same data in the same way. */
  key: string;
  /** Changes when that data is edited. Undefined where only reading it can tell. */
  revision: number | undefined;
  /** The data's home in the scene. Only shapes with the same owner share a mesh between bindings. */
  owner: object;
  read(): Triangles;
  /** For a shape that is followed as it moves. `read` then gives it at rest. */
  figure?: Figure;
}

const ids = new WeakMap<object, number>();
let lastId = 0;

/** A number that stands for an object in a shape's key; 0 for none. */
export function idOf(object: object | null | undefined): number {
  if (!object) return 0;
  let id = ids.get(object);
  if (id === undefined) ids.set(object, (id = ++lastId));
  return id;
}

/**
 * Reads each vertex that `corners` names once, and renumbers `corners` in place. Unused vertices may hold
 * anything, and are most of a buffer that many meshes share.
 */
export function gatherTriangles(
  corners: Uint32Array,
  vertexCount: number,
  readVertex: (vertex: number) => ArrayLike<number>,
): Triangles {
  let lowest = vertexCount;
  let highest = 0;
  for (const vertex of corners) {
    if (vertex >= vertexCount)
      throw new RangeError(`an index is ${vertex}, but there are only ${vertexCount} vertices`);
    lowest = Math.min(lowest, vertex);
    highest = Math.max(highest, vertex);
  }
  const renumbered = new Int32Array(Math.max(0, highest - lowest + 1)).fill(-1);
  const positions = new Float64Array(3 * Math.min(renumbered.length, corners.length));
  const sources = new Uint32Array(positions.length / 3);
  let count = 0;
  for (let i = 0; i < corners.length; i++) {
    const vertex = corners[i];
    if (renumbered[vertex - lowest] < 0) {
      const position = readVertex(vertex);
      for (let axis = 0; axis < 3; axis++) {
        if (!Number.isFinite(position[axis])) throw new RangeError(`vertex ${vertex} holds ${position[axis]}`);
        positions[3 * count + axis] = position[axis];
      }
      sources[count] = vertex;
      renumbered[vertex - lowest] = count++;
    }
    corners[i] = renumbered[vertex - lowest];
  }
  return { positions: positions.subarray(0, 3 * count), indices: corners, sources: sources.subarray(0, count) };
}

function fingerprint({ positions, indices, firstTriangle = 0, clockwise = false }: Triangles): string {
  return `${firstTriangle} ${clockwise} ${positions.length} ${indices.length} ${checksumOf([positions, indices])}`;
}

const built = new WeakMap<object, Map<string, WeakRef<Mesh>>>();
const collected = /* @__PURE__ */ new FinalizationRegistry<{ meshes: Map<string, WeakRef<Mesh>>; print: string }>(
  ({ meshes, print }) => {
    if (!meshes.get(print)?.deref()) meshes.delete(print);
  },
);

/**
 * Builds a shape's mesh, unless one built from the same numbers is still in use: a hundred clones of a
 * model, each added by a call of its own, share their meshes. Going by content, it never returns a stale one.
 */
export function meshOf(shape: Shape): Mesh {
  const triangles = shape.read();
  const { figure } = shape;
  const skin = figure?.skeleton && readInfluences(figure.skeleton, triangles.sources);
  const animated = figure ? checksumOf([triangles.sources, ...(skin ? [skin.joints, skin.weights] : [])]) : '';
  const print = `${fingerprint(triangles)} ${animated}`;
  const meshes = built.get(shape.owner) ?? new Map<string, WeakRef<Mesh>>();
  built.set(shape.owner, meshes);
  let mesh = meshes.get(print)?.deref();
  if (!mesh) {
    mesh = figure ? buildModel(triangles, skin) : buildMesh(triangles);
    meshes.set(print, new WeakRef(mesh));
    collected.register(mesh, { meshes, print });
  }
  return mesh;
}
