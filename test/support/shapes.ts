// Generated meshes. The closed ones share their vertices exactly and wind counter-clockwise seen from outside.
import type { Point, Random } from './random.js';
import { transformPoint } from './transforms.js';

/** Ready for `buildMesh`. */
export interface Shape {
  positions: Float32Array;
  indices: Uint32Array;
}
export type Corners = [Point, Point, Point];

/** Without `indices`, every three vertices are a triangle. */
export function shapeOf(positions: ArrayLike<number>, indices?: ArrayLike<number> | null): Shape {
  return {
    positions: Float32Array.from(positions),
    indices: indices ? Uint32Array.from(indices) : new Uint32Array(positions.length / 3).map((_, i) => i),
  };
}

export const shapeOfTriangles = (triangles: number[][][]) => shapeOf(triangles.flat(2));

/** Entry `index` of an array that holds three numbers for each. */
export const pointAt = (numbers: ArrayLike<number>, index: number): Point => [
  numbers[3 * index],
  numbers[3 * index + 1],
  numbers[3 * index + 2],
];

export const pointsOf = (numbers: ArrayLike<number>) =>
  Array.from({ length: numbers.length / 3 }, (_, index) => pointAt(numbers, index));

/** The corners of every triangle, carried by `transform` in float64 if there is one. */
export function trianglesOf({ positions, indices }: Shape, transform?: ArrayLike<number>): Corners[] {
  const vertices = pointsOf(positions).map((vertex) => (transform ? transformPoint(transform, vertex) : vertex));
  return pointsOf(indices).map((corners) => corners.map((corner) => vertices[corner]) as Corners);
}

export function transformShape({ positions, indices }: Shape, transform: ArrayLike<number>): Shape {
  return shapeOf(
    pointsOf(positions).flatMap((vertex) => transformPoint(transform, vertex)),
    indices,
  );
}

export function mergeShapes(shapes: Shape[]): Shape {
  const positions: number[] = [];
  const indices: number[] = [];
  for (const shape of shapes) {
    for (const index of shape.indices) indices.push(index + positions.length / 3);
    for (const coordinate of shape.positions) positions.push(coordinate);
  }
  return shapeOf(positions, indices);
}

/** Around the origin, by its half extents. Triangles go in pairs: -x, +x, -y, +y, -z, +z. */
export function box(x = 1, y = x, z = x): Shape {
  const corners = Array.from({ length: 8 }, (_, i) => [i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z]);
  const faces = pointsOf([0, 4, 6, 1, 3, 7, 0, 1, 5, 2, 6, 7, 0, 2, 3, 4, 5, 7]);
  // The fourth corner of a face is the one opposite its second.
  return shapeOf(
    corners.flat(),
    faces.flatMap(([a, b, c]) => [a, b, c, a, c, a ^ b ^ c]),
  );
}

/** Two triangles for each cell of a grid of vertices. Cells that collapse to a triangle get one. */
function surface(columns: number, rows: number, vertexAt: (column: number, row: number) => number[]): Shape {
  const positions: number[] = [];
  const numbers = new Map<string, number>();
  const numberOf = (column: number, row: number) => {
    const vertex = vertexAt(column, row);
    const key = vertex.join();
    if (!numbers.has(key)) numbers.set(key, positions.push(...vertex) / 3 - 1);
    return numbers.get(key);
  };
  const indices: number[] = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [a, b] = [numberOf(column, row), numberOf(column + 1, row)];
      const [c, d] = [numberOf(column + 1, row + 1), numberOf(column, row + 1)];
      if (a !== b) indices.push(a, b, c);
      if (c !== d) indices.push(a, c, d);
    }
  }
  return shapeOf(positions, indices);
}

const turn = (step: number, steps: number) => (2 * Math.PI * (step % steps)) / steps;

/** Open, from -half to half in x and y, facing +z, with `cells` squares along each side. Flat without `height`. */
export function plate(half = 1, cells = 1, height: (x: number, y: number) => number = () => 0): Shape {
  return surface(cells, cells, (column, row) => {
    const [x, y] = [column, row].map((step) => half * ((2 * step) / cells - 1));
    return [x, y, height(x, y)];
  });
}

/** With its poles on the z axis and 4 * rings * (rings - 1) triangles. */
export function sphere(radius = 1, rings = 8): Shape {
  return surface(2 * rings, rings, (column, row) => {
    const latitude = Math.PI * (row / rings - 0.5);
    const across = row % rings === 0 ? 0 : radius * Math.cos(latitude);
    const longitude = turn(column, 2 * rings);
    return [across * Math.cos(longitude), across * Math.sin(longitude), radius * Math.sin(latitude)];
  });
}

/** Around the z axis, with 2 * around * across triangles. */
export function torus(radius = 1, tube = 0.3, around = 24, across = 12): Shape {
  return surface(around, across, (column, row) => {
    const [longitude, latitude] = [turn(column, around), turn(row, across)];
    const reach = radius + tube * Math.cos(latitude);
    return [reach * Math.cos(longitude), reach * Math.sin(longitude), tube * Math.sin(latitude)];
  });
}

/** A concave closed shape: a sphere with each vertex at 0.6 to 1 of `radius`. The origin is inside. */
export function rock(random: Random, radius = 1, rings = 8): Shape {
  const { positions, indices } = sphere(radius, rings);
  const dented = pointsOf(positions).flatMap((vertex) => {
    const depth = random.between(0.6, 1);
    return vertex.map((coordinate) => coordinate * depth);
  });
  return shapeOf(dented, indices);
}

/** Unconnected triangles, with centres within `reach` and corners within `size` of those. */
export function soup(random: Random, count: number, reach = 1, size = 0.3): Shape {
  const triangle = () => {
    const center = random.point(reach);
    return [0, 1, 2].map(() => random.point(size).map((offset, axis) => center[axis] + offset));
  };
  return shapeOfTriangles(Array.from({ length: count }, triangle));
}
