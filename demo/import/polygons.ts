import { BufferAttribute, BufferGeometry, Mesh, Quaternion, ShapeUtils, Vector2, Vector3 } from 'three';
import type { TypedArray } from 'three';

const UP = new Vector3(0, 0, 1);
/** The share by which a face's triangles may miss its area. */
const AREA_TOLERANCE = 0.01;

/** The faces of a vtk.js cell array, in which each face's vertex numbers follow their count. */
export function* facesOf(cells: Uint32Array): Generator<Uint32Array> {
  for (let at = 0; at < cells.length; at += cells[at] + 1) yield cells.subarray(at + 1, at + 1 + cells[at]);
}

/**
 * Cuts faces into triangles. Those of fewer than three corners give none.
 *
 * @param vertices - Three numbers each.
 */
export function meshOfFaces(vertices: TypedArray, faces: Iterable<Uint32Array>): Mesh {
  const vertexCount = vertices.length / 3;
  const indices: number[] = [];
  let number = 0;
  for (const face of faces) {
    number++;
    if (face.some((vertex) => vertex >= vertexCount)) {
      throw new Error(`face ${number} names a vertex that is not among its ${vertexCount.toLocaleString('en')}`);
    }
    if (face.length === 3) indices.push(face[0], face[1], face[2]);
    else if (face.length > 3) {
      const corners = Array.from(face, (vertex) => new Vector3().fromArray(vertices, 3 * vertex));
      for (const [a, b, c] of triangulate(corners)) indices.push(face[a], face[b], face[c]);
    }
  }
  return new Mesh(new BufferGeometry().setAttribute('position', new BufferAttribute(vertices, 3)).setIndex(indices));
}

/** Triangles that cover a polygon and are wound as it is, each as the numbers of three corners. */
function triangulate(corners: Vector3[]): number[][] {
  const fan = corners.slice(2).map((_, index) => [0, index + 1, index + 2]);
  const spokes = corners.map((corner) => corner.clone().sub(corners[0]));
  const areas = fan.map(([, b, c]) => spokes[b].clone().cross(spokes[c]));
  const normal = areas.reduce((sum, area) => sum.add(area), new Vector3());
  // A fan overshoots the polygon only where it folds back.
  if (!areas.some((area) => area.dot(normal) < 0)) return fan;

  const flatten = new Quaternion().setFromUnitVectors(normal.clone().normalize(), UP);
  const outline = spokes.map((spoke) => spoke.applyQuaternion(flatten)).map(({ x, y }) => new Vector2(x, y));
  const ears = ShapeUtils.triangulateShape(outline, []);
  const earAreas = ears.map((ear) => ShapeUtils.area(ear.map((corner) => outline[corner])));
  const covered = earAreas.reduce((sum, area) => sum + Math.abs(area), 0);
  // A twisted face crosses itself when flattened. Ears would leave a hole in the surface there, which a fan does not.
  const isTwisted = ears.length < fan.length && Math.abs((2 * covered) / normal.length() - 1) > AREA_TOLERANCE;
  return isTwisted ? fan : ears.map((ear, index) => (earAreas[index] < 0 ? ear.toReversed() : ear));
}
