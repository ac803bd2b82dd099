import type { Vec3 } from 'octohit';
import type { Model } from './model.js';
import { OUTLINES, PAINTS, Shipyard } from './shipyard.js';

export type SystemName = 'Engines' | 'Guns' | 'Shield generator' | 'Bridge';

/** A kind of ship. */
export interface Design extends Model {
  name: string;
  /** Its hull, shield and fire are all in proportion to this. */
  strength: number;
  mass: number;
  speed: number;
  /** Radians a second. */
  agility: number;
  shieldMargin: number;
  guns: Vec3[];
  engines: { position: Vec3; radius: number }[];
  systems: { name: SystemName; position: Vec3 }[];
}

const { blade, tube } = OUTLINES;
const { dark, light, livery } = PAINTS;

// prettier-ignore
function fighter(yard: Shipyard): void {
  yard.loft([[-2.2, 0.5, 0.35], [-1, 0.7, 0.5], [0.8, 0.5, 0.4], [3.4, 0.1, 0.08, 0, -0.15]], { plating: 0.3, stripe: [2, 2.8] });
  yard.loft([[-0.4, 0.2, 0.1, 0, 0.45], [0.3, 0.3, 0.25, 0, 0.4], [1.5, 0.12, 0.08, 0, 0.25]], { outline: tube, paint: light });
  yard.loft([[-2, 0.5, 0.1, 1], [-1.2, 1.2, 0.12, 1.6, -0.1], [-0.4, 0.9, 0.1, 2, -0.2], [0.9, 0.15, 0.05, 2.9, -0.35]], { outline: blade, twin: true, plating: 0.25, stripe: [-0.6, 1] });
  yard.loft([[-2.9, 0.04, 0.15, 1.3, 1.3], [-2.1, 0.06, 0.55, 1, 0.8], [-1, 0.05, 0.08, 0.8, 0.35]], { outline: blade, paint: livery, twin: true, plating: 0.3 });
  yard.engine([0.85, 0.1, -2.8], 0.4, 2.2);
  yard.cannon([2.9, -0.35, 2.4], 0.05, 2.2);
}

// prettier-ignore
function frigate(yard: Shipyard): void {
  yard.loft([[-6, 1.2, 0.9], [-4, 1.7, 1.3], [-1, 1.5, 1.1], [0, 0.8, 0.7], [3.5, 0.8, 0.7], [4.2, 1.2, 1]], { plating: 0.7, stripe: [-3.4, -2.4] });
  yard.loft([[3.6, 2.4, 0.5], [4.6, 3.2, 0.8], [6, 3, 0.7], [6.8, 1.8, 0.3]], { plating: 0.5, stripe: [5, 5.6] });
  yard.loft([[3, 0.3, 0.5], [5, 0.5, 1], [9, 0.12, 0.25]], { at: [3.1, 0, 0], twin: true, plating: 0.9, stripe: [7, 9] });
  yard.loft([[-5.2, 1.2, 0.15, 2.6], [-3, 0.9, 0.2, 2], [-2, 0.2, 0.1, 1.5]], { outline: blade, paint: dark, twin: true });
  yard.loft([[-5.6, 0.1, 0.3, 0, 2.9], [-4.4, 0.3, 1, 0, 2], [-2.4, 0.5, 0.2, 0, 1.2]], { outline: blade, paint: livery });
  yard.engine([3.6, 0, -7], 0.75, 4.4);
  yard.engine([0, 0, -7], 0.8, 2);
  yard.turret([0, 1.05, 1.4], 0.7);
  yard.cannon([1.2, 0, 8.2], 0.1, 2);
  yard.windows(1.62, 0, -4.4, -1.6);
  yard.blocks([0, 0.62, 6.05], [1, 0.1, 0.15], light);
  yard.clutter(10, [0.6, 1.15, -2.5], 0.3, 1.6);
}

// prettier-ignore
function cruiser(yard: Shipyard): void {
  yard.loft([[-15, 3, 1.5], [-12, 4.4, 2.2], [-4, 4.4, 2.2], [-2, 3.2, 1.8], [7, 3.2, 1.8], [8, 2.2, 1.2]], { plating: 1.3, stripe: [-6.6, -4] });
  yard.loft([[4, 0.8, 1.2, 3], [7, 1.3, 1.7, 2.9], [13, 1, 1.2, 2.4], [19, 0.25, 0.4, 1.6]], { twin: true, plating: 1.4, stripe: [11.5, 14.5] });
  yard.loft([[8, 0.6, 0.6], [11, 0.35, 0.35]], { outline: tube, paint: light });
  yard.loft([[-13, 1.4, 0.6, 0, 2.6], [-11, 1.8, 1.2, 0, 3], [-7, 1.4, 0.9, 0, 2.8], [-4.5, 0.9, 0.2, 0, 2.2]], { plating: 1.4 });
  yard.loft([[-11.6, 2.2, 0.3], [-10.6, 2.9, 0.55], [-9.2, 2.3, 0.4]], { at: [0, 5.4, 0] });
  yard.blocks([0, 4.5, -10.6], [0.6, 0.7, 0.7], dark);
  yard.blocks([0, 5.45, -9.2], [1.6, 0.12, 0.08], light);
  yard.blocks([0.9, 7, -11], [0.05, 1.3, 0.05], dark);
  yard.loft([[-13, 2, 0.3, 5.6, -0.6], [-9, 1.8, 0.4, 5.4, -0.6], [-5.5, 0.3, 0.2, 4.2, -0.4]], { outline: blade, paint: dark, twin: true, plating: 1.2 });
  yard.loft([[-14, 0.15, 0.4, 0, -6], [-11.5, 0.4, 2, 0, -3.8], [-6, 0.3, 0.3, 0, -2]], { outline: blade, paint: livery, plating: 1.5 });
  yard.engine([7.6, -0.6, -15.5], 1.15, 8);
  yard.engine([1.6, 0, -17], 1.3, 4);
  for (const z of [-1, 3.5]) yard.turret([0, 2.3, z], 1.1);
  yard.turret([0, -2.2, 2], 1.1);
  yard.windows(4.4, 0.1, -11.5, -4.5);
  yard.windows(3.2, 0.1, -1.5, 4);
  yard.clutter(14, [2.3, 2.2, -8], 0.4, 3.5);
  yard.clutter(8, [1.6, 1.8, 2.5], 0.3, 4);
}

