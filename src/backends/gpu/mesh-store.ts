import { FreeSpace } from '../../base/free-space.js';
import { triangleNormal } from '../../geometry/normal.js';
import { DeformedMesh } from '../../mesh/deform/deformed-mesh.js';
import { isSealed } from '../../mesh/deform/seams.js';
import { enclosureOf } from '../../mesh/enclosure.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import { prismsOf, prismWordsOf } from '../../mesh/node-prisms.js';
import { NONE } from '../../queries/kernel-layout.js';
import { MAX_DEPTH, NODE } from '../../tree/node-layout.js';
import { CORNER_STEP, TRIANGLE } from '../../tree/octree.js';
import { FACING_SHIFT, MESH, REFIT, ROW_WORDS, TO_NODES, TO_TRIANGLES } from './layout.js';
import type { Refitter } from './refitter.js';
import { ScaffoldStore, type ScaffoldPlace } from './scaffold-store.js';
import type { Uploader } from './uploader.js';

const RECORD_ROWS = MESH.size / ROW_WORDS;
const NODE_ROWS = NODE.size / ROW_WORDS;
const TRIANGLE_ROWS = TRIANGLE.size / ROW_WORDS;

/** A mesh's rows. Its triangles are in `triangles`, and the rest in `nodes`. */
interface MeshPlace {
  readonly mesh: MeshData;
  readonly recordAt: number;
  /** From `recordAt`. */
  readonly rows: number;
  readonly trianglesAt: number;
  readonly notesAt: number;
  /** Or 0, if it has none. */
  readonly prismsAt: number;
  readonly scaffold: ScaffoldPlace | undefined;
}

type DeformedPlace = MeshPlace & { mesh: DeformedMesh; scaffold: ScaffoldPlace };

/** Where the meshes are in the scene's buffers. */
export class MeshStore {
  /** The first row counts patches. The body tree takes its room from here too. */
  readonly nodeSpace = new FreeSpace(1);
  readonly triangleSpace = new FreeSpace(0);
  private readonly scaffolds = new ScaffoldStore(this.nodeSpace);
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
    const known = this.places.get(mesh);
    if (known) return known.recordAt;
    const scaffold = mesh instanceof DeformedMesh ? this.scaffolds.acquire(mesh.form.scaffold) : undefined;
    const nodeCount = nodeCountOf(mesh);
    const toNotes = RECORD_ROWS + NODE_ROWS * nodeCount;
    const toPrisms = toNotes + (scaffold ? nodeCount : Math.ceil(mesh.solidCount / ROW_WORDS));
    const rows = toPrisms + prismWordsOf(mesh) / ROW_WORDS;
    const recordAt = this.nodeSpace.take(rows);
    const place = {
      mesh,
      recordAt,
      rows,
      trianglesAt: this.triangleSpace.take(triangleRows(mesh)),
      notesAt: scaffold?.notesAt ?? recordAt + toNotes,
      prismsAt: rows > toPrisms ? recordAt + toPrisms : 0,
      scaffold,
    };
    this.places.set(mesh, place);
    this.unsent.push(place);
    this.countByDepth[mesh.depth]++;
    return recordAt;
  }

  free(mesh: MeshData): void {
    const place = this.places.get(mesh);
    if (!place) return;
    this.nodeSpace.give(place.recordAt, place.rows);
    this.triangleSpace.give(place.trianglesAt, triangleRows(mesh));
    if (place.scaffold) place.scaffold.uses--;
    this.places.delete(mesh);
    this.withoutFacings.delete(place);
    this.countByDepth[mesh.depth]--;
  }

  /** Facings take time to work out, so they are left out until a query needs them. */
  send(uploader: Uploader, refitter: Refitter, needsFacings: boolean): void {
    const { unsent, withoutFacings } = this;
    this.unsent = [];
    if (needsFacings) {
      for (const place of withoutFacings) sendNodes(uploader, place, true);
      withoutFacings.clear();
    } else for (const place of unsent) withoutFacings.add(place);
    // A buffer at a time, so that neighbours go up as one run.
    this.scaffolds.send(uploader);
    for (const place of unsent) {
      sendNodes(uploader, place, needsFacings);
      if (place.prismsAt > 0) uploader.write(TO_NODES, place.prismsAt, prismsOf(place.mesh));
    }
    for (const { mesh, trianglesAt, scaffold } of unsent) {
      if (scaffold) continue;
      const words = new Uint32Array(mesh.triangles.buffer, 0, mesh.solidCount * TRIANGLE.size);
      uploader.write(TO_TRIANGLES, trianglesAt, words);
    }
    const deformed = unsent.filter((place): place is DeformedPlace => place.scaffold !== undefined);
    refit(uploader, refitter, deformed);
  }
}

