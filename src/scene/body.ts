import { copyDoubles } from '../base/arrays.js';
import { Motion, MOTION } from '../geometry/motion.js';
import { loadPose, POSE_SIZE, type Pose } from '../geometry/pose.js';
import type { MeshData } from '../mesh/mesh-data.js';
import { BODY, NO_BODIES, type Bodies } from './bodies.js';
import { growSlack, writeCentre } from './body-bounds.js';
import type { BodyId } from './types.js';

const NONE = -1;

/** A reader for one body at a time. The scene holds no object for a body: whoever needs one loads it into its own. */
export class Body {
  index = NONE;
  id: BodyId = 0;
  /** As signed words, which V8 keeps unboxed. */
  layers = 0;
  mask = 0;
  /** It starts as a fraction so that V8 stores it as a double. */
  margin = 0.5;
  moves = false;
  mesh = undefined as unknown as MeshData;
  /** Its bounding sphere at `pose`, in the world: centre, then radius. */
  readonly sphere = new Float64Array(4);
  private bodies = NO_BODIES;
  private row = 0;
  /** The body whose numbers it has had since the last `resume`, and their scene's revision. */
  private resumable = NONE;
  private revision = NONE;
  // The broad phase turns most bodies down, so these are read at the first need.
  private readonly ownPose = new Float64Array(POSE_SIZE);
  private readonly ownSlack = new Float64Array(1);
  private readonly ownMotion = new Motion();
  private hasPose = false;
  private hasMotion = false;

  /** Does nothing if that body is at hand, so call `clear` once the bodies may have been edited. */
  load(bodies: Bodies, index: number): this {
    if (index === this.index && bodies === this.bodies) return this;
    const { store } = bodies.rows;
    const row = (this.row = bodies.rowOf(index));
    this.bodies = bodies;
    this.index = index;
    this.id = store[row + BODY.id] >>> 0;
    this.layers = store[row + BODY.layers] | 0;
    this.mask = store[row + BODY.mask] | 0;
    this.margin = store[row + BODY.margin];
    this.moves = store[row + BODY.moves] !== 0;
    this.mesh = bodies.meshes[store[row + BODY.meshSlot] | 0] as MeshData;
    for (let i = 0; i < 4; i++) this.sphere[i] = store[row + BODY.sphere + i];
    this.hasPose = this.hasMotion = false;
    this.resumable = NONE;
    return this;
  }

  /** As `load`, but it keeps what it had worked out of this very body, across `clear` too, while the scene is unedited. */
  resume(bodies: Bodies, index: number, revision: number): void {
    this.clear();
    if (index !== this.resumable || revision !== this.revision) this.load(bodies, index);
    this.bodies = bodies;
    this.index = this.resumable = index;
    this.revision = revision;
    this.row = bodies.rowOf(index);
    this.mesh = bodies.meshAt(this.row);
  }

  /** Lets go of the scene and the mesh. */
  clear(): void {
    this.bodies = NO_BODIES;
    this.index = NONE;
    this.mesh = undefined as unknown as MeshData;
  }

  /** Where it ends the step. */
  get pose(): Pose {
    if (!this.hasPose) this.loadPose();
    return this.ownPose;
  }

  /** How far float64 rounding may misplace its surface in the world. */
  get slack(): number {
    if (!this.hasPose) this.loadPose();
    return this.ownSlack[0];
  }

  get motion(): Motion {
    if (!this.hasMotion) this.loadMotion();
    return this.ownMotion;
  }

  /** Writes a sphere that holds the body throughout its motion: its centre at both ends, then its radius. */
  writeSweptSphere(out: Float64Array): void {
    const { numbers, angle, arm, radius, growth } = this.motion;
    writeCentre(numbers, this.mesh, out);
    copyDoubles(this.sphere, 0, out, 3, 3);
    out[6] = radius + (angle * (angle * (arm - radius) + 2 * growth)) / 8 + this.slack;
  }

  /** How much its mesh is scaled, at most. */
  get stretch(): number {
    return this.bodies.rows.store[this.row + BODY.stretch];
  }

  private loadPose(): void {
    const { store } = this.bodies.rows;
    loadPose(store, this.row + BODY.map, this.ownPose);
    this.ownSlack[0] = this.moves ? store[this.row + BODY.slack] : 0;
    growSlack(this.ownPose, this.mesh, this.ownSlack, 0);
    this.hasPose = true;
  }

  private loadMotion(): void {
    const { motions } = this.bodies;
    if (this.moves) this.ownMotion.load(motions.store, motions.placeOf(this.index) * MOTION.size);
    else this.ownMotion.setBetween(this.pose, this.pose, this.mesh);
    this.hasMotion = true;
  }
}
