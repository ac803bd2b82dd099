import { fitted } from '../../base/arrays.js';
import type { Records } from '../../base/record.js';
import type { Placed } from '../../queries/filters.js';
import { BODY, type Bodies } from '../../scene/bodies.js';
import { Body } from '../../scene/body.js';
import { reviseTraits, writeMotion, writePose } from './body-records.js';
import { PATIENCE, type SizedBuffer } from './buffers.js';
import { BODY_BYTES } from './capacity.js';
import { DeviceUnavailable } from './faults.js';
import { POSE, ROW_WORDS, STORED_MOTION, TO_BODIES, TRAITS } from './layout.js';
import type { MeshStore } from './mesh-store.js';
import { RigidMoves } from './rigid-moves.js';
import { TableChanges } from './table-changes.js';
import type { Uploader } from './uploader.js';

const POSE_ROWS = POSE.size / ROW_WORDS;
const TRAIT_ROWS = TRAITS.size / ROW_WORDS;
const MOTION_ROWS = STORED_MOTION.size / ROW_WORDS;

/** The rows of the meshes that `sendPoses` has met, by their slots, which saves a lookup for each body. */
const RECENT = 64;
const recentSlots = /* @__PURE__ */ new Int32Array(RECENT);
const recentRows = /* @__PURE__ */ new Int32Array(RECENT);

/** The GPU's copy of the bodies: all poses, then all traits, then all motions. */
export class BodyMirror {
  private capacity = 0;
  private readonly changes = new TableChanges();
  /** The traits that the GPU has for the first `known` bodies, so that only those that differ go up. */
  private traits: Records = { words: new Uint32Array(0), floats: new Float32Array(0) };
  private known = 0;
  private readonly rigidMoves = new RigidMoves();
  private newTraits = new Int32Array(0);
  private newTraitCount = 0;
  /** Room after the scene's bodies for those of trials, and for how many more jobs it is kept. */
  private spare = 0;
  private patience = 0;

  constructor(private readonly buffer: SizedBuffer) {}

  get traitsAt(): number {
    return POSE_ROWS * this.capacity;
  }

  get motionsAt(): number {
    return (POSE_ROWS + TRAIT_ROWS) * this.capacity;
  }

  /** For each job. Returns false if its trials need more room, which `sendPoses` then makes. */
  expect(bodies: Bodies, placed: Placed | undefined): boolean {
    const count = placed ? (placed.to - placed.from) * placed.trials.bodies.count : 0;
    this.patience = count > this.spare / 2 ? PATIENCE : this.patience - 1;
    this.spare = Math.max(count, this.patience > 0 ? this.spare : 0);
    return bodies.count + count <= this.capacity;
  }

  /** Finds what differs, and gives each new mesh its room. The mesh buffers need not be large enough yet. */
  sendPoses(bodies: Bodies, meshes: MeshStore, uploader: Uploader): void {
    this.fit(bodies.count + this.spare);
    this.changes.find(bodies.rows);
    const { indices, count } = this.changes;
    const { store } = bodies.rows;
    const { floats } = uploader.rows;
    const words = fitted(this.traits.words, TRAITS.size * bodies.count);
    if (words !== this.traits.words) this.traits = { words, floats: new Float32Array(words.buffer) };
    this.newTraits = fitted(this.newTraits, bodies.count);
    this.newTraitCount = 0;
    this.rigidMoves.fit(bodies.count);
    recentSlots.fill(-1);
    for (let i = 0; i < count; i++) {
      const index = indices[i];
      const row = bodies.rowOf(index);
      const mesh = bodies.meshAt(row);
      writePose(store, row, mesh, floats, uploader.reserve(TO_BODIES, POSE_ROWS * index, POSE_ROWS));
      if (index < this.known && this.rigidMoves.keepsTraits(index, store, row)) continue;
      this.rigidMoves.note(index, store, row);
      const slot = store[row + BODY.meshSlot] | 0;
      const recent = slot & (RECENT - 1);
      if (recentSlots[recent] !== slot) recentRows[recent] = mesh.isEmpty ? 0 : meshes.rowOf(mesh);
      recentSlots[recent] = slot;
      const meshRow = recentRows[recent];
      const isRevised = reviseTraits(store, row, mesh, meshRow, this.traits, TRAITS.size * index);
      if (isRevised || index >= this.known) this.newTraits[this.newTraitCount++] = index;
    }
    this.known = bodies.count;
  }

  /** For the bodies that `sendPoses` found. */
  sendRest(bodies: Bodies, hasMotions: boolean, uploader: Uploader): void {
    const { traits, changes } = this;
    const { words, floats } = uploader.rows;
    for (let i = 0; i < this.newTraitCount; i++) {
      const index = this.newTraits[i];
      const at = uploader.reserve(TO_BODIES, this.traitsAt + TRAIT_ROWS * index, TRAIT_ROWS);
      for (let word = 0; word < TRAITS.size; word++) words[at + word] = traits.words[TRAITS.size * index + word];
    }
    if (!hasMotions) return;
    const body = new Body();
    for (let i = 0; i < changes.count; i++) {
      const index = changes.indices[i];
      if (bodies.rows.store[bodies.rowOf(index) + BODY.moves] === 0 || body.load(bodies, index).mesh.isEmpty) continue;
      writeMotion(body, floats, uploader.reserve(TO_BODIES, this.motionsAt + MOTION_ROWS * index, MOTION_ROWS));
    }
  }

  /** Their meshes are those of the scene's bodies, and so have their room. */
  sendPlaced(index: number, { trials, from, to }: Placed, meshes: MeshStore, uploader: Uploader): void {
    const { count } = trials.bodies;
    if (index + (to - from) * count > this.capacity) throw new DeviceUnavailable('the poses do not fit the GPU');
    const words = new Uint32Array(TRAITS.size * (to - from) * count);
    const traits = { words, floats: new Float32Array(words.buffer) };
    for (let trial = from, placed = 0; trial < to; trial++) {
      const bodies = trials.place(trial);
      const { store } = bodies.rows;
      for (let row = 0; row < BODY.size * count; row += BODY.size, placed++) {
        const mesh = bodies.meshAt(row);
        writePose(
          store,
          row,
          mesh,
          uploader.rows.floats,
          uploader.reserve(TO_BODIES, POSE_ROWS * (index + placed), POSE_ROWS),
        );
        reviseTraits(store, row, mesh, mesh.isEmpty ? 0 : meshes.rowOf(mesh), traits, TRAITS.size * placed);
      }
    }
    uploader.write(TO_BODIES, this.traitsAt + TRAIT_ROWS * index, words);
  }

  forget(): void {
    this.changes.forget();
    this.known = 0;
  }

  private fit(count: number): void {
    const { buffer } = this;
    if (count <= this.capacity && buffer.size > 0 && !buffer.isRoomy(count * BODY_BYTES)) return;
    buffer.replace(count * BODY_BYTES);
    this.capacity = Math.floor(buffer.size / BODY_BYTES);
    this.forget();
  }
}
