import { copyDoubles } from '../base/arrays.js';
import { readMap } from '../geometry/pose.js';
import { Bodies, BODY, NO_BODIES } from './bodies.js';
import { encloseResting } from './body-bounds.js';
import { plainTable } from './table.js';

/** Some bodies of a scene, in one trial placement after another. The scene itself is not touched. */
export class Trials {
  /** The bodies as `place` last left them. */
  readonly bodies: Bodies;

  /** `transforms` has 16 numbers for each trial and each of `originals`, which are indices in `scene`. */
  constructor(
    scene: Bodies,
    readonly originals: Uint32Array,
    private readonly transforms: Float32Array | Float64Array,
  ) {
    const rows = new Float64Array(originals.length * BODY.size);
    originals.forEach((index, i) => copyDoubles(scene.rows.store, scene.rowOf(index), rows, i * BODY.size, BODY.size));
    this.bodies = new Bodies(plainTable(rows, originals.length), NO_BODIES.motions, scene.meshes);
  }

  place(trial: number): Bodies {
    const { bodies, originals } = this;
    const { store } = bodies.rows;
    for (let i = 0, row = 0; i < originals.length; i++, row += BODY.size) {
      readMap(this.transforms, 16 * (trial * originals.length + i), store, row + BODY.map);
      encloseResting(store, row, bodies.meshAt(row));
    }
    return bodies;
  }
}
