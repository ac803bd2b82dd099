import { copyDoubles } from '../base/arrays.js';
import { Motion, MOTION } from '../geometry/motion.js';
import { loadPose, MAP_SIZE, POSE_SIZE, readMap, readPose } from '../geometry/pose.js';
import { DeformedMesh } from '../mesh/deform/deformed-mesh.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { Bodies, BODY } from './bodies.js';
import { encloseMoving, encloseResting } from './body-bounds.js';
import { BodyTree } from './body-tree.js';
import type { BodyTreeView } from './body-walk.js';
import { MeshSlots } from './mesh-slots.js';
import type { BodyId } from './types.js';
import { Upkeep } from './upkeep.js';
import { VersionedTable } from './versioned-table.js';
import { Versions } from './versions.js';

/** The world as a query sees it. */
export interface SceneView {
  readonly bodies: Bodies;
  readonly tree: BodyTreeView;
  /** How many bodies have a margin, and how many move: without any, the kernels can be simpler. */
  readonly marginCount: number;
  readonly movingCount: number;
  /** Views of any scenes that have the same revision have the same bodies and tree. */
  readonly revision: number;
}

/** A view that stays as it is from `pin` until `unpin`, whatever becomes of the scene. */
export interface SceneVersion extends SceneView {
  readonly number: number;
}

export interface Traits {
  layers: number;
  mask: number;
  margin: number;
}

const motion = /* @__PURE__ */ new Motion();
const start = /* @__PURE__ */ new Float64Array(POSE_SIZE);
const end = /* @__PURE__ */ new Float64Array(POSE_SIZE);
let revisions = 0;
let editions = 0;
const doubles = (buffer: ArrayBuffer): Float64Array => new Float64Array(buffer);

/** The bodies, their meshes and the tree over them, as flat versioned tables. Its input is already checked. */
export class Scene implements SceneView {
  private readonly versions = new Versions();
  private readonly rows = new VersionedTable(8 * BODY.size, doubles, this.versions);
  private readonly motions = new VersionedTable(8 * MOTION.size, doubles, this.versions);
  readonly meshes = new MeshSlots(this.versions);
  readonly bodies = new Bodies(this.rows.live, this.motions.live, this.meshes.bySlot);
  /** Out of date between an edit and the next `view` or `pin`. */
  readonly tree = new BodyTree(this.bodies, this.versions);
  marginCount = 0;
  movingCount = 0;
  revision = revisions++;
  private readonly tables = [this.rows, this.motions, this.tree.nodeTable, this.tree.linkTable];
  private readonly indices = new Map<BodyId, number>();
  readonly upkeep = new Upkeep(this);
  private isEdited = false;
  private latest: SceneVersion | undefined;

  indexOf(id: BodyId): number | undefined {
    return this.indices.get(id);
  }

  add(id: BodyId, mesh: MeshData, traits: Traits, transform: ArrayLike<number>): void {
    const index = this.bodies.count;
    this.rows.resize(index + 1);
    const row = this.edit(index);
    const { store } = this.rows.live;
    store[row + BODY.id] = id;
    store[row + BODY.meshSlot] = this.meshes.acquire(mesh);
    store[row + BODY.margin] = store[row + BODY.moves] = 0;
    this.indices.set(id, index);
    this.tree.noteAdded(index);
    this.writeTraits(index, traits);
    this.place(index, transform, undefined, 0);
  }

  /** The last body takes the index, so that the tables have no holes and shrink with the world. */
  remove(index: number): void {
    const { bodies, rows, motions } = this;
    const last = bodies.count - 1;
    const row = this.edit(index);
    const { store } = rows.live;
    this.marginCount -= +(store[row + BODY.margin] > 0);
    this.movingCount -= store[row + BODY.moves];
    this.meshes.drop(bodies.meshOf(index));
    this.indices.delete(bodies.idOf(index));
    this.upkeep.waiting.delete(bodies.idOf(index));
    if (index !== last) {
      copyDoubles(store, bodies.rowOf(last), store, row, BODY.size);
      this.indices.set(bodies.idOf(index), index);
      if (store[row + BODY.moves] !== 0) {
        motion.load(motions.live.store, motions.live.placeOf(last) * MOTION.size);
        this.storeMotion(index);
      }
    }
    rows.resize(last);
    motions.resize(Math.min(last, motions.live.length));
    this.tree.noteRemoved(index, last);
  }