function nodeCountOf(mesh: MeshData): number {
  return (mesh instanceof DeformedMesh ? mesh.form.scaffold : mesh).nodes.words.length / NODE.size;
}

/** A deformed mesh may have none with area, and an empty stretch can't be given back. */
function triangleRows({ solidCount }: MeshData): number {
  return TRIANGLE_ROWS * Math.max(solidCount, 1);
}

function sendNodes(uploader: Uploader, place: MeshPlace, withFacings: boolean): void {
  const { mesh, recordAt, notesAt } = place;
  const { words, floats } = uploader.rows;
  const at = uploader.reserve(TO_NODES, recordAt, RECORD_ROWS);
  floats[at + MESH.reach] = mesh.reach * (1 + 2 ** -22);
  words[at + MESH.trianglesAt] = place.trianglesAt;
  words[at + MESH.notesAt] = notesAt;
  words[at + MESH.prismsAt] = place.prismsAt;
  for (let axis = 0; axis < 3; axis++) {
    floats[at + MESH.low + axis] = mesh.box[axis];
    floats[at + MESH.high + axis] = mesh.box[3 + axis];
    floats[at + MESH.offset + axis] = mesh.offset[axis];
  }
  if (mesh instanceof DeformedMesh) {
    // Finding an open mesh's facings each frame would cost more than the CPU's tests of the points near it.
    words[at + MESH.hasHoles] = withFacings && isSealed(mesh) ? 0 : NONE;
    return;
  }
  const enclosure = withFacings ? enclosureOf(mesh) : undefined;
  words[at + MESH.hasHoles] = enclosure?.rim.length ?? 0;
  uploader.write(TO_NODES, recordAt + RECORD_ROWS, mesh.nodes.words);
  const numbers = mesh.numbers.subarray(0, mesh.solidCount);
  uploader.write(
    TO_NODES,
    notesAt,
    enclosure ? numbers.map((number, i) => number | (enclosure.facings[i] << FACING_SHIFT)) : numbers,
  );
}

function refit(uploader: Uploader, refitter: Refitter, places: DeformedPlace[]): void {
  const records = new Uint32Array(REFIT.size * places.length);
  let depth = 0;
  const vertices = places.map(({ mesh, recordAt, trianglesAt, scaffold }, i) => {
    records[REFIT.size * i + REFIT.nodesAt] = recordAt + RECORD_ROWS;
    records[REFIT.size * i + REFIT.nodeCount] = nodeCountOf(mesh);
    records[REFIT.size * i + REFIT.trianglesAt] = trianglesAt;
    records[REFIT.size * i + REFIT.linksAt] = scaffold.linksAt;
    records[REFIT.size * i + REFIT.indicesAt] = scaffold.indicesAt;
    depth = Math.max(depth, mesh.depth);
    return mesh.form.vertices;
  });
  uploader.flush();
  refitter.run(records, vertices, depth);
  uploader.patches += depth;
  for (const place of places) sendSlivers(uploader, place);
}

/** Over what the kernel wrote for them. */
function sendSlivers(uploader: Uploader, { mesh, trianglesAt }: DeformedPlace): void {
  const { floats } = uploader.rows;
  for (const triangle of mesh.form.slivers) {
    const [corners, normal] = [new Float64Array(9), new Float64Array(3)];
    mesh.corners(triangle, corners, 0);
    triangleNormal(corners, 0, normal);
    const at = uploader.reserve(TO_TRIANGLES, trianglesAt + TRIANGLE_ROWS * triangle, TRIANGLE_ROWS);
    for (let i = 0; i < 3; i++) floats.set([...corners.subarray(3 * i, 3 * i + 3), normal[i]], at + CORNER_STEP * i);
  }
}
