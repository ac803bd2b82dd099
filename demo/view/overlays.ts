import { octreeBoxes } from 'octohit/visibility';
import type { Mesh } from 'octohit';
import { Group, Matrix4, Vector3 } from 'three/webgpu';
import type { Battle, BattleEvent } from '../simulation/battle.js';
import type { Vessel } from '../simulation/vessel.js';
import { SHIELD_COLOURS, WHITE } from './palette.js';
import { CIRCLE_FILL, Sprites } from './sprites.js';

export const OVERLAYS = ['spheres', 'octree', 'normals', 'curves'] as const;
export type OverlayName = (typeof OVERLAYS)[number];

/** Lines, six numbers each, that fade. They are in a ship's own space, or the world's. */
interface Marks {
  vessel: Vessel | undefined;
  lines: ArrayLike<number>;
  life: number;
  /** The two bodies of a curve. Its next trace replaces it. */
  pair?: string;
}

const OCTREE = new Vector3(0.35, 1, 0.6);
const NORMAL = new Vector3(1, 1, 0.3);
const CURVE = new Vector3(1, 0.25, 0.8);
const MAX_OCTREE_LINES = 24_000;
const MAX_NORMALS = 1500;
const IDENTITY = new Matrix4();
const [from, to] = [new Vector3(), new Vector3()];

/** The edges of the boxes at one depth, and of the leaves above it. */
function octreeLines(mesh: Mesh, level: number): number[] {
  const lines: number[] = [];
  for (const { min, max, depth, leaf } of octreeBoxes(mesh, { maxDepth: level })) {
    if (depth < level && !leaf) continue;
    const corner = (bits: number): number[] => min.map((low, axis) => (bits & (1 << axis) ? max[axis] : low));
    for (let bits = 0; bits < 8; bits++) {
      for (const axisBit of [1, 2, 4]) if (!(bits & axisBit)) lines.push(...corner(bits), ...corner(bits | axisBit));
    }
  }
  return lines;
}

/** What the engine sees, drawn over the battle. */
export class Overlays extends Group {
  readonly shown = new Set<OverlayName>();
  octreeLevel = 2;
  private readonly circles = new Sprites('circle');
  private readonly lines = new Sprites('line', 0.85);
  /** Hulls meet inside each other, so these show through. */
  private readonly xRayLines = new Sprites('line', 1.8);
  private readonly octrees = new WeakMap<Mesh, number[][]>();
  private normals: Marks[] = [];
  private curves: Marks[] = [];
  private tracing: Promise<void> | undefined;
  /** The battle as it was when `curves` were asked for. */
  private traced: { revision: number; steps: number } | undefined;

  constructor() {
    super();
    this.xRayLines.material.depthTest = this.circles.material.depthTest = false;
    this.add(this.circles, this.lines, this.xRayLines);
  }

  /** Normals are kept while hidden too, so that a paused battle has some to show. */
  show(events: BattleEvent[]): void {
    for (const event of events) {
      if (event.type !== 'hit' || this.normals.length >= MAX_NORMALS) continue;
      const { vessel } = event;
      from.fromArray(vessel ? event.hit.localPoint : event.hit.point);
      to.fromArray(event.hit.normal);
      if (vessel) to.applyQuaternion(vessel.orientation.clone().invert());
      this.normals.push({ vessel, lines: [...from, ...to.multiplyScalar(3).add(from)], life: 0.8 });
    }
  }

  /** Asks where hulls meet now, unless that is known or the last answer is still on its way. */
  traceCurves(battle: Battle): void {
    if (!this.shown.has('curves')) {
      this.traced = undefined;
      this.curves = [];
    } else if (!this.tracing && battle.revision !== this.traced?.revision) {
      this.tracing = this.findCurves(battle)
        .catch((error: unknown) => reportError(error))
        .finally(() => (this.tracing = undefined));
    }
  }

  /** Waits for the curves that were asked for. */
  async settle(): Promise<void> {
    await this.tracing;
  }

