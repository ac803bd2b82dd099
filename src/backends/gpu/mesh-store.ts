import { enclosureOf } from '../../mesh/enclosure.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import { prismsOf, prismWordsOf } from '../../mesh/node-prisms.js';
import { MAX_DEPTH } from '../../tree/node-layout.js';
import { TRIANGLE } from '../../tree/octree.js';
import { FreeSpace } from '../../base/free-space.js';
import { FACING_SHIFT, MESH, ROW_WORDS, TO_NODES, TO_TRIANGLES } from './layout.js';
import type { Uploader } from './uploader.js';

/** A mesh's first rows in `nodes` and in `triangles`. */
interface MeshPlace {
  readonly mesh: MeshData;
  readonly recordAt: number;
  readonly trianglesAt: number;
  /** In `nodes`, or 0 if it has none. */
  readonly prismsAt: number;
}

/** Where the meshes are in the scene's buffers. */
export class MeshStore {
  /** The first row counts patches. The body tree takes its room from here too. */
  readonly nodeSpace = new FreeSpace(1);
  readonly triangleSpace = new FreeSpace(0);
  private readonly places = new Map<MeshData, MeshPlace>();
  private unsent: MeshPlace[] = [];
  private readonly withoutFacings = new Set<MeshPlace>();
  private readonly countByDepth = new Int32Array(MAX_DEPTH + 1);

  /** Levels of the deepest octree. */
  get depth(): number {
    return Math.max(0, this.countByDepth.findLastIndex(Boolean));
  }

  /** The row of the mesh's record. A mesh that is new gets its room here, and goes up at the next `send`. */
  rowOf(mesh: MeshData): number {
    let place = this.places.get(mesh);
    if (place) return place.recordAt;
    const recordAt = this.nodeSpace.take(nodeRows(mesh));
    place = {
      mesh,
      recordAt,
      prismsAt: prismWordsOf(mesh) > 0 ? recordAt + rowsBeforePrisms(mesh) : 0,
      trianglesAt: this.triangleSpace.take(triangleRows(mesh)),
    };
    this.places.set(mesh, place);
    this.unsent.push(place);
    this.countByDepth[mesh.depth]++;
    return place.recordAt;
  }

  free(mesh: MeshData): void {
    const place = this.places.get(mesh);
    if (!place) return;
    this.nodeSpace.give(place.recordAt, nodeRows(mesh));
    this.triangleSpace.give(place.trianglesAt, triangleRows(mesh));
    this.places.delete(mesh);
    this.withoutFacings.delete(place);
    this.countByDepth[mesh.depth]--;
  }

  /** Facings take time to work out, so they are left out until a query needs them. */
  send(uploader: Uploader, needsFacings: boolean): void {
    const { unsent, withoutFacings } = this;
    if (needsFacings) {
      for (const place of withoutFacings) sendNodes(uploader, place, true);
      withoutFacings.clear();
    }
    if (unsent.length === 0) return;
    // A buffer at a time, so that neighbours go up as one run.
    for (const place of unsent) {
      sendNodes(uploader, place, needsFacings);
      if (place.prismsAt > 0) uploader.write(TO_NODES, place.prismsAt, prismsOf(place.mesh));
    }
    for (const { mesh, trianglesAt } of unsent) {
      uploader.write(
        TO_TRIANGLES,
        trianglesAt,
        new Uint32Array(mesh.triangles.buffer, 0, mesh.solidCount * TRIANGLE.size),
      );
    }
    if (!needsFacings) for (const place of unsent) withoutFacings.add(place);
    this.unsent = [];
  }
}

const RECORD_ROWS = MESH.size / ROW_WORDS;

function nodeRows(mesh: MeshData): number {
  return rowsBeforePrisms(mesh) + prismWordsOf(mesh) / ROW_WORDS;
}

function rowsBeforePrisms({ nodes, solidCount }: MeshData): number {
  return RECORD_ROWS + nodes.words.length / ROW_WORDS + Math.ceil(solidCount / ROW_WORDS);
}

function triangleRows({ solidCount }: MeshData): number {
  return (solidCount * TRIANGLE.size) / ROW_WORDS;
}

function sendNodes(
  uploader: Uploader,
  { mesh, recordAt, trianglesAt, prismsAt }: MeshPlace,
  withFacings: boolean,
): void {
  const { words, floats } = uploader.rows;
  const enclosure = withFacings ? enclosureOf(mesh) : undefined;
  const notesAt = recordAt + RECORD_ROWS + mesh.nodes.words.length / ROW_WORDS;
  const at = uploader.reserve(TO_NODES, recordAt, RECORD_ROWS);
  floats[at + MESH.reach] = mesh.reach * (1 + 2 ** -22);
  words[at + MESH.trianglesAt] = trianglesAt;
  words[at + MESH.notesAt] = notesAt;
  words[at + MESH.prismsAt] = prismsAt;
  words[at + MESH.hasHoles] = enclosure?.rim.length ?? 0;
  for (let axis = 0; axis < 3; axis++) {
    floats[at + MESH.low + axis] = mesh.box[axis];
    floats[at + MESH.high + axis] = mesh.box[3 + axis];
    floats[at + MESH.offset + axis] = mesh.offset[axis];
  }
  uploader.write(TO_NODES, recordAt + RECORD_ROWS, mesh.nodes.words);
  const numbers = mesh.numbers.subarray(0, mesh.solidCount);
  uploader.write(
    TO_NODES,
    notesAt,
    enclosure ? numbers.map((number, i) => number | (enclosure.facings[i] << FACING_SHIFT)) : numbers,
  );
}
