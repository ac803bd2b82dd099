import type { Accessor, Node, Primitive } from '@gltf-transform/core';
import { gatherTriangles, idOf, type Shape, type Triangles } from '../binding/shape.js';
import { isPosable, posedPositions } from './pose.js';

const TRIANGLES = 4;
const TRIANGLE_STRIP = 5;
const TRIANGLE_FAN = 6;

/** A primitive that draws triangles. */
export interface Surface {
  primitive: Primitive;
  positions: Accessor;
  triangleCount: number;
}

/** The node's primitives in order, without points and lines. */
export function surfacesOf(node: Node): Surface[] {
  return (node.getMesh()?.listPrimitives() ?? []).flatMap((primitive) => {
    const positions = primitive.getAttribute('POSITION');
    const mode = primitive.getMode();
    if (!positions || mode < TRIANGLES) return [];
    const entries = (primitive.getIndices() ?? positions).getCount();
    const triangleCount = mode === TRIANGLES ? Math.floor(entries / 3) : entries - 2;
    return triangleCount > 0 ? [{ primitive, positions, triangleCount }] : [];
  });
}

/** Which entry of a primitive's vertex list is a triangle's corner. */
function entryOf(mode: number, triangle: number, corner: number): number {
  if (mode === TRIANGLE_FAN) return corner === 2 ? 0 : triangle + 1 + corner;
  // Every other triangle of a strip is turned over, so that all face one way.
  if (mode === TRIANGLE_STRIP) return triangle + (triangle % 2 === 1 && corner > 0 ? 3 - corner : corner);
  return 3 * triangle + corner;
}

function readSurface(node: Node, { primitive, positions, triangleCount }: Surface): Triangles {
  const indices = primitive.getIndices();
  const mode = primitive.getMode();
  const corners = new Uint32Array(3 * triangleCount).map((_, i) => {
    const entry = entryOf(mode, Math.floor(i / 3), i % 3);
    return indices ? indices.getScalar(entry) : entry;
  });
  return gatherTriangles(corners, positions.getCount(), posedPositions(node, primitive, positions));
}

function joined(parts: Triangles[]): Triangles {
  if (parts.length === 1) return parts[0];
  const positions = new Float64Array(parts.reduce((sum, part) => sum + part.positions.length, 0));
  const indices = new Uint32Array(parts.reduce((sum, part) => sum + part.indices.length, 0));
  let vertices = 0;
  let corners = 0;
  for (const part of parts) {
    positions.set(part.positions, 3 * vertices);
    for (const index of part.indices) indices[corners++] = vertices + index;
    vertices += part.positions.length / 3;
  }
  return { positions, indices };
}

/** All of a node's triangles as one shape: a part split by material is still one closed part. */
export function nodeShape(node: Node): Shape | undefined {
  const surfaces = surfacesOf(node);
  if (surfaces.length === 0) return undefined;
  const data = surfaces.map(
    ({ primitive, positions }) => `${idOf(positions)} ${idOf(primitive.getIndices())} ${primitive.getMode()}`,
  );
  const posable = isPosable(
    node,
    surfaces.map(({ primitive }) => primitive),
  );
  return {
    owner: surfaces[0].positions,
    key: `${data.join()} ${posable ? idOf(node) : 0}`,
    read: () => joined(surfaces.map((surface) => readSurface(node, surface))),
  };
}
