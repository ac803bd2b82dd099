import { copyDoubles } from '../../base/arrays.js';
import { derive } from '../../geometry/pose.js';
import { DeformedMesh } from '../../mesh/deform/deformed-mesh.js';
import type { MeshData } from '../../mesh/mesh-data.js';
import { BODY } from '../../scene/bodies.js';
import { LINKS } from '../../scene/body-walk.js';
import type { SceneView } from '../../scene/scene.js';
import { NODE } from '../../tree/node-layout.js';
import { Heap } from './heap.js';
import { CACHED_BODY, CACHED_NODE, NO_COPY, ON_REQUEST } from './layout.js';
import { MeshCopies, type Change } from './mesh-copies.js';
import { instantiate, type Exports } from './module.js';
import { SharedArrays } from './shared-arrays.js';
import { Sketches } from './sketches.js';

const NO_REVISION = -1;

/** An instance of the module, and all that is in its memory. Every world shares one. */
export class WasmFilter {
  readonly exports: Exports;
  readonly heap: Heap;
  readonly sharedArrays: SharedArrays;
  readonly copies: MeshCopies;
  readonly sketches: Sketches;
  private scene: SceneView | undefined;
  private revision = NO_REVISION;
  private hasBodyWithoutCopy = false;

  constructor() {
    this.exports = instantiate({
      fetchNode: (index, into) => this.fetchNode(index, into),
      fetchBody: (index, into) => this.fetchBody(index, into),
      fetchCopy: (index, into, maySketch) => this.fetchCopy(index, into, maySketch !== 0),
    });
    this.heap = new Heap(this.exports.memory, this.exports.firstFreeByte());
    this.sharedArrays = new SharedArrays(this.heap);
    this.copies = new MeshCopies(this.heap, this.sharedArrays, this.exports, (change) => this.noteChange(change));
    this.sketches = new Sketches(this.heap, this.sharedArrays, this.exports);
  }

  /** Lets the module read the scene, until `hide`. */
  show(scene: SceneView): void {
    this.scene = scene;
    if (scene.revision === this.revision) return;
    this.revision = scene.revision;
    this.hasBodyWithoutCopy = false;
    this.exports.forgetScene();
  }

  hide(): void {
    this.scene = undefined;
  }

  private fetchNode(index: number, into: number): void {
    const { nodes, links } = (this.scene as SceneView).tree;
    const { words } = this.heap;
    const { integers } = nodes.store;
    const node = nodes.placeOf(index) * NODE.size;
    const link = links.placeOf(index) * LINKS;
    for (let i = 0; i < NODE.size; i++) words[(into >> 2) + 2 * CACHED_NODE.node + i] = integers[node + i];
    for (let i = 0; i < LINKS; i++) words[(into >> 2) + 2 * CACHED_NODE.links + i] = links.store[link + i];
  }

  private fetchBody(index: number, into: number): void {
    const { bodies } = this.scene as SceneView;
    const { doubles } = this.heap;
    copyDoubles(bodies.rows.store, bodies.rowOf(index), doubles, (into >> 3) + CACHED_BODY.row, BODY.size);
    derive(doubles, (into >> 3) + CACHED_BODY.row + BODY.map);
    if (bodies.meshOf(index) instanceof DeformedMesh) doubles[(into >> 3) + CACHED_BODY.copy] = ON_REQUEST;
    else this.fetchCopy(index, into, false);
  }

  private fetchCopy(index: number, into: number, maySketch: boolean): number {
    const mesh = (this.scene as SceneView).bodies.meshOf(index);
    const sketch = maySketch ? this.sketches.addressForOne(mesh as DeformedMesh) : NO_COPY;
    if (sketch !== NO_COPY) return sketch;
    const copy = this.copies.addressForOne(mesh, 0);
    this.hasBodyWithoutCopy ||= copy === NO_COPY;
    this.heap.doubles[(into >> 3) + CACHED_BODY.copy] = copy;
    return copy;
  }

  private noteChange(change: Change): void {
    // The bodies that the module has kept hold the addresses of copies, or that there is none.
    if (change !== 'added' || this.hasBodyWithoutCopy) this.revision = NO_REVISION;
    // Its memory can't shrink, so the next search gets a new instance.
    if (change === 'freed' && shared === this && this.heap.isMostlyEmpty) shared = undefined;
  }
}

let shared: WasmFilter | undefined;
let isRefused = false;

/** Undefined where WebAssembly can't run. It is tried only once, since each try is reported as a breach of a page's policy. */
export function wasmFilter(): WasmFilter | undefined {
  if (shared || isRefused) return shared;
  try {
    shared = new WasmFilter();
  } catch {
    isRefused = true;
  }
  return shared;
}

/** Never during a search. If another world still has the mesh, its next search copies it again. */
export function freeCopy(mesh: MeshData, isFollowed = false): void {
  shared?.copies.free(mesh, isFollowed ? 'outdated' : 'freed');
}