  private async findCurves(battle: Battle): Promise<void> {
    const { steps } = battle.totals;
    const isStill = steps === this.traced?.steps;
    this.traced = { revision: battle.revision, steps };
    const posesThen = new Map(
      battle.vessels.map((vessel) => [vessel.ship.body, { vessel, pose: vessel.pose.clone() }]),
    );
    const intersections = await battle.world.findIntersections();
    // Old curves fade only as time passes.
    if (isStill) this.curves = [];
    for (const { bodyA, bodyB, segments } of intersections) {
      const [a, b] = [posesThen.get(bodyA), posesThen.get(bodyB)];
      const larger = a && b && (a.vessel.radius > b.vessel.radius ? a : b);
      const toLocal = larger?.pose.clone().invert() ?? IDENTITY;
      const lines = new Float32Array(segments.length);
      for (let i = 0; i < lines.length; i += 3) from.fromArray(segments, i).applyMatrix4(toLocal).toArray(lines, i);
      const pair = `${bodyA} ${bodyB}`;
      this.curves = [
        ...this.curves.filter((curve) => curve.pair !== pair),
        { vessel: larger?.vessel, lines, life: 3, pair },
      ];
    }
  }

  /** @param vessels - Those in view. */
  update(dt: number, vessels: Vessel[], selected: Vessel | undefined, eye: Vector3): void {
    if (selected && !selected.gone) this.drawSphere(selected, WHITE, eye);
    if (this.shown.has('spheres'))
      for (const vessel of vessels) this.drawSphere(vessel, SHIELD_COLOURS[vessel.team], eye);
    if (this.shown.has('octree')) this.drawOctrees(selected && !selected.gone ? [selected] : vessels, eye);
    if (this.shown.has('normals')) drawMarks(this.lines, this.normals, NORMAL);
    if (this.shown.has('curves')) drawMarks(this.xRayLines, this.curves, CURVE);
    [this.normals, this.curves] = [fade(this.normals, dt), fade(this.curves, dt)];
    for (const batch of [this.circles, this.lines, this.xRayLines]) batch.flush();
  }

  private drawSphere(vessel: Vessel, colour: Vector3, eye: Vector3): void {
    const { center, radius } = vessel.design.mesh.boundingSphere;
    const distance = from.fromArray(center).applyMatrix4(vessel.pose).distanceTo(eye);
    // Seen from near by, a sphere's outline is wider than its radius.
    const outline = radius / Math.sqrt(1 - (radius / distance) ** 2);
    if (distance > radius) this.circles.shine(from, outline / CIRCLE_FILL, colour, 0.55);
  }

  private drawOctrees(vessels: Vessel[], eye: Vector3): void {
    const apparentSize = (vessel: Vessel): number => vessel.radius / vessel.position.distanceTo(eye);
    let budget = MAX_OCTREE_LINES;
    for (const vessel of vessels.toSorted((a, b) => apparentSize(b) - apparentSize(a))) {
      const { design, pose } = vessel;
      const levels = this.octrees.get(design.mesh) ?? [];
      this.octrees.set(design.mesh, levels);
      const lines = (levels[this.octreeLevel] ??= octreeLines(design.mesh, this.octreeLevel));
      drawLines(this.lines, lines, pose, OCTREE, Math.min(0.9, 4 * apparentSize(vessel)));
      if ((budget -= lines.length / 6) < 0) break;
    }
  }
}

/** Returns the marks that are left. */
function fade(marks: Marks[], dt: number): Marks[] {
  return marks.filter((mark) => (mark.life -= dt) > 0 && !mark.vessel?.gone);
}

function drawMarks(batch: Sprites, marks: Marks[], colour: Vector3): void {
  for (const { vessel, lines, life } of marks)
    drawLines(batch, lines, vessel?.pose ?? IDENTITY, colour, Math.min(1, life));
}

function drawLines(batch: Sprites, lines: ArrayLike<number>, pose: Matrix4, colour: Vector3, brightness: number): void {
  for (let i = 0; i < lines.length; i += 6) {
    from.fromArray(lines, i).applyMatrix4(pose);
    batch.shine(
      from,
      0,
      colour,
      brightness,
      to
        .fromArray(lines, i + 3)
        .applyMatrix4(pose)
        .sub(from),
    );
  }
}
