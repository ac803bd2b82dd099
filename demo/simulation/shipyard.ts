import { buildMesh } from 'octohit';
import type { Vec3 } from 'octohit';
import { MathUtils } from 'three';
import type { Model } from './model.js';
import { Dice } from './random.js';

/** A cut across a part, at `z` along the ship: half its width and height, and its centre. */
export type Section = [z: number, halfWidth: number, halfHeight: number, x?: number, y?: number];
type Outline = [x: number, y: number][];

export const PAINTS = {
  plate: [0.74, 0, 0],
  dark: [0.3, 0, 0],
  livery: [0.9, 1, 0],
  light: [1, 1, 1],
} satisfies Record<string, Vec3>;

const polygon = (sides: number): Outline =>
  Array.from({ length: sides }, (_, i) => {
    const angle = (2 * Math.PI * (i + 0.5)) / sides;
    return [Math.cos(angle), Math.sin(angle)];
  });
const mirrored = (right: Outline): Outline => [
  ...right,
  ...right.toReversed().map(([x, y]): [number, number] => [-x, y]),
];

export const OUTLINES = {
  box: mirrored([
    [1, -1],
    [1, 1],
  ]),
  armour: mirrored([
    [0.25, -1],
    [0.6, -1],
    [1, -0.35],
    [1, 0.3],
    [0.65, 1],
    [0.22, 1],
  ]),
  blade: mirrored([
    [0.4, -1],
    [1, -0.2],
    [1, 0.2],
    [0.4, 1],
  ]),
  tube: polygon(10),
};

interface Part {
  outline?: Outline;
  paint?: Vec3;
  /** Added to every section. */
  at?: Vec3;
  /** Also on the other side of the ship. */
  twin?: boolean;
  /** About how long a plate is. Default: one plate between sections. */
  plating?: number;
  /** The stretch of `z` that is painted in the fleet's colour. */
  stripe?: [from: number, to: number];
}

/** Builds a ship, nose toward +z, out of parts that are each a closed loft. */
export class Shipyard {
  readonly guns: Vec3[] = [];
  readonly engines: { position: Vec3; radius: number }[] = [];
  private readonly positions: number[] = [];
  private readonly paint: number[] = [];
  private readonly dice = new Dice(5);

  loft(sections: Section[], part: Part = {}): void {
    const { outline = OUTLINES.armour, paint = PAINTS.plate, at = [0, 0, 0], twin = false, stripe } = part;
    const rings = divide(sections, part.plating ?? Infinity).map(([z, width, height, x = 0, y = 0]) =>
      outline.map(([u, v]): Vec3 => [at[0] + x + u * width, at[1] + y + v * height, at[2] + z]),
    );
    this.face(rings[0].toReversed(), paint, twin);
    this.face(rings[rings.length - 1], paint, twin);
    for (let r = 1; r < rings.length; r++) {
      const [back, front] = [rings[r - 1], rings[r]];
      const middle = (back[0][2] + front[0][2]) / 2;
      const striped = stripe && middle > stripe[0] && middle < stripe[1];
      outline.forEach((_, i) => {
        const next = (i + 1) % outline.length;
        this.face([back[i], back[next], front[next], front[i]], striped ? PAINTS.livery : paint, twin);
      });
    }
  }

  /** Twin boxes. */
  blocks(at: Vec3, [width, height, length]: Vec3, paint: Vec3 = PAINTS.plate): void {
    const sections: Section[] = [
      [-length, width, height],
      [length, width, height],
    ];
    this.loft(sections, { outline: OUTLINES.box, paint, at, twin: at[0] !== 0 });
  }

  /** A row of lit windows on each side. */
  windows(x: number, y: number, fromZ: number, toZ: number): void {
    for (let z = fromZ; z < toZ; z += 0.9) {
      if (this.dice.between(0, 1) < 0.75) this.blocks([x, y, z], [0.06, 0.09, 0.26], PAINTS.light);
    }
  }

