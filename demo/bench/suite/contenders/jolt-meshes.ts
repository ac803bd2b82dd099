import type Jolt from 'jolt-physics';
import { Box3, Vector3 } from 'three';
import { oncePerShape, triangleCount } from '../shapes.js';
import type { Shape } from '../types.js';
import { Owner, wordOf, type JoltModule } from './jolt-module.js';

/** Jolt's memory is fixed at 128 MB, and building 650,000 triangles at once overruns it. */
const MOST_TRIANGLES = 250_000;
/** Three indices, a material and user data. */
const WORDS_PER_TRIANGLE = 5;

/** Some triangles of a shape, with only the vertices that they use. */
function partOf({ positions, indices }: Shape, triangles: Uint32Array): Shape {
  const renumbered = new Int32Array(positions.length / 3).fill(-1);
  const used: number[] = [];
  const corners = new Uint32Array(3 * triangles.length).map((_, i) => {
    const vertex = indices[3 * triangles[Math.floor(i / 3)] + (i % 3)];
    if (renumbered[vertex] < 0) renumbered[vertex] = used.push(vertex) - 1;
    return renumbered[vertex];
  });
  return {
    positions: new Float32Array(3 * used.length).map((_, i) => positions[3 * used[Math.floor(i / 3)] + (i % 3)]),
    indices: corners,
  };
}

/** Halves a shape across its longest side until Jolt can build each part, as the top of its own tree would. */
function split(shape: Shape): Shape[] {
  const count = triangleCount(shape);
  if (count <= MOST_TRIANGLES) return [shape];
  const sides = new Box3().setFromArray(shape.positions).getSize(new Vector3()).toArray();
  const axis = sides.indexOf(Math.max(...sides));
  const place = new Float32Array(count).map((_, triangle) => shape.positions[3 * shape.indices[3 * triangle] + axis]);
  const order = new Uint32Array(count).map((_, triangle) => triangle).sort((a, b) => place[a] - place[b]);
  return [order.subarray(0, count >> 1), order.subarray(count >> 1)].flatMap((half) =>
    split(partOf(shape, half.sort())),
  );
}

export const partsOf = oncePerShape(split);

/** Destroys the settings. The caller must release the shape. */
function create(jolt: JoltModule, settings: Jolt.ShapeSettings): Jolt.Shape {
  const result = settings.Create();
  if (result.HasError()) throw new Error(result.GetError().c_str());
  const shape = result.Get();
  shape.AddRef();
  result.Clear();
  jolt.destroy(settings);
  return shape;
}

function buildPart(jolt: JoltModule, part: Shape, findInnerEdges: boolean): Jolt.Shape {
  const { positions, indices } = part;
  const settings = new jolt.MeshShapeSettings();
  settings.mBuildQuality = jolt.MeshShapeSettings_EBuildQuality_FavorRuntimePerformance;
  // A cast has no use for that search. It keeps a character from catching on seams.
  if (!findInnerEdges) settings.mActiveEdgeCosThresholdAngle = -1;

  // Straight into its memory: the bindings would take a call for each vertex and triangle.
  const count = triangleCount(part);
  settings.mTriangleVertices.resize(positions.length / 3);
  settings.mIndexedTriangles.resize(count);
  jolt.HEAPF32.set(positions, wordOf(jolt, settings.mTriangleVertices.at(0)));
  const first = wordOf(jolt, settings.mIndexedTriangles.at(0));
  const words = jolt.HEAPU32.subarray(first, first + WORDS_PER_TRIANGLE * count).fill(0);
  for (let triangle = 0; triangle < count; triangle++) {
    for (let corner = 0; corner < 3; corner++) {
      words[WORDS_PER_TRIANGLE * triangle + corner] = indices[3 * triangle + corner];
    }
  }
  // Jolt refuses a mesh that has a triangle without area.
  settings.Sanitize();
  return create(jolt, settings);
}

/** A mesh, or a compound of them. The caller must release it. */
export function buildShape(jolt: JoltModule, parts: Shape[], { findInnerEdges = false } = {}): Jolt.Shape {
  const meshes = parts.map((part) => buildPart(jolt, part, findInnerEdges));
  if (meshes.length === 1) return meshes[0];
  const owner = new Owner(jolt);
  const [origin, unturned] = [owner.own(new jolt.Vec3(0, 0, 0)), owner.own(new jolt.Quat(0, 0, 0, 1))];
  const compound = new jolt.StaticCompoundShapeSettings();
  for (const mesh of meshes) {
    compound.AddShapeShape(origin, unturned, mesh, 0);
    mesh.Release();
  }
  owner.free();
  return create(jolt, compound);
}
