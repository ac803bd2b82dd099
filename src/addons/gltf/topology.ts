import type { Accessor, Primitive, Root } from '@gltf-transform/core';

const TRIANGLES = 4;
const TRIANGLE_STRIP = 5;
const TRIANGLE_FAN = 6;

/** A primitive that draws triangles. */
export interface Surface {
  primitive: Primitive;
  positions: Accessor;
}

/** One list, strip or fan among a primitive's entries. */
interface Run {
  start: number;
  triangleCount: number;
}

/** Undefined for points, lines, and too few vertices. */
export function surfaceOf(primitive: Primitive): Surface | undefined {
  const positions = primitive.getAttribute('POSITION');
  if (!positions || primitive.getMode() < TRIANGLES) return undefined;
  return (primitive.getIndices() ?? positions).getCount() >= 3 ? { primitive, positions } : undefined;
}

function declaresRestarts(indices: Accessor): boolean {
  const root = indices.listParents().find((parent): parent is Root => 'listExtensionsUsed' in parent);
  return (root?.listExtensionsUsed() ?? []).some(({ extensionName }) => extensionName === 'KHR_mesh_primitive_restart');
}

/** The entries that end one strip or fan and begin the next: the highest value of the indices' type. */
function restartsOf({ primitive, positions }: Surface): number[] {
  const indices = primitive.getIndices();
  if (!indices) return [];
  const marker = 2 ** (8 * indices.getComponentSize()) - 1;
  // Some exporters use that value for a vertex, though glTF forbids it.
  if (marker < positions.getCount() && !declaresRestarts(indices)) return [];
  const array = (indices.getArray() ?? []) as ArrayLike<number>;
  const restarts: number[] = [];
  for (let entry = 0; entry < array.length; entry++) if (array[entry] === marker) restarts.push(entry);
  return restarts;
}

function runsOf(surface: Surface): Run[] {
  const { primitive, positions } = surface;
  const entries = (primitive.getIndices() ?? positions).getCount();
  if (primitive.getMode() === TRIANGLES) return [{ start: 0, triangleCount: Math.floor(entries / 3) }];
  return [...restartsOf(surface), entries].map((end, i, ends) => {
    const start = i === 0 ? 0 : ends[i - 1] + 1;
    return { start, triangleCount: Math.max(0, end - start - 2) };
  });
}

export function triangleCountOf(surface: Surface): number {
  return runsOf(surface).reduce((sum, run) => sum + run.triangleCount, 0);
}

/** Which entry of a run is a triangle's corner. */
function entryOf(mode: number, triangle: number, corner: number): number {
  if (mode === TRIANGLE_FAN) return corner === 2 ? 0 : triangle + 1 + corner;
  // Every other triangle of a strip is turned over, so that all face one way.
  if (mode === TRIANGLE_STRIP) return triangle + (triangle % 2 === 1 && corner > 0 ? 3 - corner : corner);
  return 3 * triangle + corner;
}

/** Three vertex numbers for each triangle. */
export function cornersOf(surface: Surface): Uint32Array {
  const indices = surface.primitive.getIndices();
  const mode = surface.primitive.getMode();
  const corners = new Uint32Array(3 * triangleCountOf(surface));
  let count = 0;
  for (const { start, triangleCount } of runsOf(surface)) {
    for (let i = 0; i < 3 * triangleCount; i++) {
      const entry = start + entryOf(mode, Math.floor(i / 3), i % 3);
      corners[count++] = indices ? indices.getScalar(entry) : entry;
    }
  }
  return corners;
}
