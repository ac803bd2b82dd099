import { crossProduct, dotProduct, lengthOf } from '../../geometry/vectors.js';
import type { Mesh } from '../../index.js';
import { excessAlong } from '../../mesh/patches.js';
import { meshData } from '../../mesh/public-mesh.js';
import { Topology } from '../../mesh/topology.js';
import { TRIANGLE } from '../../tree/octree.js';
import type { MeshReport } from './types.js';

/** Whether a mesh is a sound solid, and its size in its own space. */
export function inspectMesh(mesh: Mesh): MeshReport {
  const data = meshData(mesh);
  const topology = new Topology(data);
  let [openEdges, crowdedEdges, isOriented] = [0, 0, true];
  for (let edge = 0; edge < topology.edgeCount; edge++) {
    openEdges += +(topology.sideCount(edge) === 1);
    crowdedEdges += +(topology.sideCount(edge) > 2);
    isOriented &&= Math.abs(excessAlong(topology, edge, () => 1)) <= 1;
  }

  const { triangles, centre, solidCount } = data;
  const [a, u, v] = [new Float64Array(3), new Float64Array(3), new Float64Array(3)];
  let [area, volume] = [0, 0];
  for (let at = 0; at < solidCount * TRIANGLE.size; at += TRIANGLE.size) {
    for (let axis = 0; axis < 3; axis++) {
      a[axis] = triangles[at + axis] - centre[axis];
      u[axis] = triangles[at + TRIANGLE.b + axis] - triangles[at + axis];
      v[axis] = triangles[at + TRIANGLE.c + axis] - triangles[at + axis];
    }
    const normal = crossProduct(u, v);
    area += lengthOf(normal) / 2;
    volume += dotProduct(a, normal) / 6;
  }
  const isClosed = solidCount > 0 && topology.isClosed;
  return {
    isClosed,
    isOriented,
    openEdges,
    crowdedEdges,
    area,
    volume: isClosed && isOriented ? Math.abs(volume) : undefined,
  };
}