  setTraits(index: number, traits: Traits): void {
    this.writeTraits(index, traits);
    this.tree.noteChanged(index);
  }

  setMesh(index: number, mesh: MeshData): void {
    const old = this.bodies.meshOf(index);
    const row = this.edit(index);
    const { store } = this.rows.live;
    store[row + BODY.meshSlot] = this.meshes.acquire(mesh);
    store[row + BODY.edition] = ++editions;
    if (mesh instanceof DeformedMesh) {
      if (old instanceof DeformedMesh) old.handOver(mesh);
      this.upkeep.waiting.set(this.bodies.idOf(index), mesh.reachedBefore > 0);
    }
    this.meshes.drop(old);
    this.bodies.writeStart(index, start);
    this.enclose(index, row, store[row + BODY.moves] !== 0);
    this.tree.noteChanged(index);
  }

  /** From the matrices at `at`. */
  place(index: number, transforms: ArrayLike<number>, previous: ArrayLike<number> | undefined, at: number): void {
    const row = this.edit(index);
    const { store } = this.rows.live;
    readMap(transforms, at, store, row + BODY.map);
    let moves = false;
    if (previous !== undefined) {
      readPose(previous, at, start);
      for (let i = 0; i < MAP_SIZE; i++) moves ||= start[i] !== store[row + BODY.map + i];
    }
    this.enclose(index, row, moves);
    this.tree.noteMoved(index);
  }

  /** The scene itself, for work that ends before the next edit. */
  view(): SceneView {
    this.upkeep.advance();
    if (!this.isEdited) return this;
    this.isEdited = false;
    this.revision = revisions++;
    this.tree.update();
    for (const table of this.tables) table.trim();
    return this;
  }

  pin(): SceneVersion {
    this.view();
    this.latest ??= {
      bodies: new Bodies(this.rows.snapshot(), this.motions.snapshot(), this.meshes.bySlot),
      tree: this.tree.snapshot(),
      marginCount: this.marginCount,
      movingCount: this.movingCount,
      revision: this.revision,
      number: this.versions.seal(),
    };
    this.versions.pin(this.latest.number);
    return this.latest;
  }

  unpin(version: SceneVersion): void {
    if (!this.versions.unpin(version.number)) return;
    for (const table of this.tables) table.reclaim();
    this.meshes.reclaim();
  }

  private edit(index: number): number {
    this.isEdited = true;
    this.latest = undefined;
    return this.rows.edit(index) * BODY.size;
  }

  /** Works out all that follows from a body's mesh, its pose and, if it moves, `start`. */
  private enclose(index: number, row: number, moves: boolean): void {
    const { store } = this.rows.live;
    const mesh = this.bodies.meshAt(row);
    this.movingCount += +moves - (store[row + BODY.moves] | 0);
    encloseResting(store, row, mesh);
    if (moves) this.encloseMotion(index, row, mesh);
  }

  private encloseMotion(index: number, row: number, mesh: MeshData): void {
    const { store } = this.rows.live;
    loadPose(store, row + BODY.map, end);
    encloseMoving(store, row, mesh, start, end);
    motion.setBetween(start, end, mesh);
    this.storeMotion(index);
  }

  private writeTraits(index: number, { layers, mask, margin }: Traits): void {
    const row = this.edit(index);
    const { store } = this.rows.live;
    this.marginCount += +(margin > 0) - +(store[row + BODY.margin] > 0);
    store[row + BODY.layers] = layers;
    store[row + BODY.mask] = mask;
    store[row + BODY.margin] = margin;
    store[row + BODY.edition] = ++editions;
  }

  private storeMotion(index: number): void {
    const { motions } = this;
    if (index >= motions.live.length) motions.resize(index + 1);
    const at = motions.edit(index) * MOTION.size;
    motion.store(motions.live.store, at);
  }
}
