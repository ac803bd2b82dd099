import type {
  BufferAttribute,
  BufferGeometry,
  InterleavedBufferAttribute,
  InstancedMesh,
  Material,
  Mesh as ThreeMesh,
  SkinnedMesh,
} from 'three';
import { gatherTriangles, idOf, type Shape, type Triangles } from '../binding/shape.js';
import { updateAncestry } from './matrices.js';

/** A run of entries in a geometry's index, or of its vertices where it has none. */
interface Range {
  start: number;
  count: number;
}

/** The parts of `ranges` within `limit` and the buffer, each cut to whole triangles. */
function clipRanges(geometry: BufferGeometry, ranges: Range[], limit: Range): Range[] {
  const length = (geometry.index ?? geometry.getAttribute('position')).count;
  return ranges
    .map((range) => {
      const start = Math.max(0, range.start, limit.start);
      const end = Math.min(length, range.start + range.count, limit.start + limit.count);
      return { start, count: 3 * Math.floor((end - start) / 3) };
    })
    .filter(({ count }) => count > 0);
}

/** What three draws: with several materials, only the groups that have one. */
export function drawnRanges(geometry: BufferGeometry, material?: Material | (Material | undefined)[]): Range[] {
  const ranges = Array.isArray(material)
    ? geometry.groups.filter(({ materialIndex = 0 }) => material[materialIndex])
    : [geometry.drawRange];
  return clipRanges(geometry, ranges, geometry.drawRange);
}

/** Reads a vertex through the attribute's getters, which know its layout and its number format. */
export function restPositions(geometry: BufferGeometry): (vertex: number) => number[] {
  const attribute = geometry.getAttribute('position');
  if ('isGLBufferAttribute' in attribute) throw new TypeError('its positions are in a GL buffer, which cannot be read');
  const position = [0, 0, 0];
  return (vertex) => {
    position[0] = attribute.getX(vertex);
    position[1] = attribute.getY(vertex);
    position[2] = attribute.itemSize > 2 ? attribute.getZ(vertex) : 0;
    return position;
  };
}

function posedPositions(object: ThreeMesh): (vertex: number) => number[] {
  // The bones may lie outside the part of the scene that was brought up to date.
  for (const bone of (object as Partial<SkinnedMesh>).skeleton?.bones ?? []) updateAncestry(bone);
  const vector = object.position.clone();
  const position = [0, 0, 0];
  return (vertex) => object.getVertexPosition(vertex, vector).toArray(position);
}

/** The highest value of each type of index, which glTF's `KHR_mesh_primitive_restart` puts between strips. */
const RESTARTS = [0xff, 0xffff, 0xffffffff];

/** three's loader makes triangles of a strip's restart markers too. They keep their numbers and lose their area. */
function collapseRestarts(corners: Uint32Array, vertexCount: number): void {
  const isRestart = (vertex: number): boolean => vertex >= vertexCount && RESTARTS.includes(vertex);
  let anyVertex: number | undefined;
  for (let i = 0; i < corners.length; i++) {
    if (!isRestart(corners[i])) continue;
    anyVertex ??= corners.find((vertex) => vertex < vertexCount) ?? 0;
    corners.fill(anyVertex, i - (i % 3), i - (i % 3) + 3);
  }
}

/** Triangle numbers are three's `faceIndex`: what lies between the ranges becomes triangles without area. */
function readTriangles(geometry: BufferGeometry, ranges: Range[], readVertex: (vertex: number) => number[]): Triangles {
  const { index } = geometry;
  const vertexAt = (entry: number): number => (index ? index.getX(entry) : entry);
  const firstOf = ({ start }: Range): number => Math.floor(start / 3);
  const end = ranges.reduce((last, range) => Math.max(last, firstOf(range) + range.count / 3), 0);
  const firstTriangle = ranges.reduce((first, range) => Math.min(first, firstOf(range)), end);
  const corners = new Uint32Array(3 * (end - firstTriangle));
  if (ranges.length > 1) corners.fill(vertexAt(ranges[0].start));
  for (const range of ranges) {
    const into = 3 * (firstOf(range) - firstTriangle);
    for (let i = 0; i < range.count; i++) corners[into + i] = vertexAt(range.start + i);
  }
  const vertexCount = geometry.getAttribute('position').count;
  collapseRestarts(corners, vertexCount);
  return { ...gatherTriangles(corners, vertexCount, readVertex), firstTriangle };
}

export function versionOf(attribute: BufferAttribute | InterleavedBufferAttribute | null): number {
  if (!attribute) return 0;
  return 'isInterleavedBufferAttribute' in attribute ? attribute.data.version : attribute.version;
}

/** Rises whenever the positions or the index are marked with `needsUpdate`. */
export function revisionOf(geometry: BufferGeometry): number {
  return versionOf(geometry.getAttribute('position')) + versionOf(geometry.index);
}

export function restShape(geometry: BufferGeometry, ranges: Range[]): Shape {
  const owner = geometry.getAttribute('position');
  return {
    owner,
    revision: revisionOf(geometry),
    key: `${idOf(owner)} ${idOf(geometry.index)} ${ranges.map(({ start, count }) => `${start}+${count}`).join()}`,
    read: () => readTriangles(geometry, ranges, restPositions(geometry)),
  };
}

/** A geometry on its own: its draw range, in no pose. */
export function geometryShape(geometry: BufferGeometry): Shape {
  return restShape(geometry, drawnRanges(geometry));
}

/** A mesh as it is drawn, with its morph targets and its skin. */
export function objectShape(object: ThreeMesh): Shape {
  const { geometry } = object;
  const ranges = drawnRanges(geometry, object.material);
  const rest = restShape(geometry, ranges);
  const skinned = (object as Partial<SkinnedMesh>).skeleton && geometry.hasAttribute('skinIndex');
  if (!skinned && !geometry.morphAttributes.position) return rest;
  return {
    ...rest,
    key: `${rest.key} ${idOf(object)}`,
    revision: undefined,
    read: () => readTriangles(geometry, ranges, posedPositions(object)),
  };
}

/** One instance of a mesh whose instances have morph weights of their own. */
export function morphedInstanceShape(object: InstancedMesh, instance: number, shared: Shape): Shape {
  const read = (): Triangles => objectShape(withMorphAt(object, instance)).read();
  return { ...shared, key: `${shared.key} ${instance}`, read };
}

/** A stand-in that takes an instance's weights, so that the caller's object is left alone. */
export function withMorphAt(object: InstancedMesh, instance: number): ThreeMesh {
  const standIn = Object.create(object) as ThreeMesh;
  standIn.morphTargetInfluences = object.geometry.morphAttributes.position?.map(() => 0) ?? [];
  object.getMorphAt(instance, standIn);
  return standIn;
}

/** A part of a geometry, whatever its draw range. */
export function rangeShape(geometry: BufferGeometry, range: Range | null): Shape {
  return restShape(geometry, range ? clipRanges(geometry, [range], range) : []);
}