  /** Machinery scattered over a deck. */
  clutter(count: number, [x, y, z]: Vec3, width: number, length: number): void {
    const { dice } = this;
    for (let i = 0; i < count; i++) {
      const size: Vec3 = [dice.between(0.1, 0.35), dice.between(0.1, 0.4), dice.between(0.2, 0.9)];
      this.blocks([x + dice.around(width), y, z + dice.around(length)], size, i % 3 ? PAINTS.plate : PAINTS.dark);
    }
  }

  /** A nozzle whose mouth is at `at`. */
  engine(at: Vec3, radius: number, length: number): void {
    const part = { outline: OUTLINES.tube, at, twin: at[0] !== 0 };
    const ring = (z: number, scale: number): Section => [z * length, scale * radius, scale * radius];
    this.loft([ring(0, 1), ring(0.2, 0.75), ring(0.25, 0.9)], { ...part, paint: PAINTS.dark });
    this.loft([ring(0.25, 1.05), ring(0.5, 1.1), ring(0.8, 1.05), ring(1, 0.7)], part);
    this.loft([ring(-0.03, 0.7), ring(0.02, 0.8)], { ...part, paint: PAINTS.light });
    for (const position of bothSides(at)) this.engines.push({ position, radius });
  }

  /** A barrel whose muzzle is at `at`. */
  cannon(at: Vec3, radius: number, length: number): void {
    const ring = (z: number, scale: number): Section => [z * length, scale * radius, scale * radius];
    const sections = [ring(-1, 2), ring(-0.55, 2), ring(-0.5, 1), ring(0, 1)];
    this.loft(sections, { outline: OUTLINES.box, paint: PAINTS.dark, at, twin: at[0] !== 0 });
    this.guns.push(...bothSides(at));
  }

  turret(at: Vec3, size: number): void {
    const [x, y, z] = at;
    const sections: Section[] = [
      [-size, 0.7 * size, 0.4 * size],
      [0, size, 0.6 * size],
      [size, 0.6 * size, 0.35 * size],
    ];
    this.loft(sections, { outline: OUTLINES.blade, paint: PAINTS.livery, at, twin: x !== 0 });
    for (const side of x === 0 ? [1] : [-1, 1]) {
      this.cannon([x + 0.3 * size * side, y + 0.1 * size, z + 2.6 * size], 0.08 * size, 2 * size);
    }
  }

  finish(): Model {
    const positions = Float32Array.from(this.positions);
    return { mesh: buildMesh({ positions }), positions, paint: Float32Array.from(this.paint) };
  }

  private face(corners: Vec3[], [brightness, livery, glow]: Vec3, twin: boolean): void {
    const shade = glow ? brightness : brightness * this.dice.between(0.8, 1.05);
    const reflected = corners.map(([x, y, z]): Vec3 => [-x, y, z]).reverse();
    for (const side of twin ? [corners, reflected] : [corners]) {
      for (let i = 2; i < side.length; i++) {
        for (const corner of [side[0], side[i - 1], side[i]]) {
          this.positions.push(...corner);
          this.paint.push(shade, livery, glow);
        }
      }
    }
  }
}

function bothSides([x, y, z]: Vec3): Vec3[] {
  return (x === 0 ? [0] : [x, -x]).map((side) => [side, y, z]);
}

/** Adds sections in between, so that none are more than about `plating` apart. */
function divide(sections: Section[], plating: number): Section[] {
  return sections.flatMap((to, index) => {
    if (index === 0) return [to];
    const from = sections[index - 1];
    const plates = Math.max(1, Math.round((to[0] - from[0]) / plating));
    return Array.from(
      { length: plates },
      (_, plate) =>
        [0, 1, 2, 3, 4].map((i) => MathUtils.lerp(from[i] ?? 0, to[i] ?? 0, (plate + 1) / plates)) as Section,
    );
  });
}