// prettier-ignore
function carrier(yard: Shipyard): void {
  yard.loft([[-19, 1.8, 2], [-16, 2.6, 3], [8, 2.6, 3], [15, 1.9, 2.1], [23, 0.5, 0.7, -0.8, -0.6]], { at: [7, 0, 0], twin: true, plating: 1.9, stripe: [9.5, 13.5] });
  for (const z of [-12, 4]) yard.loft([[-3.5, 5, 0.4], [-2, 6, 0.9], [2, 6, 0.9], [3.5, 5, 0.4]], { outline: blade, at: [0, 0.8, z], plating: 1.3, stripe: [z - 0.6, z + 0.6] });
  yard.loft([[-18, 1, 1], [-14, 2, 2.2, 0, 1.4], [-8, 1.8, 1.8, 0, 1.4], [-5, 0.9, 0.8, 0, 0.8], [9, 0.9, 0.8, 0, 0.8], [12, 0.2, 0.2, 0, 0.8]], { plating: 2, paint: dark });
  yard.loft([[-15.5, 0.4, 0.8, 0, 7.6], [-13.5, 0.9, 2.8, 0, 5.6], [-9, 0.8, 0.4, 0, 3.3]], { outline: blade, plating: 1.1, stripe: [-16, -14] });
  yard.blocks([0, 6.4, -12.2], [2.2, 0.3, 0.9]);
  yard.blocks([0, 6.4, -11.3], [1.9, 0.12, 0.08], light);
  yard.blocks([4.42, -0.2, -4], [0.06, 0.3, 4], light);
  yard.engine([7, 0, -22], 1.8, 5);
  yard.engine([10.6, -1, -18], 0.9, 7);
  for (const z of [-11, 4]) yard.turret([7, 3.5, z], 1.2);
  yard.windows(9.6, 0.3, -10, 7.5);
  yard.clutter(18, [7, 3, -3], 1.3, 4.5);
}

function design(
  build: (yard: Shipyard) => void,
  traits: Pick<Design, 'name' | 'strength' | 'mass' | 'speed' | 'agility' | 'shieldMargin'>,
): Design {
  const yard = new Shipyard();
  build(yard);
  const model = yard.finish();
  const { min, max } = model.mesh.boundingBox;
  const systems: Design['systems'] = [
    { name: 'Guns', position: [0, 0, 0.6 * max[2]] },
    { name: 'Shield generator', position: [0, 0, 0] },
    { name: 'Bridge', position: [0, 0.6 * max[1], 0.5 * min[2]] },
    { name: 'Engines', position: [0, 0, 0.85 * min[2]] },
  ];
  return { ...model, ...traits, guns: yard.guns, engines: yard.engines, systems };
}

/** The kinds of ship, in the order and the proportions in which they join a fleet. */
export function createRoster(): Design[] {
  const f = design(fighter, { name: 'Fighter', strength: 1, mass: 1, speed: 26, agility: 1.3, shieldMargin: 0.6 });
  const g = design(frigate, { name: 'Frigate', strength: 4, mass: 8, speed: 11, agility: 0.4, shieldMargin: 1 });
  const c = design(cruiser, { name: 'Cruiser', strength: 12, mass: 60, speed: 1.8, agility: 0.1, shieldMargin: 1.5 });
  const v = design(carrier, { name: 'Carrier', strength: 18, mass: 140, speed: 1.1, agility: 0.06, shieldMargin: 1.8 });
  return [c, f, g, f, v, f, f, g, f, f, f, f, c, f, f, g, f, f, f, f, g, f, f, f, f, f, g, f, f, f, f, f, f, f];
}

/** A dropped model: unarmed, immovable and indestructible. */
export function targetDesign(name: string, model: Model): Design {
  const traits = { strength: Infinity, mass: Infinity, speed: 0, agility: 0, shieldMargin: 0 };
  return { ...model, ...traits, name, guns: [], engines: [], systems: [] };
}
