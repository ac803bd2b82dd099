import type { Node } from '@gltf-transform/core';
import { gatherTriangles, idOf, type Shape, type Triangles } from '../binding/shape.js';
import { isPosable, posedPositions } from './pose.js';
import { cornersOf, surfaceOf, type Surface } from './topology.js';

/** The node's primitives in order, without points and lines. */
export function surfacesOf(node: Node): Surface[] {
  return (node.getMesh()?.listPrimitives() ?? []).flatMap((primitive) => surfaceOf(primitive) ?? []);
}

/** The surfaces as one. Their vertices are numbered on through them, in `sources` too. */
export function readSurfaces(
  surfaces: Surface[],
  readerOf: (surface: Surface) => (vertex: number) => number[],
): Triangles {
  const parts = surfaces.map((each) => gatherTriangles(cornersOf(each), each.positions.getCount(), readerOf(each)));
  if (parts.length === 1) return parts[0];
  const positions = new Float64Array(parts.reduce((sum, part) => sum + part.positions.length, 0));
  const indices = new Uint32Array(parts.reduce((sum, part) => sum + part.indices.length, 0));
  const sources = new Uint32Array(positions.length / 3);
  let [vertices, corners, firstSource] = [0, 0, 0];
  parts.forEach((part, i) => {
    positions.set(part.positions, 3 * vertices);
    for (const index of part.indices) indices[corners++] = vertices + index;
    for (const source of part.sources) sources[vertices++] = firstSource + source;
    firstSource += surfaces[i].positions.getCount();
  });
  return { positions, indices, sources };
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
    read: () => readSurfaces(surfaces, (surface) => posedPositions(node, surface, frame)),
  };
}
