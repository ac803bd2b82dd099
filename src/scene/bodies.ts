// How bodies are stored: a row of float64 each, and a second row for each that moves.

import { copyDoubles, endOfRun } from '../base/arrays.js';
import { defineRecord } from '../base/record.js';
import { MOTION, START } from '../geometry/motion.js';
import { loadPose, MAP_SIZE, type Pose } from '../geometry/pose.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { plainTable, type Table } from './table.js';
import type { BodyId } from './types.js';

export const BODY = defineRecord({
  id: 1,
  layers: 1,
  mask: 1,
  margin: 1,
  meshSlot: 1,
  /** A number from 1 that no other body has had. It changes with any of the above. */
  edition: 1,
  /** 1 if it has a row among the motions. */
  moves: 1,
  /** At least how far float64 rounding may misplace its surface in the world. */
  slack: 1,
  /** Its bounding sphere at `map`, in the world: centre, then radius. */
  sphere: 4,
  /** As in a pose. */
  stretch: 1,
  /** 1 if its map scales every direction alike, to within UNEVENNESS. */
  isEven: 1,
  /** Where it ends the step. The rest of the pose is worked out for the bodies that a query reaches. */
  map: MAP_SIZE,
});

/** The bodies of one version. Inside the engine a body goes by its index here, which holds only for that version. */
export class Bodies {
  constructor(
    readonly rows: Table<Float64Array>,
    readonly motions: Table<Float64Array>,
    readonly meshes: readonly (MeshData | undefined)[],
  ) {}

  get count(): number {
    return this.rows.length;
  }

  /** Where the body's numbers start in `rows.store`. */
  rowOf(index: number): number {
    return this.rows.placeOf(index) * BODY.size;
  }

  idOf(index: number): BodyId {
    return this.rows.store[this.rowOf(index) + BODY.id] >>> 0;
  }

  meshOf(index: number): MeshData {
    return this.meshAt(this.rowOf(index));
  }

  meshAt(row: number): MeshData {
    return this.meshes[this.rows.store[row + BODY.meshSlot] | 0] as MeshData;
  }

  /** Writes the pose in which the body starts the step. */
  writeStart(index: number, out: Pose): void {
    const { rows, motions } = this;
    const row = this.rowOf(index);
    if (rows.store[row + BODY.moves] === 0) loadPose(rows.store, row + BODY.map, out);
    else loadPose(motions.store, motions.placeOf(index) * MOTION.size + MOTION.numbers + START, out);
  }

  /**
   * A copy of the listed bodies alone, with `indices` renumbered to match. A result that is read later keeps such a
   * copy, and so pins no version.
   */
  extract(indices: Uint32Array): Bodies {
    const copied = new Map<number, number>();
    for (let from = 0, to; from < indices.length; from = to) {
      const index = indices[from];
      to = this.count === 1 ? indices.length : endOfRun(indices, from);
      if (!copied.has(index)) copied.set(index, copied.size);
      const copy = copied.get(index) as number;
      if (copy !== index) for (let i = from; i < to; i++) indices[i] = copy;
    }
    const rows = new Float64Array(copied.size * BODY.size);
    let motions = rows.subarray(0, 0);
    const meshes: MeshData[] = [];
    copied.forEach((copy, index) => {
      copyDoubles(this.rows.store, this.rowOf(index), rows, copy * BODY.size, BODY.size);
      rows[copy * BODY.size + BODY.meshSlot] = meshes.push(this.meshOf(index)) - 1;
      if (rows[copy * BODY.size + BODY.moves] === 0) return;
      if (motions.length === 0) motions = new Float64Array(copied.size * MOTION.size);
      copyDoubles(
        this.motions.store,
        this.motions.placeOf(index) * MOTION.size,
        motions,
        copy * MOTION.size,
        MOTION.size,
      );
    });
    return new Bodies(plainTable(rows, copied.size), plainTable(motions, copied.size), meshes);
  }
}

const NO_ROWS = /* @__PURE__ */ plainTable(/* @__PURE__ */ new Float64Array(0), 0);
export const NO_BODIES = /* @__PURE__ */ new Bodies(NO_ROWS, NO_ROWS, []);
