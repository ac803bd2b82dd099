import type { Node } from '@gltf-transform/core';
import { gatherTriangles, idOf, type Shape, type Triangles } from '../binding/shape.js';
import { isPosable, posedPositions } from './pose.js';
import { cornersOf, surfaceOf, type Surface } from './topology.js';

/** The node's primitives in order, without points and lines. */
export function surfacesOf(node: Node): Surface[] {
  return (node.getMesh()?.listPrimitives() ?? []).flatMap((primitive) => surfaceOf(primitive) ?? []);
}

function readSurface(node: Node, surface: Surface, frame: Float64Array | undefined): Triangles {
  return gatherTriangles(cornersOf(surface), surface.positions.getCount(), posedPositions(node, surface, frame));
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

/**
 * All of a node's triangles as one shape: a part split by material is still one closed part.
 *
 * @param rootJoint - What carries a skin. The shape is read again when another joint comes to do so.
 * @param frame - The space to read a skin in, if not the node's.
 */
export function nodeShape(node: Node, rootJoint?: Node, frame?: Float64Array): Shape | undefined {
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
    key: `${data.join()} ${posable ? idOf(node) : 0} ${idOf(rootJoint)}`,
    // glTF-Transform keeps no count of edits.
    revision: undefined,
    read: () => joined(surfaces.map((surface) => readSurface(node, surface, frame))),
  };
}
