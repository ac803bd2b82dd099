import type { MeshData } from '../mesh/mesh-data.js';
import { motionBetween, type Motion } from './motion.js';
import { LOOSENESS, STRETCH, TRANSLATION, type Pose } from './pose.js';
import type { BodyId } from './query-types.js';

/** What stays when a body moves. */
export interface BodyTraits {
  readonly id: BodyId;
  /** Its place in the scene's table, which a later body may take over. */
  readonly index: number;
  readonly mesh: MeshData;
  readonly layers: number;
  readonly mask: number;
  readonly margin: number;
}

/** Covers the rounding of a few float64 operations many times over. */
export const FLOAT64_SLACK = 2 ** -46;

const scratch = /* @__PURE__ */ new Float64Array(6);

/** A body at one moment. Every change makes a new one, so a pending query keeps the one that it saw. */
export class Body implements BodyTraits {
  readonly id: BodyId;
  readonly index: number;
  readonly mesh: MeshData;
  readonly layers: number;
  readonly mask: number;
  readonly margin: number;
  readonly pose: Pose;
  /** Only for a body that moves. */
  readonly previous: Pose | undefined;
  /** How far float64 rounding may misplace its surface in the world. */
  readonly slack: number;
  /** Its bounding sphere at `pose`, in the world: centre, then radius. */
  readonly sphere: readonly number[];
  private knownMotion: Motion | undefined = undefined;

  constructor(traits: BodyTraits, pose: Pose, previous?: Pose) {
    const { mesh } = traits;
    this.id = traits.id;
    this.index = traits.index;
    this.mesh = mesh;
    this.layers = traits.layers;
    this.mask = traits.mask;
    this.margin = traits.margin;
    this.pose = pose;
    this.previous = previous?.some((value, i) => value !== pose[i]) ? previous : undefined;
    this.slack = Math.max(slackAt(pose, mesh), this.previous ? slackAt(this.previous, mesh) : 0);
    writeCentre(pose, mesh, scratch, 0);
    this.sphere = [scratch[0], scratch[1], scratch[2], mesh.radius * pose[STRETCH] + this.slack];
  }

  get motion(): Motion {
    return (this.knownMotion ??= motionBetween(this.previous ?? this.pose, this.pose, this.mesh));
  }

  /** Writes a sphere that holds the body throughout its motion: its centre at both ends, then its radius. */
  writeSweptSphere(out: Float64Array): void {
    writeCentre(this.previous ?? this.pose, this.mesh, out, 0);
    writeCentre(this.pose, this.mesh, out, 3);
    const { angle, arm, radius, growth } = this.motion;
    out[6] = radius + (angle * (angle * (arm - radius) + 2 * growth)) / 8 + this.slack;
  }

  /** Writes the world box round everything that a query could find of this body: its motion and margin too. */
  writeBounds(out: Float64Array, into: number): void {
    const { mesh, previous } = this;
    // A path strays from its chord by at most an eighth of its acceleration.
    const pad = this.margin + this.slack + (previous ? this.motion.acceleration / 8 : 0);
    writeBox(this.pose, mesh, out, into);
    if (previous) writeBox(previous, mesh, scratch, 0);
    for (let i = 0; i < 3; i++) {
      out[into + i] = (previous ? Math.min(out[into + i], scratch[i]) : out[into + i]) - pad;
      out[into + 3 + i] = (previous ? Math.max(out[into + 3 + i], scratch[3 + i]) : out[into + 3 + i]) + pad;
    }
  }
}

function slackAt(pose: Pose, { offset, reach }: MeshData): number {
  const arm = pose[STRETCH] * (reach + Math.abs(offset[0]) + Math.abs(offset[1]) + Math.abs(offset[2]));
  const distance = Math.abs(pose[TRANSLATION]) + Math.abs(pose[TRANSLATION + 1]) + Math.abs(pose[TRANSLATION + 2]);
  return (pose[LOOSENESS] + FLOAT64_SLACK) * arm + FLOAT64_SLACK * distance;
}

function writeCentre(pose: Pose, { centre, offset }: MeshData, out: Float64Array, into: number): void {
  const x = centre[0] + offset[0],
    y = centre[1] + offset[1],
    z = centre[2] + offset[2];
  for (let i = 0; i < 3; i++)
    out[into + i] = pose[3 * i] * x + pose[3 * i + 1] * y + pose[3 * i + 2] * z + pose[TRANSLATION + i];
}

function writeBox(pose: Pose, mesh: MeshData, out: Float64Array, into: number): void {
  const { box } = mesh;
  writeCentre(pose, mesh, out, into);
  for (let i = 0; i < 3; i++) {
    const across =
      Math.abs(pose[3 * i]) * (box[3] - box[0]) +
      Math.abs(pose[3 * i + 1]) * (box[4] - box[1]) +
      Math.abs(pose[3 * i + 2]) * (box[5] - box[2]);
    const half = Math.min(across / 2, mesh.radius * pose[STRETCH]);
    out[into + 3 + i] = out[into + i] + half;
    out[into + i] -= half;
  }
}
