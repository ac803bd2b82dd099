// Which triangles of a mesh Babylon draws, and from which side.

import type { IndicesArray, Material, Mesh } from '@babylonjs/core';

// Babylon's fill modes and side orientations.
const TRIANGLES = 0;
const WIREFRAME = 1;
const STRIP = 7;
const FAN = 8;
const COUNTER_CLOCKWISE = 1;

/** A sub-mesh that has triangles: a run of the indices, or of the vertices in an unindexed mesh. */
export interface Part {
  start: number;
  count: number;
  mode: number;
  /** As a `Geometry` means it: in the mesh's own space. */
  clockwise: boolean;
  /** Only one side is drawn. */
  culls: boolean;
}

/** These draw lines whatever their material, or hold a template that a shader stretches. */
const NO_SURFACE = /^(LinesMesh|GreasedLine|GaussianSplatting)/;

/** Babylon's rule is about the screen, where a left-handed scene shows each triangle wound the other way. */
function isClockwise(mesh: Mesh, material: Material | undefined): boolean {
  const isCounterClockwise = (material?.sideOrientation ?? mesh.sideOrientation) === COUNTER_CLOCKWISE;
  const drawsBacks = material !== undefined && material.backFaceCulling && !material.cullBackFaces;
  return (isCounterClockwise !== drawsBacks) !== mesh.getScene().useRightHandedSystem;
}

export function partsOf(mesh: Mesh): Part[] {
  const { isUnIndexed, geometry } = mesh;
  if (NO_SURFACE.test(mesh.getClassName()) || !(isUnIndexed || geometry?.getIndexBuffer())) return [];
  // The list is missing until the mesh has had a sub-mesh.
  return ((mesh as Partial<Mesh>).subMeshes ?? []).flatMap((subMesh): Part[] => {
    // Asking for the default material would make one. Null is a gap in a multi-material, which is not drawn.
    const material = mesh.material ? subMesh.getMaterial() : undefined;
    if (material === null) return [];
    const fill = mesh.overrideRenderingFillMode ?? material?.fillMode ?? TRIANGLES;
    const mode = fill === WIREFRAME ? TRIANGLES : fill;
    const start = isUnIndexed ? subMesh.verticesStart : subMesh.indexStart;
    const count = isUnIndexed ? subMesh.verticesCount : subMesh.indexCount;
    if (count < 3 || ![TRIANGLES, STRIP, FAN].includes(mode)) return [];
    return [{ start, count, mode, clockwise: isClockwise(mesh, material), culls: material?.backFaceCulling ?? true }];
  });
}

/** Between two strips. Babylon's picking knows the long one, and gives it one `faceId` where the other gets three. */
const LONG_RESTART = 0xffffffff;
const SHORT_RESTART = 0xffff;
/** For the corners of a number that no triangle has. */
const GAP = -1;

function cornersOfPart({ start, count, mode }: Part, indices: IndicesArray | undefined): number[] {
  const end = Math.min(start + count, indices?.length ?? Infinity);
  const at = (entry: number): number => (indices ? indices[entry] : entry);
  const corners: number[] = [];
  if (mode === TRIANGLES) {
    for (let i = start; i + 2 < end; i += 3) corners.push(at(i), at(i + 1), at(i + 2));
    return corners;
  }
  const restart = indices instanceof Uint16Array ? SHORT_RESTART : LONG_RESTART;
  for (let i = start, first = start; i + 2 < end; i++) {
    const [a, b, c] = [at(mode === FAN ? first : i), at(i + 1), at(i + 2)];
    if (at(i) === restart || b === restart || c === restart) {
      corners.push(GAP, GAP, GAP);
      if (c === LONG_RESTART) i += 2;
      first = i + 1;
    } else if (mode === STRIP && (i - first) % 2 === 1) corners.push(a, c, b);
    else corners.push(a, b, c);
  }
  return corners;
}

/**
 * Three vertex numbers for each `faceId` from `firstTriangle` on, all wound as the first part is. Numbers that are not
 * drawn get triangles without area.
 */
export function cornersOf(
  parts: Part[],
  indices: IndicesArray | undefined,
): { corners: Uint32Array; firstTriangle: number } {
  let [firstTriangle, end, stripsEnd] = [Infinity, 0, 0];
  const runs = parts.map((part) => {
    const run = cornersOfPart(part, indices);
    // A strip has more triangles than a third of its indices, so in Babylon it shares numbers with what follows.
    const first = Math.max(Math.floor(part.start / 3), stripsEnd);
    if (part.mode !== TRIANGLES) stripsEnd = first + run.length / 3;
    firstTriangle = Math.min(firstTriangle, first);
    end = Math.max(end, first + run.length / 3);
    return { run, first, isTurned: part.clockwise !== parts[0].clockwise };
  });
  const anyVertex = runs.map(({ run }) => run.find((vertex) => vertex !== GAP)).find((vertex) => vertex !== undefined);
  const corners = new Uint32Array(3 * (end - firstTriangle)).fill(anyVertex ?? 0);
  for (const { run, first, isTurned } of runs) {
    for (let i = 0, into = 3 * (first - firstTriangle); i < run.length; i += 3, into += 3) {
      if (run[i] === GAP) continue;
      corners[into] = run[i];
      corners[into + 1] = run[isTurned ? i + 2 : i + 1];
      corners[into + 2] = run[isTurned ? i + 1 : i + 2];
    }
  }
  return { corners, firstTriangle };
}
